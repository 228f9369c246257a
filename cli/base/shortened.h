// Text that has to fit a report.
#ifndef PROFCTL_CLI_BASE_SHORTENED_H
#define PROFCTL_CLI_BASE_SHORTENED_H

#include <stddef.h>

// A copy, cut between characters and ended with "..." if it has more than `limit` bytes.
char *shortened(const char *text, size_t limit);

#endif
