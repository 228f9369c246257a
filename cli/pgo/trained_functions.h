// The counts of a training, by function. An inline function in 40 units is one function.
#ifndef PROFCTL_CLI_PGO_TRAINED_FUNCTIONS_H
#define PROFCTL_CLI_PGO_TRAINED_FUNCTIONS_H

#include "cli/results/build_index.h"

struct trained_function {
    char *key;            // its symbol and file, which stay the same from one training to the next
    char *title;          // for people: "parse(char const*)  src/parse.cpp:12"
    double weight;        // the sum of its counters
    uint64_t fingerprint; // of each counter's value; 0 if all are 0
};

// Starts as all zeros. Every instrumented function, the hottest first.
struct trained_functions {
    ARRAY_FIELDS(struct trained_function);
    size_t reached;
    double weight;
    char *root; // of the hottest function's tree; NULL if there is no function
};

bool trained_functions_find(struct profile_index *profile_index, struct build_index *build_index,
                            struct trained_functions *functions, struct error *error);
void trained_functions_free(struct trained_functions *functions);

// The path from `root` if it lies below it. `root` may be NULL or empty.
const char *short_path(const char *path, const char *root);

#endif
