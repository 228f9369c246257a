#include "cli/pgo/gain.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/elf/units.h"
#include "cli/results/profile_index.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"
#include "format/hash.h"
#include "format/slot.h"

#include <inttypes.h>

// Below this many seconds, starting the shell and the program is much of what is timed.
static const double short_run = 0.1;

bool gain_find_modules(struct gain *gain, struct error *error) {
    struct steps steps = {0};
    bool loaded = steps_load(gain->dir, &steps, error);
    ARRAY_EACH (step, &steps) {
        if (!step->links || step->is_configure_check || !step->units.count)
            continue;
        char *place = output_place(gain->dir, step);
        if (file_is_regular(place))
            strings_add(&gain->modules, place);
        free(place);
    }
    strings_sort_unique(&gain->modules);
    steps_free(&steps);
    return loaded;
}

// Whatever instrumented program the script starts adds nothing to the training. `*was_counted` says
// whether there was one.
static int run_apart(const struct gain *gain, const char *script, bool *was_counted,
                     struct error *error) {
    char *discarded = store_path(gain->dir, STORE_PGO_DISCARDED);
    struct strings environment = {0}, files = {0};
    strings_adopt(&environment, concat(RESULTS_DIR_VARIABLE "=", discarded, NULL));
    struct user_command user = {.words = (char *[]){(char *)script, NULL},
                                .environment = &environment};
    user_command_run(&user, error);
    tree_list(discarded, NULL, NULL, &files, NULL);
    ARRAY_EACH (file, &files)
        *was_counted |= has_profile_suffix(*file);
    tree_remove(discarded, NULL);
    strings_free(&files);
    strings_free(&environment);
    free(discarded);
    return user.status;
}

int gain_build_plain(const struct gain *gain, const char *build, struct error *error) {
    return run_apart(gain, build, &(bool){false}, error);
}

static bool add_sizes(const struct elf_file *file, void *context, struct error *error) {
    struct gain_figures *figures = context;
    ARRAY_EACH (section, &file->sections) {
        if (section->flags & SHF_ALLOC && section->type != SHT_NOBITS)
            figures->loaded_size += section->size;
        if (section->flags & SHF_EXECINSTR)
            figures->code_size += section->size;
    }
    struct elf_summary summary = {0};
    bool is_plain = elf_add_to_summary(file, &summary, error) &&
                    (!summary.has_counters ||
                     fail(error, STATUS_DATA,
                          "%s is still instrumented, so --check cannot compare it\n"
                          "the build command must make it again; let it start with a clean",
                          file->whole.name));
    elf_summary_free(&summary);
    return is_plain;
}

static uint64_t modules_state(const struct gain *gain) {
    uint64_t state = 0;
    ARRAY_EACH (module, &gain->modules)
        state = hash_word(state, hash_of_large_file(*module));
    return state;
}

static void add_run(struct gain_figures *figures, struct times run, struct times pace_before,
                    struct times pace_after) {
    for (enum time_kind kind = 0; kind < TIME_KIND_COUNT; kind++) {
        double pace = (pace_before.seconds[kind] + pace_after.seconds[kind]) / 2;
        ARRAY_ADD(&figures->times[kind], run.seconds[kind]);
        ARRAY_ADD(&figures->paced[kind], pace > 0 ? run.seconds[kind] / pace : 0);
    }
}

// Run 0 fills the caches and shows the command's output. It is not timed. No run reads our input,
// since only the first would get it.
static int time_runs(const struct gain *gain, struct gain_figures *figures, struct error *error) {
    int status = 0;
    struct times pace = {0};
    for (unsigned run = 0; !status && run <= gain->runs; run++) {
        char *script = concat("exec </dev/null", run ? " >/dev/null; " : "; ", gain->command, NULL);
        bool was_counted = false;
        struct times start = times_now();
        status = run_apart(gain, script, &was_counted, error);
        struct times taken = times_since(start), pace_before = pace;
        pace = pace_measure();
        if (run)
            add_run(figures, taken, pace_before, pace);
        if (!status && was_counted) {
            error_set(error, STATUS_DATA,
                      "the --check command ran an instrumented program, so its time means nothing\n"
                      "make the --build command build all that it runs");
            status = STATUS_DATA;
        }
        free(script);
    }
    return status;
}

int gain_measure(struct gain *gain, enum gain_build build, struct error *error) {
    ARRAY_EACH (module, &gain->modules)
        if (!elf_visit(*module, add_sizes, &gain->figures[build], error))
            return (int)error->status;
    uint64_t state = modules_state(gain);
    int status = time_runs(gain, &gain->figures[build], error);
    if (status || build == GAIN_PLAIN || state == modules_state(gain))
        return status;
    error_set(error, STATUS_DATA,
              "the --check command replaced an optimised program or library\n"
              "give it a command that only runs them, and optimise again");
    return STATUS_DATA;
}

static double percent(double ratio) {
    return 100 * (ratio - 1);
}

// The two builds cannot take turns, so the machine may have changed between them. The range
// therefore covers the change both as it was timed and as the machine's pace would correct it.
static void describe_times(const char *name, const struct gain *gain, enum time_kind kind,
                           struct buffer *out) {
    const struct gain_figures *old = &gain->figures[GAIN_PLAIN],
                              *new = &gain->figures[GAIN_OPTIMIZED];
    const struct timings *plain = &old->times[kind], *optimized = &new->times[kind];
    struct time_ratio ratio = timings_compare(plain, optimized);
    struct time_ratio paced = timings_compare(&old->paced[kind], &new->paced[kind]);
    ratio.low = paced.low < ratio.low ? paced.low : ratio.low;
    ratio.high = paced.high > ratio.high ? paced.high : ratio.high;
    buffer_printf(out, "  %-13s %10.3f s %10.3f s %+7.1f%%  %s (%+.1f%% to %+.1f%%)\n", name,
                  timings_median(plain), timings_median(optimized), percent(ratio.middle),
                  ratio.high < 1  ? "faster"
                  : ratio.low > 1 ? "slower"
                                  : "within the noise",
                  percent(ratio.low), percent(ratio.high));
}

static void describe_sizes(const char *name, uint64_t plain, uint64_t optimized,
                           struct buffer *out) {
    buffer_printf(out, "  %-13s %10" PRIu64 " B %10" PRIu64 " B %+7.1f%%\n", name, plain, optimized,
                  percent((double)optimized / (double)plain));
}

void gain_describe(const struct gain *gain, struct buffer *out) {
    const struct gain_figures *plain = &gain->figures[GAIN_PLAIN];
    const struct gain_figures *optimized = &gain->figures[GAIN_OPTIMIZED];
    size_t count = gain->modules.count;
    buffer_printf(out, "Check: the median of %u runs, and the size of %zu linked file%s\n",
                  gain->runs, count, count == 1 ? "" : "s");
    buffer_printf(out, "  %-13s %12s %12s %8s\n", "", "plain", "optimised", "change");
    describe_times("CPU time", gain, TIME_CPU, out);
    describe_times("Elapsed time", gain, TIME_ELAPSED, out);
    if (plain->code_size) {
        describe_sizes("Code", plain->code_size, optimized->code_size, out);
        describe_sizes("Code and data", plain->loaded_size, optimized->loaded_size, out);
    } else {
        buffer_add_text(out, "Note: the size is unknown, since the build linked no program or "
                             "shared library\n");
    }
    buffer_add_text(out,
                    "Note: the builds were timed one after the other, so other load can mislead\n");
    if (timings_median(&plain->times[TIME_ELAPSED]) < short_run)
        buffer_add_text(out,
                        "Note: a run this short is largely start-up; give --check more work\n");
}

void gain_free(struct gain *gain) {
    strings_free(&gain->modules);
    for (enum gain_build build = 0; build < GAIN_BUILD_COUNT; build++) {
        for (enum time_kind kind = 0; kind < TIME_KIND_COUNT; kind++) {
            ARRAY_FREE(&gain->figures[build].times[kind]);
            ARRAY_FREE(&gain->figures[build].paced[kind]);
        }
    }
}
