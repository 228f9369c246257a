#include "cli/commands/options.h"
#include "cli/selection/selection.h"
#include "cli/verdict/verdict.h"

#include <stdio.h>

static const struct option_spec change_options[] = {BASE_OPTION, DIFF_OPTION, ROOT_OPTION, {0}};

static int print_list(const struct arguments *arguments, struct error *error) {
    struct selection selection;
    if (!selection_is_given(arguments)) {
        error_set(error, STATUS_USAGE,
                  "list needs --base REV or --diff FILE\nsee 'profctl help list'");
        return error->status;
    }
    if (!selection_for_printing(arguments, &selection, error))
        return error->status;
    fputs(selection.list_text, stdout);
    ARRAY_EACH (file, &selection.others) {
        char *message =
            omission_message(file->omission, name_in_report(file->path, selection.root));
        if (message)
            notify("warning: %s", message);
        free(message);
    }
    selection_free(&selection);
    return STATUS_OK;
}

static int run_list(const struct arguments *given, struct error *error) {
    struct config config;
    int status = read_needed_defaults(given, selection_is_given(given), &config, error)
                     ? print_list(&config.arguments, error)
                     : (int)error->status;
    config_free(&config);
    return status;
}

const struct command list_command = {
    .name = "list",
    .summary = "print the profile list for a change",
    .usage = "(--base REV | --diff FILE)",
    .description =
        "Prints default:skip, and a line: rule for each source file with added or changed\n"
        "lines. Paths are relative to the root. Give the list to --list, or to a plugin.\n"
        "With no option, the selection is that of " CONFIG_FILE_NAME ".",
    .examples = "profctl list --base origin/main > change.list\n"
                "cat debian/patches/*.patch | profctl list --diff -",
    .options = {change_options, config_options},
    .run = run_list,
};
