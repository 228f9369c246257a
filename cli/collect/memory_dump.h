// Takes a firmware's results from a dump of its RAM, for a target that hung, faulted or has no way
// to send them.
#ifndef PROFCTL_CLI_COLLECT_MEMORY_DUMP_H
#define PROFCTL_CLI_COLLECT_MEMORY_DUMP_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// Adds one run, cut short, to the results directory. Each dump is "FILE@ADDRESS". Adds nothing and
// fails if the dumps lack a counter, or are not of a target on which this image started.
bool memory_dump_import(const char *dir, const char *image, const struct strings *dumps,
                        struct error *error);

#endif
