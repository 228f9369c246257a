// The files and lines that the line: rules of a user's list select.
#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/selection/change.h"
#include "cli/source/language.h"

static bool is_outside_git_dir(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry != TREE_LINK_TO_FILE && !ends_with(path, "/.git");
}

static bool selects_its_lines(const struct list *list, const struct list_range *range) {
    const struct list_rule *rule = list_rule(list, range->rule);
    return rule->action == LIST_ALLOW && !rule->why_ignored;
}

static void add_glob_matches(const struct selection *selection, struct change *named) {
    const struct list *list = selection->list;
    struct strings paths = {0};
    tree_list(selection->root, is_outside_git_dir, NULL, &paths, NULL);
    ARRAY_EACH (path, &paths) {
        if (language_of(*path) == LANGUAGE_OTHER)
            continue;
        bool *matched = xcalloc(list_rule_count(list), sizeof *matched);
        list_mark_matches(list, &(struct list_function){NULL, NULL, NULL, *path, 1, UINT32_MAX},
                          matched);
        for (size_t i = 0; i < list_range_count(list); i++) {
            const struct list_range *range = list_range(list, i);
            if (range->is_glob && matched[range->rule] && selects_its_lines(list, range))
                change_add(named, *path, range->first, range->last);
        }
        free(matched);
    }
    strings_free(&paths);
}

void change_from_list(struct change *named, const struct selection *selection) {
    bool has_glob = false;
    for (size_t i = 0; i < list_range_count(selection->list); i++) {
        const struct list_range *range = list_range(selection->list, i);
        has_glob |= range->is_glob;
        if (selects_its_lines(selection->list, range) &&
            (!range->is_glob || file_is_regular(range->path)))
            change_add(named, range->path, range->first, range->last);
    }
    if (has_glob)
        add_glob_matches(selection, named);
}
