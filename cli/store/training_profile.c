#include "cli/store/training_profile.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/store/paths.h"
#include "cli/store/results_dir.h"
#include "format/profraw.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

char *training_gcda_name(uint64_t unit) {
    return xasprintf("%016" PRIx64 ".gcda", unit);
}

char *training_loaded_name(uint64_t unit) {
    return xasprintf("%016" PRIx64 ".loaded", unit);
}

char *training_profraw_name(uint64_t layout, uint32_t version) {
    return xasprintf("%016" PRIx64 ".v%" PRIu32 ".profraw", layout, version);
}

char *training_profdata_prefix(uint64_t key) {
    return xasprintf("%016" PRIx64 "-", key);
}

char *training_gcda_stem(const char *dir, uint64_t unit) {
    return store_path_in(dir, STORE_PGO_PROFILE, "%016" PRIx64, unit);
}

bool training_has_unit(const char *dir, uint64_t unit) {
    char *stem = training_gcda_stem(dir, unit);
    char *gcda = concat(stem, ".gcda", NULL);
    char *loaded = concat(stem, ".loaded", NULL);
    bool has_unit = file_is_regular(gcda) || file_is_regular(loaded);
    free(loaded);
    free(gcda);
    free(stem);
    return has_unit;
}

// Appends a line for each raw profile whose name ends so.
static void list_raw_profiles(const char *folder, const char *suffix, struct buffer *list) {
    struct strings names = {0};
    directory_list(folder, &names, NULL);
    ARRAY_EACH (name, &names)
        if (ends_with(*name, suffix))
            buffer_printf(list, "%s\n", *name);
    strings_free(&names);
}

bool training_has_clang(const char *dir) {
    char *folder = store_path(dir, STORE_PGO_PROFILE);
    struct buffer list = {0};
    list_raw_profiles(folder, ".profraw", &list);
    bool has_clang = list.size;
    buffer_free(&list);
    free(folder);
    return has_clang;
}

static bool merge_profiles(const char *folder, const struct toolchain *toolchain, const char *path,
                           struct error *error) {
    char *tool = toolchain_tool(toolchain, "llvm-profdata");
    if (!tool)
        return fail(error, STATUS_DATA,
                    "%s needs llvm-profdata, which is not installed\non Debian: llvm-%u",
                    toolchain->id, toolchain->major);
    char *suffix = xasprintf(".v%u.profraw", profraw_version_of_clang(toolchain->major));
    char *list_path = concat(path, ".inputs", NULL);
    char *draft = concat(path, ".tmp", NULL);
    struct buffer list = {0};
    struct buffer chatter = {0};
    list_raw_profiles(folder, suffix, &list);
    char *argv[] = {tool, "merge", "-f", list_path, "-o", draft, NULL};
    bool merged = file_replace(list_path, buffer_span(&list), error) &&
                  process_output(argv, folder, &chatter, error) &&
                  (rename(draft, path) == 0 || fail(error, STATUS_DATA, "cannot write %s", path));
    unlink(list_path);
    buffer_free(&chatter);
    buffer_free(&list);
    free(draft);
    free(list_path);
    free(suffix);
    free(tool);
    return merged;
}

char *training_profdata(const char *dir, const struct use_plan *plan,
                        const struct toolchain *toolchain, struct error *error) {
    char *folder = store_path(dir, STORE_PGO_PROFILE);
    char *path = xasprintf("%s/%016" PRIx64 "-%s.profdata", folder, plan->key, toolchain->id);
    int lock = file_is_regular(path) ? -1 : results_lock(folder);
    if (!file_is_regular(path) && !merge_profiles(folder, toolchain, path, error)) {
        free(path);
        path = NULL;
    }
    if (lock >= 0)
        close(lock);
    free(folder);
    return path;
}
