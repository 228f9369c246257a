// The percentage or the number of a gate, held exactly.
#ifndef PROFCTL_CLI_CONFIG_THRESHOLD_H
#define PROFCTL_CLI_CONFIG_THRESHOLD_H

#include "cli/base/error.h"

#include <stdint.h>

enum { MILLION = 1000000 };

struct threshold {
    bool given;
    uint32_t millionths; // of one percent
    uint32_t count;      // from count_parse
    char text[16];       // as a JSON number
};

// A percentage from 0 to 100, with up to six decimals and perhaps a percent sign.
bool threshold_parse(const char *option, const char *given, struct threshold *threshold,
                     struct error *error);
// A whole number below a thousand million.
bool count_parse(const char *option, const char *given, struct threshold *threshold,
                 struct error *error);

#endif
