#include "cli/collect/collection.h"
#include "cli/collect/markers.h"
#include "cli/profile/gcda_reader.h"
#include "cli/store/collected.h"
#include "cli/store/derived_file.h"

#include <unistd.h>

// Most programs of a large build have the same marker, and a link costs far less than a file.
// `models` maps a kind of marker file to the path of one.
static void place_marker(struct collection *collection, const struct empty_module *module,
                         const char *name, struct map *models) {
    char *path = collection_claim(collection, name);
    const uint32_t kind[] = {module->version, ends_with(name, ".gcno")};
    char **model = (char **)map_place(models, kind, sizeof kind);
    struct error error = {0};
    if (!(*model && link(*model, path) == 0) && marker_write(module, path, &error)) {
        free(*model);
        *model = xstrdup(path);
    }
    collection_add_failure(collection, &error);
    free(path);
}

static void copy_marker(struct collection *collection, const char *original) {
    if (!is_collected_name(lbasename(original)))
        return;
    char *path = collection_claim(collection, lbasename(original));
    struct error error = {0};
    output_copy(original, path, &error);
    collection_add_failure(collection, &error);
    free(path);
}

void collect_markers(struct collection *collection) {
    struct empty_modules modules = {0};
    struct map models = {0};
    empty_modules_of_build(&collection->build_index, &collection->profile_index, &modules);
    ARRAY_EACH (module, &modules) {
        struct strings names = {0};
        marker_names(module, &names);
        ARRAY_EACH (name, &names)
            place_marker(collection, module, *name, &models);
        strings_free(&names);
    }
    ARRAY_EACH (marker, &collection->profile_index.markers) {
        char *notes = ends_with(*marker, ".gcda") ? gcov_notes_path(*marker) : NULL;
        if (notes && access(notes, F_OK) == 0)
            copy_marker(collection, notes);
        copy_marker(collection, *marker);
        free(notes);
    }
    map_free(&models, free);
    empty_modules_free(&modules);
}
