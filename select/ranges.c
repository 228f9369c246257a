// The line: rules.
//
// A function is selected if any range overlaps it, and ranges may overlap each other. They are
// sorted by their first lines, and each notes the furthest line that it or an earlier one reaches:
//
//     ranges  1-90  10-12  40-41        furthest  90  90  90
//
// For a function on lines 50-60, the search goes back from 40-41 for as long as `furthest` is at
// least 50, and so finds 1-90.
#include "format/search.h"
#include "select/glob.h"
#include "select/memory.h"
#include "select/path.h"
#include "select/quote.h"
#include "select/rules.h"

#include <limits.h>

static bool read_line_number(const char **at, unsigned *number) {
    *at += strspn(*at, " \t");
    if (**at < '0' || **at > '9')
        return false;
    char *end;
    unsigned long long value = strtoull(*at, &end, 10);
    *at = end + strspn(end, " \t");
    *number = value;
    return value >= 1 && value <= UINT_MAX;
}

static char *parse_numbers(struct list *list, const struct rule *rule, const char *at) {
    for (;; at++) {
        const char *start = at;
        struct list_range range = {rule->path, 0, 0, rule - list->rules, rule->has_glob};
        bool valid = read_line_number(&at, &range.first);
        range.last = range.first;
        if (valid && *at == '-') {
            at++;
            valid = read_line_number(&at, &range.last);
        }
        if (!valid || (*at && *at != ','))
            return select_format("'%.*s' is not a line or a range of lines, such as 31 or 10-20",
                                 (int)strcspn(start, ","), start);
        if (range.last < range.first)
            return select_format("the range %u-%u runs backwards", range.first, range.last);
        *APPEND(list->ranges, list->range_count) = (struct indexed_range){.range = range};
        if (!*at)
            return NULL;
    }
}

char *ranges_parse(struct list *list, const char *text, char **glob) {
    const char *colon = text;
    char *spelled;
    if (*text == '"') {
        if (!(spelled = path_unquote(&colon)))
            return select_format("the quoted path is never closed, or has an unknown escape");
    } else {
        colon = strrchr(text, ':');
        spelled = select_allocated(strndup(text, colon ? colon - text : 0));
    }
    char *fault;
    if (!colon || *colon != ':' || !*spelled) {
        fault = select_format("a line rule needs a path and lines, as in line:src/a.c:10-20,31");
    } else {
        struct rule *rule = &list->rules[list->rule_count - 1];
        unsigned alternatives;
        rule->path = path_canonical_from(spelled, list->root);
        rule->has_glob =
            *text != '"' && strpbrk(spelled, GLOB_SIGNS) && !glob_check(spelled, &alternatives);
        if (rule->has_glob)
            *glob = select_allocated(strdup(spelled));
        fault = parse_numbers(list, rule, colon + 1);
    }
    free(spelled);
    return fault;
}

static int compare_start(const struct list_range *range, const char *path, unsigned line) {
    int order = strcmp(range->path, path);
    return order ? order : (range->first > line) - (range->first < line);
}

static int compare_ranges(const void *left, const void *right) {
    const struct indexed_range *a = left, *b = right;
    return compare_start(&a->range, b->range.path, b->range.first);
}

void ranges_index(struct list *list) {
    if (list->range_count)
        qsort(list->ranges, list->range_count, sizeof *list->ranges, compare_ranges);
    for (size_t i = 0; i < list->range_count; i++) {
        struct indexed_range *entry = &list->ranges[i];
        entry->furthest = entry->range.last;
        if (i && entry[-1].furthest > entry->furthest &&
            strcmp(entry[-1].range.path, entry->range.path) == 0)
            entry->furthest = entry[-1].furthest;
    }
}

struct range_search {
    const struct list *list;
    unsigned first, last;
    rule_visitor *visit;
    void *context;
};

// `only` is the one rule to look at, or NULL for all.
static void search_path(const struct range_search *search, const char *path,
                        const struct rule *only) {
    const struct list *list = search->list;
    unsigned first = search->first, last = search->last;
    size_t end = COUNT_LEADING(entry, list->ranges, list->range_count,
                               compare_start(&entry->range, path, last) <= 0);
    while (end--) {
        const struct indexed_range *entry = &list->ranges[end];
        if (entry->furthest < first || strcmp(entry->range.path, path) != 0)
            return;
        if (entry->range.last >= first && (!only || only == &list->rules[entry->range.rule]))
            search->visit(entry->range.rule, search->context);
    }
}

static void search_rule(size_t index, void *context) {
    const struct range_search *search = context;
    search_path(search, search->list->rules[index].path, &search->list->rules[index]);
}

void ranges_search(const struct list *list, const char *path, unsigned first, unsigned last,
                   rule_visitor *visit, void *context) {
    struct range_search search = {list, first, last, visit, context};
    search_path(&search, path, NULL);
    const char *below = path_below(path, list->root);
    patterns_search(&list->range_globs, path, search_rule, &search);
    if (below)
        patterns_search(&list->range_globs, below, search_rule, &search);
}

size_t list_range_count(const struct list *list) {
    return list->range_count;
}

const struct list_range *list_range(const struct list *list, size_t index) {
    return &list->ranges[index].range;
}
