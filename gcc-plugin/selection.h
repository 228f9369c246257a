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
    bool has_body;   // false for one that was parsed and never needed
    bool is_written; // and not made by the compiler

    bool contains(Line line) const {
        return std::any_of(ranges.begin(), ranges.end(),
                           [&](const Range &range) { return range.contains(line); });
    }
};

// Null if the function is not selected. Decides once; best before the function has a CFG, while its
// statements are all its own.
const Selected *selection_of(tree function);

// gcov leaves out what the compiler wrote: implicit members, thunks and static initializers.
bool is_users_code(tree function);

// Three early guesses, for hit mode. Each may say yes of code that is not selected in the end.
// Of a function that has just been parsed, which may be a template.
bool is_listed_definition(tree function);
// Of what is being parsed now, whose end is not known.
bool parsed_code_may_be_selected();
// Of a function with its whole tree. Mangling its name is safe only once the unit is parsed.
bool may_be_selected(tree function, bool may_mangle);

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
