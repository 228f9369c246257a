// `cover`: one run of the user's command, as both a build and a test run, and then the report.
#include "cli/base/user_command.h"
#include "cli/commands/options.h"
#include "cli/commands/report.h"
#include "cli/results/unseen_compiles.h"
#include "cli/runner/runner.h"
#include "cli/store/backdate.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

static bool check_usage(const struct arguments *arguments, struct error *error) {
    const char *mode = option_value(arguments, "mode");
    if (!selection_is_given(arguments))
        return fail(error, STATUS_USAGE,
                    "cover needs a selection: --base REV, --diff FILE, --list FILE or --all\n"
                    "give one, or put 'base = REV' in " CONFIG_FILE_NAME);
    if (!arguments->operands.count || !*arguments->operands.items[0])
        return fail(error, STATUS_USAGE,
                    "cover needs a command that builds and runs the tests\n"
                    "give it after --, or put 'command = ...' in " CONFIG_FILE_NAME);
    if (mode && !mode_measures_lines(name_index(mode_names, mode)))
        return fail(
            error, STATUS_USAGE,
            "--mode %s measures no lines\nuse hit, probe or count, or see 'profctl help pgo'",
            mode);
    return true;
}

// Fails only if the command was not tried. What goes wrong after that is for the report to say.
static bool measure(const struct arguments *arguments, const struct selection *selection,
                    struct user_command *command, struct report_request *request,
                    struct error *error) {
    struct strings environment = {0};
    struct runner *runner = NULL;
    if (build_begin(selection, request->dir, &environment, error) &&
        results_new_generation(request->dir, error))
        runner = runner_prepare(request->dir, arguments, &environment, error);
    if (runner) {
        command->words = arguments->operands.items;
        command->environment = &environment;
        if (!build_run_command(command, error))
            notify("%s", error->message);
        command->environment = NULL;
        request->command_status = command->status;
        error_clear(error);
        build_end(request->dir, &request->build_fault);
        conclude_build(selection, request->dir, command->status);
        runner_finish(runner, command, &request->run_fault);
        if (backdates_are_in_use(request->dir))
            notify("the tree is instrumented until its next plain build");
    }
    strings_free(&environment);
    return runner;
}

static int conclude(const struct user_command *command, const struct report_request *request,
                    struct error *error) {
    int status = report_write(request, error);
    if (command->interrupted)
        notify("interrupted; this is the verdict on what had run");
    else if (command->status)
        notify("the command failed with status %d; this is the verdict on what had run",
               command->status);
    return command->status ? command->status : status;
}

static int run_cover(const struct arguments *given, struct error *error) {
    struct report_request request;
    const struct arguments *arguments = &request.config.arguments;
    struct selection selection = {0};
    struct user_command command = {0};
    bool measured = report_request_read(given, results_dir_path(given), &request, error) &&
                    check_usage(arguments, error) &&
                    selection_from_arguments(arguments, MODE_HIT, &selection, error) &&
                    measure(arguments, &selection, &command, &request, error);
    selection_free(&selection);
    int status = measured ? conclude(&command, &request, error) : (int)error->status;
    report_request_free(&request);
    return status;
}

const struct command cover_command = {
    .name = "cover",
    .summary = "build, run the tests and print the changed lines that never ran",
    .usage = "SELECTION [OPTIONS] -- CMD",
    .description =
        "Runs CMD once, from fresh counts. Only the selected functions of what it\n"
        "compiles are instrumented. A CMD of one argument is run by sh -c.\n"
        "\n"
        "Any option, and CMD as 'command', can have a default in " CONFIG_FILE_NAME ".\n"
        "\n"
        "If CMD fails, cover reports what ran and exits with CMD's status. Otherwise it\n"
        "exits 1 if a gate is not met, and 3 if data is missing, lost or stale.\n",
    .examples = "profctl cover --base origin/main -- 'make && make check'\n"
                "profctl cover --diff fix.patch --fail-under 100 --html fix.html -- ninja test\n",
    .options = {selection_options, instrumentation_options, run_options, gate_options,
                output_options, config_options},
    .operands = OPERANDS_COMMAND,
    .run = run_cover,
};
