#include "cli/results/profile_index_reader.h"

#include "cli/base/file.h"
#include "cli/base/parallel.h"
#include "cli/profile/fault.h"
#include "cli/profile/gcda_reader.h"
#include "cli/profile/slot_memo.h"
#include "cli/store/paths.h"
#include "select/path.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>

// Copies of a program share their module, but a handful of its paths will do.
enum { PATH_LIMIT = 8 };

struct reader {
    const struct found_files *files;
    struct profile_index *profile_index;
    struct map module_numbers; // layout to an index into the modules
    pthread_mutex_t lock;
    struct slot_memo slots;
};

// Keeps the paths that sort first, whatever order they arrive in.
static void add_path(struct module *module, const char *path) {
    if (strings_contain(&module->paths, path))
        return;
    strings_add(&module->paths, path);
    strings_sort_unique(&module->paths);
    if (module->paths.count > (module->kind == PROFILE_SLOT ? PATH_LIMIT : 1)) {
        free(module->paths.items[--module->paths.count]);
        module->paths.items[module->paths.count] = NULL;
    }
}

// `like` describes the module, and is copied if this is its first profile.
static void add_profile(struct reader *reader, const struct module *like, const char *module_path,
                        const struct found_file *file, struct profile profile) {
    profile.path = xstrdup(file->path);
    profile.session = file->session;
    pthread_mutex_lock(&reader->lock);
    struct profile_index *profile_index = reader->profile_index;
    size_t **number =
        (size_t **)map_place(&reader->module_numbers, &like->layout, sizeof like->layout);
    if (!*number) {
        *number = xmemdup(&profile_index->modules.count, sizeof **number, sizeof **number);
        struct module *added = ARRAY_ADD(&profile_index->modules, *like);
        added->build_id = like->build_id ? xstrdup(like->build_id) : NULL;
        size_t size = like->units.count * sizeof *like->units.items;
        added->units.items = size ? xmemdup(like->units.items, size, size) : NULL;
        added->units.capacity = like->units.count;
    }
    struct module *module = &profile_index->modules.items[**number];
    add_path(module, module_path);
    ARRAY_ADD(&module->profiles, profile);
    pthread_mutex_unlock(&reader->lock);
}

static void add_marker(struct reader *reader, const char *path) {
    pthread_mutex_lock(&reader->lock);
    strings_add(&reader->profile_index->markers, path);
    pthread_mutex_unlock(&reader->lock);
}

// A loader spells a library as it found it, such as bin/../lib/x.so. Its own name may be a link.
static char *tidy_path(const char *path) {
    if (*path != '/' || !(strstr(path, "/./") || strstr(path, "/../")))
        return xstrdup(path);
    char *parent = path_parent(path), *folder = path_canonical(parent, NULL);
    char *tidy = path_join(folder, lbasename(path));
    free(folder);
    free(parent);
    return tidy;
}

static bool read_slot(struct reader *reader, const struct found_file *file, struct window bytes,
                      struct error *error) {
    struct slot slot;
    bool ok = slot_open_among(&reader->slots, bytes, &slot, error);
    // A slot that was made but never mapped holds nothing.
    if (ok && slot.state.started) {
        struct module like = {.kind = PROFILE_SLOT,
                              .is_gcov = slot.header.family != SLOT_FAMILY_LLVM,
                              .is_firmware = slot.header.family == SLOT_FAMILY_FIRMWARE,
                              .layout = slot.layout,
                              .raw_version = slot.profile.fields[PROFRAW_VERSION],
                              .build_id = slot.build_id,
                              .unit_flags = slot.unit_flags,
                              .units = {slot.units.items, slot.units.count, 0}};
        char *module_path = tidy_path(*slot.module_path ? slot.module_path : file->path);
        add_profile(
            reader, &like, module_path, file,
            (struct profile){.slot_id = slot.header.id,
                             .progress = slot.state.started + slot.state.finished,
                             .flags = slot.state.flags,
                             .runs = slot_runs(&slot, file->session && file->session->imported)});
        free(module_path);
    }
    slot_free(&slot);
    return ok;
}

static void add_raw(struct reader *reader, const struct found_file *file,
                    const struct profraw *raw) {
    if (profraw_is_marker(raw)) {
        add_marker(reader, file->path);
        return;
    }
    struct span id = {raw->binary_id, raw->binary_id_size};
    struct module like = {.kind = PROFILE_RAW,
                          .layout = hash_bytes(raw->layout, id.data, id.size),
                          .raw_version = raw->fields[PROFRAW_VERSION],
                          .build_id = id.size ? hex_text(id) : NULL};
    add_profile(reader, &like, file->path, file,
                (struct profile){.offset = raw->whole.offset, .runs.clean = 1});
    free(like.build_id);
}

// Takes none of a file's profiles unless all are sound.
static bool read_raw(struct reader *reader, const struct found_file *file, struct window bytes,
                     struct error *error) {
    ARRAY(struct profraw) profiles = {0};
    struct profraw raw = {0};
    bool ok = true;
    do {
        ok = profraw_open(bytes, raw.next, &raw, error);
        ARRAY_ADD(&profiles, raw);
    } while (ok && raw.next < bytes.size && profiles.count < PROFRAW_COUNT_LIMIT);
    if (ok && raw.next < bytes.size)
        ok = fail(error, STATUS_DATA, "%s has more profiles than the limit of %d", bytes.name,
                  PROFRAW_COUNT_LIMIT);
    for (size_t i = 0; ok && i < profiles.count; i++)
        add_raw(reader, file, &profiles.items[i]);
    ARRAY_FREE(&profiles);
    return ok;
}

static bool read_gcda(struct reader *reader, const struct found_file *file, struct window bytes,
                      struct error *error) {
    struct gcda gcda;
    if (!gcda_read(bytes, &gcda, NULL, NULL, error))
        return false;
    if (gcda.is_marker) {
        add_marker(reader, file->path);
        return true;
    }
    struct module like = {.kind = PROFILE_GCDA,
                          .is_gcov = true,
                          .layout = hash_text(0, file->path),
                          .stamp = gcda.header.stamp};
    add_profile(reader, &like, file->path, file, (struct profile){.runs.clean = gcda.runs});
    return true;
}

static bool read_by_kind(struct reader *reader, const struct found_file *file, struct window bytes,
                         struct error *error) {
    enum profile_kind kind;
    if (!profile_kind_of(bytes, &kind, error))
        return false;
    bool named_as_slot =
        ends_with(file->path, SLOT_GCOV_SUFFIX) || ends_with(file->path, SLOT_LLVM_SUFFIX);
    if (!bytes.size)
        return fail_damaged(bytes, "it is empty, as if its program died before writing it", error);
    if (kind == PROFILE_SLOT || named_as_slot)
        return read_slot(reader, file, bytes, error);
    if (kind == PROFILE_GCDA || (kind == PROFILE_UNKNOWN && ends_with(file->path, ".gcda")))
        return read_gcda(reader, file, bytes, error);
    // A copy that was imported came without its slot.
    bool imported = file->session && file->session->imported;
    return (kind == PROFILE_RAW_COPY && reader->profile_index->skips_copies && !imported) ||
           read_raw(reader, file, bytes, error);
}

// Stock runtimes write in place, so a file of theirs can look damaged for a moment.
static bool may_be_unfinished(const struct found_file *file, struct window bytes) {
    struct flock lock = {.l_type = F_RDLCK};
    if (fcntl(bytes.fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        return true;
    if (!file->session)
        return false;
    char *stock = store_path(file->session->folder, STORE_SESSION_STOCK);
    bool is_stock = path_below(file->path, stock) != NULL;
    free(stock);
    return is_stock && session_is_active(file->session);
}

static void read_file(size_t index, size_t worker, void *context) {
    (void)worker;
    struct reader *reader = context;
    const struct found_file *file = &reader->files->items[index];
    struct error error = {0};
    struct window bytes;
    bool ok = window_open(&bytes, file->path, &error) ? read_by_kind(reader, file, bytes, &error)
                                                      : errno == ENOENT;
    if (!ok && !(error_is_damage(&error) && may_be_unfinished(file, bytes))) {
        pthread_mutex_lock(&reader->lock);
        ARRAY_ADD(&reader->profile_index->bad_files,
                  {xstrdup(file->path), xstrdup(error.message),
                   error_is_damage(&error) ? FILE_DAMAGED : FILE_UNREADABLE, file->session});
        pthread_mutex_unlock(&reader->lock);
    }
    window_close(&bytes);
    error_clear(&error);
}

static bool is_imported(const struct profile *profile) {
    return profile->session && profile->session->imported;
}

static int compare_paths(const void *a, const void *b) {
    const struct profile *left = a, *right = b;
    int order = strcmp(left->path, right->path);
    return order ? order : ORDER(left->offset, right->offset);
}

// Of the copies of a slot, the one to keep comes first.
static int compare_copies(const void *a, const void *b) {
    const struct profile *left = a, *right = b;
    if (left->slot_id != right->slot_id)
        return ORDER(left->slot_id, right->slot_id);
    if (left->progress != right->progress)
        return ORDER(right->progress, left->progress);
    int order = ORDER(is_imported(left), is_imported(right));
    return order ? order : compare_paths(a, b);
}

static void finish_module(struct module *module) {
    ARRAY_SORT(&module->profiles, compare_copies);
    struct profile *profiles = module->profiles.items;
    size_t kept = 0;
    ARRAY_EACH (profile, &module->profiles) {
        if (module->kind == PROFILE_SLOT && kept &&
            profiles[kept - 1].slot_id == profile->slot_id) {
            free(profile->path);
            continue;
        }
        profiles[kept++] = *profile;
        runs_add(&module->runs, profile->runs);
        module->flags |= profile->flags;
    }
    module->profiles.count = kept;
    ARRAY_SORT(&module->profiles, compare_paths);
}

static int compare_modules(const void *a, const void *b) {
    const struct module *left = a, *right = b;
    int order = strcmp(left->paths.items[0], right->paths.items[0]);
    return order ? order : ORDER(left->layout, right->layout);
}

static int compare_bad_files(const void *a, const void *b) {
    const struct bad_file *left = a, *right = b;
    return strcmp(left->path, right->path);
}

void profile_index_read(struct found_files *files, struct profile_index *profile_index) {
    struct reader reader = {files, profile_index, .lock = PTHREAD_MUTEX_INITIALIZER,
                            .slots = SLOT_MEMO_START};
    parallel_for(files->count, read_file, &reader, "reading results");
    ARRAY_EACH (module, &profile_index->modules)
        finish_module(module);
    ARRAY_SORT(&profile_index->modules, compare_modules);
    ARRAY_SORT(&profile_index->bad_files, compare_bad_files);
    strings_sort_unique(&profile_index->markers);
    map_free(&reader.module_numbers, free);
    slot_memo_free(&reader.slots);
    ARRAY_EACH (file, files)
        free(file->path);
    ARRAY_FREE(files);
}
