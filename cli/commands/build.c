#include "cli/commands/options.h"
#include "cli/commands/pgo_phase.h"
#include "cli/store/results_dir.h"
#include "cli/warm/user_build.h"

static int run_build(const struct arguments *arguments, struct error *error) {
    if (is_pgo_build(arguments))
        return pgo_build(arguments, error);
    if (!selection_is_given(arguments) || !arguments->operands.count) {
        error_set(error, STATUS_USAGE, "build needs %s\nsee 'profctl help build'",
                  arguments->operands.count ? "one of --base, --diff, --list and --all"
                                            : "a command after --");
        return error->status;
    }
    char *dir = results_dir_path(arguments);
    struct selection selection = {0};
    int status = selection_from_arguments(arguments, MODE_HIT, &selection, error)
                     ? build_run(&selection, dir, arguments->operands.items, error)
                     : (int)error->status;
    selection_free(&selection);
    free(dir);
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
        "A compiler goes unseen if a container, a server that was already running, or a\n"
        "program built by the project starts it. Put 'profctl cc' in front of it there.\n",
    .examples = "profctl build --base origin/main -- make -j8\n"
                "profctl build --list hot.list --mode count -- cmake --build b\n",
    .options = {selection_options, instrumentation_options, profile_options},
    .operands = OPERANDS_COMMAND,
    .run = run_build,
};
