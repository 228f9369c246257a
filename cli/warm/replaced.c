#include "cli/warm/replaced.h"

#include "cli/elf/units.h"
#include "cli/store/backdate.h"
#include "cli/store/records.h"
#include "format/slot.h"

#include <sys/stat.h>

// A build that is still going on logs an output just before it replaces the old one.
static bool changed_after_logging(const char *dir, const struct step *step) {
    char *path = step_path(dir, step->output);
    struct stat entry, output;
    bool known = stat(path, &entry) == 0 && stat(step->output, &output) == 0;
    free(path);
    return known && is_later(output.st_ctim, entry.st_mtim);
}

// Copying, stripping or packing a module takes none of its counters, and gives no other build id.
static bool is_plain_now(const struct step *step) {
    struct elf_summary summary = {0};
    bool is_plain = elf_summarize(step->output, &summary, NULL) && summary.type != ET_NONE
                        ? !summary.recorded_units.count && !summary.has_counters
                        : is_bitcode_without_records(step->output);
    if (step->build_id)
        is_plain &= summary.build_id && !equal(summary.build_id, step->build_id);
    elf_summary_free(&summary);
    return is_plain;
}

static bool is_replaced(const char *dir, const struct step *step) {
    return step->outcome == STEP_INSTRUMENTED && step->units.count && !step->is_configure_check &&
           output_state(step->output) != step->output_state && changed_after_logging(dir, step) &&
           is_plain_now(step);
}

bool replaced_mark(const char *dir, struct error *error) {
    // The run around this one has looked, and there may be one of us for each test.
    if (getenv(SESSION_VARIABLE))
        return true;
    struct steps steps = {0};
    steps_load(dir, &steps, NULL); // the report tells of a damaged log
    bool saved = true, found = false;
    // A module tells only if no object does, for the tests need not link every one again.
    for (int compiles = 1; compiles >= 0 && !found; compiles--) {
        ARRAY_EACH (step, &steps) {
            if (step->compiles != compiles || !is_replaced(dir, step))
                continue;
            step->outcome = STEP_UNMEASURED;
            step->reason = xstrdup("it was built again without profctl before the tests ran\n"
                                   "run every build command under 'profctl build' or 'run'");
            saved = saved && step_save(dir, step, error);
            found = true;
        }
    }
    steps_free(&steps);
    return saved;
}
