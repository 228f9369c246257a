// Of the copies of an inline function or a template, the linker keeps the first that it meets. This
// makes it prefer those with counters, whatever the order of the objects.
//
// In `g++ plain.o selected.o`, both objects have max<int>. The copy of plain.o would win, and the
// function would run without counting.
//
// A strong symbol beats the weak ones of plain units. Its group needs another name, or the linker
// would discard it unseen; the instrumented units share that name, and so keep one copy.
#ifndef PROFCTL_GCC_PLUGIN_COPIES_H
#define PROFCTL_GCC_PLUGIN_COPIES_H

#include "gcc-plugin/plugin.h"

namespace profctl {

void rename_instrumented_groups();

// To be called before each pass. The symbols are strong only while they are printed. Otherwise GCC
// would rely on this very copy, such as on the registers that it leaves alone.
void strengthen_for_output(bool is_final_pass);

} // namespace profctl

#endif
