// Assertions for the unit tests. They hold under NDEBUG too.
#ifndef PROFCTL_TESTS_CHECK_H
#define PROFCTL_TESTS_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected)

_Noreturn static inline void check_failed(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

static inline void check_text(const char *file, int line, const char *actual,
                              const char *expected) {
    if (actual && strcmp(actual, expected) == 0)
        return;
    fprintf(stderr, "expected: %s\n  actual: %s\n", expected, actual ? actual : "(null)");
    check_failed(file, line, "the texts differ");
}

#endif
