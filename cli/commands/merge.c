#include "cli/merge/merge.h"
#include "cli/commands/options.h"
#include "cli/commands/report.h"
#include "cli/selection/git.h"
#include "select/path.h"

static const struct option_spec own_options[] = {
    {"expect", "N", "exit 3 unless the results of at least N jobs are given"},
    {"root", "DIR", "the checkout of the change (default: the top of the work tree)"},
    {0},
};

static char *find_root(const struct arguments *arguments) {
    struct repository repository = {0};
    struct error outside_git = {0};
    const char *root = option_value(arguments, "root");
    if (!root && repository_find(&repository, ".", &outside_git))
        root = repository.top;
    char *found = path_canonical(root ? root : ".", NULL);
    error_clear(&outside_git);
    repository_free(&repository);
    return found;
}

static bool read_expected(const struct arguments *given, const struct arguments *arguments,
                          struct threshold *expected, struct error *error) {
    const char *text = option_value(arguments, "expect");
    if (!given->operands.count)
        return fail(error, STATUS_USAGE,
                    "merge needs the results directory of each job\nsee 'profctl help merge'");
    return !text || count_parse("expect", text, expected, error);
}

static int run_merge(const struct arguments *given, struct error *error) {
    struct report_request request;
    const struct arguments *arguments = &request.config.arguments;
    struct threshold expected = {0};
    int status = STATUS_USAGE;
    if (report_request_read(given, NULL, &request, error) &&
        read_expected(given, arguments, &expected, error)) {
        struct judging judging = report_judging(&request);
        struct verdict verdict = {0};
        char *root = find_root(arguments);
        judging.root = root;
        merge_jobs(&judging, &arguments->operands, expected.count, &verdict);
        status = report_conclude(&request, &verdict, error);
        free(root);
    }
    report_request_free(&request);
    return status;
}

const struct command merge_command = {
    .name = "merge",
    .summary = "give one verdict on several builds of a change",
    .usage = "[--expect N] [OPTIONS] DIR...",
    .description =
        "Joins the results directories of jobs that built one change with different\n"
        "flags, compilers or targets. A line ran if it ran in any of them, and is unbuilt\n"
        "only if all left it out. Run it in a checkout of the change.\n"
        "\n"
        "Exits 1 if a gate is not met, and 3 if a job is missing, lost data, or had other\n"
        "sources or another selection.\n",
    .examples = "profctl merge --expect 2 --fail-under 90 results/gcc results/clang\n",
    .options = {own_options, gate_options, output_options, config_options},
    .operands = OPERANDS_FILES,
    .run = run_merge,
};
