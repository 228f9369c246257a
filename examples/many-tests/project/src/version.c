#include "toolbox.h"

#include <stdlib.h>

static long next_part(const char **version) {
    char *end;
    long part = strtol(*version, &end, 10);
    *version = *end ? end + 1 : end;
    return part;
}

bool version_is_older(const char *a, const char *b) {
    while (*a || *b) {
        long left = next_part(&a), right = next_part(&b);
        if (left != right)
            return left < right;
    }
    return false;
}
