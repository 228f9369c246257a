// `inspect --expect-plain`: the assertion that what is about to be shipped has no instrumentation.
#ifndef PROFCTL_CLI_INSPECT_PLAIN_H
#define PROFCTL_CLI_INSPECT_PLAIN_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// Each path is a file or a directory. Names every offender on stderr, and returns the exit status.
int expect_plain(const struct strings *paths, struct error *error);

#endif
