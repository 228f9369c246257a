#include "cli/base/error.h"

#include "format/bytes.h"

#include <libiberty/libiberty.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(struct error *error, enum status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    free(error->message);
    *error = (struct error){status, message};
}

void error_set_status(struct error *error, enum status status) {
    if (error)
        error->status = status;
}

void error_clear(struct error *error) {
    if (!error)
        return;
    free(error->message);
    *error = (struct error){0};
}

void notify(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);

    // One write, so that messages of a parallel build do not interleave.
    struct buffer lines = {0};
    buffer_add_text(&lines, "profctl: ");
    for (const char *at = message; *at; at++) {
        buffer_add_byte(&lines, *at);
        if (*at == '\n')
            buffer_add_text(&lines, "         ");
    }
    buffer_add_byte(&lines, '\n');
    fflush(stdout);
    fputs(lines.data, stderr);
    buffer_free(&lines);
    free(message);
}
