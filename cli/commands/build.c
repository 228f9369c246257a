#include "cli/commands/options.h"
#include "cli/commands/pgo_phase.h"
#include "cli/results/unseen_compiles.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

static bool has_selection(const struct arguments *arguments) {
    return selection_is_given(arguments) || option_value(arguments, "ignorelist");
}

static int build(const struct arguments *arguments, struct error *error) {
    if (is_pgo_build(arguments))
        return pgo_build(arguments, error);
    if (!has_selection(arguments) || !arguments->operands.count) {
        error_set(error, STATUS_USAGE, "build needs %s\nsee 'profctl help build'",
                  arguments->operands.count ? "one of --base, --diff, --list and --all"
                                            : "a command after --");
        return error->status;
    }
    char *dir = results_dir_path(arguments);
    struct selection selection = {0};
    bool is_selected = selection_from_arguments(arguments, MODE_HIT, &selection, error);
    int status = is_selected ? build_run(&selection, dir, arguments->operands.items, error)
                             : (int)error->status;
    // A build that was refused is not the one that the directory describes.
    if (is_selected && error->status != STATUS_USAGE && mode_measures_lines(selection.mode))
        conclude_build(&selection, dir, status == (int)error->status ? 0 : status);
    selection_free(&selection);
    free(dir);
    return status;
}

static int run_build(const struct arguments *given, struct error *error) {
    struct config config;
    bool is_complete = is_pgo_build(given) || (has_selection(given) && given->operands.count);
    int status = read_needed_defaults(given, is_complete, &config, error)
                     ? build(&config.arguments, error)
                     : (int)error->status;
    config_free(&config);
    return status;
}

const struct command build_command = {
    .name = "build",
    .summary = "run a build, instrumenting the selected code",
    .usage = "SELECTION -- COMMAND",
    .description =
        "Runs COMMAND and finds its calls of GCC and clang, however they are named. Units\n"
        "with no selected code are compiled as always. In a tree that is already built,\n"
        "make and Ninja rebuild what holds selected code, and the next plain build undoes\n"
        "it. The default mode is hit. For the modes pgo and use, see 'profctl help pgo'.\n"
        "\n"
        "--mode probe gives the lines of hit at less cost, with no .gcda or .profraw.\n"
        "--mode filter adds nothing, and limits the build's own sanitizers and tracing to\n"
        "the selection. With --ignorelist it needs none.\n"
        "\n"
        "A missing SELECTION or COMMAND is taken from " CONFIG_FILE_NAME ", and the other\n"
        "defaults with it.\n"
        "\n"
        "A compiler goes unseen if a container, a server that was already running, or a\n"
        "program built by the project starts it. Put 'profctl cc' in front of it there.\n",
    .examples = "profctl build --base origin/main -- make -j8\n"
                "profctl build --list hot.list --mode count -- cmake --build b\n",
    .options = {selection_options, instrumentation_options, profile_options, config_options},
    .operands = OPERANDS_COMMAND,
    .run = run_build,
};
