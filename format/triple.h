// What a target's name says about it.
#ifndef PROFCTL_FORMAT_TRIPLE_H
#define PROFCTL_FORMAT_TRIPLE_H

#include <stdbool.h>
#include <string.h>

// Whether a triple, or a name that holds one such as arm-none-eabi-gcc, has no operating system.
// runtime/CMakeLists.txt has the same rule.
static inline bool triple_is_bare_metal(const char *triple) {
    return (strstr(triple, "-none") || strstr(triple, "-elf") || strstr(triple, "-eabi")) &&
           !strstr(triple, "linux") && !strstr(triple, "bsd");
}

#endif
