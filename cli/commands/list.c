#include "cli/commands/options.h"
#include "cli/selection/selection.h"
#include "cli/verdict/verdict.h"

#include <stdio.h>

static const struct option_spec change_options[] = {BASE_OPTION, DIFF_OPTION, ROOT_OPTION, {0}};

static int run_list(const struct arguments *arguments, struct error *error) {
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

const struct command list_command = {
    .name = "list",
    .summary = "print the profile list for a change",
    .usage = "(--base REV | --diff FILE)",
    .description =
        "Prints default:skip, and a line: rule for each source file with added or changed\n"
        "lines. Paths are relative to the root. Give the list to --list, or to a plugin.",
    .examples = "profctl list --base origin/main > change.list\n"
                "cat debian/patches/*.patch | profctl list --diff -",
    .options = {change_options},
    .run = run_list,
};
