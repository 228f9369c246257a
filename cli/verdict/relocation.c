#include "cli/verdict/relocation.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "select/path.h"

char *moved_path(const char *path, const char *old_root, const char *new_root) {
    const char *below = path_below(path, old_root);
    return below ? path_join(new_root, below) : NULL;
}

static bool holds_a_known_source(const struct evidence *evidence, const char *new_root) {
    // With nothing left at the old place, even an edited source is the one to look at.
    bool found = false, is_gone = !is_directory(evidence->selection.root);
    for (size_t i = 0; !found && i < evidence->files.count; i++) {
        const struct file_evidence *file = evidence->files.items[i].value;
        char *path = moved_path(file->path, evidence->selection.root, new_root);
        uint64_t hash = path && file_is_regular(path) ? file_hash(path) : 0;
        found = hash && (is_gone || (file->selected && file->selected->hash == hash));
        ARRAY_EACH (compiled, &file->hashes)
            found |= *compiled == hash;
        free(path);
    }
    return found;
}

static bool is_within(const char *path, const char *root) {
    return equal(path, root) || path_below(path, root);
}

void follow_moved_tree(const char *dir, struct evidence *evidence) {
    char *new_root = path_parent(dir), *current = path_canonical(".", NULL);
    char **root = &evidence->selection.root;
    if (!is_within(dir, *root) && !is_within(current, *root) && is_within(current, new_root) &&
        holds_a_known_source(evidence, new_root)) {
        ARRAY_EACH (entry, &evidence->files) {
            struct file_evidence *file = entry->value;
            file->moved_path = moved_path(file->path, *root, new_root);
            file->path = file->moved_path ? file->moved_path : file->path;
        }
        ARRAY_EACH (file, &evidence->selection.others)
            if (path_below(file->path, *root))
                file->path =
                    reconcat(file->path, new_root, "/", path_below(file->path, *root), NULL);
        evidence->old_root = *root;
        *root = xstrdup(new_root);
    }
    free(current);
    free(new_root);
}
