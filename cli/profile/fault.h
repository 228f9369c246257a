// How the readers in this folder fail. A damaged file is worth setting aside; one that merely could
// not be read, or is of a version we do not know, must be left alone.
#ifndef PROFCTL_CLI_PROFILE_FAULT_H
#define PROFCTL_CLI_PROFILE_FAULT_H

#include "cli/base/window.h"

#include <string.h>

static inline bool fail_damaged(struct window file, const char *how, struct error *error) {
    return fail(error, STATUS_USAGE, "%s is damaged: %s", file.name, how);
}

static inline bool error_is_damage(const struct error *error) {
    return error->status == STATUS_USAGE;
}

// For a stream that failed, or whose contents are wrong in the way that `how` says.
static inline bool fail_in_stream(const struct stream *in, const char *how, struct error *error) {
    if (in->cause)
        return fail(error, STATUS_DATA, "cannot read %s: %s", in->window.name, strerror(in->cause));
    return fail_damaged(in->window, in->failed ? "it is truncated" : how, error);
}

#endif
