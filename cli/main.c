#include "cli/commands/commands.h"
#include "cli/commands/help.h"

#include <errno.h>
#include <stdio.h>

static int run_named_command(char **words, struct error *error) {
    const struct command *command = command_named(words[0], error);
    if (!command)
        return error->status;
    struct arguments arguments;
    int status = STATUS_OK;
    if (!arguments_parse(command, words + 1, &arguments, error))
        status = error->status;
    else if (option_value(&arguments, "help"))
        print_command_help(command);
    else
        status = command->run(&arguments, error);
    arguments_free(&arguments);
    return status;
}

static int dispatch(char **words, struct error *error) {
    if (!words[0]) {
        error_set(error, STATUS_USAGE, "no command given\nsee 'profctl help'");
        return error->status;
    }
    if (equal(words[0], "--version")) {
        puts("profctl " PROFCTL_VERSION);
        return STATUS_OK;
    }
    if (equal(words[0], "--help") || equal(words[0], "-h"))
        words[0] = "help";
    return run_named_command(words, error);
}

int main(int argc, char **argv) {
    struct error error = {0};
    xmalloc_set_program_name("profctl");
    int status = dispatch(argv + (argc > 0), &error);
    if (error.message)
        notify("%s", error.message);
    error_clear(&error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        notify("cannot write to standard output: %s", strerror(errno));
        return status ? status : STATUS_DATA;
    }
    return status;
}
