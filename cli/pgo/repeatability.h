// `pgo --reproducible`: which functions two trainings of one build counted differently.
#ifndef PROFCTL_CLI_PGO_REPEATABILITY_H
#define PROFCTL_CLI_PGO_REPEATABILITY_H

#include "cli/pgo/trained_functions.h"

// Appends the finding to `out`, and returns the number of those functions.
size_t trainings_compare(const struct trained_functions *first,
                         const struct trained_functions *second, struct buffer *out);

#endif
