// A parsed list, as the files of this module share it.
#ifndef PROFCTL_SELECT_RULES_H
#define PROFCTL_SELECT_RULES_H

#include "select/list.h"
#include "select/list_text.h"
#include "select/patterns.h"

enum { SECTION_COUNT = 3, ALL_SECTIONS = (1 << SECTION_COUNT) - 1, ACTION_COUNT = 3 };
extern const char *const list_section_names[SECTION_COUNT];
extern const char *const list_action_names[ACTION_COUNT];

struct rule {
    struct list_rule shown;
    unsigned sections; // a bit for each list_section; none if the rule is ignored
    unsigned rank;     // of all the rules that match, the lowest decides
    char *path;        // of a line: rule, canonical
    bool has_glob;     // in that path
};

struct indexed_range {
    struct list_range range;
    unsigned furthest; // the highest last line of this and the earlier ranges of its file
};

struct list {
    char *root;
    char *text; // with a NUL after each rule
    bool uses_expressions;
    struct rule *rules;
    size_t rule_count;
    size_t *name_rules, name_rule_count; // the places of the rules for names
    struct patterns names, files;
    struct indexed_range *ranges;
    size_t range_count;
    struct patterns range_globs;
    struct list_decision defaults[SECTION_COUNT];
    unsigned sections_allowing_names;
};

// Sorts the ranges, once they are all there.
void ranges_index(struct list *list);
// Parses "PATH:10-20,31" for the list's newest rule. Returns what is wrong, or NULL. If PATH is
// also a glob, sets *glob to a copy of it.
char *ranges_parse(struct list *list, const char *text, char **glob);
void ranges_search(const struct list *list, const char *path, unsigned first, unsigned last,
                   rule_visitor *visit, void *context);

// Visits each rule that matches, perhaps more than once.
void rules_search(const struct list *list, const struct list_function *function,
                  rule_visitor *visit, void *context);
// Visits the rules for files that match any of a file's names.
void files_search(const struct list *list, const char *spelling, const char *path,
                  rule_visitor *visit, void *context);

#endif
