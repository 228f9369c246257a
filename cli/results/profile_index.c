// Finds the files of a profile index; profile_index_reader.c reads them.
#include "cli/results/profile_index.h"

#include "cli/base/file.h"
#include "cli/base/parallel.h"
#include "cli/base/tree.h"
#include "cli/results/profile_index_reader.h"
#include "cli/store/collected.h"
#include "cli/store/imported.h"
#include "cli/store/paths.h"
#include "cli/store/refused_shards.h"
#include "cli/store/rejected.h"
#include "cli/store/results_dir.h"

#include <errno.h>
#include <sys/stat.h>

static bool only_programs_write(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry == TREE_DIRECTORY || ends_with(path, SLOT_GCOV_SUFFIX) ||
           ends_with(path, SLOT_LLVM_SUFFIX) || strstr(lbasename(path), MARKER_INFIX ".");
}

// A program makes just live/, and some ways of carrying a directory drop its hidden files.
bool is_results_dir(const char *dir) {
    if (results_dir_was_made(dir) || generation_read(dir))
        return true;
    char *live = store_path(dir, STORE_LIVE);
    struct strings paths = {0};
    tree_list(live, only_programs_write, NULL, &paths, NULL);
    bool found = paths.count;
    strings_free(&paths);
    free(live);
    return found;
}

bool has_profile_suffix(const char *path) {
    return ends_with(path, ".profraw") || ends_with(path, ".gcda") ||
           ends_with(path, SLOT_GCOV_SUFFIX) || ends_with(path, SLOT_LLVM_SUFFIX);
}

// Programs write no links, so one among their files was planted there.
static bool in_session(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry == TREE_DIRECTORY || (entry == TREE_FILE && has_profile_suffix(path));
}

static bool outside_sessions(const char *path, enum tree_entry entry, const void *context) {
    return entry != TREE_DIRECTORY && in_session(path, entry, context);
}

static bool put_among_outputs(const char *path, enum tree_entry entry, const void *context) {
    return outside_sessions(path, entry, context) && !is_collected_name(lbasename(path));
}

enum profile_kind kind_of_file(const char *path) {
    struct window file;
    enum profile_kind kind = PROFILE_UNKNOWN;
    if (window_open(&file, path, NULL))
        profile_kind_of(file, &kind, NULL);
    window_close(&file);
    return kind;
}

// Other programs also call their files journals, so the name alone does not make one ours.
static bool in_stock_directory(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    if (entry != TREE_DIRECTORY)
        return ends_with(path, ".profraw") || ends_with(path, ".gcda") ||
               (has_profile_suffix(path) && kind_of_file(path) == PROFILE_SLOT);
    const char *name = lbasename(path);
    return !equal(name, ".git") && !equal(name, store_name(STORE_COLLECTED)) &&
           !is_results_dir(path);
}

// A fresh start removes every description, and a daemon from before it makes only slots. So this
// one was copied in, and the directory's own files, such as its losses, may have been overwritten.
static void note_if_copied_in(const char *folder, struct profile_index *profile_index) {
    if (store_has(folder, STORE_SESSION_DESCRIPTION))
        strings_adopt(
            &profile_index->refused_shards,
            xasprintf("%s is from another results directory that was copied over this one\n"
                      "keep each shard in a directory of its own, and 'profctl collect' them",
                      folder));
}

static bool find_sessions(const char *dir, enum store_entry entry, uint64_t generation,
                          struct profile_index *profile_index, struct error *error) {
    char *parent = store_path(dir, entry);
    struct strings names = {0};
    bool imported = entry == STORE_IMPORTED, ok = directory_list(parent, &names, error);
    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = path_join(parent, names.items[i]);
        struct stat status;
        if (has_profile_suffix(path))
            ok = true;
        else if (generation_disowns(imported ? 0 : generation, path))
            note_if_copied_in(path, profile_index);
        else if (imported && is_imported_ledger(path))
            ok = losses_read_ledger(path, &profile_index->losses, error);
        else if (lstat(path, &status) != 0)
            ok = errno == ENOENT ||
                 fail(error, STATUS_DATA, "cannot read %s: %s", path, strerror(errno));
        else if (S_ISDIR(status.st_mode))
            ARRAY_ADD(&profile_index->sessions, {.folder = xstrdup(path), .imported = imported});
        free(path);
    }
    strings_free(&names);
    free(parent);
    return ok;
}

struct listing {
    struct session *session;
    struct strings paths;
    struct error error;
};

static void list_session(size_t index, size_t worker, void *context) {
    (void)worker;
    struct listing *listing = (struct listing *)context + index;
    session_read(listing->session, &listing->error);
    tree_list(listing->session->folder, in_session, NULL, &listing->paths, &listing->error);
}

static void add_files(struct found_files *files, const struct strings *paths,
                      const struct session *session) {
    ARRAY_EACH (path, paths)
        ARRAY_ADD(files, {xstrdup(*path), session});
}

static void list_sessions(struct profile_index *profile_index, struct found_files *files) {
    size_t count = profile_index->sessions.count;
    struct listing *listings = xcalloc(count, sizeof *listings);
    for (size_t i = 0; i < count; i++)
        listings[i].session = &profile_index->sessions.items[i];
    parallel_for(count, list_session, listings, "listing results");
    for (struct listing *listing = listings; listing < listings + count; listing++) {
        add_files(files, &listing->paths, listing->session);
        if (listing->error.message)
            ARRAY_ADD(&profile_index->bad_files,
                      {xstrdup(listing->session->folder), listing->error.message, FILE_UNREADABLE,
                       listing->session});
        strings_free(&listing->paths);
    }
    free(listings);
}

static bool list_results_dir(const char *dir, struct strings *paths,
                             struct profile_index *profile_index, struct error *error) {
    uint64_t generation = generation_read(dir);
    char *live = store_path(dir, STORE_LIVE), *collected = store_path(dir, STORE_COLLECTED);
    profile_index->skips_copies = true;
    bool ok = tree_list(dir, outside_sessions, NULL, paths, error) &&
              tree_list(live, outside_sessions, NULL, paths, error) &&
              tree_list(collected, put_among_outputs, NULL, paths, error) &&
              find_sessions(dir, STORE_LIVE, generation, profile_index, error) &&
              find_sessions(dir, STORE_IMPORTED, generation, profile_index, error) &&
              losses_read(dir, generation, &profile_index->losses, error) &&
              refused_shards_read(dir, &profile_index->refused_shards, error);
    free(live);
    free(collected);
    return ok;
}

bool profile_index_load(const char *dir, const struct strings *more_files,
                        struct profile_index *profile_index, struct error *error) {
    struct strings paths = {0};
    bool ok = is_results_dir(dir) ? list_results_dir(dir, &paths, profile_index, error)
                                  : tree_list(dir, in_stock_directory, NULL, &paths, error);
    ok = ok && rejected_list(dir, &profile_index->rejected, error);
    if (ok) {
        if (more_files && more_files->count)
            strings_add_all(&paths, more_files->items);
        strings_sort_unique(&paths);
        struct found_files files = {0};
        add_files(&files, &paths, NULL);
        list_sessions(profile_index, &files);
        profile_index_read(&files, profile_index);
    }
    strings_free(&paths);
    return ok;
}

void profile_index_add_files(const struct strings *paths, struct profile_index *profile_index) {
    struct found_files files = {0};
    add_files(&files, paths, NULL);
    profile_index_read(&files, profile_index);
}

void profile_index_add_file(const char *path, struct profile_index *profile_index) {
    struct found_files files = {0};
    ARRAY_ADD(&files, {xstrdup(path), NULL});
    profile_index_read(&files, profile_index);
}

bool profile_index_is_empty(const struct profile_index *profile_index) {
    ARRAY_EACH (session, &profile_index->sessions)
        if (session->by_run)
            return false;
    return !profile_index->modules.count && !profile_index->bad_files.count &&
           !profile_index->markers.count && !profile_index->losses.count &&
           !profile_index->rejected.count;
}

void runs_add(struct runs *total, struct runs part) {
    total->clean += part.clean;
    total->empty += part.empty;
    total->cut_short += part.cut_short;
    total->lost += part.lost;
    total->running += part.running;
}

void profile_index_free(struct profile_index *profile_index) {
    ARRAY_EACH (session, &profile_index->sessions)
        session_free(session);
    ARRAY_EACH (module, &profile_index->modules) {
        ARRAY_EACH (profile, &module->profiles)
            free(profile->path);
        ARRAY_FREE(&module->profiles);
        ARRAY_FREE(&module->units);
        strings_free(&module->paths);
        free(module->build_id);
    }
    ARRAY_EACH (file, &profile_index->bad_files) {
        free(file->path);
        free(file->reason);
    }
    ARRAY_FREE(&profile_index->sessions);
    ARRAY_FREE(&profile_index->modules);
    ARRAY_FREE(&profile_index->bad_files);
    strings_free(&profile_index->markers);
    strings_free(&profile_index->losses);
    strings_free(&profile_index->rejected);
    strings_free(&profile_index->refused_shards);
}
