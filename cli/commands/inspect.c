#include "cli/base/tree.h"
#include "cli/formats/escape.h"
#include "cli/inspect/plain.h"
#include "cli/inspect/subject.h"
#include "cli/results/profile_index.h"
#include "cli/store/results_dir.h"

#include <stdio.h>

enum { INSPECT_VERSION = 1, KEY_WIDTH = 21 };

struct subjects {
    ARRAY_FIELDS(struct subject);
};

static void print_key(const char *key) {
    for (; *key; key++)
        putchar(*key == '_' ? ' ' : *key);
}

static void print_scalar(json_object *value) {
    char *text = json_text(value);
    if (json_object_is_type(value, json_type_boolean))
        fputs(json_object_get_boolean(value) ? "yes" : "no", stdout);
    else if (text)
        put_plain(stdout, text);
    else
        fputs(value ? json_object_get_string(value) : "unknown", stdout);
    free(text);
}

// An object takes one line, which starts with its first member's value.
static void print_value(json_object *value) {
    if (!json_object_is_type(value, json_type_object)) {
        print_scalar(value);
        return;
    }
    size_t position = 0;
    json_object_iter member;
    json_object_object_foreachC(value, member) {
        if (position++) {
            fputs(position == 2 ? ": " : ", ", stdout);
            print_key(member.key);
            putchar(' ');
        }
        print_scalar(member.val);
    }
}

static void print_text(const struct subject *subject) {
    put_plain(stdout, subject->path);
    putchar('\n');
    json_object_iter fact;
    json_object_object_foreachC(subject->facts, fact) {
        bool is_array = json_object_is_type(fact.val, json_type_array);
        for (size_t i = 0; i < (is_array ? json_object_array_length(fact.val) : 1); i++) {
            const char *key = i ? "" : fact.key;
            fputs("  ", stdout);
            print_key(key);
            printf("%*s", KEY_WIDTH - (int)strlen(key), "");
            print_value(is_array ? json_object_array_get_idx(fact.val, i) : fact.val);
            putchar('\n');
        }
    }
}

static void print(const struct subjects *subjects, bool as_json) {
    json_object *document = json_new_document("profctl-inspect", INSPECT_VERSION);
    json_object *files = json_add_array(document, "files");
    ARRAY_EACH (subject, subjects) {
        if (!as_json)
            print_text(subject);
        json_set_text(subject->facts, "path", subject->path);
        json_object_array_add(files, json_object_get(subject->facts));
    }
    if (as_json)
        json_print(document);
    fflush(stdout);
    json_object_put(document);
}

// Returns false if the profile is of none of the binaries that were given with it.
static bool match_profile(struct subject *profile, const struct subjects *subjects) {
    struct strings matches = {0};
    bool any_code = false, any_opaque = false;
    ARRAY_EACH (code, subjects) {
        any_code |= code->role == ROLE_CODE;
        any_opaque |= code->identity.is_opaque && !profile->identity.build_id;
        if (code->role == ROLE_CODE && identity_matches(&profile->identity, &code->identity))
            strings_add(&matches, code->path);
    }
    if (any_code && !matches.count && any_opaque)
        json_set_text(profile->facts, "belongs_to", NULL);
    else if (any_code)
        json_set_strings(profile->facts, "belongs_to", &matches);
    bool matched = matches.count || !any_code || any_opaque;
    strings_free(&matches);
    return matched;
}

static void check_named_module(struct subject *slot) {
    struct subject module;
    bool same = inspect_file(slot->module_path, &module, NULL) &&
                identity_matches(&slot->identity, &module.identity);
    json_set_bool(slot->facts, "module_still_there", same);
    subject_free(&module);
}

static void find_profiles(struct subject *code, const struct profile_index *profile_index) {
    struct strings paths = {0};
    ARRAY_EACH (module, &profile_index->modules) {
        struct identity identity = {module->build_id,
                                    .units = {module->units.items, module->units.count, 0}};
        if (identity_matches(&identity, &code->identity))
            ARRAY_EACH (profile, &module->profiles)
                strings_add(&paths, profile->path);
    }
    json_set_strings(code->facts, "profiles", &paths);
    strings_free(&paths);
}

static void match_all(struct subjects *subjects, const char *dir, struct strings *unmatched) {
    struct profile_index profile_index = {0};
    bool any_linked = false;
    ARRAY_EACH (subject, subjects)
        any_linked |= subject->identity.is_linked;
    struct error error = {0};
    if (any_linked && is_results_dir(dir) && !profile_index_load(dir, NULL, &profile_index, &error))
        notify("some profiles may not be listed: %s", error.message);
    error_clear(&error);
    ARRAY_EACH (subject, subjects) {
        if (subject->module_path && *subject->module_path)
            check_named_module(subject);
        if (subject->role == ROLE_PROFILE && !match_profile(subject, subjects))
            strings_add(unmatched, subject->path);
        if (subject->identity.is_linked)
            find_profiles(subject, &profile_index);
    }
    profile_index_free(&profile_index);
}

static int explain(const struct arguments *arguments) {
    struct subjects subjects = {0};
    int status = STATUS_OK;
    ARRAY_EACH (path, &arguments->operands) {
        struct subject subject = {0};
        struct error error = {0};
        if (is_directory(*path))
            error_set(&error, STATUS_USAGE,
                      "%s is a directory\n'profctl check' and --expect-plain take those", *path);
        else if (inspect_file(*path, &subject, &error))
            ARRAY_ADD(&subjects, subject);
        if (error.message) {
            notify("%s", error.message);
            status = (int)error.status;
            subject_free(&subject);
        }
        error_clear(&error);
    }
    struct strings unmatched = {0};
    char *dir = results_dir_find(arguments);
    match_all(&subjects, dir, &unmatched);
    print(&subjects, option_value(arguments, "json"));
    ARRAY_EACH (path, &unmatched)
        notify("%s belongs to none of the binaries given", *path);
    status = !status && unmatched.count ? STATUS_DATA : status;
    ARRAY_EACH (subject, &subjects)
        subject_free(subject);
    ARRAY_FREE(&subjects);
    strings_free(&unmatched);
    free(dir);
    return status;
}

static int run_inspect(const struct arguments *arguments, struct error *error) {
    if (!arguments->operands.count) {
        error_set(error, STATUS_USAGE, "inspect needs a file\nsee 'profctl help inspect'");
        return STATUS_USAGE;
    }
    return option_value(arguments, "expect-plain") ? expect_plain(&arguments->operands, error)
                                                   : explain(arguments);
}

static const struct option_spec inspect_options[] = {
    {"json", NULL, "Print JSON"},
    {"expect-plain", NULL, "Exit 1 if any FILE, or any file in a directory, is instrumented"},
    {0},
};

const struct command inspect_command = {
    .name = "inspect",
    .summary = "explain a binary, object, list or profile",
    .usage = "[--json | --expect-plain] FILE...",
    .description =
        "Shows counters, hook, runtime, sections, build id and versions. Stripped and\n"
        "rewritten binaries, and those of other machines, are read too.\n"
        "\n"
        "Given both profiles and binaries, it says which belong together, by identity and\n"
        "not by name, and exits 3 if a profile belongs to none.\n"
        "\n"
        "--expect-plain asserts that there is no instrumentation, profctl's or stock.",
    .examples = "profctl inspect build/parser_test\n"
                "profctl inspect default.profraw build/*_test\n"
                "profctl inspect --expect-plain debian/tmp",
    .options = {inspect_options},
    .operands = OPERANDS_FILES,
    .run = run_inspect,
};
