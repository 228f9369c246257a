#include "cli/inspect/subject.h"

#include "cli/elf/traces.h"
#include "cli/profile/gcda_reader.h"
#include "select/list.h"

static bool looks_like_text(struct window file) {
    char start[4096];
    size_t size = window_part(file, 0, sizeof start).size;
    bool text = window_read(file, 0, start, size, NULL) && !memchr(start, 0, size);
    return text;
}

static bool inspect_list(struct window file, struct subject *subject, struct error *error) {
    static const char *const subjects[] = {[LIST_NAMES] = "function_rules",
                                           [LIST_LINES] = "line_rules",
                                           [LIST_FILES] = "source_rules",
                                           [LIST_DEFAULT] = "default_rules"};
    if (!looks_like_text(file))
        return fail(error, STATUS_USAGE, "%s is no binary, object, profile or list", file.name);
    char *message = NULL;
    struct list *list = list_load(file.name, NULL, &message);
    if (!list) {
        error_set(error, STATUS_USAGE, "%s\nit is no binary, object or profile, and no valid list",
                  message);
        free(message);
        return false;
    }
    size_t counts[LENGTH(subjects)] = {0}, selecting = 0;
    for (size_t i = 0; i < list_rule_count(list); i++) {
        const struct list_rule *rule = list_rule(list, i);
        counts[rule->subject]++;
        selecting += rule->action == LIST_ALLOW && !rule->why_ignored;
    }
    json_set_text(subject->facts, "type", "profile list");
    json_set_number(subject->facts, "rules", list_rule_count(list));
    for (size_t i = 0; i < LENGTH(subjects); i++)
        json_set_number(subject->facts, subjects[i], counts[i]);
    json_set_number(subject->facts, "rules_that_allow", selecting);
    list_free(list);
    return true;
}

bool inspect_file(const char *path, struct subject *subject, struct error *error) {
    *subject = (struct subject){.path = path, .facts = json_object_new_object()};
    struct window file;
    if (!window_open(&file, path, error)) {
        error_set_status(error, STATUS_USAGE);
        return false;
    }
    bool ok = elf_container_of(file) != ELF_NONE || is_bitcode(file)
                  ? inspect_code(file, subject, error)
                  : inspect_profile(file, subject, error);
    if (!ok)
        error_set_status(error, STATUS_USAGE);
    else if (!json_object_object_length(subject->facts))
        ok = inspect_list(file, subject, error);
    window_close(&file);
    return ok;
}

void subject_free(struct subject *subject) {
    json_object_put(subject->facts);
    free(subject->module_path);
    free(subject->identity.build_id);
    ARRAY_FREE(&subject->identity.units);
    ARRAY_FREE(&subject->identity.stamps);
}

const char *describe_unit(struct span record, json_object *units, struct identity *identity) {
    struct record unit;
    const char *wrong = record_decode(record, &unit);
    if (wrong)
        return wrong;
    json_object *facts = json_append_object(units);
    char *compiler = concat(unit.family, " ", unit.compiler, NULL);
    json_set_text(facts, "source", unit.source);
    json_set_id(facts, "id", unit.id);
    json_set_text(facts, "compiler", compiler);
    json_set_text(facts, "kind", unit.kind);
    json_set_text(facts, "mode", unit.mode);
    size_t selected = 0;
    for (size_t i = 0; i < unit.function_count; i++)
        selected += !(unit.functions[i].flags & RECORD_FUNCTION_PART);
    json_set_number(facts, "selected_functions", selected);
    struct gcov_header notes;
    if (gcov_header_parse(unit.notes, &notes))
        ARRAY_ADD(&identity->stamps, notes.stamp);
    free(compiler);
    record_free(&unit);
    return NULL;
}

static bool has_all_units(const struct identity *whole, const struct identity *part) {
    ARRAY_EACH (wanted, &part->units) {
        bool found = false;
        ARRAY_EACH (id, &whole->units)
            found |= *id == *wanted;
        if (!found)
            return false;
    }
    return part->units.count;
}

bool identity_matches(const struct identity *profile, const struct identity *code) {
    if (profile->build_id && code->build_id)
        return equal(profile->build_id, code->build_id);
    if (profile->units.count)
        return has_all_units(profile, code) && (!code->is_linked || has_all_units(code, profile));
    ARRAY_EACH (stamp, &code->stamps)
        if (profile->stamps.count && *stamp == profile->stamps.items[0])
            return true;
    return profile->functions && profile->functions == code->functions;
}
