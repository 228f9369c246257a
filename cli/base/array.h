// Growable arrays, which start as all zeros:  ARRAY(int) numbers = {0};  ARRAY_ADD(&numbers, 7);
// The macros evaluate their array argument more than once.
#ifndef PROFCTL_CLI_BASE_ARRAY_H
#define PROFCTL_CLI_BASE_ARRAY_H

#include "format/bytes.h"
#include "format/search.h"

#include <stdlib.h>

#define ARRAY_FIELDS(type)                                                                         \
    __typeof__(type) *items;                                                                       \
    size_t count, capacity
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        ARRAY_FIELDS(type);                                                                        \
    }

static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count * 2 + 4;
    return resize_array(items, *capacity, size);
}

// Yields a pointer to the new item, valid until the next addition.
#define ARRAY_ADD(array, ...)                                                                      \
    __extension__({                                                                                \
        __typeof__(*(array)->items) added_ = __VA_ARGS__;                                          \
        (array)->items =                                                                           \
            array_make_room((array)->items, (array)->count, &(array)->capacity, sizeof added_);    \
        (array)->items[(array)->count] = added_;                                                   \
        &(array)->items[(array)->count++];                                                         \
    })

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declared name.
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define ARRAY_SORT(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

// In a sorted array, the first item whose `order` is 0, or NULL. That expression compares the item
// that `item` points to with what is wanted, as strcmp would.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declared name.
#define ARRAY_FIND(item, array, order)                                                             \
    __extension__({                                                                                \
        size_t index_ = COUNT_LEADING(item, (array)->items, (array)->count, (order) < 0);          \
        __typeof__(*(array)->items) *item =                                                        \
            index_ < (array)->count ? &(array)->items[index_] : NULL;                              \
        item && (order) == 0 ? item : NULL;                                                        \
    })
// NOLINTEND(bugprone-macro-parentheses)

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// -1, 0 or 1, for comparison functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
