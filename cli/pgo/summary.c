#include "cli/pgo/summary.h"

#include "cli/results/findings.h"
#include "cli/store/step.h"

#include <inttypes.h>

enum { SHOWN_MODULES = 10, SHOWN_FUNCTIONS = 10, SHOWN_OUTPUTS = 20 };

bool module_is_training(const struct module *module) {
    return module->kind == PROFILE_SLOT &&
           (module->unit_flags & DESCRIPTOR_PGO || module->raw_version & PROFRAW_IR);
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
        buffer_printf(out, "  %5.1f%%  %s\n", 100 * function->weight / functions->weight,
                      function->title);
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

static bool weigh_training(struct profile_index *profile_index, struct build_index *build_index,
                           struct trained_functions *functions, struct error *error) {
    return trained_functions_find(profile_index, build_index, functions, error) &&
           (functions->reached || fail_untrained(profile_index, build_index, error));
}

bool summarize_training(struct profile_index *profile_index, struct build_index *build_index,
                        struct buffer *out, struct error *error) {
    struct trained_functions functions = {0};
    struct strings notes = {0};
    bool summarized = weigh_training(profile_index, build_index, &functions, error);
    if (summarized) {
        describe_runs(profile_index, functions.root, out);
        describe_functions(&functions, out);
        find_notes(profile_index, &notes);
        ARRAY_EACH (note, &notes)
            buffer_printf(out, "Note: %s\n", *note);
    }
    strings_free(&notes);
    trained_functions_free(&functions);
    return summarized;
}

bool training_read(const char *dir, struct trained_functions *functions, struct error *error) {
    struct build_index build_index = {0};
    struct profile_index profile_index = {0};
    struct strings problems = {0};
    bool ok = build_index_load(dir, &build_index, error) &&
              profile_index_load(dir, NULL, &profile_index, error) &&
              weigh_training(&profile_index, &build_index, functions, error);
    if (ok)
        find_problems(&profile_index, &build_index, &problems);
    ok = ok && fail_with_problems(&problems, error);
    strings_free(&problems);
    profile_index_free(&profile_index);
    build_index_free(&build_index);
    return ok;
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
