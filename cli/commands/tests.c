// `tests`: the labels of the lines that ran.
#include "cli/commands/options.h"
#include "cli/commands/report.h"
#include "cli/runner/few_tests.h"
#include "cli/store/results_dir.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static const struct option_spec own_options[] = {
    {"minimal", NULL, "print only a small set of tests that runs all those lines"},
    {"skip-unbuilt", NULL, "accept changed files that the build does not compile"},
    {"exclude", "GLOB", "leave out the files or directories that match; may be repeated"},
    {0},
};

struct ran_lines {
    struct map label_sets; // each different one, as a key
    uint64_t unlabelled;
    char *first_unlabelled; // as FILE:LINE
};

static void find_ran_lines(const struct verdict *verdict, struct ran_lines *ran) {
    ARRAY_EACH (file, &verdict->files)
        ARRAY_EACH (line, &file->lines) {
            if (line->label_count)
                map_place(&ran->label_sets, file->line_labels.items + line->first_label,
                          line->label_count * sizeof *file->line_labels.items);
            else if (line->state == LINE_RAN && !ran->unlabelled++)
                ran->first_unlabelled = xasprintf("%s:%" PRIu32, file->name, line->number);
        }
}

static void choose_all_tests(const struct map *label_sets, bool *chosen) {
    ARRAY_EACH (set, label_sets) {
        const uint32_t *labels = (const void *)set->key;
        for (size_t i = 0; i < set->key_size / sizeof *labels; i++)
            chosen[labels[i]] = true;
    }
}

static bool print_tests(const struct strings *labels, const struct map *label_sets, bool minimal,
                        struct error *error) {
    bool *chosen = xcalloc(labels->count, sizeof *chosen), ok = true;
    if (minimal)
        choose_few_tests(label_sets, chosen, labels->count);
    else
        choose_all_tests(label_sets, chosen);
    for (size_t i = 0; i < labels->count; i++) {
        if (chosen[i] && strchr(labels->items[i], '\n'))
            ok = fail(error, STATUS_DATA,
                      "a test is left out, because its name has a line break:\n%s",
                      labels->items[i]);
        else if (chosen[i])
            puts(labels->items[i]);
    }
    free(chosen);
    if (fflush(stdout) != 0)
        return fail(error, STATUS_DATA, "cannot write standard output: %s", strerror(errno));
    return ok;
}

// Returns false if the list cannot be trusted.
static bool explain_gaps(const struct verdict *verdict, const struct ran_lines *ran,
                         struct error *error) {
    ARRAY_EACH (problem, &verdict->problems)
        if (problem->severity == SEVERITY_ERROR)
            notify("%s", problem->message);
    if (verdict_status(verdict) == STATUS_DATA)
        return fail(error, STATUS_DATA, "the results are incomplete, so tests may be missing");
    if (ran->unlabelled && !verdict->labels.count)
        return fail(error, STATUS_DATA,
                    "selected lines ran, but no run has a test's name\n"
                    "run the tests with 'profctl cover --per-test' or 'profctl run --per-test'");
    if (ran->unlabelled)
        notify("%" PRIu64 " selected line%s ran only in unlabelled runs, such as %s",
               ran->unlabelled, ran->unlabelled == 1 ? "" : "s", ran->first_unlabelled);
    else if (!ran->label_sets.count)
        notify("no test ran a selected line");
    if (verdict->command_status)
        notify("the command failed with status %d, so some tests may not have run",
               verdict->command_status);
    return true;
}

static bool list_tests(const struct report_request *request, bool minimal, struct error *error) {
    struct verdict verdict = {0};
    struct ran_lines ran = {0};
    struct judging judging = report_judging(request);
    judging.with_labels = true;
    judge(&judging, &verdict);
    find_ran_lines(&verdict, &ran);
    // Code that leaves the gate still needs its tests, so waivers only say what is incomplete.
    waive(&request->waiving, &verdict);
    bool ok = print_tests(&verdict.labels, &ran.label_sets, minimal, error) &&
              explain_gaps(&verdict, &ran, error);
    map_free(&ran.label_sets, NULL);
    free(ran.first_unlabelled);
    verdict_free(&verdict);
    return ok;
}

static int run_tests(const struct arguments *arguments, struct error *error) {
    struct report_request request;
    bool ok = report_request_read(arguments, results_dir_find(arguments), &request, error) &&
              list_tests(&request, option_value(arguments, "minimal"), error);
    report_request_free(&request);
    return ok ? STATUS_OK : (int)error->status;
}

const struct command tests_command = {
    .name = "tests",
    .summary = "print the tests that ran a selected line",
    .usage = "[--minimal]",
    .description = "Prints one name a line, in order, from the runs since the last fresh start.\n"
                   "The names come from --per-test or --label. --per-test knows CTest, Meson,\n"
                   "Automake and prove. Any other runner can set PROFCTL_TEST=NAME for each test.\n"
                   "\n"
                   "Exits 3 if data is missing, lost or stale, or if no run has a name. An edit\n"
                   "makes results stale, so save the list before you go on.\n",
    .examples = "profctl cover --base origin/main --per-test -- 'make && make check'\n"
                "profctl tests --minimal > few.txt\n",
    .options = {own_options, config_options},
    .run = run_tests,
};
