// Hit mode: what the pass works out about one function, on the way to its facts (format/facts.h).
//
// clang tells where code is in two ways. Each instruction has a debug location, which is exact
// outside macros, and is the place of the use for all that is inside one. The coverage mapping has
// exact places inside macros too, but only for the ways out of conditions, each of which it ties
// to a counter. So statements and calls come from the first, and branches from the second.
#ifndef PROFCTL_LLVM_PASS_WITNESS_H
#define PROFCTL_LLVM_PASS_WITNESS_H

#include "llvm-pass/unit.h"

// A place in a file. `source` is NULL if there is none.
struct position {
    struct source *source;
    source_place place;
};

// Where the witness of a stretch would go.
struct site {
    uint32_t stretch;
    LLVMValueRef before;            // an instruction, or the jump whose way this is
    int way;                        // the number of that successor; or ABSENT
    LLVMValueRef if_true, if_false; // then only if this value is so
};

struct sites {
    struct site *items;
    LLVMValueRef *moved; // increments that were copied elsewhere, and are to be erased
    size_t count, moved_count;
};

#define NO_FRAME UINT32_MAX

struct counter {
    LLVMValueRef increment; // the first; NULL if control cannot get to any
    uint32_t stretch;
    bool starts_code;           // a region of code has just this count
    const struct region *label; // if it counts the jumps of a switch to one
};

struct study {
    struct unit *unit;
    struct function *function;
    struct source *own_source; // as its debug locations name its file
    struct sites *sites;
    uint32_t number;               // under which its facts are written
    uint32_t *frames;              // for each view of the mapping; 0 for the function's own text
    struct position made_at;       // the use of the macro that makes the function, if one does
    struct value_map vague_uses;   // places in the function's file whose facts are wanted in detail
    struct value_map named_macros; // those whose definitions have their fact
    struct value_map starts;       // the first stretch of each block
    struct value_map ways;         // the stretch of each jump's first way; the others follow
    struct value_map tail;         // as tail_find has it
    struct value_map ordinary;     // the blocks that do more than clean up after an exception
    struct counter *counters;
    size_t counter_count;
};

// places.c
struct position position_of(struct unit *unit, LLVMValueRef instruction);
// Adds the function's entry, its frames and its skipped lines. A part, such as an OpenMP region,
// goes with the function around it, and has no entry.
void places_begin(struct study *study, uint32_t entry_stretch, bool is_part);
uint32_t add_fact(struct study *study, struct fact fact, struct position position);
// Whether statements among a macro's arguments, or a selected definition, lie behind the place.
bool is_vague_use(struct study *study, struct position position);
// The place of a region's view in the function's own text.
struct position outermost_use(const struct study *study, const struct region *region);
static inline struct position position_in(const struct study *study, uint32_t view,
                                          source_place place) {
    return (struct position){study->unit->mapped_files[study->function->mapping.views[view].file],
                             place};
}

// stretches.c
uint32_t add_stretch(struct study *study, struct site site, unsigned flags);
// Cuts the function, and adds the facts of its statements and calls.
void stretches_cut(struct study *study, uint32_t entry_stretch);
// Whether control may come to the instruction and never get past it.
bool may_stop(LLVMValueRef instruction);
// Whether a sanitizer is yet to add its checks, which may stop control anywhere.
bool awaits_checks(LLVMValueRef function);
// The counter that the instruction increments, or ABSENT.
ptrdiff_t counter_of(const struct study *study, LLVMValueRef instruction);

// tail_calls.c
// Adds the call, and the blocks and jumps after it, if all that follows it is to return its value.
void tail_find(LLVMValueRef call, struct value_map *tail);
// Moves the increments of clang's own counters from after those calls to before them.
void tail_clear_counters(struct study *study);

// regions.c: facts for the starts of regions, and for the labels of switches.
void regions_add_facts(struct study *study);
// NULL unless the term is just one counter, which can be incremented.
struct counter *counter_in(const struct study *study, mapping_term term);
// Another region of the same extent, of one of the kinds whose bits are set, and with this count
// unless that is NULL.
const struct region *find_twin(const struct mapping *mapping, const struct region *region,
                               unsigned kinds, const mapping_term *count);
enum { BRANCH_KINDS = 1 << REGION_BRANCH | 1 << REGION_CONDITION };

// branches.c
void branches_add_facts(struct study *study);

#endif
