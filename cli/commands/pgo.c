// `profctl pgo`: the training build, the training, and the optimised build.
#include "cli/store/pgo.h"
#include "cli/commands/options.h"
#include "cli/commands/pgo_phase.h"
#include "cli/pgo/summary.h"
#include "cli/runner/runner.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

#include <stdio.h>

static const struct option_spec pgo_options[] = {
    {"build", "CMD", "the shell command that builds the program"},
    {"train", "CMD", "the shell command that runs a typical workload"},
    {"summary", NULL, "only print the summary of the training so far"},
    {0},
};

static int train(const char *dir, char *const *command, struct error *error) {
    struct strings environment = {0};
    struct runner *runner = build_resume(dir, &environment, error)
                                ? runner_prepare(dir, &(struct arguments){0}, &environment, error)
                                : NULL;
    struct user_command user = {.words = command, .environment = &environment};
    if (runner && !build_run_command(&user, error)) {
        notify("%s", error->message);
        error_clear(error);
    }
    if (runner)
        runner_finish(runner, &user, error);
    strings_free(&environment);
    return user.status ? user.status : (int)error->status;
}

static int stopped_at(const char *step, int status, const struct error *error) {
    if (!error->message)
        notify("%s failed with status %d, so the program is not optimised", step, status);
    return status;
}

static int build_and_train(const struct phase *phase, const struct arguments *arguments,
                           struct error *error) {
    char *build[] = {(char *)option_value(arguments, "build"), NULL};
    char *workload[] = {(char *)option_value(arguments, "train"), NULL};
    int status = phase_run(phase, arguments, build, error);
    if (status)
        return stopped_at("the instrumented build", status, error);
    if (!phase->is_second_round &&
        !(results_new_generation(phase->dir, error) && superseded_forget(phase->dir, error)))
        return (int)error->status;
    status = train(phase->dir, workload, error);
    return status ? stopped_at("the training", status, error) : 0;
}

static int optimize(const char *dir, const struct arguments *arguments, struct error *error) {
    struct phase phase = {dir, MODE_PGO, option_value(arguments, "allow-stale") != NULL, false};
    int status = build_and_train(&phase, arguments, error);
    phase.is_second_round = true;
    if (!status && option_value(arguments, "context-sensitive"))
        status = build_and_train(&phase, arguments, error);
    if (status)
        return status;
    phase.mode = MODE_USE;
    phase.is_second_round = false;
    status = phase_run(&phase, arguments,
                       (char *[]){(char *)option_value(arguments, "build"), NULL}, error);
    return status ? stopped_at("the optimised build", status, error) : 0;
}

static int print_summary(const char *dir, struct error *error) {
    struct build_index build_index = {0};
    struct profile_index profile_index = {0};
    struct buffer summary = {0};
    if (build_index_load(dir, &build_index, error) &&
        profile_index_load(dir, NULL, &profile_index, error) &&
        summarize_training(&profile_index, &build_index, &summary, error))
        fputs(summary.data, stdout);
    buffer_free(&summary);
    profile_index_free(&profile_index);
    build_index_free(&build_index);
    return (int)error->status;
}

static int run_pgo(const struct arguments *arguments, struct error *error) {
    const char *build = option_value(arguments, "build");
    const char *workload = option_value(arguments, "train");
    bool only_summary = option_value(arguments, "summary");
    if (only_summary ? build || workload : !build || !*build || !workload || !*workload) {
        error_set(
            error, STATUS_USAGE,
            "pgo needs --build CMD and --train CMD, or else --summary\nsee 'profctl help pgo'");
        return STATUS_USAGE;
    }
    char *dir = results_dir_path(arguments);
    int status = only_summary ? print_summary(dir, error) : optimize(dir, arguments, error);
    free(dir);
    return status;
}

const struct command pgo_command = {
    .name = "pgo",
    .summary = "build, train, and build again with the profile",
    .usage = "[SELECTION] --build CMD --train CMD",
    .description =
        "Profile-guided optimisation in one command. It runs these steps, from fresh\n"
        "counts, and prints a summary of the training:\n"
        "\n"
        "    profctl build --mode pgo -- BUILD\n"
        "    profctl run -- TRAIN\n"
        "    profctl build --mode use -- BUILD\n"
        "\n"
        "Without SELECTION all code is optimised; with one, the rest is compiled as in a\n"
        "plain build. A process trains however it ends, even by SIGKILL.\n"
        "\n"
        "If a command fails, its status is the result. Otherwise it is 3 if training was\n"
        "lost or executed nothing, or if a source, header, flag or compiler differs from\n"
        "that of the training build.\n",
    .examples = "profctl pgo --build 'make -j8' --train './app < typical.input'\n"
                "profctl pgo --list hot.list --build 'ninja -C b' --train 'b/bench'\n",
    .options = {pgo_options, selection_options, profile_options},
    .run = run_pgo,
};
