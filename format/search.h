// Binary search, for C.
#ifndef PROFCTL_FORMAT_SEARCH_H
#define PROFCTL_FORMAT_SEARCH_H

#include <stddef.h>

// How many of the first `count` items meet `condition`, in which `item` points to one of them.
// Those that meet it must all come first. In {2, 4, 4, 7}, COUNT_LEADING(n, items, 4, *n < 4) is 1.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declared name.
#define COUNT_LEADING(item, items, count, condition)                                               \
    __extension__({                                                                                \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            size_t middle_ = low_ + (high_ - low_) / 2;                                            \
            __typeof__(*(items)) *item = &(items)[middle_];                                        \
            if (condition)                                                                         \
                low_ = middle_ + 1;                                                                \
            else                                                                                   \
                high_ = middle_;                                                                   \
        }                                                                                          \
        low_;                                                                                      \
    })
// NOLINTEND(bugprone-macro-parentheses)

#endif
