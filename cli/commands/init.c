#include "cli/base/command.h"

const struct command init_command = {
    .name = "init", .summary = "", .usage = "", .description = "", .examples = ""};
