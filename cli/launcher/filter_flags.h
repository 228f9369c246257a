// Filter mode: which compiles it concerns, and the options that they get. Links get none.
#ifndef PROFCTL_CLI_LAUNCHER_FILTER_FLAGS_H
#define PROFCTL_CLI_LAUNCHER_FILTER_FLAGS_H

#include "cli/launcher/flags.h"
#include "cli/toolchain/call.h"

// Whether the call asks for a sanitizer, for fuzzer coverage or for tracing.
bool has_something_to_filter(const struct call *call);

// Fails if the call asks for a sanitizer that must not be filtered.
bool check_filterable(const struct call *call, struct error *error);

// Takes the place of add_compile_flags. Stores the selection's ignore list for the compiler.
bool add_filter_flags(const struct instrumentation *instrumentation, struct strings *flags,
                      struct error *error);

#endif
