#include "cli/base/user_command.h"
#include "cli/commands/options.h"
#include "cli/runner/runner.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

static const struct option_spec own_options[] = {
    {"fresh", NULL, "Forget all earlier runs and losses first"},
    {"runtime", "profctl|stock", "What the programs link, if the results directory does not say"},
    {0},
};

static int run_in(const char *dir, const struct arguments *arguments, struct strings *environment,
                  struct error *error) {
    if (option_value(arguments, "fresh") && !results_new_generation(dir, error))
        return (int)error->status;
    struct runner *runner = build_resume(dir, environment, error)
                                ? runner_prepare(dir, arguments, environment, error)
                                : NULL;
    if (!runner)
        return (int)error->status;
    struct user_command command = {arguments->operands.items, environment, 0, false};
    if (!build_run_command(&command, error)) {
        notify("%s", error->message);
        error_clear(error);
    }
    bool saved = runner_finish(runner, &command, error);
    return command.status || saved ? command.status : (int)error->status;
}

static int run_tests(const struct arguments *arguments, struct error *error) {
    if (!arguments->operands.count) {
        error_set(error, STATUS_USAGE, "run needs a command\nsuch as: profctl run -- make test");
        return STATUS_USAGE;
    }
    char *dir = results_dir_find(arguments);
    struct strings environment = {0};
    int status = run_in(dir, arguments, &environment, error);
    strings_free(&environment);
    free(dir);
    return status;
}

static int run_with_defaults(const struct arguments *given, struct error *error) {
    struct config config;
    int status = read_needed_defaults(given, given->operands.count, &config, error)
                     ? run_tests(&config.arguments, error)
                     : (int)error->status;
    config_free(&config);
    return status;
}

const struct command run_command = {
    .name = "run",
    .summary = "run tests, and leave a profile or an empty marker for what ran",
    .usage = "[--label NAME] [--shard I/N] -- CMD",
    .description =
        "Runs CMD, whose programs count into the results directory however they end.\n"
        "A single argument is run by sh -c. Counts add to those of earlier runs.\n"
        "A missing CMD is taken from " CONFIG_FILE_NAME ", and the other defaults with it.\n"
        "\n"
        "The exit status is CMD's. If that is 0 but counts were lost, as on a full disk,\n"
        "it is 3, and so is that of 'check' and 'report' until a fresh start.",
    .examples = "profctl run -- ctest --test-dir build\n"
                "profctl run --label parser -- build/parser_test\n"
                "profctl run --dir shard-2 --shard 2/4 -- ctest --test-dir build -I 2,,4",
    .options = {run_options, own_options, config_options},
    .operands = OPERANDS_COMMAND,
    .run = run_with_defaults,
};
