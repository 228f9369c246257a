// What a compiler for a bare-metal target gets in place of a prebuilt runtime.
#ifndef PROFCTL_CLI_TOOLCHAIN_FIRMWARE_H
#define PROFCTL_CLI_TOOLCHAIN_FIRMWARE_H

#include "cli/toolchain/call.h"
#include "cli/toolchain/toolchain.h"

// Goes by the compiler's name and its options, so as not to slow a plain compile. Only a compiler
// that is given a configuration file is asked.
bool call_is_for_firmware(const struct call *call);

// Appends the call's options that say which processor and ABI the code is for. Returns whether
// there are any.
bool call_add_processor_options(const struct call *call, struct strings *command);

// The option with which a unit finds <profctl.h>.
char *firmware_include_option(void);
// The option with which a linker script finds profctl.ld.
char *firmware_script_option(void);

// Sets the toolchain's runtime to an archive in the user's cache, which it first compiles with the
// toolchain's command if need be.
bool firmware_provide_runtime(struct toolchain *toolchain, struct error *error);

#endif
