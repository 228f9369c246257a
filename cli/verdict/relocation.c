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

static void move_files(struct selected_files *files, const char *old_root, const char *new_root) {
    ARRAY_EACH (file, files)
        if (path_below(file->path, old_root))
            file->path =
                reconcat(file->path, new_root, "/", path_below(file->path, old_root), NULL);
}

static void move_baseline(struct baseline *baseline, const char *old_root, const char *new_root) {
    struct map moved = {0};
    ARRAY_EACH (entry, &baseline->files) {
        struct base_file *file = entry->value;
        char *path = moved_path(entry->key, old_root, new_root);
        *map_place_text(&moved, path ? path : entry->key) = file;
        if (file->old_path && path_below(file->old_path, old_root))
            file->old_path =
                reconcat(file->old_path, new_root, "/", path_below(file->old_path, old_root), NULL);
        free(path);
    }
    map_free(&baseline->files, NULL);
    baseline->files = moved;
}

static void move_root(struct evidence *evidence, const char *new_root) {
    struct selection *selection = &evidence->selection;
    ARRAY_EACH (entry, &evidence->files) {
        struct file_evidence *file = entry->value;
        file->moved_path = moved_path(file->path, selection->root, new_root);
        file->path = file->moved_path ? file->moved_path : file->path;
    }
    move_files(&selection->files, selection->root, new_root);
    move_files(&selection->others, selection->root, new_root);
    move_baseline(&selection->baseline, selection->root, new_root);
    evidence->old_root = selection->root;
    selection->root = xstrdup(new_root);
}

void follow_moved_tree(const char *dir, const char *given_root, struct evidence *evidence) {
    char *parent = path_parent(dir), *current = path_canonical(".", NULL);
    const char *root = evidence->selection.root;
    if (given_root && !equal(given_root, root) &&
        (holds_a_known_source(evidence, given_root) ||
         (!evidence->files.count && !is_directory(root))))
        move_root(evidence, given_root);
    else if (!is_within(dir, root) && !is_within(current, root) && is_within(current, parent) &&
             holds_a_known_source(evidence, parent))
        move_root(evidence, parent);
    free(current);
    free(parent);
}
