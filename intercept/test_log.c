#include "intercept/test_log.h"

#include "format/hash.h"

#include <string.h>

// Without printf, whose pages each forked child of a runner would have to fault in.
void test_folder_name(const char *test, char folder[TEST_FOLDER_SIZE]) {
    uint64_t hash = hash_bytes(0, test, strlen(test));
    char *end = stpcpy(folder, TEST_FOLDER_PREFIX);
    for (int shift = 60; shift >= 0; shift -= 4)
        *end++ = "0123456789abcdef"[hash >> shift & 15];
    *end = 0;
}
