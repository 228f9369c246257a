#include "cli/pgo/repeatability.h"

// A function that one training does not know has no counts there.
struct pair {
    const char *title;
    double weights[2];
    uint64_t fingerprints[2];
};

static void add_side(const struct trained_functions *functions, size_t side, struct map *pairs) {
    ARRAY_EACH (function, functions) {
        struct pair **pair = (struct pair **)map_place_text(pairs, function->key);
        if (!*pair)
            *pair = xcalloc(1, sizeof **pair);
        (*pair)->title = function->title;
        (*pair)->weights[side] = function->weight;
        (*pair)->fingerprints[side] = function->fingerprint;
    }
}

static double gap(const struct pair *pair) {
    double difference = pair->weights[0] - pair->weights[1];
    return difference < 0 ? -difference : difference;
}

static int widest_first(const void *a, const void *b) {
    const struct pair *left = a, *right = b;
    int order = ORDER(gap(right), gap(left));
    return order ? order : strcmp(left->title, right->title);
}

size_t trainings_compare(const struct trained_functions *first,
                         const struct trained_functions *second, struct buffer *out) {
    struct map pairs = {0};
    ARRAY(struct pair) differing = {0};
    size_t reached = 0;
    add_side(first, 0, &pairs);
    add_side(second, 1, &pairs);
    ARRAY_EACH (entry, &pairs) {
        const struct pair *pair = entry->value;
        reached += pair->weights[0] > 0 || pair->weights[1] > 0;
        if (pair->fingerprints[0] != pair->fingerprints[1])
            ARRAY_ADD(&differing, *pair);
    }
    ARRAY_SORT(&differing, widest_first);
    size_t count = differing.count;
    buffer_printf(out, "Functions whose counts differ between two trainings: %zu of %zu\n", count,
                  reached);
    if (count)
        buffer_printf(out, "  %14s %14s\n", "first sum", "second sum");
    ARRAY_EACH (pair, &differing)
        buffer_printf(out, "  %14.0f %14.0f  %s\n", pair->weights[0], pair->weights[1],
                      pair->title);
    ARRAY_FREE(&differing);
    map_free(&pairs, free);
    return count;
}
