#include "cli/commands/help.h"

#include "cli/commands/commands.h"

#include <stdio.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 26 };

const char help_introduction[] =
    "profctl instruments only the code you care about, usually what a change touched,\n"
    "and tells you which of its lines no test ran. It works with GCC and clang.";

const char help_example[] = "profctl cover --base origin/main -- \\\n"
                            "    'cmake -B b && cmake --build b && ctest --test-dir b'";

const char help_exit_statuses[] =
    "0 fine; 1 gate not met; 2 bad usage or input; 3 data missing, lost or stale.\n"
    "When the command that profctl runs for you fails, its status wins.";

static void print_indented(const char *lines) {
    while (*lines) {
        int length = strcspn(lines, "\n");
        printf("  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void print_overview(void) {
    printf("usage: profctl COMMAND [OPTIONS]\n\n%s\n\nCommands:\n", help_introduction);
    for (const struct command *const *command = all_commands(); *command; command++)
        printf("  %-9s%s\n", (*command)->name, (*command)->summary);
    puts("\nExample:");
    print_indented(help_example);
    puts("\nExit status:");
    print_indented(help_exit_statuses);
    puts("\n'profctl help COMMAND' lists a command's options; --version prints the version.");
}

static void print_option(const struct option_spec *spec) {
    int column =
        printf("  --%s%s%s", spec->name, spec->value ? " " : "", spec->value ? spec->value : "");
    for (const char *word = spec->help; *(word += strspn(word, " \n"));) {
        int length = strcspn(word, " \n");
        if (word == spec->help ? column + 2 > HELP_COLUMN : column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", length, word);
        word += length;
    }
    putchar('\n');
}

void print_command_help(const struct command *command) {
    printf("usage: profctl %s %s\n\n%s\n\nOptions:\n", command->name, command->usage,
           command->description);
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        print_option(spec);
    puts("\nExamples:");
    print_indented(command->examples);
}

static const struct option_spec help_options[] = {
    {"man", NULL, "print a manual page instead"},
    {"completion", "bash|zsh", "print the completion script for a shell"},
    {0},
};

static int run_help(const struct arguments *arguments, struct error *error) {
    const struct command *command = NULL;
    if (arguments->operands.count &&
        !(command = command_named(arguments->operands.items[0], error)))
        return error->status;
    const char *shell = option_value(arguments, "completion");
    if (shell && equal(shell, "bash"))
        print_bash_completion();
    else if (shell)
        print_zsh_completion();
    else if (option_value(arguments, "man"))
        print_manual(command);
    else if (command)
        print_command_help(command);
    else
        print_overview();
    return STATUS_OK;
}

const struct command help_command = {
    .name = "help",
    .summary = "explain a command",
    .usage = "[--man] [COMMAND]",
    .description = "Prints the list of commands, or the options and examples of one.",
    .examples = "profctl help cover\n"
                "source <(profctl help --completion bash)",
    .options = {help_options},
    .operands = OPERANDS_FILES,
    .run = run_help,
};
