// Where each format goes: to a file that appears whole, or to standard output.
#ifndef PROFCTL_CLI_FORMATS_OUTPUT_H
#define PROFCTL_CLI_FORMATS_OUTPUT_H

#include "cli/verdict/verdict.h"

struct output {
    const struct format *format;
    char *path; // absolute; NULL for standard output
};

// Starts as all zeros.
struct outputs {
    ARRAY_FIELDS(struct output);
};

// Refuses a place that cannot be written, so that this is known before a long build.
bool outputs_from_arguments(const struct arguments *arguments, struct outputs *outputs,
                            struct error *error);
bool outputs_show_labels(const struct outputs *outputs);
// Also prints the text and the problems. Goes on after a failure, so that the rest is not lost.
bool outputs_write(const struct outputs *outputs, const struct verdict *verdict,
                   struct error *error);
void outputs_free(struct outputs *outputs);

#endif
