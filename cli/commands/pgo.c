// `profctl pgo`: the training build, the training, and the optimised build.
#include "cli/store/pgo.h"
#include "cli/commands/options.h"
#include "cli/commands/pgo_phase.h"
#include "cli/pgo/gain.h"
#include "cli/pgo/repeatability.h"
#include "cli/pgo/summary.h"
#include "cli/runner/runner.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

#include <stdio.h>

enum { DEFAULT_CHECK_RUNS = 7 };

static const struct option_spec pgo_options[] = {
    {"build", "CMD", "the shell command that builds the program"},
    {"train", "CMD", "the shell command that runs a typical workload"},
    {"check", "CMD", "time this shell command on the plain and the optimised build"},
    {"check-runs", "N", "how often to time it on each (default: 7)"},
    {"reproducible", NULL, "train twice, and exit 1 if the counts of a function differ"},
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

struct optimization {
    const struct arguments *arguments;
    struct phase phase;
    struct gain gain;       // its command is NULL without --check
    size_t differing;       // functions, under --reproducible
    struct buffer findings; // of those two options, to be printed last
};

static int build(const struct optimization *job, struct error *error) {
    char *command[] = {(char *)option_value(job->arguments, "build"), NULL};
    int status = phase_run(&job->phase, job->arguments, command, error);
    const char *step =
        job->phase.mode == MODE_USE ? "the optimised build" : "the instrumented build";
    return status ? stopped_at(step, status, error) : 0;
}

// The second round adds to the first. Any other training starts from fresh counts.
static int run_training(const struct optimization *job, struct error *error) {
    const char *dir = job->phase.dir;
    if (!job->phase.is_second_round &&
        !(results_new_generation(dir, error) && superseded_forget(dir, error)))
        return (int)error->status;
    int status = train(dir, (char *[]){(char *)option_value(job->arguments, "train"), NULL}, error);
    return status ? stopped_at("the training", status, error) : 0;
}

// The profile is that of the second training alone, as it would be of one without the option.
static int train_again(struct optimization *job, struct error *error) {
    struct trained_functions first = {0}, second = {0};
    int status = training_read(job->phase.dir, &first, error) ? run_training(job, error)
                                                              : (int)error->status;
    if (!status && training_read(job->phase.dir, &second, error))
        job->differing = trainings_compare(&first, &second, &job->findings);
    trained_functions_free(&second);
    trained_functions_free(&first);
    return status ? status : (int)error->status;
}

static int make_profile(struct optimization *job, struct error *error) {
    int status = build(job, error);
    if (!status && job->gain.command && !gain_find_modules(&job->gain, error))
        status = (int)error->status;
    if (!status)
        status = run_training(job, error);
    if (!status && option_value(job->arguments, "reproducible"))
        status = train_again(job, error);
    if (status || !option_value(job->arguments, "context-sensitive"))
        return status;
    job->phase.is_second_round = true;
    status = build(job, error);
    return status ? status : run_training(job, error);
}

static int check_plain(struct optimization *job, struct error *error) {
    // A training that is of no use should not cost a build and the timed runs.
    struct trained_functions functions = {0};
    bool is_trained = training_read(job->phase.dir, &functions, error);
    trained_functions_free(&functions);
    if (!is_trained)
        return (int)error->status;
    int status = gain_build_plain(&job->gain, option_value(job->arguments, "build"), error);
    if (status)
        return stopped_at("the plain build", status, error);
    status = gain_measure(&job->gain, GAIN_PLAIN, error);
    return status ? stopped_at("the check of the plain build", status, error) : 0;
}

static int check_optimized(struct optimization *job, struct error *error) {
    int status = gain_measure(&job->gain, GAIN_OPTIMIZED, error);
    if (!status)
        gain_describe(&job->gain, &job->findings);
    else if (!error->message)
        notify(
            "the check passed on the plain build, and failed with status %d on the optimised one",
            status);
    return status;
}

static int optimize(struct optimization *job, struct error *error) {
    int status = make_profile(job, error);
    if (!status && job->gain.command)
        status = check_plain(job, error);
    job->phase.mode = MODE_USE;
    job->phase.is_second_round = false;
    if (!status)
        status = build(job, error);
    if (!status && job->gain.command)
        status = check_optimized(job, error);
    if (job->findings.size)
        fputs(job->findings.data, stdout);
    if (status || !job->differing)
        return status;
    fflush(stdout);
    notify("the training is not reproducible, so the optimised program may differ from build to "
           "build\nlook for threads, clocks, random seeds and hashes of addresses");
    return STATUS_GATE;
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

static bool is_command(const char *text) {
    return text && text[strspn(text, " \t\n")];
}

static bool check_usage(const struct arguments *arguments, struct error *error) {
    const char *building = option_value(arguments, "build");
    const char *workload = option_value(arguments, "train");
    const char *check = option_value(arguments, "check");
    bool only_summary = option_value(arguments, "summary");
    if (only_summary ? building || workload : !building || !*building || !workload || !*workload)
        return fail(
            error, STATUS_USAGE,
            "pgo needs --build CMD and --train CMD, or else --summary\nsee 'profctl help pgo'");
    if (only_summary && (check || option_value(arguments, "reproducible")))
        return fail(error, STATUS_USAGE,
                    "--summary runs nothing, so it takes neither --check nor --reproducible");
    if ((check || option_value(arguments, "check-runs")) && !is_command(check))
        return fail(error, STATUS_USAGE, "there is no command to time; give --check CMD");
    return true;
}

static bool read_check_runs(const char *text, unsigned *runs, struct error *error) {
    if (!text)
        return true;
    unsigned long number = text[strspn(text, "0123456789")] ? 0 : strtoul(text, NULL, 10);
    *runs = (unsigned)number;
    return (number >= TIMINGS_LEAST && number <= TIMINGS_MOST) ||
           fail(error, STATUS_USAGE, "--check-runs takes a number from %d to %d, not '%s'",
                TIMINGS_LEAST, TIMINGS_MOST, text);
}

static int run_pgo(const struct arguments *arguments, struct error *error) {
    unsigned runs = DEFAULT_CHECK_RUNS;
    if (!check_usage(arguments, error) ||
        !read_check_runs(option_value(arguments, "check-runs"), &runs, error))
        return (int)error->status;
    char *dir = results_dir_path(arguments);
    struct optimization job = {
        .arguments = arguments,
        .phase = {dir, MODE_PGO, option_value(arguments, "allow-stale") != NULL, false},
        .gain = {.dir = dir, .command = option_value(arguments, "check"), .runs = runs},
    };
    int status =
        option_value(arguments, "summary") ? print_summary(dir, error) : optimize(&job, error);
    buffer_free(&job.findings);
    gain_free(&job.gain);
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
        "--check adds a plain build, and prints how the time of CMD and the size of the\n"
        "linked files changed. --reproducible names the functions that two trainings\n"
        "counted differently, and exits 1 after the optimised build if there are any.\n"
        "\n"
        "If a command fails, its status is the result. Otherwise it is 3 if training was\n"
        "lost or executed nothing, or if a source, header, flag or compiler differs from\n"
        "that of the training build.\n",
    .examples = "profctl pgo --build 'make -j8' --train './app < typical.input'\n"
                "profctl pgo --build make --train './app a.txt' --check './app b.txt'\n"
                "profctl pgo --list hot.list --build 'ninja -C b' --train 'b/bench'\n",
    .options = {pgo_options, selection_options, profile_options},
    .run = run_pgo,
};
