#ifndef COMMON_H
#define COMMON_H

static inline int from_header(int x) {
    return x + 1; // RAN 1
}

#endif
