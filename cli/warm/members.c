#include "cli/warm/members.h"

#include "cli/base/file.h"
#include "intercept/archive.h"

static bool is_in_set(const struct archive_member *member, void *names) {
    return map_get_text(names, member->name) != NULL;
}

// A member is compiled by a rule of its own, or else copied from the file of its name.
static void add_if_selected(struct lineage_finder *finder, struct build_tool *tool,
                            const char *input, struct map *archives) {
    const char *bracket = strchr(input, '(');
    if (!bracket || !ends_with(bracket, ")"))
        return;
    char *file = xstrndup(bracket + 1, strlen(bracket) - 2);
    if (lineage_find(finder, tool, input)->files.count ||
        lineage_find(finder, tool, file)->files.count) {
        void **names = map_place(archives, input, bracket - input);
        *names = *names ? *names : xcalloc(1, sizeof(struct map));
        *map_place_text(*names, lbasename(file)) = archives;
    }
    free(file);
}

void members_outdate(struct lineage_finder *finder, struct build_tool *tool, const char *target) {
    struct strings inputs = {0};
    struct map archives = {0}; // each with the set of its members' names
    build_tool_inputs(tool, target, &inputs);
    ARRAY_EACH (input, &inputs)
        add_if_selected(finder, tool, *input, &archives);
    ARRAY_EACH (archive, &archives) {
        char *path = path_join(tool->cwd, archive->key);
        archive_undate_members(path, is_in_set, archive->value);
        map_free(archive->value, NULL);
        free(path);
    }
    map_free(&archives, free);
    strings_free(&inputs);
}
