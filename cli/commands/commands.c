#include "cli/commands/commands.h"

extern const struct command cover_command, build_command, run_command, report_command, list_command,
    flags_command, cc_command, collect_command, check_command, inspect_command, pgo_command,
    doctor_command, help_command, init_command, merge_command, tests_command;

const struct command *const *all_commands(void) {
    static const struct command *const all[] = {
        &init_command,    &cover_command, &build_command,   &run_command,   &report_command,
        &merge_command,   &tests_command, &list_command,    &flags_command, &cc_command,
        &collect_command, &check_command, &inspect_command, &pgo_command,   &doctor_command,
        &help_command,    NULL,
    };
    return all;
}

const struct command *command_named(const char *name, struct error *error) {
    for (const struct command *const *command = all_commands(); *command; command++)
        if (equal((*command)->name, name))
            return *command;
    error_set(error, STATUS_USAGE, "there is no command '%s'\nsee 'profctl help'", name);
    return NULL;
}
