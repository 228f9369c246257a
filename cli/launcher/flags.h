// The compiler's options for instrumenting a unit and for linking a module.
#ifndef PROFCTL_CLI_LAUNCHER_FLAGS_H
#define PROFCTL_CLI_LAUNCHER_FLAGS_H

#include "cli/selection/selection.h"
#include "cli/toolchain/toolchain.h"

// The toolchain must have been provided.
struct instrumentation {
    const struct toolchain *toolchain;
    const struct selection *selection; // for its mode, hook, runtime and root
    const char *dir;
    const char *list_path;    // NULL selects everything
    const char *trained_path; // see select/trained.h; NULL unless a profile is used
    uint64_t digest;          // of all that a compiler cache could overlook
    bool keeps_remarks;       // the user has an -Rpass= of their own
    bool has_own_profiling;   // the user's options ask for counters too
    bool may_use_lto;         // at the link
    bool may_be_static;       // likewise; see runtime/libc.c
};

// Keeps clang from linking its own profile runtime.
#define WITHOUT_COMPILER_RT                                                                        \
    "--start-no-unused-arguments", "-noprofilelib", "--end-no-unused-arguments"

// Firmware never does, since the plugins give its units a form that only our runtime reads.
bool takes_stock_runtime(const struct selection *selection, const struct toolchain *toolchain);

// In use mode, these lack the option that names the profile.
void add_compile_flags(const struct instrumentation *instrumentation, struct strings *flags);

// The archive to link: `runtime` itself, or the one beside it for static links.
char *runtime_archive(const char *runtime, bool may_be_static);

// They go after the objects. Under hook=always, this makes an object in the results directory.
bool add_link_flags(const struct instrumentation *instrumentation, struct strings *flags,
                    struct error *error);

#endif
