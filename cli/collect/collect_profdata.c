// llvm-profdata reads one version of raw profile and merges one kind, so each gets a file.
#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/collect/collection.h"
#include "cli/store/collected.h"
#include "cli/store/paths.h"

#include <sys/resource.h>

struct batch {
    uint64_t raw_version;
    unsigned major; // of the oldest clang that built any of it, whose tools all the others follow
    struct buffer inputs;
};

struct batches {
    ARRAY_FIELDS(struct batch);
};

static char *find_versioned_tool(unsigned major) {
    char *name = xasprintf("llvm-profdata-%u", major);
    char *path = program_find(name);
    free(name);
    return path;
}

static char *find_tool(const struct batch *batch) {
    char *path = batch->major ? find_versioned_tool(batch->major) : NULL;
    if (!path && batch->major)
        path = program_find("llvm-profdata");
    for (unsigned major = OLDEST_CLANG; !path && major <= NEWEST_CLANG; major++)
        if (profraw_version_of_clang(major) == (uint32_t)batch->raw_version)
            path = find_versioned_tool(major);
    return path ? path : program_find("llvm-profdata");
}

static struct batch *batch_for(struct batches *batches, uint64_t raw_version) {
    ARRAY_EACH (batch, batches)
        if (batch->raw_version == raw_version)
            return batch;
    return ARRAY_ADD(batches, {.raw_version = raw_version});
}

// Without a weight, a comma in the path would be taken to end one.
static void add_input(struct batch *batch, const char *path) {
    buffer_printf(&batch->inputs, "1,%s\n", path);
}

static void add_module(const struct collection *collection, const struct module *module,
                       struct batch *batch) {
    if (module->kind == PROFILE_SLOT) {
        char *name = collected_profraw_name(module);
        add_input(batch, name);
        free(name);
    }
    // A file with several profiles is named once, for its first.
    ARRAY_EACH (profile, &module->profiles)
        if (module->kind == PROFILE_RAW && !profile->offset)
            add_input(batch, profile->path);
    const struct record *unit =
        module->units.count ? build_index_record(&collection->build_index, module->units.items[0])
                            : NULL;
    unsigned major = unit ? strtoul(unit->compiler, NULL, 10) : 0;
    if (major && (!batch->major || major < batch->major))
        batch->major = major;
}

static bool merge(const char *tool, const struct batch *batch, const char *path,
                  struct error *error) {
    struct new_file list, merged;
    if (!new_file_open(&list, path, error))
        return false;
    bool ok = new_file_write(&list, batch->inputs.data, batch->inputs.size, error) &&
              new_file_open(&merged, path, error);
    if (ok) {
        char *folder = path_parent(path);
        char *argv[] = {(char *)tool, "merge", "-f", list.temporary, "-o", merged.temporary, NULL};
        struct buffer chatter = {0};
        ok = process_output(argv, folder, &chatter, error);
        if (ok)
            ok = new_file_commit(&merged, error);
        else
            new_file_discard(&merged);
        buffer_free(&chatter);
        free(folder);
    }
    new_file_discard(&list);
    return ok;
}

static char *batch_name(const struct batches *batches, const struct batch *batch) {
    return batches->count == 1 ? xstrdup(MERGED_PROFDATA)
                               : merged_profdata_name(batch->raw_version);
}

// LLVM's library alone takes more than 128 MB of address space.
static bool address_space_is_limited(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void collect_profdata(struct collection *collection) {
    struct batches batches = {0};
    ARRAY_EACH (module, &collection->profile_index.modules) {
        if (module->is_gcov)
            continue;
        if (!batches.count)
            build_index_read_records(&collection->build_index);
        add_module(collection, module, batch_for(&batches, module->raw_version));
    }
    ARRAY_EACH (batch, &batches) {
        char *tool = find_tool(batch), *name = batch_name(&batches, batch);
        char *path = store_path_in(collection->dir, STORE_COLLECTED, "%s", name);
        struct error error = {0};
        if (!tool)
            notify("no %s was written, since llvm-profdata is not installed\n"
                   "'profctl report' does not need it",
                   name);
        else if (merge(tool, batch, path, &error))
            free(collection_claim(collection, name));
        if (error.message && address_space_is_limited()) {
            notify("no %s was written, since llvm-profdata failed under the limit on address "
                   "space\n%s",
                   name, error.message);
            error_clear(&error);
        }
        collection_add_failure(collection, &error);
        buffer_free(&batch->inputs);
        free(path);
        free(name);
        free(tool);
    }
    ARRAY_FREE(&batches);
}
