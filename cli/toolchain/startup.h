// What a link's options say about how its module starts, and so whether the runtime's hook can run.
#ifndef PROFCTL_CLI_TOOLCHAIN_STARTUP_H
#define PROFCTL_CLI_TOOLCHAIN_STARTUP_H

#include "cli/toolchain/call.h"

enum startup {
    STARTUP_USUAL,     // the C library or the loader runs its constructors
    STARTUP_OWN_ENTRY, // a program that starts in its own code, which may or may not run them
    STARTUP_NO_LIBC,   // the hook cannot even be linked
};

enum startup startup_of(const struct call *call);
// Whether the module is a program that gets its C library from an archive.
bool links_static_libc(const struct call *call);
// Whether the options leave the C library out, and name none in its place.
bool lacks_libc(const struct call *call);

#endif
