// Which of the unit's functions the list selects, and which lines are theirs.
#ifndef PROFCTL_GCC_PLUGIN_SELECTION_H
#define PROFCTL_GCC_PLUGIN_SELECTION_H

#include "gcc-plugin/sources.h"

namespace profctl {

struct Selected {
    std::string name;
    // Its definition, then the selected lines that its statements have elsewhere.
    std::vector<Range> ranges;
    bool is_local;
    bool has_body; // false for one that was parsed and never needed

    bool contains(Line line) const {
        return std::any_of(ranges.begin(), ranges.end(),
                           [&](const Range &range) { return range.contains(line); });
    }
};

// Null if the function is not selected. Decides once; best before the function has a CFG, while its
// statements are all its own.
const Selected *selection_of(tree function);

// Whether the list names the function or one around it. For use before it has statements.
bool is_listed(tree function);

// Remembers a definition, which GCC drops without a trace if nothing uses it.
void note_definition(tree function);

// Decides on all the other functions. False if none that has a body is selected.
bool finish_selection();

// In the order of their decisions.
const std::vector<std::unique_ptr<Selected>> &selected_functions();

bool is_selected_line(Line line);

// Whether the current function needs counters: it is selected, or selected code was inlined there.
bool needs_counters();

} // namespace profctl

#endif
