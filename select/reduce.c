// The part of a list that concerns some files, in a form that depends on nothing else.
//
// Each unit is compiled with such a part, and a compiler cache hashes it. So a change to another
// file must leave its text as it was. For a.c:
//
//     line:b.c:7                default:skip
//     line:a.c:12,10-11   ->    line:a.c:10-12
#include "format/search.h"
#include "select/memory.h"
#include "select/path.h"
#include "select/quote.h"
#include "select/rules.h"

// The rules that match the files. Its cost depends on these, and not on the size of the list.
struct part {
    const struct list *list;
    size_t *rules, rule_count;   // sorted, and each once
    size_t *ranges, range_count; // the same: those of its line: rules that have no glob
};

static int compare_places(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static size_t sort_unique(size_t *places, size_t count) {
    size_t kept = 0;
    if (count)
        qsort(places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++)
        if (!kept || places[kept - 1] != places[i])
            places[kept++] = places[i];
    return kept;
}

static void add_rule(size_t rule, void *context) {
    struct part *part = context;
    *APPEND(part->rules, part->rule_count) = rule;
}

static void add_ranges(struct part *part, const char *path) {
    const struct list *list = part->list;
    size_t i =
        COUNT_LEADING(entry, list->ranges, list->range_count, strcmp(entry->range.path, path) < 0);
    for (; i < list->range_count && strcmp(list_range(list, i)->path, path) == 0; i++)
        if (!list_range(list, i)->is_glob)
            *APPEND(part->ranges, part->range_count) = i;
}

static struct part find_part(const struct list *list, const struct list_file *files, size_t count) {
    struct part part = {.list = list};
    for (size_t i = 0; i < list->name_rule_count; i++)
        add_rule(list->name_rules[i], &part);
    for (size_t i = 0; i < count; i++) {
        struct list_function whole_file = {NULL, NULL, files[i].spelling, files[i].path, 1, -1U};
        rules_search(list, &whole_file, add_rule, &part);
        if (files[i].path)
            add_ranges(&part, files[i].path);
    }
    part.rule_count = sort_unique(part.rules, part.rule_count);
    part.range_count = sort_unique(part.ranges, part.range_count);
    return part;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void write_patterns(const struct part *part, int section, FILE *out) {
    const char **texts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < part->rule_count; i++) {
        const struct rule *rule = &part->list->rules[part->rules[i]];
        if (rule->sections >> section & 1 && (rule->shown.subject != LIST_LINES || rule->has_glob))
            *APPEND(texts, count) = rule->shown.text;
    }
    if (count)
        qsort(texts, count, sizeof *texts, compare_texts);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(texts[i - 1], texts[i]) != 0)
            fprintf(out, "%s\n", texts[i]);
    free(texts);
}

static void write_range(const struct list *list, const struct list_range *range, bool starts_rule,
                        FILE *out) {
    if (starts_rule) {
        const char *below = path_below(range->path, list->root);
        char *quoted = path_quote(below ? below : range->path);
        fprintf(out, "line:%s", quoted);
        free(quoted);
    }
    fprintf(out, "%c%u", starts_rule ? ':' : ',', range->first);
    if (range->last > range->first)
        fprintf(out, "-%u", range->last);
}

// One rule for each file, with ranges that touch joined.
static void write_lines(const struct part *part, int section, enum list_action action, FILE *out) {
    const struct list *list = part->list;
    struct list_range pending = {0};
    bool starts_rule = true;
    for (size_t i = 0; i <= part->range_count; i++) {
        const struct list_range *range =
            i < part->range_count ? list_range(list, part->ranges[i]) : NULL;
        const struct rule *rule = range ? &list->rules[range->rule] : NULL;
        if (range && (!(rule->sections >> section & 1) || rule->shown.action != action))
            continue;
        bool same_file = range && pending.path && strcmp(pending.path, range->path) == 0;
        if (same_file && range->first - 1 <= pending.last) {
            pending.last = range->last > pending.last ? range->last : pending.last;
            continue;
        }
        if (pending.path)
            write_range(list, &pending, starts_rule, out);
        if (pending.path && !same_file)
            fprintf(out, action == LIST_ALLOW ? "\n" : "=%s\n", list_action_names[action]);
        starts_rule = !same_file;
        if (range)
            pending = *range;
    }
}

static char *section_text(const struct part *part, int section) {
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "default:%s\n", list_action_names[part->list->defaults[section].action]);
    write_patterns(part, section, out);
    for (int action = 0; action < ACTION_COUNT; action++)
        write_lines(part, section, action, out);
    return text_stream_close(&stream);
}

char *list_reduce(const struct list *list, const struct list_file *files, size_t file_count) {
    struct part part = find_part(list, files, file_count);
    char *texts[SECTION_COUNT];
    bool sections_differ = false;
    for (int section = 0; section < SECTION_COUNT; section++) {
        texts[section] = section_text(&part, section);
        sections_differ |= strcmp(texts[section], texts[0]) != 0;
    }

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    if (list->uses_expressions)
        fputs(VERSION_1_HEADER "\n", out);
    for (int section = 0; section < SECTION_COUNT; section++) {
        if (sections_differ)
            fprintf(out, "[%s]\n", list_section_names[section]);
        if (sections_differ || section == 0)
            fputs(texts[section], out);
        free(texts[section]);
    }
    free(part.ranges);
    free(part.rules);
    return text_stream_close(&stream);
}
