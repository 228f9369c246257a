#include "cli/warm/members.h"

#include "cli/base/file.h"
#include "intercept/archive.h"

static bool is_in_set(const struct archive_member *member, void *names) {
    return map_get_text(names, member->name) != NULL;
}

// A member is compiled by a rule of its own, or else copied from the file of its name.
void members_outdate(struct lineage_finder *finder, struct build_tool *tool, const char *archive) {
    struct strings inputs = {0};
    struct map names = {0};
    build_tool_inputs(tool, archive, &inputs);
    ARRAY_EACH (input, &inputs) {
        const char *rest = after_prefix(*input, archive);
        if (!rest || *rest != '(' || !ends_with(rest, ")"))
            continue;
        char *file = xstrndup(rest + 1, strlen(rest) - 2);
        if (lineage_find(finder, tool, *input)->files.count ||
            lineage_find(finder, tool, file)->files.count)
            *map_place_text(&names, lbasename(file)) = &names;
        free(file);
    }
    char *path = path_join(tool->cwd, archive);
    if (names.count)
        archive_undate_members(path, is_in_set, &names);
    free(path);
    map_free(&names, NULL);
    strings_free(&inputs);
}
