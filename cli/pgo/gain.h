// `pgo --check`: the times of one command and the sizes of the linked files, in the plain build and
// in the optimised one.
//
// The plain build comes between the training and the optimised build. Only then is it sure to be
// plain: the instrumented outputs look out of date to any build tool, whereas optimised ones that
// an earlier `pgo` left would be taken as they are.
#ifndef PROFCTL_CLI_PGO_GAIN_H
#define PROFCTL_CLI_PGO_GAIN_H

#include "cli/base/user_command.h"
#include "cli/pgo/pace.h"
#include "cli/pgo/timings.h"

enum gain_build { GAIN_PLAIN, GAIN_OPTIMIZED, GAIN_BUILD_COUNT };

// Starts with the first three fields set.
struct gain {
    const char *dir;
    const char *command;
    unsigned runs;
    struct strings modules; // that the instrumented build linked with counters
    struct gain_figures {
        struct timings times[TIME_KIND_COUNT];
        struct timings paced[TIME_KIND_COUNT]; // each divided by the pace around its run
        uint64_t code_size, loaded_size;       // of all the modules, in bytes
    } figures[GAIN_BUILD_COUNT];
};

// After the instrumented build.
bool gain_find_modules(struct gain *gain, struct error *error);

// These return the exit status, and leave no message if it is that of the user's command.
int gain_build_plain(const struct gain *gain, const char *build, struct error *error);
int gain_measure(struct gain *gain, enum gain_build build, struct error *error);

void gain_describe(const struct gain *gain, struct buffer *out);
void gain_free(struct gain *gain);

#endif
