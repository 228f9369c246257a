// The project's checked-in defaults, .profctl.conf: lines of `OPTION = VALUE`, and the command that
// `cover` runs. docs/gates.md defines the file.
#ifndef PROFCTL_CLI_CONFIG_CONFIG_H
#define PROFCTL_CLI_CONFIG_CONFIG_H

#include "cli/base/command.h"

#define CONFIG_FILE_NAME ".profctl.conf"
enum { CONFIG_SIZE_LIMIT = 1 << 20 };

struct config {
    struct arguments arguments; // the file's, overridden by those that were given
    struct strings values;      // that the arguments point into
};

// `vocabulary` has the commands whose options the file may name, and ends with NULL. The given
// arguments must outlive the config, which is to be freed even after a failure.
NEEDS_ERROR(4)
bool config_read(const struct command *const *vocabulary, const struct arguments *given,
                 struct config *config, struct error *error);
// Adds the given arguments alone.
void config_add_given(const struct arguments *given, struct config *config);
void config_free(struct config *config);

#endif
