#include "cli/shards/import.h"

#include "cli/base/file.h"
#include "cli/base/parallel.h"
#include "cli/base/tree.h"
#include "cli/profile/gcda_reader.h"
#include "cli/shards/receipt.h"
#include "cli/shards/shard_origin.h"
#include "cli/store/derived_file.h"
#include "cli/store/imported.h"
#include "cli/store/paths.h"
#include "cli/store/refused_shards.h"
#include "cli/store/rejected.h"
#include "cli/store/saved_selection.h"
#include "intercept/test_log.h"
#include "select/path.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

struct import {
    const char *dir;
    struct origin origin;
    uint64_t build_key;
    struct map newest;      // by slot id: the progress of the copy that this import took
    struct map own_gcda;    // a set of paths, filled when first needed
    struct strings refused; // messages
};

struct copy {
    char *from, *to;
    struct error error;
};

struct copies {
    ARRAY_FIELDS(struct copy);
};

static void copy_one(size_t index, size_t worker, void *copies) {
    (void)worker;
    struct copy *copy = &((struct copies *)copies)->items[index];
    output_copy(copy->from, copy->to, &copy->error);
}

// Frees the copies.
static bool copy_all(struct copies *copies, struct error *error) {
    parallel_for(copies->count, copy_one, copies, "copying results");
    bool ok = true;
    ARRAY_EACH (copy, copies) {
        if (ok && copy->error.message)
            ok = fail(error, STATUS_DATA, "%s", copy->error.message);
        error_clear(&copy->error);
        free(copy->from);
        free(copy->to);
    }
    ARRAY_FREE(copies);
    return ok;
}

static bool copy_folder(const char *from_dir, const char *to_dir, enum store_entry entry,
                        struct error *error) {
    char *folder = store_path(from_dir, entry);
    struct strings paths = {0};
    struct copies copies = {0};
    bool ok = tree_list(folder, NULL, NULL, &paths, error);
    ARRAY_EACH (path, &paths)
        if (ok && !ends_with(*path, SLOT_TEMPORARY_SUFFIX))
            ARRAY_ADD(&copies,
                      {xstrdup(*path), path_join(to_dir, path_below(*path, from_dir)), {0}});
    strings_free(&paths);
    free(folder);
    return ok && copy_all(&copies, error);
}

static bool copy_file(const char *shard, const char *dir, enum store_entry file,
                      struct error *error) {
    char *from = store_path(shard, file), *to = store_path(dir, file);
    bool ok = !store_has(shard, file) || output_copy(from, to, error);
    free(from);
    free(to);
    return ok;
}

// A directory that saw no build takes that of the first shard that has one. The selection comes
// last, so that an interrupted attempt is made again.
static bool adopt_build(const char *dir, const struct strings *shards, struct error *error) {
    for (size_t i = 0; i < shards->count && !selection_is_saved(dir); i++) {
        const char *shard = shards->items[i];
        if (!selection_is_saved(shard))
            continue;
        return copy_folder(shard, dir, STORE_UNITS, error) &&
               copy_folder(shard, dir, STORE_STEPS, error) &&
               copy_file(shard, dir, STORE_BASELINE, error) &&
               copy_file(shard, dir, STORE_BUILD_LOG, error) &&
               copy_file(shard, dir, STORE_SELECTION, error);
    }
    return true;
}

// Its counts stay as long as their code does, but it fills no gap among this build's shards.
static bool is_of_earlier_build(const struct import *import, const struct session *session) {
    return session->build_key && import->build_key && session->build_key != import->build_key;
}

static bool retire_earlier_shards(struct import *import, struct error *error) {
    bool ok = true;
    ARRAY_EACH (session, &import->origin.home.profile_index.sessions)
        if (ok && session->shard && is_of_earlier_build(import, session)) {
            session->shard = session->shard_count = 0;
            ok = session_write(session, error);
        }
    return ok;
}

// A log only grows, so the longest copy has every name.
static bool import_test_log(const struct session *from, const struct session *to,
                            struct error *error) {
    char *theirs = session_test_log(from), *ours = session_test_log(to);
    struct stat offered, held;
    bool ok = !from->tests.count ||
              (stat(theirs, &offered) == 0 && stat(ours, &held) == 0 &&
               held.st_size >= offered.st_size) ||
              output_copy(theirs, ours, error);
    free(theirs);
    free(ours);
    return ok;
}

static bool import_sessions(const struct import *import, const struct profile_index *profile_index,
                            struct error *error) {
    bool ok = true;
    ARRAY_EACH (session, &profile_index->sessions) {
        struct session copy = *session;
        copy.folder = imported_folder(import->dir, session);
        copy.imported = true;
        copy.build_key = import->build_key;
        if (is_of_earlier_build(import, session))
            copy.shard = copy.shard_count = 0;
        // A copy that was made before the end takes nothing back.
        bool replaces = copy.shard && copy.finished;
        if (ok && session->by_run)
            ok = (replaces ? session_write(&copy, error) : session_create(&copy, error)) &&
                 session_note_failure(&copy, error) && import_test_log(session, &copy, error);
        free(copy.folder);
    }
    return ok;
}

static bool is_newest_copy(struct import *import, const struct profile *slot) {
    const struct profile *ours =
        map_get(&import->origin.slots, &slot->slot_id, sizeof slot->slot_id);
    if (ours && (ours->progress > slot->progress ||
                 (ours->progress == slot->progress && !(ours->session && ours->session->imported))))
        return false;
    uint64_t **taken =
        (uint64_t **)map_place(&import->newest, &slot->slot_id, sizeof slot->slot_id);
    if (*taken && **taken >= slot->progress)
        return false;
    free(*taken);
    *taken = xmemdup(&slot->progress, sizeof slot->progress, sizeof slot->progress);
    return true;
}

// What we wrote, or read where it is, as when the build tree itself is given.
static bool is_own_file(const struct import *import, const char *path) {
    return path_below(path, import->dir) || map_get_text(&import->own_gcda, path);
}

static void find_own_gcda(struct import *import) {
    struct build_index *home = &import->origin.home.build_index;
    build_index_read_records(home);
    ARRAY_EACH (entry, &home->units) {
        const struct record *unit =
            build_index_record(home, ((struct indexed_unit *)entry->value)->id);
        if (unit && *unit->gcda_path) {
            char *path = path_canonical(unit->gcda_path, NULL);
            *map_place_text(&import->own_gcda, path) = entry->value;
            free(path);
        }
    }
}

// For a file that has no id of its own. NULL if we have it already.
static char *place_of_file(const struct import *import, const struct shard *shard, const char *path,
                           const struct session *session) {
    if (!session && is_own_file(import, path))
        return NULL;
    if (!session) {
        const char *below = path_below(path, shard->build_index.dir);
        return imported_file_path(import->dir, hash_of_large_file(path),
                                  below && *below ? below : lbasename(path));
    }
    const char *name = lbasename(session->folder), *below = path_below(path, session->folder);
    char *own = store_path_in(import->dir, STORE_LIVE, "%s/%s", name, below);
    bool have_it = access(own, F_OK) == 0;
    free(own);
    return have_it ? NULL : store_path_in(import->dir, STORE_IMPORTED, "%s/%s", name, below);
}

static void add_file(const struct import *import, const struct shard *shard, const char *path,
                     const struct session *session, struct copies *copies) {
    char *place = place_of_file(import, shard, path, session);
    if (place)
        ARRAY_ADD(copies, {xstrdup(path), place, {0}});
}

static char *place_of_slot(const struct import *import, const struct profile *slot, bool is_gcov) {
    char *path = imported_slot_path(import->dir, slot->session, slot->slot_id, is_gcov);
    const char *test = slot->session ? session_test_of(slot->session, slot->path) : NULL;
    if (!test)
        return path;
    char folder[TEST_FOLDER_SIZE], *parent = path_parent(path);
    test_folder_name(test, folder);
    char *below = concat(parent, "/", folder, "/", lbasename(path), NULL);
    free(parent);
    free(path);
    return below;
}

static void add_profiles(struct import *import, const struct shard *shard,
                         const struct module *module, struct copies *copies) {
    ARRAY_EACH (profile, &module->profiles) {
        if (module->kind != PROFILE_SLOT && !profile->offset)
            add_file(import, shard, profile->path, profile->session, copies);
        if (module->kind != PROFILE_SLOT || !is_newest_copy(import, profile))
            continue;
        ARRAY_ADD(copies,
                  {xstrdup(profile->path), place_of_slot(import, profile, module->is_gcov), {0}});
    }
}

static void add_marker(const struct import *import, const char *path, struct copies *copies) {
    char *folder = imported_folder(import->dir, NULL);
    char *notes = ends_with(path, ".gcda") ? gcov_notes_path(path) : NULL;
    if (notes && access(notes, F_OK) == 0)
        ARRAY_ADD(copies, {xstrdup(notes), path_join(folder, lbasename(notes)), {0}});
    ARRAY_ADD(copies, {xstrdup(path), path_join(folder, lbasename(path)), {0}});
    free(notes);
    free(folder);
}

static bool import_records(struct import *import, const struct shard *shard, struct error *error) {
    bool ok = true;
    for (size_t i = 0;
         ok && !import->origin.home.build_index.steps.count && i < shard->build_index.units.count;
         i++) {
        const struct indexed_unit *unit = shard->build_index.units.items[i].value;
        if (unit->trouble && !unit->bytes)
            strings_add(&import->refused, unit->trouble);
        char *path = record_path(import->dir, unit->id);
        ok = !unit->bytes ||
             output_write_bytes(path, (struct span){(uint8_t *)unit->bytes, unit->size}, error);
        free(path);
    }
    return ok;
}

static bool import_losses(const struct import *import, const struct strings *losses,
                          struct error *error) {
    struct buffer ledger = {0};
    losses_encode(losses, &ledger);
    char *path = imported_ledger_path(import->dir, buffer_span(&ledger));
    bool ok = !losses->count || output_write_bytes(path, buffer_span(&ledger), error);
    buffer_free(&ledger);
    free(path);
    return ok;
}

// The shard itself is never changed.
static bool import_problems(struct import *import, const struct shard *shard, struct error *error) {
    const struct profile_index *profile_index = &shard->profile_index;
    bool ok = import_losses(import, &profile_index->losses, error) &&
              (!profile_index->rejected.count ||
               copy_folder(shard->build_index.dir, import->dir, STORE_REJECTED, error));
    ARRAY_EACH (file, &profile_index->bad_files)
        if (file->fault == FILE_DAMAGED)
            ok = ok && reject_file(import->dir, file->path, file->reason, true, error);
        else
            strings_add(&import->refused, file->reason);
    ARRAY_EACH (message, &profile_index->refused_shards)
        strings_add(&import->refused, *message);
    return ok;
}

static bool take_shard(struct import *import, const struct shard *shard, struct error *error) {
    if (!import_problems(import, shard, error) || !import_records(import, shard, error) ||
        !import_sessions(import, &shard->profile_index, error))
        return false;
    struct copies copies = {0};
    ARRAY_EACH (module, &shard->profile_index.modules) {
        if (module->kind == PROFILE_GCDA && !import->own_gcda.count)
            find_own_gcda(import);
        add_profiles(import, shard, module, &copies);
    }
    ARRAY_EACH (marker, &shard->profile_index.markers)
        add_marker(import, *marker, &copies);
    return copy_all(&copies, error);
}

static bool missed_stock_profiles(const struct import *import,
                                  const struct profile_index *profile_index) {
    bool ignored = false;
    ARRAY_EACH (session, &profile_index->sessions)
        ignored |= session->ignores_stock;
    return ignored && !profile_index->modules.count &&
           import->origin.home.build_index.selection.stock_runtime;
}

static bool import_shard(struct import *import, const char *path, struct error *error) {
    struct shard shard;
    struct error trouble = {0};
    char *difference = NULL;
    bool ok = true;
    if (!shard_load(path, &shard, &trouble))
        strings_adopt(&import->refused,
                      xasprintf("shard %s cannot be read: %s", path, trouble.message));
    else if (profile_index_is_empty(&shard.profile_index))
        strings_adopt(&import->refused, xasprintf("shard %s holds no results\n"
                                                  "it should be the --dir of a 'profctl run'",
                                                  path));
    else if (missed_stock_profiles(import, &shard.profile_index))
        strings_adopt(&import->refused,
                      xasprintf("shard %s lacks the profiles of this build's stock runtime\n"
                                "run it again with 'profctl run --runtime stock'",
                                path));
    else if (!receipts_verify(path, &shard.profile_index, &trouble))
        strings_adopt(&import->refused, xasprintf("shard %s is not as its run left it: %s\n"
                                                  "copy it again, or run it again",
                                                  path, trouble.message));
    else if ((difference = origin_admit(&import->origin, &shard)))
        strings_adopt(&import->refused,
                      xasprintf("shard %s is from another build: %s", path, difference));
    else
        ok = take_shard(import, &shard, error);
    free(difference);
    error_clear(&trouble);
    shard_free(&shard);
    return ok;
}

static bool note_results_dirs(const char *path, enum tree_entry entry, const void *found) {
    if (entry != TREE_DIRECTORY || equal(lbasename(path), ".git"))
        return false;
    bool is_shard = is_results_dir(path);
    if (is_shard)
        strings_add(*(struct strings *const *)found, path);
    return !is_shard;
}

static void find_shards(struct import *import, const char *given, struct strings *shards) {
    char *path = path_canonical(given, NULL);
    size_t before = shards->count;
    struct strings no_files = {0};
    struct error error = {0};
    if (access(path, F_OK) != 0)
        error_set(&error, STATUS_DATA, "shard %s is missing: %s", given, strerror(errno));
    else if (!is_directory(path) && !has_profile_suffix(path) &&
             kind_of_file(path) == PROFILE_UNKNOWN)
        error_set(&error, STATUS_DATA,
                  "shard %s is neither a directory nor a profile\nif it is an archive, unpack it",
                  given);
    else if (is_directory(path) && !is_results_dir(path))
        tree_list(path, note_results_dirs, &shards, &no_files, &error);
    if (error.message)
        strings_add(&import->refused, error.message);
    else if (shards->count == before)
        strings_add(shards, path);
    error_clear(&error);
    free(path);
}

static bool mark_unfinished(const char *dir, struct error *error) {
    char *message[] = {"a 'profctl collect' of shards did not finish\nrun it again", NULL};
    return refused_shards_write(dir, &(struct strings){message, 1, 0}, error);
}

bool import_shards(const char *dir, const struct strings *given, struct error *error) {
    struct import import = {.dir = dir};
    struct strings shards = {0};
    ARRAY_EACH (path, given)
        find_shards(&import, *path, &shards);
    bool ok = mark_unfinished(dir, error) && adopt_build(dir, &shards, error) &&
              origin_load(dir, &import.origin, error);
    import.build_key = build_index_key(&import.origin.home.build_index);
    ok = ok && retire_earlier_shards(&import, error);
    for (size_t i = 0; ok && i < shards.count; i++)
        ok = equal(shards.items[i], dir) || import_shard(&import, shards.items[i], error);
    strings_sort_unique(&import.refused);
    ok = ok && refused_shards_write(dir, &import.refused, error);
    origin_free(&import.origin);
    map_free(&import.newest, free);
    map_free(&import.own_gcda, NULL);
    strings_free(&import.refused);
    strings_free(&shards);
    return ok;
}
