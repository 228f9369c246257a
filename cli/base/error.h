// An error carries its cause and exit status up to main, which prints it.
#ifndef PROFCTL_CLI_BASE_ERROR_H
#define PROFCTL_CLI_BASE_ERROR_H

#include <stdbool.h>

enum status { STATUS_OK, STATUS_GATE, STATUS_USAGE, STATUS_DATA };

// Starts as all zeros. The message says what happened to which file; after a newline, what to do.
struct error {
    enum status status;
    char *message;
};

// Fills in the error, whose old message may be among the arguments. Always returns false.
__attribute__((format(printf, 3, 4))) void error_set(struct error *error, enum status status,
                                                     const char *format, ...);
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)

void error_clear(struct error *error);

// Prints "profctl: ..." to stderr, with later lines indented under the first.
__attribute__((format(printf, 1, 2))) void notify(const char *format, ...);

#endif
