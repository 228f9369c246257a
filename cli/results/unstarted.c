#include "cli/results/unstarted.h"

#include "format/triple.h"

static bool is_firmware(const struct step *step) {
    return step->toolchain && triple_is_bare_metal(step->toolchain);
}

// A stream does not say which image sent it.
static bool has_firmware(const struct profile_index *profile_index) {
    ARRAY_EACH (module, &profile_index->modules)
        if (module->unit_flags & DESCRIPTOR_FIRMWARE)
            return true;
    return false;
}

// Even an image with no counters shows that the objects were not linked into it.
static bool has_answered(const struct profile_index *profile_index) {
    ARRAY_EACH (module, &profile_index->modules)
        if (module->is_firmware)
            return true;
    return false;
}

static void list_started(const struct profile_index *profile_index, struct map *started) {
    ARRAY_EACH (module, &profile_index->modules) {
        if (module->build_id)
            *map_place_text(started, module->build_id) = module;
        ARRAY_EACH (path, &module->paths)
            *map_place_text(started, *path) = module;
    }
}

static void mark(struct step *step, const struct build_index *build_index) {
    ARRAY_EACH (id, &step->units) {
        const struct record *unit = build_index_record(build_index, *id);
        for (size_t i = 0; unit && i < unit->function_count; i++)
            strings_add(&step->files, unit->files[unit->functions[i].file].path);
    }
    strings_sort_unique(&step->files);
    if (!step->files.count)
        return;
    strings_free(&step->sources); // so that the message names the module
    step->outcome = STEP_UNMEASURED;
    if (!step->reason && is_firmware(step))
        step->reason = xstrdup("it is firmware, and no results came from its target\n"
                               "give 'profctl collect' its stream, or --image and --memory");
    if (!step->reason)
        step->reason =
            xstrdup("it is linked without the C library or its start-up code, so nothing "
                    "starts the runtime\n"
                    "build it with --hook never, and call profctl_dump or profctl_stream");
}

// For an image that is not known to hold them, as when the build calls ld itself.
static void mark_firmware_objects(struct build_index *build_index) {
    ARRAY_EACH (step, &build_index->steps)
        if (is_firmware(step) && step->outcome == STEP_INSTRUMENTED) {
            step->may_skip_hook = true;
            mark(step, build_index);
        }
}

void mark_unstarted_modules(struct build_index *build_index,
                            const struct profile_index *profile_index) {
    struct map started = {0};
    list_started(profile_index, &started);
    bool firmware_ran = has_firmware(profile_index), names_image = false;
    ARRAY_EACH (step, &build_index->steps)
        if (step->may_skip_hook && step->outcome != STEP_UNMEASURED &&
            !(firmware_ran && is_firmware(step)) &&
            !map_get_text(&started, step->build_id ? step->build_id : step->output)) {
            mark(step, build_index);
            names_image |= is_firmware(step) && step->outcome == STEP_UNMEASURED;
        }
    if (!names_image && !has_answered(profile_index))
        mark_firmware_objects(build_index);
    map_free(&started, NULL);
}
