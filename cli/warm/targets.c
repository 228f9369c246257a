#include "cli/warm/targets.h"

#include "cli/base/map.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"

void target_save(const char *dir, const char *path, const struct strings *files) {
    char *log = store_path(dir, STORE_WARM);
    struct step entry = {
        .output = (char *)path, .output_state = output_state(path), .files = *files};
    step_save(log, &entry, NULL);
    free(log);
}

bool target_holds(const char *dir, const char *path, const struct strings *files) {
    char *log = store_path(dir, STORE_WARM);
    struct step entry;
    bool holds = step_load(log, path, &entry) && entry.output_state == output_state(path);
    // Both lists are sorted.
    size_t found = 0;
    ARRAY_EACH (file, &entry.files)
        found += found < files->count && equal(*file, files->items[found]);
    step_free(&entry);
    free(log);
    return holds && found == files->count;
}

static void add_keys(struct map *set, const struct strings *keys) {
    ARRAY_EACH (key, keys)
        *map_place_text(set, *key) = set;
}

void targets_review(const char *dir, const struct steps *kept, const struct steps *dropped) {
    struct map compiled = {0}, outdated = {0}, logged = {0};
    bool lost_module = false;
    ARRAY_EACH (step, kept) {
        add_keys(&compiled, &step->files);
        if (step->output)
            *map_place_text(&logged, step->output) = step;
    }
    ARRAY_EACH (step, dropped) {
        add_keys(&outdated, &step->files);
        if (step->links && (step->backdate || step->outcome != STEP_PLAIN))
            *map_place_text(&outdated, step->output) = step;
        // It may live on under another name, and the report needs the step of its link.
        lost_module |= step->links && step->units.count && !output_state(step->output);
    }
    char *log = store_path(dir, STORE_WARM);
    struct steps entries = {0};
    steps_load(log, &entries, NULL);
    ARRAY_EACH (entry, &entries) {
        bool holds = entry->output_state == output_state(entry->output) &&
                     !map_get_text(&outdated, entry->output) &&
                     (!lost_module || map_get_text(&logged, entry->output));
        ARRAY_EACH (file, &entry->files)
            holds &= map_get_text(&compiled, *file) && !map_get_text(&outdated, *file);
        if (!holds)
            step_remove(log, entry->output);
    }
    steps_free(&entries);
    free(log);
    map_free(&logged, NULL);
    map_free(&outdated, NULL);
    map_free(&compiled, NULL);
}
