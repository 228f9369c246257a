// How counters are updated, and where they lie.
//
// A count must be in the mapped file when the process dies. In `while (more()) n++;` GCC may keep
// the loop's counter in a register and store it after the loop, so a kill would lose every turn.
// Each update is therefore made to reach memory, in a section that the runtime maps.
#ifndef PROFCTL_GCC_PLUGIN_COUNTERS_H
#define PROFCTL_GCC_PLUGIN_COUNTERS_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// Before the profile pass.
void choose_counter_updates();
// After it, for the current function.
void rewrite_counter_updates();

// A local array that is always emitted. The caller finalizes it.
tree new_variable(const char *name, tree element, size_t count);
// Also against --gc-sections, and with no more alignment than is asked for.
void keep_in_section(tree variable, const char *section, unsigned alignment);
// Whether it is an element of an array whose name starts so.
bool is_element_of(tree reference, const char *prefix);
bool is_arc_counter(tree reference);
void replace_statement(gimple_stmt_iterator &at, gimple *replacement);

// The two ends of the unit's part of a section that the user named; otherwise null.
struct LiveBounds {
    tree begin, end;
};

// Moves counters and witnesses to the section that the runtime maps.
LiveBounds place_live_variables(const std::vector<tree> &variables);

// At link time, LTO's objects may come after the runtime, whose piece should end the section.
void pad_counter_section();

} // namespace profctl

#endif
