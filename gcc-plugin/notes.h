// The .gcno that GCC wrote for this unit.
//
// If the selected f() has the unselected g() inlined, the notes of f list lines of g. gcov would
// show g with only the calls from f, as if no other had happened. So those lines are taken out.
#ifndef PROFCTL_GCC_PLUGIN_NOTES_H
#define PROFCTL_GCC_PLUGIN_NOTES_H

#include "gcc-plugin/sources.h"

namespace profctl {

struct Notes {
    std::string bytes; // empty if none were asked for
    uint32_t version = 0, stamp = 0;
    std::set<Line> lines; // the selected ones that have code
};

// Also takes the unselected lines that inlining brought in out of the file, since their counts are
// partial.
Notes finish_notes();

} // namespace profctl

#endif
