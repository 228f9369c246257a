// A unit built in probe mode has no counts. Its facts give its lines, so only its functions are
// left to add here.
#include "cli/base/text.h"
#include "cli/coverage/coverage.h"

bool function_was_entered(const struct record *unit, const struct record_function *function,
                          const struct tally *tally) {
    const struct tally_values *bytes =
        tally_find(tally, (struct tally_key){unit->id, 0, 0, TALLY_WITNESSES});
    return bytes && function->key - 1 < bytes->count && bytes->values[function->key - 1];
}

void probe_evaluate(const struct record *unit, const struct tally *tally,
                    struct coverage *coverage) {
    for (size_t i = 0; equal(unit->mode, "probe") && i < unit->function_count; i++) {
        const struct record_function *function = &unit->functions[i];
        // As in hit mode, clang also names the functions that it did not emit.
        bool is_named = function->key ||
                        (function->flags & RECORD_FUNCTION_UNUSED && equal(unit->family, "clang"));
        if (is_named && !(function->flags & RECORD_FUNCTION_PART))
            ARRAY_ADD(&coverage_file(coverage, unit->files[function->file].path)->functions,
                      {function->name, function->first_line, function->last_line,
                       function_was_entered(unit, function, tally)});
    }
}
