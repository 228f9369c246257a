#include "cli/commands/report.h"

#include "cli/commands/options.h"
#include "cli/store/results_dir.h"

static bool read_threshold(const struct arguments *arguments, const char *option,
                           struct threshold *threshold, struct error *error) {
    const char *text = option_value(arguments, option);
    return !text || threshold_parse(option, text, threshold, error);
}

bool report_request_read(const struct arguments *given, char *dir, struct report_request *request,
                         struct error *error) {
    *request = (struct report_request){.dir = dir};
    if (!read_defaults(given, &request->config, error))
        return false;
    const struct arguments *arguments = &request->config.arguments;
    option_values(arguments, "exclude", &request->excluded);
    const char *missed = option_value(arguments, "max-missed");
    return (!missed || count_parse("max-missed", missed, &request->missed, error)) &&
           waiving_read(arguments, &request->waiving, error) &&
           read_threshold(arguments, "fail-under", &request->lines, error) &&
           read_threshold(arguments, "fail-under-branches", &request->branches, error) &&
           outputs_from_arguments(arguments, &request->outputs, error);
}

void report_request_free(struct report_request *request) {
    waiving_free(&request->waiving);
    config_free(&request->config);
    free(request->dir);
    strings_free(&request->excluded);
    error_clear(&request->build_fault);
    error_clear(&request->run_fault);
    outputs_free(&request->outputs);
}

struct judging report_judging(const struct report_request *request) {
    return (struct judging){.dir = request->dir,
                            .excluded = &request->excluded,
                            .build_fault = request->build_fault.message,
                            .run_fault = request->run_fault.message,
                            .command_status = request->command_status,
                            .with_labels = outputs_show_labels(&request->outputs),
                            .skips_unchanged = request->waiving.skips_unchanged,
                            .gated = request->lines.given || request->branches.given ||
                                     request->missed.given};
}

int report_conclude(const struct report_request *request, struct verdict *verdict,
                    struct error *error) {
    waive(&request->waiving, verdict);
    gate_apply(verdict, "lines", verdict->totals.lines, &request->lines);
    gate_apply_missed(verdict, &request->missed);
    gate_apply(verdict, "branches", verdict->totals.branches, &request->branches);
    bool written = outputs_write(&request->outputs, verdict, error);
    enum status status = written ? verdict_status(verdict) : error->status;
    verdict_free(verdict);
    return status;
}

int report_write(const struct report_request *request, struct error *error) {
    struct judging judging = report_judging(request);
    struct verdict verdict = {0};
    judge(&judging, &verdict);
    return report_conclude(request, &verdict, error);
}

static int run_report(const struct arguments *arguments, struct error *error) {
    struct report_request request;
    int status = report_request_read(arguments, results_dir_find(arguments), &request, error)
                     ? report_write(&request, error)
                     : (int)error->status;
    report_request_free(&request);
    return status;
}

const struct command report_command = {
    .name = "report",
    .summary = "print the selected lines that never ran",
    .usage = "[OPTIONS]",
    .description = "Gives the verdict on the last build and the runs since. It changes no result,\n"
                   "so it can be repeated with other formats and gates.\n"
                   "\n"
                   "Exits 1 if a gate is not met, and 3 if data is missing, lost or stale: such a\n"
                   "verdict passes no gate.\n",
    .examples = "profctl report --fail-under 90 --exclude third_party\n"
                "profctl report --html coverage.html --lcov coverage.info\n",
    .options = {gate_options, output_options, config_options},
    .run = run_report,
};
