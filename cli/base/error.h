// An error carries its cause and exit status up to main, which prints it. A caller that does not
// care why something failed passes NULL, unless the function is marked NEEDS_ERROR or returns an
// exit status.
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

// For a function that reads the error back.
#define NEEDS_ERROR(position) __attribute__((nonnull(position)))

void error_set_status(struct error *error, enum status status);
void error_clear(struct error *error);

// Prints "profctl: ..." to stderr, with later lines indented under the first.
__attribute__((format(printf, 1, 2))) void notify(const char *format, ...);

#endif
