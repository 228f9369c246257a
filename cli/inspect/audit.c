#include "cli/inspect/audit.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/collect/markers.h"
#include "cli/profile/gcda_reader.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/results/stock.h"
#include "cli/store/collected.h"
#include "cli/store/paths.h"

static struct audit_row *add_row(struct results_audit *audit, const char *path,
                                 const char *build_id, const char *kind, struct runs runs) {
    runs_add(&audit->total, runs);
    return ARRAY_ADD(&audit->rows,
                     {xstrdup(path), build_id ? xstrdup(build_id) : NULL, kind, runs, .files = 1});
}

// gcov refuses such a file, and libgcov will overwrite it.
static void check_stamp(struct results_audit *audit, const struct module *module) {
    const char *path = module->paths.items[0];
    struct gcov_header notes;
    if (gcov_header_of_notes(path, &notes) && notes.stamp != module->stamp)
        strings_adopt(&audit->problems,
                      xasprintf("%s is stale: its object was compiled again since it ran", path));
}

// The slots of a module have names that start alike, up to a dash.
static void **place_of_key(struct map *rows, const char *slot_path, size_t size) {
    const char *slash = memrchr(slot_path, '/', size), *name = slash ? slash + 1 : slot_path;
    const char *dash = memchr(name, '-', slot_path + size - name);
    return map_place(rows, name, (dash ? dash : slot_path + size) - name);
}

static void add_loss(struct results_audit *audit, const char *loss, struct map *rows) {
    const char *cause = strrchr(loss, ':');
    size_t size = cause ? (size_t)(cause - loss) : strlen(loss);
    size_t **row = (size_t **)place_of_key(rows, loss, size);
    if (*row) {
        audit->rows.items[**row].runs.lost++;
        audit->total.lost++;
        return;
    }
    *row = xmemdup(&audit->rows.count, sizeof **row, sizeof **row);
    char *path = xstrndup(loss, size);
    add_row(audit, path, NULL, "loss", (struct runs){.lost = 1})->files = 0;
    free(path);
}

static void add_modules(struct results_audit *audit, const struct profile_index *profile_index) {
    static const char *const kinds[] = {
        [PROFILE_SLOT] = "slot", [PROFILE_RAW] = "profraw", [PROFILE_GCDA] = "gcda"};
    struct map rows = {0};
    ARRAY_EACH (module, &profile_index->modules) {
        ARRAY_EACH (profile, &module->profiles) {
            void **row = profile_index->losses.count && module->kind == PROFILE_SLOT
                             ? place_of_key(&rows, profile->path, strlen(profile->path))
                             : NULL;
            if (row && !*row)
                *row = xmemdup(&audit->rows.count, sizeof(size_t), sizeof(size_t));
        }
        struct audit_row *row = add_row(audit, module->paths.items[0], module->build_id,
                                        kinds[module->kind], module->runs);
        row->files = module->profiles.count;
        row->approximate = module->flags & SLOT_SHARED;
        if (module->kind == PROFILE_GCDA)
            check_stamp(audit, module);
    }
    ARRAY_EACH (loss, &profile_index->losses)
        add_loss(audit, *loss, &rows);
    map_free(&rows, free);
}

// A program that wrote its own marker is in the step log too.
static void add_markers(struct results_audit *audit, const struct build_index *build_index,
                        const struct profile_index *profile_index) {
    struct empty_modules modules = {0};
    struct map stems = {0};
    empty_modules_of_build(build_index, profile_index, &modules);
    ARRAY_EACH (module, &modules) {
        *map_place_text(&stems, module->stem) = module;
        add_row(audit, module->path, module->build_id, "marker", (struct runs){.empty = 1});
    }
    ARRAY_EACH (marker, &profile_index->markers) {
        const char *name = lbasename(*marker), *infix = strstr(name, MARKER_INFIX ".");
        void **known = infix ? map_place(&stems, name, infix - name) : NULL;
        if (!known || !*known)
            add_row(audit, *marker, NULL, "marker", (struct runs){.empty = 1});
        if (known)
            *known = marker;
    }
    map_free(&stems, NULL);
    empty_modules_free(&modules);
}

static bool is_output(const char *path, enum tree_entry entry, const void *context) {
    (void)context;
    return entry == TREE_FILE && has_profile_suffix(path) && is_collected_name(lbasename(path));
}

static bool check_outputs(struct results_audit *audit, const char *dir, struct error *error) {
    char *folder = store_path(dir, STORE_COLLECTED);
    struct strings paths = {0};
    struct profile_index outputs = {0};
    bool ok = tree_list(folder, is_output, NULL, &paths, error);
    profile_index_add_files(&paths, &outputs);
    ARRAY_EACH (file, &outputs.bad_files)
        strings_adopt(&audit->problems,
                      xasprintf("%s\n'profctl collect' writes it again", file->reason));
    profile_index_free(&outputs);
    strings_free(&paths);
    free(folder);
    return ok;
}

static bool index_directory(const char *dir, struct build_index *build_index,
                            struct profile_index *profile_index, struct error *error) {
    if (!build_index_load(dir, build_index, error))
        return false;
    struct strings beside_objects = {0};
    if (build_index->selection.stock_runtime) {
        if (build_index->by_hand)
            build_index_search(build_index);
        build_index_read_records(build_index);
        stock_gcda_paths(build_index, &beside_objects);
    }
    bool ok = profile_index_load(dir, &beside_objects, profile_index, error);
    strings_free(&beside_objects);
    return ok;
}

static void add_profiles(struct results_audit *audit, const char *path,
                         struct build_index *build_index,
                         const struct profile_index *profile_index) {
    add_modules(audit, profile_index);
    add_markers(audit, build_index, profile_index);
    ARRAY_EACH (file, &profile_index->bad_files)
        add_row(audit, file->path, NULL, "damaged", (struct runs){.lost = 1});
    audit->total.lost += profile_index->rejected.count;
    size_t known = audit->problems.count;
    find_problems(profile_index, build_index, &audit->problems);
    find_notes(profile_index, &audit->notes);
    // One shard by itself is as it should be.
    if (store_has(path, STORE_IMPORTED))
        find_missing_shards(profile_index, &audit->problems);
    if (profile_index_is_empty(profile_index) && audit->problems.count == known)
        strings_adopt(&audit->problems, describe_no_results(path));
    else if (profile_index->sessions.count && !profile_index->modules.count &&
             audit->problems.count == known)
        strings_adopt(&audit->notes,
                      xasprintf("the runs in %s loaded no program or library with counters", path));
}

bool audit_add(struct results_audit *audit, const char *path, struct error *error) {
    struct build_index build_index = {0};
    struct profile_index profile_index = {0};
    bool ok = true;
    if (is_directory(path))
        ok = index_directory(path, &build_index, &profile_index, error) &&
             check_outputs(audit, path, error);
    else
        profile_index_add_file(path, &profile_index);
    if (ok)
        add_profiles(audit, path, &build_index, &profile_index);
    profile_index_free(&profile_index);
    build_index_free(&build_index);
    return ok;
}

void results_audit_free(struct results_audit *audit) {
    ARRAY_EACH (row, &audit->rows) {
        free(row->path);
        free(row->build_id);
    }
    ARRAY_FREE(&audit->rows);
    strings_free(&audit->problems);
    strings_free(&audit->notes);
}
