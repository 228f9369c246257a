// The part of a list that concerns some files, in a form that depends on nothing else.
#include "select/memory.h"
#include "select/path.h"
#include "select/quote.h"
#include "select/rules.h"

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void write_patterns(const struct list *list, const bool *matched, int section, FILE *out) {
    const char **texts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < list->rule_count; i++) {
        const struct rule *rule = &list->rules[i];
        enum list_subject subject = rule->shown.subject;
        if (rule->sections >> section & 1 &&
            (subject == LIST_NAMES || ((subject == LIST_FILES || rule->has_glob) && matched[i])))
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
static void write_lines(const struct list *list, const bool *matched, int section,
                        enum list_action action, FILE *out) {
    struct list_range pending = {0};
    bool starts_rule = true;
    for (size_t i = 0; i <= list->range_count; i++) {
        const struct list_range *range = i < list->range_count ? list_range(list, i) : NULL;
        const struct rule *rule = range ? &list->rules[range->rule] : NULL;
        if (range && (!matched[range->rule] || rule->has_glob || !(rule->sections >> section & 1) ||
                      rule->shown.action != action))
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

static char *section_text(const struct list *list, const bool *matched, int section) {
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "default:%s\n", list_action_names[list->defaults[section].action]);
    write_patterns(list, matched, section, out);
    for (int action = 0; action < ACTION_COUNT; action++)
        write_lines(list, matched, section, action, out);
    return text_stream_close(&stream);
}

char *list_reduce(const struct list *list, const struct list_file *files, size_t file_count) {
    bool *matched = select_allocated(calloc(list->rule_count + 1, sizeof *matched));
    for (size_t i = 0; i < file_count; i++) {
        struct list_function whole_file = {NULL, NULL, files[i].spelling, files[i].path, 1, -1U};
        list_mark_matches(list, &whole_file, matched);
    }
    char *texts[SECTION_COUNT];
    bool sections_differ = false;
    for (int section = 0; section < SECTION_COUNT; section++) {
        texts[section] = section_text(list, matched, section);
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
    free(matched);
    return text_stream_close(&stream);
}
