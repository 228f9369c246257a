// What was measured, by source file: the compiler-neutral result of unit records and a tally.
// It holds selected functions only. A count is never negative, and in hit mode it is above zero if
// and only if control reached the line. Probe mode gives only functions.
#ifndef PROFCTL_CLI_COVERAGE_COVERAGE_H
#define PROFCTL_CLI_COVERAGE_COVERAGE_H

#include "cli/base/error.h"
#include "cli/results/tally.h"
#include "format/record.h"

struct covered_line {
    uint32_t line;
    uint64_t count;
};

struct covered_function {
    const char *name; // mangled; lives as long as the records
    uint32_t first_line, last_line;
    uint64_t count;
};

enum outcome_kind { OUTCOME_BRANCH, OUTCOME_CONDITION };

// One way out of a branch, or for MC/DC one condition (clang) or one value of a condition (GCC).
// Outcomes with the same kind, line, group and index are one outcome, in any unit.
struct covered_outcome {
    enum outcome_kind kind;
    uint32_t line;
    uint32_t group; // tells the decisions on one line apart
    uint32_t index;
    uint64_t count; // for a condition, above zero if it was shown to decide the result
};

struct covered_file {
    const char *path; // canonical; lives as long as the coverage
    ARRAY(struct covered_line) lines;
    ARRAY(struct covered_function) functions;
    ARRAY(struct covered_outcome) outcomes;
};

// In hit mode, a function that a macro defines, at the line that expands the macro. clang's mapping
// has no count for that line.
struct covered_site {
    const char *path; // lives as long as the records
    struct covered_line entry;
};

// Starts as all zeros.
struct coverage {
    struct map files;            // path to struct covered_file
    struct covered_file *recent; // evaluators ask for one file many times in a row
    ARRAY(struct covered_site) sites;
};

// Evaluates the units. Afterwards each file's arrays are sorted by line, with no entry twice.
bool coverage_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                       struct coverage *coverage, struct error *error);
void coverage_free(struct coverage *coverage);

// For the evaluators, which append in any order: equal entries are summed at the end. Each looks
// only at the units of its own family.
struct covered_file *coverage_file(struct coverage *coverage, const char *path);
bool gcov_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                   struct coverage *coverage, struct error *error);
bool llvm_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                   struct coverage *coverage, struct error *error);
void probe_evaluate(const struct record *unit, const struct tally *tally,
                    struct coverage *coverage);
// For a function whose key names the witness of its entry.
bool function_was_entered(const struct record *unit, const struct record_function *function,
                          const struct tally *tally);

#endif
