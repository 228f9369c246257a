// The text of the configuration that `profctl init` writes.
#ifndef PROFCTL_CLI_SETUP_FIRST_CONFIG_H
#define PROFCTL_CLI_SETUP_FIRST_CONFIG_H

#include "cli/setup/build_system.h"
#include "cli/setup/excludes.h"

// The first build system gives the command. With none, the command is left for the user to write.
void first_config_write(const char *base, const struct build_systems *systems,
                        const struct excludes *excludes, struct buffer *out);

#endif
