// The tiny hook of hook=always: a module with no counters writes its own empty marker.
#include "format/gcda.h"
#include "format/profraw.h"
#include "format/slot.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/system.h"

SECTION_BOUNDS(descriptors, DESCRIPTOR_SECTION, "a", 4);
INITIALIZER_ENTRY;

#ifdef __clang__
#define MARKER_VERSION profraw_version_of_clang(__clang_major__)
#else
#define MARKER_VERSION COMPILER_GCOV_VERSION
#endif

static struct path module_path, marker;

static void name_marker(const char *suffix) {
    const char *name = module_path.text + module_path.size;
    while (name > module_path.text && name[-1] != '/')
        name--;
    path_set(&marker, place.folder.text);
    // A module's name may be too long to add to.
    for (int i = 0; name[i] && i < 200; i++)
        path_add_byte(&marker, name[i]);
    path_add_byte(&marker, '-');
    path_add_hex(&marker,
                 place.build_id_size ? marker_id(place.build_id, place.build_id_size)
                                     : marker_id(module_path.text, module_path.size),
                 16);
    path_add(&marker, MARKER_INFIX);
    path_add(&marker, suffix);
}

static bool write_marker(const char *suffix, void (*write)(struct sink *sink, uint32_t version)) {
    name_marker(suffix);
    struct sink meter = {0};
    write(&meter, MARKER_VERSION);
    if (!path_status(marker.text) && (uint64_t)last_status.st_size == meter.size)
        return true;
    output_open(&marker);
    write(&output, MARKER_VERSION);
    int error = output_publish(&marker, true);
    output_close();
    if (error)
        report_failure(&marker, error, true);
    return !error;
}

// Weak, so that the real hook takes the module's one entry if it is linked too.
__attribute__((weak)) void initialize(void) {
    if (descriptors_end - descriptors_begin > 0)
        return;
    place_find_module();
    if (!place_find_folder(NULL))
        return;
    place_module_path(&module_path);
#ifdef __clang__
    write_marker(".profraw", profraw_write_marker);
#else
    if (write_marker(".gcno", gcda_write_marker_notes))
        write_marker(".gcda", gcda_write_marker);
#endif
}

void marker_hook(void) HIDDEN_AS(MARKER_HOOK_SYMBOL);
void marker_hook(void) {
    initialize();
}
