// How the last command of `build` or `cover` went, as build.json in the results directory.
#ifndef PROFCTL_CLI_STORE_BUILD_LOG_H
#define PROFCTL_CLI_STORE_BUILD_LOG_H

#include "cli/base/error.h"

#include <time.h>

struct build_log {
    bool is_unfinished; // it is going on, or profctl was killed
    int status;
    // A selected file that no compiler read is then no part of this build. Otherwise `doubt` may
    // say why that is not sure.
    bool saw_all;
    char *doubt;
};

bool build_log_write(const char *dir, const struct build_log *log, struct error *error);
// All zeros if the last build was not profctl's.
struct build_log build_log_read(const char *dir);
// For a new selection, which each build begins with.
void build_log_start(const char *dir);

// When that build began.
struct timespec build_start_time(const char *dir);
// Whether make or Ninja looked at a compiled file in it.
bool build_tool_was_seen(const char *dir);

#endif
