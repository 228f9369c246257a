// Whether a unit's code may run in several threads, and so is worth its guards (guards.h). A wrong
// answer costs time, and never a witness.
#ifndef PROFCTL_WITNESS_THREADS_H
#define PROFCTL_WITNESS_THREADS_H

#include <stdbool.h>

// The option is one of the compiler's command line, or of the driver's.
bool option_asks_for_threads(const char *option);
// The name is that of a function which the unit calls, as the linker has it.
bool function_serves_threads(const char *name);

#endif
