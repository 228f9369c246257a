// What the pass knows about the unit that is being compiled, and the steps that act on it.
// pass.c calls the steps in the order of this file.
#ifndef PROFCTL_LLVM_PASS_UNIT_H
#define PROFCTL_LLVM_PASS_UNIT_H

#include "format/mapping_notes.h"
#include "llvm-pass/sources.h"
#include "select/settings.h"
#include "witness/plan.h"

#define NAME_PREFIX "__profn_"

struct function {
    char *name;            // mangled
    LLVMValueRef code;     // NULL if clang emitted none. Valid only until the next pass runs
    struct source *source; // that defines it
    uint32_t first_line, last_line;
    struct list_decision decision;
    bool local;
    bool holds_initializers; // clang wrote it, and initializers.c gave it a counter
    uint64_t key, hash;      // what a profile knows it by; 0 until it is instrumented
    char *counters_name;
    LLVMValueRef counters; // their address, once LLVM has made them
    LLVMValueRef bitmap;   // likewise, for MC/DC; may be NULL
    uint32_t counter_count, bitmap_size;

    // Only under frontend instrumentation.
    LLVMValueRef name_variable, mapping_variable;
    struct mapping mapping; // no views if it has none; their files index unit.mapped_files
    struct {
        struct source *source;
        uint32_t first_line, last_line;
    } site;             // if it was selected by the lines that expand the macro that defines it
    struct note *notes; // with files numbered likewise
    size_t note_count;
};

struct named_macro {
    struct source *source;
    uint32_t first_line, last_line;
    bool is_selected;
    size_t search;      // the last that came to it
    ptrdiff_t namesake; // an earlier one, or ABSENT
};

struct named_macros {
    struct named_macro *items;
    size_t count, search_count;
    struct value_map by_name, files;
    bool is_ready, has_selected;
};

struct unit {
    LLVMModuleRef module;
    const struct settings *settings;
    enum list_section section;
    unsigned decided; // has the bit of the section that the decisions were taken for
    struct sources sources;
    struct function *functions;
    size_t function_count, counted_functions;

    uint32_t mapping_version;
    struct source **mapped_files;
    size_t mapped_file_count;
    struct named_macros named_macros;

    LLVMValueRef witnesses; // their address, or NULL
    uint32_t witness_count, frame_count;
    struct plan plan; // the file of a fact is its place in `fact_files`
    struct source **fact_files;
    size_t fact_file_count;
    LLVMValueRef live; // with section= and in firmware, holds all counters and witnesses
    uint64_t live_size;
    uint64_t id; // of the record, or 0 before there is one
};

static inline bool is_selected(const struct function *function) {
    return function->decision.action == LIST_ALLOW;
}

static inline bool has_live_bytes(const struct unit *unit) {
    return unit->counted_functions || unit->witnesses;
}

// choose.c: which functions the list selects.

// Takes a function's file and lines from its debug locations, or else assumes the main file.
void choose_locate(struct unit *unit, struct function *function);
struct source *choose_main_file(struct unit *unit);
// Decides on every function, and with `explain` says why.
void choose_functions(struct unit *unit);
// Whether lines outside any function, such as those of a macro, are selected.
bool choose_lines(struct unit *unit, struct source *source, uint32_t first, uint32_t last);
// Whether the function has code on such a line.
bool choose_has_outlier(struct unit *unit, const struct function *function);

// named_macros.c: hit mode.

struct macro_search {
    const struct named_macro **found;
    size_t count;
};

// Whether a macro is used at the place that is selected, or names one that is, in its definition or
// its arguments. Adds all those that it names to `search`, which may be NULL. With `is_macro`, the
// definition of the first need not be known.
bool named_macros_search(struct unit *unit, struct source *source, source_place place,
                         bool is_macro, struct macro_search *search);
// The start of such a use whose arguments hold the place, or else the place.
source_place named_macros_use_around(struct unit *unit, struct source *source, source_place place);
void named_macros_free(struct named_macros *all);

// frontend.c: -fprofile-instr-generate, where clang has already put in the counting calls.

bool frontend_is_instrumented(LLVMModuleRef module);
// Those of -fcoverage-mcdc.
bool frontend_has_conditions(LLVMModuleRef module);
// Finds the functions and their mappings. Returns what is wrong, or NULL; the caller frees it.
char *frontend_read(struct unit *unit);
// Adds the function whose counters have this __profn_ variable, and no mapping.
struct function *frontend_add_function(struct unit *unit, LLVMValueRef name_variable);
// Leaves no trace of the functions that were not selected.
void frontend_filter(struct unit *unit);
// Probe mode: does the same to the selected ones, once their witnesses are set.
void frontend_remove_counters(struct unit *unit);

// initializers.c: hit mode. Adds the functions that hold selected initializers.
void initializers_select(struct unit *unit);

// witness.c: hit mode. Returns what is wrong, or NULL; the caller frees it.
char *witness_insert(struct unit *unit);

// middle_end.c: IR, context-sensitive and gcov instrumentation, and the use of a profile.

// Notes where each function is, before inlining blurs that.
void middle_end_read(struct unit *unit);
// Hides the functions that were not selected from the next pass, or for good.
void middle_end_hide(struct unit *unit, bool from_profile);
void middle_end_restore(struct unit *unit);
// Takes the names and hashes that instrumentation gave the functions.
void middle_end_identify(struct unit *unit);

// trained.c: applies the trained= option. Returns what is wrong, or NULL; the caller frees it.
char *trained_apply(struct unit *unit);

// counters.c: the counters, once LLVM has made them.

// What LLVM will call the counters of the function with this __profn_ variable.
char *counters_name_for(LLVMValueRef name_variable);
void counters_find(struct unit *unit);
// Makes every update reach memory at once, and atomic if `exact`.
void counters_harden(struct unit *unit, bool exact);
// Moves counters and witnesses into one object, in the section that section= names.
void counters_move(struct unit *unit);
// Ends the counter section on a page if this unit is its last, as the runtime otherwise does.
void counters_pad(struct unit *unit);

// firmware.c: removes what LLVM made for its own runtime and tools, once the counters are moved.
void firmware_remove_tables(LLVMModuleRef module);

// emit.c: the record, and the descriptor if there are counters or witnesses.
// Returns what is wrong, or NULL; the caller frees it.
char *emit_unit(struct unit *unit);

// linkage.c: makes the linker prefer this unit's copy of each inline function that counts.
void linkage_prefer_instrumented(struct unit *unit);

#endif
