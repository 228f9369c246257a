#include "cli/base/command.h"

const struct command tests_command = {
    .name = "tests", .summary = "", .usage = "", .description = "", .examples = ""};
