#include "toolbox.h"

#include <limits.h>
#include <stdlib.h>

static int unit_seconds(char unit) {
    switch (unit) {
    case 's':
        return 1;
    case 'm':
        return 60;
    case 'h':
        return 60 * 60;
    default:
        return 0;
    }
}

int duration_seconds(const char *text) {
    int total = 0;
    while (*text) {
        char *unit;
        long number = strtol(text, &unit, 10);
        int scale = unit_seconds(*unit);
        if (unit == text || !scale)
            return -1;
        total += (int)number * scale;
        text = unit + 1;
    }
    return total;
}
