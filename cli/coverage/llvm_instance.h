// One compiled form of a clang function, with its counts from all the units that have that form.
// Private to the llvm_* files.
#ifndef PROFCTL_CLI_COVERAGE_LLVM_INSTANCE_H
#define PROFCTL_CLI_COVERAGE_LLVM_INSTANCE_H

#include "cli/coverage/coverage.h"
#include "format/mapping.h"
#include "format/mapping_notes.h"

// What one unit knows about the function.
struct llvm_copy {
    const struct record *unit;
    const struct note *ranges, *proofs; // NOTE_SHOW and NOTE_HIDE; the other kinds
    size_t range_count, proof_count;
    const struct tally_values *witnesses;
};

struct llvm_instance {
    const struct record *unit; // the first, whose files the mapping refers to
    const struct record_function *function;
    struct mapping mapping;
    unsigned major; // of clang
    // Forms of one function that differ, as by an #if, have regions that do not nest. They go in
    // different layers, whose lines are worked out apart and then summed.
    unsigned layer;
    ARRAY(uint64_t) counters, bitmap;
    ARRAY(struct llvm_copy) copies;
    struct term_values values;
};

// A difference is below zero after a crash or a race.
static inline uint64_t llvm_count(const struct llvm_instance *instance, mapping_term term) {
    uint64_t value = term_value(&instance->values, term);
    return value > INT64_MAX && (term & 3) != TERM_COUNTER ? 0 : value;
}

// Whether control got to this line of the region: by its proofs, or without any by its count.
bool llvm_reached(const struct llvm_instance *instance, const struct region *region, uint32_t line);

void llvm_add_lines(struct llvm_instance *const *instances, size_t count,
                    struct coverage *coverage);
// Branches and MC/DC conditions. Those in a macro belong to the line that expands it.
void llvm_add_outcomes(const struct llvm_instance *instance, struct covered_file *file);

#endif
