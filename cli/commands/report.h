// What `report`, `cover` and `merge` share: from the user's options to the written verdict.
#ifndef PROFCTL_CLI_COMMANDS_REPORT_H
#define PROFCTL_CLI_COMMANDS_REPORT_H

#include "cli/config/config.h"
#include "cli/formats/output.h"
#include "cli/verdict/gate.h"
#include "cli/verdict/judge.h"
#include "cli/waivers/waivers.h"

struct report_request {
    struct config config;
    char *dir;
    struct threshold lines, branches, missed;
    struct waiving waiving;
    struct strings excluded;
    struct outputs outputs;
    struct error build_fault, run_fault; // see struct judging
    int command_status;                  // likewise
};

// Adds the defaults of the configuration file, and checks all that can be checked before a build.
// The request is to be freed either way.
// Takes over `dir`.
bool report_request_read(const struct arguments *given, char *dir, struct report_request *request,
                         struct error *error);
void report_request_free(struct report_request *request);

struct judging report_judging(const struct report_request *request);
// Applies waivers and gates, writes every format, and frees the verdict. Returns the exit status.
int report_conclude(const struct report_request *request, struct verdict *verdict,
                    struct error *error);
// Both, for the results directory.
int report_write(const struct report_request *request, struct error *error);

#endif
