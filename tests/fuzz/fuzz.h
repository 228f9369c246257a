// What the fuzz targets share. Each is one file, and hands its input to one parser.
#ifndef PROFCTL_TESTS_FUZZ_H
#define PROFCTL_TESTS_FUZZ_H

#include "cli/base/window.h"
#include "cli/inspect/subject.h"
#include "cli/results/sum.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The path of a file that holds the input, until the next call.
static inline const char *input_as_file(const uint8_t *data, size_t size) {
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (ftruncate(fd, (off_t)size) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

// Reads the input as `inspect`, `check` and `report` do.
static inline void read_as_profile(const uint8_t *data, size_t size) {
    const char *path = input_as_file(data, size);
    struct subject subject = {.path = path, .facts = json_object_new_object()};
    struct window file;
    struct error error = {0};
    if (window_open(&file, path, &error))
        inspect_profile(file, &subject, &error);
    window_close(&file);
    subject_free(&subject);
    error_clear(&error);

    struct profile_index profile_index = {0};
    struct build_index build_index = {0};
    struct results results = {0};
    profile_index_add_file(path, &profile_index);
    ARRAY_EACH (module, &profile_index.modules)
        if (!module->units.count)
            ARRAY_ADD(&module->units, 1);
    sum_all(&profile_index, &build_index, &results);
    // What the profile index accepted must be readable.
    if (results.problems.count)
        abort();
    results_free(&results);
    profile_index_free(&profile_index);
}

// Whether the input starts as that kind of profile does.
static inline bool input_is(const uint8_t *data, size_t size, enum profile_kind wanted) {
    struct window file;
    struct error error = {0};
    enum profile_kind kind = PROFILE_UNKNOWN;
    if (window_open(&file, input_as_file(data, size), &error))
        profile_kind_of(file, &kind, &error);
    window_close(&file);
    error_clear(&error);
    return kind == wanted;
}

#endif
