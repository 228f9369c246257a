#include "cli/pgo/summary.h"

#include "cli/base/demangle.h"
#include "cli/results/findings.h"
#include "cli/results/sum.h"
#include "cli/store/pgo.h"
#include "cli/store/step.h"
#include "select/path.h"

#include <inttypes.h>

enum { SHOWN_MODULES = 10, SHOWN_FUNCTIONS = 10, SHOWN_OUTPUTS = 20, SHOWN_NAME_SIZE = 120 };

struct trained_function {
    const struct record *unit;
    const struct record_function *definition;
    double weight; // the sum of its counters
};

struct trained_functions {
    ARRAY_FIELDS(struct trained_function);
    size_t reached;
    double weight;
};

bool module_is_training(const struct module *module) {
    return module->kind == PROFILE_SLOT &&
           (module->unit_flags & DESCRIPTOR_PGO || module->raw_version & PROFRAW_IR);
}

// GCC's records have no hash of the control flow, so functions are found by unit and key.
static void weigh_functions(const struct tally *tally, struct map *weights) {
    ARRAY_EACH (entry, &tally->values) {
        struct tally_key key;
        memcpy(&key, entry->key, sizeof key);
        if (key.kind != TALLY_COUNTERS)
            continue;
        const uint64_t name[] = {key.unit, key.function};
        double **weight = (double **)map_place(weights, name, sizeof name);
        if (!*weight)
            *weight = xcalloc(1, sizeof **weight);
        const struct tally_values *counters = entry->value;
        for (size_t i = 0; i < counters->count; i++)
            **weight += (double)counters->values[i];
    }
}

// A function that many units define, or that is compiled twice, is one function.
static void add_unit(const struct record *unit, const struct map *weights, struct map *places,
                     struct trained_functions *functions) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *definition = &unit->functions[i];
        if (!definition->key || definition->flags & RECORD_FUNCTION_PART)
            continue;
        char *place = concat(unit->files[definition->file].path, ":", definition->name, NULL);
        size_t **index = (size_t **)map_place_text(places, place);
        free(place);
        if (!*index) {
            *index = xmemdup(&functions->count, sizeof **index, sizeof **index);
            ARRAY_ADD(functions, {unit, definition, 0});
        }
        const uint64_t name[] = {unit->id, definition->key};
        const double *weight = map_get(weights, name, sizeof name);
        if (weight && functions->items)
            functions->items[**index].weight += *weight;
    }
}

static int hottest_first(const void *a, const void *b) {
    const struct trained_function *left = a;
    const struct trained_function *right = b;
    int order = ORDER(right->weight, left->weight);
    return order ? order : strcmp(left->definition->name, right->definition->name);
}

static void find_functions(const struct build_index *build_index, const struct tally *tally,
                           struct trained_functions *functions) {
    struct map weights = {0};
    struct map places = {0};
    weigh_functions(tally, &weights);
    ARRAY_EACH (entry, &build_index->units) {
        const struct indexed_unit *unit = entry->value;
        if (unit->bytes && !unit->in_configure_check && equal(unit->record.mode, "pgo") &&
            !equal(unit->record.kind, "cs-ir") &&
            (unit->ours || !unit_is_superseded(build_index->dir, unit->id)))
            add_unit(&unit->record, &weights, &places, functions);
    }
    ARRAY_SORT(functions, hottest_first);
    ARRAY_EACH (function, functions) {
        functions->reached += function->weight > 0;
        functions->weight += function->weight;
    }
    map_free(&places, free);
    map_free(&weights, free);
}

static uint64_t run_count(struct runs runs) {
    return runs.clean + runs.cut_short + runs.running;
}

static void describe_endings(struct runs runs, struct buffer *out) {
    buffer_printf(out, "%" PRIu64 " clean, %" PRIu64 " cut short", runs.clean, runs.cut_short);
    if (runs.running)
        buffer_printf(out, ", %" PRIu64 " still running", runs.running);
}

static bool is_library(const struct module *module) {
    const char *name = lbasename(module->paths.items[0]);
    return ends_with(name, ".so") || strstr(name, ".so.");
}

// A process has one program and any number of libraries, of which not all need be instrumented.
static struct runs count_processes(const struct profile_index *profile_index) {
    struct runs programs = {0};
    struct runs busiest_library = {0};
    ARRAY_EACH (module, &profile_index->modules) {
        if (module_is_training(module) && !is_library(module))
            runs_add(&programs, module->runs);
        else if (module_is_training(module) && run_count(module->runs) > run_count(busiest_library))
            busiest_library = module->runs;
    }
    return run_count(programs) >= run_count(busiest_library) ? programs : busiest_library;
}

static const char *short_path(const char *path, const char *root) {
    const char *below = root && *root ? path_below(path, root) : NULL;
    return below ? below : path;
}

static void describe_runs(const struct profile_index *profile_index, const char *root,
                          struct buffer *out) {
    struct runs processes = count_processes(profile_index);
    buffer_printf(out, "Training: %" PRIu64 " process%s (", run_count(processes),
                  run_count(processes) == 1 ? "" : "es");
    describe_endings(processes, out);
    buffer_add_text(out, ")\n");
    size_t count = 0;
    ARRAY_EACH (module, &profile_index->modules) {
        if (!module_is_training(module) || ++count > SHOWN_MODULES)
            continue;
        buffer_printf(out, "  %s%s: ", short_path(module->paths.items[0], root),
                      module->raw_version & PROFRAW_CONTEXT_SENSITIVE ? " (second round)" : "");
        describe_endings(module->runs, out);
        buffer_add_byte(out, '\n');
    }
    if (count > SHOWN_MODULES)
        buffer_printf(out, "  and %zu more, which 'profctl check' lists\n", count - SHOWN_MODULES);
}

static void describe_functions(const struct trained_functions *functions, struct buffer *out) {
    buffer_printf(out, "Functions reached: %zu of %zu (%.1f%%)\n", functions->reached,
                  functions->count, 100.0 * (double)functions->reached / (double)functions->count);
    buffer_add_text(out, "Hottest functions, by their share of all counts:\n");
    for (size_t i = 0; i < functions->reached && i < SHOWN_FUNCTIONS; i++) {
        const struct trained_function *function = &functions->items[i];
        const struct record_function *definition = function->definition;
        char *demangled = symbol_demangle(definition->name);
        const char *name = demangled ? demangled : definition->name;
        buffer_printf(
            out, "  %5.1f%%  %.*s%s  %s:%u\n", 100 * function->weight / functions->weight,
            SHOWN_NAME_SIZE, name, strlen(name) > SHOWN_NAME_SIZE ? "..." : "",
            short_path(function->unit->files[definition->file].path, function->unit->root),
            definition->first_line);
        free(demangled);
    }
}

static bool fail_untrained(const struct profile_index *profile_index,
                           const struct build_index *build_index, struct error *error) {
    if (run_count(count_processes(profile_index)))
        return fail(error, STATUS_DATA,
                    "the training executed nothing: no instrumented function ran\n"
                    "train with a workload that reaches the selected code");
    if (build_index->has_selection && build_index->selection.stock_runtime)
        return fail(error, STATUS_DATA,
                    "profiles that a stock runtime wrote cannot be checked\n"
                    "train without --runtime stock");
    return fail(error, STATUS_DATA,
                "the training executed nothing: no instrumented program left a profile in %s\n"
                "after 'profctl build --mode pgo', run what it built with 'profctl run'",
                build_index->dir);
}

bool summarize_training(struct profile_index *profile_index, struct build_index *build_index,
                        struct buffer *out, struct error *error) {
    if (!build_index_list_stored(build_index, error))
        return false;
    build_index_read_records(build_index);
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (id, &module->units)
            build_index_unit(build_index, *id)->ours = true;
    struct results results = {0};
    struct trained_functions functions = {0};
    sum_all(profile_index, build_index, &results);
    find_functions(build_index, &results.tally, &functions);
    bool summarized = fail_with_problems(&results.problems, error) &&
                      (functions.reached || fail_untrained(profile_index, build_index, error));
    if (summarized) {
        describe_runs(profile_index, functions.items->unit->root, out);
        describe_functions(&functions, out);
        find_notes(profile_index, &results.notes);
        ARRAY_EACH (note, &results.notes)
            buffer_printf(out, "Note: %s\n", *note);
    }
    ARRAY_FREE(&functions);
    results_free(&results);
    return summarized;
}

bool summarize_use(const char *dir, const struct selection *selection, struct buffer *out,
                   struct error *error) {
    struct steps steps = {0};
    struct strings plain = {0};
    size_t optimized = 0;
    bool loaded = steps_load(dir, &steps, error);
    ARRAY_EACH (step, &steps) {
        if (!step->compiles || step->is_configure_check)
            continue;
        if (step->outcome == STEP_OPTIMIZED)
            optimized++;
        // A selection leaves outputs plain on purpose.
        else if (selection->origin == SELECTION_ALL)
            strings_add(&plain, short_path(step->output, selection->root));
    }
    if (loaded)
        buffer_printf(out, "Compiled with the profile: %zu output%s\n", optimized,
                      optimized == 1 ? "" : "s");
    if (plain.count)
        buffer_printf(out, "Compiled without it: %zu\n", plain.count);
    for (size_t i = 0; i < plain.count && i < SHOWN_OUTPUTS; i++)
        buffer_printf(out, "  %s\n", plain.items[i]);
    if (plain.count > SHOWN_OUTPUTS)
        buffer_printf(out, "  and %zu more\n", plain.count - SHOWN_OUTPUTS);
    strings_free(&plain);
    steps_free(&steps);
    return loaded;
}
