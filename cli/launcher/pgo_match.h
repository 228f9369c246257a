// Finds the training compile whose profile fits a source, or says why none does.
#ifndef PROFCTL_CLI_LAUNCHER_PGO_MATCH_H
#define PROFCTL_CLI_LAUNCHER_PGO_MATCH_H

#include "cli/toolchain/provenance.h"

enum fit {
    FIT_TRAINED,
    FIT_UNTRAINED, // compiled in the same way, but it has no counters or was never loaded
    FIT_UNKNOWN,   // the training build did not compile this source
    FIT_STALE,
};

struct match {
    enum fit fit;
    const struct provenance *trained; // among the candidates; NULL for FIT_UNKNOWN
    char *difference;                 // for FIT_STALE: a clause, which the caller frees
};

struct match match_source(const char *dir, const struct provenance *now,
                          const struct provenances *candidates);

#endif
