#include "cli/help/commands.h"

#include <stdio.h>

__attribute__((weak)) extern const struct command cover_command, build_command, run_command,
    report_command, list_command, flags_command, cc_command, collect_command, check_command,
    inspect_command, pgo_command, doctor_command;

const struct command *const *all_commands(void) {
    static const struct command *present[16];
    const struct command *all[] = {&cover_command, &build_command,   &run_command, &report_command,
                                   &list_command,  &flags_command,   &cc_command,  &collect_command,
                                   &check_command, &inspect_command, &pgo_command, &doctor_command};
    for (size_t i = 0, count = 0; i < LENGTH(all); i++)
        if (all[i])
            present[count++] = all[i];
    return present;
}

const struct command *command_named(const char *name, struct error *error) {
    for (const struct command *const *command = all_commands(); *command; command++)
        if (equal((*command)->name, name))
            return *command;
    error_set(error, STATUS_USAGE, "there is no command '%s'\nsee 'profctl help'", name);
    return NULL;
}

void print_overview(void) {
    puts("usage: profctl COMMAND [OPTIONS]\n");
    for (const struct command *const *command = all_commands(); *command; command++)
        printf("  %-9s%s\n", (*command)->name, (*command)->summary);
}

void print_command_help(const struct command *command) {
    printf("usage: profctl %s %s\n\n%s\n\n", command->name, command->usage, command->description);
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        printf("  --%s %s\n      %s\n", spec->name, spec->value ? spec->value : "", spec->help);
}
