// Tells an option's value from an input. In
//
//     gcc --std c11 --imacros limits.h -O2 a.c b.c -c
//
// no table can know every option of every compiler, so the word itself decides: c11 is no file,
// and so cannot be an input. Where the word could be either, as limits.h and a.c could, and where
// it matters, the compiler is asked whether it accepts the option with nothing after it.
#ifndef PROFCTL_CLI_TOOLCHAIN_OPTION_VALUES_H
#define PROFCTL_CLI_TOOLCHAIN_OPTION_VALUES_H

#include <stdbool.h>

// For each of the words, and for the NULL that ends them, whether the option before it takes it as
// its value. The caller frees the array.
bool *find_option_values(const char *compiler, char *const *words);

#endif
