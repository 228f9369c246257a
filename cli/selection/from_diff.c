// Lays the patches of a diff over the tree: which file each one means, and in which order they fit.
//
// A diff's line numbers are wrong once another patch has moved the lines. Say that one patch adds
// line 10 of a.c, and a second then adds 5 lines at the top. The selection must be 1-5 and 15. So
// the patches are undone in memory, newest first (patched_file.h), and each notes where the lines
// that it added are in the tree today.
#include "cli/base/file.h"
#include "cli/selection/patched_file.h"
#include "cli/source/language.h"
#include "select/path.h"

// What a path held at the point that the undoing has reached.
struct place {
    struct patched_file *patched; // NULL if there was no file
    struct patched_file
        *moved;         // what an undone rename took away, for a later patch that is yet to come
    bool deleted_later; // so earlier patches to it do not matter
};

enum patch_role {
    PATCH_OF_SOURCE, // it has to fit
    PATCH_OF_TEXT,   // if it does not fit, all of the file counts as changed
    PATCH_OF_OTHER,  // it is not laid over any file
};

struct tree {
    const char *root;
    char *current;
    struct map places; // by canonical path
    struct change *change;
    const struct diff *diff;
    enum patch_role *roles; // of its patches
};

static struct place *place_at(struct tree *tree, const char *path) {
    void **entry = map_place_text(&tree->places, path);
    if (!*entry) {
        struct place *place = *entry = xcalloc(1, sizeof *place);
        place->patched = patched_file_read(path);
    }
    return *entry;
}

static void place_free(void *place) {
    patched_file_free(((struct place *)place)->patched);
    free(place);
}

static const char *without_first_directory(const char *name) {
    const char *slash = strchr(name, '/');
    return slash ? slash + strspn(slash, "/") : NULL;
}

// git names files from the top of the tree, and other tools from where they ran.
static void add_paths(const struct tree *tree, const struct patch *patch, const char *name,
                      struct strings *paths) {
    for (int i = 0; name && i < 2; i++) {
        char *path = path_canonical(name, i == patch->from_git ? tree->current : tree->root);
        if (strings_contain(paths, path))
            free(path);
        else
            strings_adopt(paths, path);
    }
}

static bool has_prefixes(const struct patch *patch) {
    if (!patch->old_name || !patch->new_name) {
        const char *name = patch->old_name ? patch->old_name : patch->new_name;
        return name[0] && name[1] == '/';
    }
    return strncmp(patch->old_name, patch->new_name, strcspn(patch->new_name, "/") + 1) != 0;
}

static const char *shown_name(const struct patch *patch) {
    if (patch->renamed_to)
        return patch->renamed_to;
    const char *name = patch->new_name ? patch->new_name : patch->old_name;
    const char *shorter = name && has_prefixes(patch) ? without_first_directory(name) : NULL;
    return shorter && name[0] != '/' ? shorter : name;
}

// The files that the patch may mean, the likeliest first. Its text decides among them.
static void find_paths(const struct tree *tree, const struct patch *patch, struct strings *paths) {
    add_paths(tree, patch, shown_name(patch), paths);
    const char *names[] = {patch->new_name, patch->from_git ? NULL : patch->old_name};
    for (size_t i = 0; i < LENGTH(names) && !patch->renamed_to; i++) {
        // git diff --no-index puts a directory after its prefix.
        int strip_limit = patch->from_git ? 2 : 16;
        for (const char *name = names[i]; name && strip_limit-- >= 0;
             name = without_first_directory(name))
            add_paths(tree, patch, name, paths);
    }
}

static bool leaves_no_line(const struct patch *patch) {
    ARRAY_EACH (hunk, &patch->hunks)
        ARRAY_EACH (line, &hunk->lines)
            if (line->sign != '-')
                return false;
    return patch->hunks.count > 0;
}

static void mark_deleted(struct tree *tree, const struct strings *paths) {
    ARRAY_EACH (path, paths)
        place_at(tree, *path)->deleted_later = true;
}

// `from` is the place under the new name, or NULL if that file does not matter.
static void undo_rename(struct tree *tree, const struct patch *patch, struct place *from,
                        size_t path_number) {
    struct strings paths = {0};
    add_paths(tree, patch, patch->renamed_from, &paths);
    if (from && path_number < paths.count) {
        struct place *to = place_at(tree, paths.items[path_number]);
        struct patched_file *displaced = to->patched;
        to->patched = from->moved = from->patched;
        from->patched = displaced;
    } else {
        mark_deleted(tree, &paths);
    }
    strings_free(&paths);
}

// The likeliest of the files that the patch may mean.
static char *likely_path(const struct tree *tree, const struct patch *patch) {
    if (patch->is_link)
        return path_join(tree->root, shown_name(patch));
    struct strings paths = {0};
    find_paths(tree, patch, &paths);
    size_t found = 0;
    while (found < paths.count && !file_is_regular(paths.items[found]))
        found++;
    char *path = xstrdup(paths.items[found < paths.count ? found : 0]);
    strings_free(&paths);
    return path;
}

static enum patch_role role_for(struct tree *tree, const struct patch *patch, const char *path) {
    if (patch->is_link)
        return PATCH_OF_OTHER;
    enum file_kind kind = sources_kind_of(&tree->change->sources, path);
    if (kind > FILE_TEXT ||
        (kind == FILE_SOURCE && source_facts_of(path).refusal > OMISSION_NOT_CHECKED_OUT))
        return PATCH_OF_OTHER;
    if (kind == FILE_SOURCE ||
        (!patch->from_git && patch->old_name && language_of(patch->old_name) >= LANGUAGE_C))
        return PATCH_OF_SOURCE;
    return patch->renamed_from ? PATCH_OF_OTHER : PATCH_OF_TEXT;
}

static bool may_add_lines(const struct patch *patch) {
    ARRAY_EACH (hunk, &patch->hunks)
        ARRAY_EACH (line, &hunk->lines)
            if (line->sign == '+')
                return true;
    return patch->is_opaque;
}

static enum omission omission_without_lines(const struct patch *patch, const char *path) {
    if (patch->is_link && (patch->new_name || patch->renamed_to))
        return patch->is_submodule ? OMISSION_SUBMODULE : OMISSION_NOT_A_FILE;
    return file_is_regular(path) ? OMISSION_NO_NEW_LINES : OMISSION_DELETED;
}

// Enters the patch's file in the change, whether or not any line of it will follow.
static enum patch_role enter_patch(struct tree *tree, const struct patch *patch) {
    if (!shown_name(patch))
        return PATCH_OF_OTHER;
    char *path = likely_path(tree, patch);
    enum patch_role role = role_for(tree, patch, path);
    enum omission omission = omission_without_lines(patch, path);
    change_omit(tree->change, path, omission);
    if (role == PATCH_OF_OTHER && omission == OMISSION_NO_NEW_LINES && may_add_lines(patch))
        change_add_whole(tree->change, path);
    free(path);
    return role;
}

static enum patch_role role_of(const struct tree *tree, const struct patch *patch) {
    return tree->roles[patch - tree->diff->patches.items];
}

static bool is_source(const struct tree *tree, const struct patch *patch) {
    return role_of(tree, patch) == PATCH_OF_SOURCE;
}

struct misfit {
    const struct patched_file *patched; // NULL if no file was found
    const struct hunk *hunk;
};

static bool undo_in(struct tree *tree, const struct patch *patch, enum tolerance tolerance,
                    struct patched_file *patched, struct misfit *misfit) {
    const struct hunk *hunk = patched_file_undo(patched, patch, tolerance, tree->change);
    if (hunk && !misfit->patched)
        *misfit = (struct misfit){patched, hunk};
    if (hunk)
        return false;
    if (patch->is_opaque || patch_makes_source(patch))
        patched_file_note_all(patched, tree->change);
    return true;
}

static bool undo(struct tree *tree, const struct patch *patch, enum tolerance tolerance,
                 struct misfit *misfit) {
    *misfit = (struct misfit){0};
    if (role_of(tree, patch) == PATCH_OF_OTHER) {
        undo_rename(tree, patch, NULL, 0);
        return true;
    }
    struct strings paths = {0};
    find_paths(tree, patch, &paths);
    bool deletes = !patch->new_name && !patch->renamed_to;
    bool done = false, deleted_later = false;
    for (size_t i = 0; i < paths.count && !done && !deletes; i++) {
        struct place *place = place_at(tree, paths.items[i]);
        deleted_later |= place->deleted_later;
        bool may_follow = !place->patched && !place->deleted_later && !patch->renamed_from;
        struct patched_file *patched = may_follow ? place->moved : place->patched;
        done = patched && undo_in(tree, patch, tolerance, patched, misfit);
        if (done && patch->renamed_from)
            undo_rename(tree, patch, place, i);
    }
    bool only_empty = misfit->patched ? !misfit->patched->lines.count : true;
    bool changes_text = patch->hunks.count || patch->renamed_to;
    if (!done && only_empty &&
        (deletes || deleted_later || leaves_no_line(patch) || !changes_text)) {
        mark_deleted(tree, &paths);
        undo_rename(tree, patch, NULL, 0);
        done = true;
    }
    strings_free(&paths);
    return done;
}

static bool refuse_short_hunk(const struct diff *diff, const struct hunk *hunk,
                              struct error *error) {
    return fail(error, STATUS_USAGE, "%s:%u: the hunk has fewer lines than its header says",
                diff->name, hunk->diff_line);
}

static bool explain_misfit(struct tree *tree, const struct diff *diff, const struct patch *patch,
                           struct error *error) {
    struct misfit misfit;
    undo(tree, patch, FIT_FUZZ_2, &misfit);
    if (!misfit.patched)
        return fail(error, STATUS_USAGE,
                    "%s:%u: the diff changes %s, which is not a file in %s\n"
                    "apply the diff first, or give its tree with --root",
                    diff->name, patch->diff_line, shown_name(patch), tree->root);
    const char *name = path_below(misfit.patched->path, tree->root);
    name = name ? name : misfit.patched->path;
    if (misfit.hunk->cut_short)
        return refuse_short_hunk(diff, misfit.hunk, error);
    return fail(error, STATUS_USAGE, "%s:%u: the hunk does not fit %s near line %u\n%s", diff->name,
                misfit.hunk->diff_line, name, misfit.hunk->lines_before + 1,
                patched_file_precedes(misfit.patched, misfit.hunk)
                    ? "that file still has the old text: apply the diff first"
                    : "that file has changed since: make the diff again");
}

static void add_misfit(struct tree *tree, const char *path) {
    struct patched_file *patched = place_at(tree, path)->patched;
    change_add_whole(tree->change, path);
    if (patched)
        patched->is_all_new = true;
}

// The text of a deleted file is that of the base only if no other patch of the diff made it.
static void note_deletions(struct tree *tree) {
    struct map seen_paths = {0};
    ARRAY_EACH (patch, &tree->diff->patches) {
        char *path = is_source(tree, patch) ? likely_path(tree, patch) : NULL;
        if (path && !file_is_regular(path)) {
            void **seen = map_place_text(&seen_paths, path);
            struct base_file *base = baseline_file(&tree->change->baseline, path);
            base->is_deleted = true;
            base_file_clear(base);
            if (!*seen && !patch->new_name && !patch->renamed_to)
                base_file_add_patch(base, patch);
            *seen = base;
        }
        free(path);
    }
    map_free(&seen_paths, NULL);
}

// Patches that were joined by a wildcard, or by git log, are not in the order of their application.
// So each pass undoes what fits, and a looser fit is tried only when nothing else does.
static bool undo_all(struct tree *tree, const struct diff *diff, struct error *error) {
    size_t count = diff->patches.count, left = count;
    bool *undone = xcalloc(count + 1, sizeof *undone);
    bool backwards = true;
    for (enum tolerance tolerance = FIT_EXACTLY; left && tolerance < TOLERANCE_COUNT;) {
        size_t left_before = left;
        for (size_t step = 0; step < count; step++) {
            size_t i = backwards ? count - 1 - step : step;
            struct misfit misfit;
            if (!undone[i] && (undone[i] = undo(tree, &diff->patches.items[i], tolerance, &misfit)))
                left--;
        }
        backwards = left == left_before || !backwards;
        tolerance = left == left_before ? tolerance + 1 : FIT_EXACTLY;
    }
    bool ok = true;
    for (size_t i = count; ok && i--;) {
        const struct patch *patch = &diff->patches.items[i];
        char *path = undone[i] ? NULL : likely_path(tree, patch);
        if (path && is_source(tree, patch))
            ok = explain_misfit(tree, diff, patch, error);
        else if (path)
            add_misfit(tree, path);
        free(path);
    }
    free(undone);
    note_deletions(tree);
    ARRAY_EACH (entry, &tree->places) {
        const struct place *place = entry->value;
        if (place->patched)
            patched_file_note_removals(place->patched, entry->key, tree->change);
    }
    return ok;
}

static bool lacks_every_source(struct tree *tree, const struct diff *diff) {
    bool needed = false, found = false;
    ARRAY_EACH (patch, &diff->patches) {
        if (!is_source(tree, patch))
            continue;
        struct strings paths = {0};
        find_paths(tree, patch, &paths);
        ARRAY_EACH (path, &paths)
            found |= place_at(tree, *path)->patched != NULL;
        needed |= patch->new_name && !leaves_no_line(patch);
        strings_free(&paths);
    }
    return needed && !found;
}

static bool note_as_stated(struct tree *tree, const struct diff *diff, const struct patch *patch,
                           struct error *error) {
    char *path = path_canonical(shown_name(patch), tree->root);
    bool ok = true;
    ARRAY_EACH (hunk, &patch->hunks)
        if (ok && hunk->cut_short)
            ok = refuse_short_hunk(diff, hunk, error);
    change_add_patch(tree->change, path, patch);
    free(path);
    return ok;
}

static bool place_patches(struct tree *tree, const struct diff *diff, struct error *error) {
    tree->roles = xcalloc(diff->patches.count + 1, sizeof *tree->roles);
    for (size_t i = 0; i < diff->patches.count; i++)
        tree->roles[i] = enter_patch(tree, &diff->patches.items[i]);
    if (!tree->change->tree_is_optional || !lacks_every_source(tree, diff))
        return undo_all(tree, diff, error);
    ARRAY_EACH (patch, &diff->patches)
        if (is_source(tree, patch) && !note_as_stated(tree, diff, patch, error))
            return false;
    notify("warning: no source that %s changes is in %s, so its line numbers are not checked",
           diff->name, tree->root);
    return true;
}

bool change_from_diff(struct change *change, const char *name, struct buffer *text,
                      const char *root, struct error *error) {
    struct diff diff;
    struct tree tree = {root, path_canonical(".", NULL), .change = change, .diff = &diff};
    bool ok = diff_parse(&diff, name, text, error) && place_patches(&tree, &diff, error);
    // The command that was to write it may have failed.
    if (ok && !diff.patches.count)
        notify("%s changes no file, so it selects nothing", name);
    ARRAY_EACH (file, &diff.only_named)
        if (ok && sources_kind_of(&change->sources, *file) == FILE_SOURCE)
            notify("%s has no text for %s, so it is not selected\nmake the diff with diff -N", name,
                   *file);
    diff_free(&diff);
    map_free(&tree.places, place_free);
    free(tree.roles);
    free(tree.current);
    return ok;
}
