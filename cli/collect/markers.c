#include "cli/collect/markers.h"

#include "cli/elf/instrumentation.h"
#include "cli/elf/traces.h"
#include "cli/elf/units.h"
#include "cli/store/derived_file.h"
#include "select/path.h"

#include <sys/stat.h>

static uint64_t id_of(const char *path, const char *build_id) {
    if (!build_id)
        return marker_id(path, strlen(path));
    struct buffer bytes = {0};
    for (; build_id[0] && build_id[1]; build_id += 2)
        buffer_add_byte(&bytes, strtoul((char[]){build_id[0], build_id[1], '\0'}, NULL, 16));
    uint64_t id = marker_id(bytes.data, bytes.size);
    buffer_free(&bytes);
    return id;
}

// `version` starts like "12.2". There is no marker in a format that profctl does not know.
static void add_module(struct empty_modules *modules, const char *path, const char *build_id,
                       bool is_gcov, const char *version) {
    char *rest;
    unsigned major = strtoul(version, &rest, 10);
    if (is_gcov ? major > NEWEST_GCC : !profraw_version_of_clang(major))
        return;
    unsigned minor = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
    uint32_t gcov_version =
        ('A' + major / 10) << 24 | ('0' + major % 10) << 16 | ('0' + minor) << 8 | '*';
    ARRAY_ADD(modules, {xstrdup(path), build_id ? xstrdup(build_id) : NULL,
                        xasprintf("%.128s-%016llx", lbasename(path),
                                  (unsigned long long)id_of(path, build_id)),
                        is_gcov, is_gcov ? gcov_version : profraw_version_of_clang(major)});
}

static bool add_traces(const struct elf_file *file, void *traces, struct error *error) {
    return traces_in_elf(file, traces, error);
}

// For the stock runtime, GCC's counters get no section. Only a module with units is worth a scan.
static bool is_empty_module(const char *path, const struct instrumentation *found) {
    if (!found->is_linked || found->counters_section)
        return false;
    unsigned traces = 0;
    if (found->summary.recorded_units.count)
        elf_visit(path, add_traces, &traces, NULL);
    return !(traces & TRACE_LIBGCOV);
}

static bool has_no_counters(const char *path) {
    struct instrumentation found = {0};
    bool none = instrumentation_of_path(path, &found, NULL) && is_empty_module(path, &found);
    instrumentation_free(&found);
    return none;
}

// Units can consist of functions that were never emitted, and have no counters either.
static bool lacks_counters(const struct step *step, const struct map *counted) {
    ARRAY_EACH (id, &step->units)
        if (map_get(counted, id, sizeof *id))
            return false;
    return !step->units.count || has_no_counters(step->output);
}

void empty_modules_of_build(const struct build_index *build_index,
                            const struct profile_index *profile_index,
                            struct empty_modules *modules) {
    struct map counted = {0};
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (id, &module->units)
            *map_place(&counted, id, sizeof *id) = module;
    ARRAY_EACH (step, &build_index->steps) {
        const char *gcc = after_prefix(step->toolchain, "gcc-");
        const char *version = gcc ? gcc : after_prefix(step->toolchain, "clang-");
        if (step->links && !step->is_configure_check && version &&
            (step->outcome == STEP_PLAIN || step->outcome == STEP_INSTRUMENTED) &&
            lacks_counters(step, &counted))
            add_module(modules, step->output, step->build_id, gcc, version);
    }
    map_free(&counted, NULL);
}

static void add_if_empty(struct empty_modules *modules, const char *word) {
    char *path = path_canonical(word, NULL);
    struct instrumentation found = {0};
    if (!after_prefix(path, "/usr/") && instrumentation_of_path(path, &found, NULL) &&
        is_empty_module(path, &found) && (found.clang_version || found.gcc_version))
        add_module(modules, path, found.summary.build_id, !found.clang_version,
                   found.clang_version ? found.clang_version : found.gcc_version);
    instrumentation_free(&found);
    free(path);
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_mode & S_IXUSR;
}

void empty_modules_of_command(const struct strings *words, struct empty_modules *modules) {
    static const char separators[] = " \t\n;&|()<>'\"`";
    struct strings candidates = {0};
    ARRAY_EACH (word, words) {
        strings_add(&candidates, *word);
        for (const char *at = *word; *(at += strspn(at, separators));) {
            size_t size = strcspn(at, separators);
            strings_adopt(&candidates, xstrndup(at, size));
            at += size;
        }
    }
    strings_sort_unique(&candidates);
    ARRAY_EACH (candidate, &candidates)
        if (strchr(*candidate, '/') && is_program(*candidate))
            add_if_empty(modules, *candidate);
    strings_free(&candidates);
}

void empty_modules_free(struct empty_modules *modules) {
    ARRAY_EACH (module, modules) {
        free(module->path);
        free(module->build_id);
        free(module->stem);
    }
    ARRAY_FREE(modules);
}

// The notes come first, since gcov rejects a .gcda without them.
void marker_names(const struct empty_module *module, struct strings *names) {
    if (module->is_gcov)
        strings_adopt(names, concat(module->stem, MARKER_INFIX ".gcno", NULL));
    strings_adopt(names,
                  concat(module->stem, MARKER_INFIX, module->is_gcov ? ".gcda" : ".profraw", NULL));
}

struct marker {
    const struct empty_module *module;
    bool is_notes;
};

static bool produce(struct sink *sink, const void *context, struct error *error) {
    (void)error;
    const struct marker *marker = context;
    if (!marker->module->is_gcov)
        profraw_write_marker(sink, marker->module->version);
    else if (marker->is_notes)
        gcda_write_marker_notes(sink, marker->module->version);
    else
        gcda_write_marker(sink, marker->module->version);
    return true;
}

bool marker_write(const struct empty_module *module, const char *path, struct error *error) {
    return output_write(path, produce, &(struct marker){module, ends_with(path, ".gcno")}, error);
}
