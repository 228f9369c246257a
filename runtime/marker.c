// The tiny hook of hook=always: a module with no counters writes its own empty marker.
#include "format/gcda.h"
#include "format/profraw.h"
#include "runtime/module.h"
#include "runtime/new_file.h"
#include "runtime/place.h"

INITIALIZER_ENTRY;

#ifdef __clang__
#define MARKER_VERSION RAW_VERSION
#else
#define MARKER_VERSION COMPILER_GCOV_VERSION
#endif

// A marker's bytes.
struct contents {
    struct sink sink;
    char bytes[256]; // the largest has 160
};

static void store(struct sink *sink, const void *data, size_t size) {
    char *end = ((struct contents *)sink)->bytes + sink->size;
    for (size_t i = 0; i < size; i++)
        end[i] = data ? ((const char *)data)[i] : 0;
}

// All of the marker's path but its suffix.
static struct path *name_marker(void) {
    struct path module_path;
    place_module_path(&module_path);
    uint64_t id = place.build_id_size ? marker_id(place.build_id, place.build_id_size)
                                      : marker_id(module_path.text, module_path.size);
    struct path *path = place_name_file();
    // A module's name may be too long to add to.
    path_add_start(path, module_path.text + path_folder_size(&module_path), 200);
    path_add_byte(path, '-');
    path_add_hex(path, id, 16);
    path_add(path, MARKER_INFIX);
    path_release(&module_path);
    return path;
}

static int write_unless_present(const struct path *path, const struct contents *contents) {
    struct stat status;
    if (!path_status(path, &status) && (uint64_t)status.st_size == contents->sink.size)
        return 0;
    struct new_file file;
    new_file_open(&file, path);
    new_file_write(&file, contents->bytes, contents->sink.size);
    int error = new_file_replace(&file, path);
    new_file_close(&file);
    return error;
}

static bool write_marker(struct path *path, const char *suffix,
                         void (*write)(struct sink *sink, uint32_t version)) {
    struct contents contents;
    contents.sink = (struct sink){.write = store};
    write(&contents.sink, MARKER_VERSION);
    size_t stem_size = path->size;
    path_add(path, suffix);
    int error = write_unless_present(path, &contents);
    if (error)
        report_failure(path->text, error, true);
    path_cut(path, stem_size);
    return !error;
}

// Weak, so that the real hook takes the module's one entry if it is linked too.
__attribute__((weak)) void initialize(void) {
    if (next_descriptor(NULL))
        return;
    place_find_module();
    if (!place_find_folder(NULL))
        return;
    struct path *path = name_marker();
#ifdef __clang__
    write_marker(path, ".profraw", profraw_write_marker);
#else
    if (write_marker(path, ".gcno", gcda_write_marker_notes))
        write_marker(path, ".gcda", gcda_write_marker);
#endif
    place_release();
}

void marker_hook(void) HIDDEN_AS(MARKER_HOOK_SYMBOL);
void marker_hook(void) {
    initialize();
}
