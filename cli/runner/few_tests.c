// Takes the tests that alone run some line, then again and again the test that runs most of what is
// left, and at last drops those that later ones have made needless.
#include "cli/runner/few_tests.h"

#include "cli/base/text.h"

struct candidate {
    ARRAY(uint32_t) lines;
    size_t gain; // how many of them no chosen test runs
};

struct choice {
    const struct map *lines;
    struct candidate *tests;
    size_t count;
    size_t *runners; // for each line, how many chosen tests run it
    bool *chosen;
    ARRAY(size_t) order;
};

static const uint32_t *tests_of(const struct choice *choice, size_t line, size_t *count) {
    const struct map_entry *entry = &choice->lines->items[line];
    *count = entry->key_size / sizeof(uint32_t);
    return (const void *)entry->key;
}

static void take(struct choice *choice, size_t test) {
    choice->chosen[test] = true;
    ARRAY_ADD(&choice->order, test);
    ARRAY_EACH (line, &choice->tests[test].lines) {
        if (choice->runners[*line]++)
            continue;
        size_t count;
        const uint32_t *others = tests_of(choice, *line, &count);
        for (size_t i = 0; i < count; i++)
            choice->tests[others[i]].gain--;
    }
}

static bool take_best(struct choice *choice) {
    size_t best = 0;
    for (size_t test = 1; test < choice->count; test++)
        best = choice->tests[test].gain > choice->tests[best].gain ? test : best;
    bool helps = choice->count && choice->tests[best].gain;
    if (helps)
        take(choice, best);
    return helps;
}

static void drop_if_needless(struct choice *choice, size_t test) {
    ARRAY_EACH (line, &choice->tests[test].lines)
        if (choice->runners[*line] == 1)
            return;
    choice->chosen[test] = false;
    ARRAY_EACH (line, &choice->tests[test].lines)
        choice->runners[*line]--;
}

void choose_few_tests(const struct map *lines, bool *chosen, size_t count) {
    struct choice choice = {.lines = lines, .count = count, .chosen = chosen};
    choice.tests = xcalloc(count, sizeof *choice.tests);
    choice.runners = xcalloc(lines->count, sizeof *choice.runners);
    for (size_t line = 0, size; line < lines->count; line++) {
        const uint32_t *tests = tests_of(&choice, line, &size);
        for (size_t i = 0; i < size; i++) {
            ARRAY_ADD(&choice.tests[tests[i]].lines, line);
            choice.tests[tests[i]].gain++;
        }
    }
    for (size_t line = 0, size; line < lines->count; line++) {
        const uint32_t *tests = tests_of(&choice, line, &size);
        if (size == 1 && !chosen[*tests])
            take(&choice, *tests);
    }
    while (take_best(&choice))
        continue;
    ARRAY_EACH (test, &choice.order)
        drop_if_needless(&choice, *test);
    for (size_t test = 0; test < count; test++)
        ARRAY_FREE(&choice.tests[test].lines);
    ARRAY_FREE(&choice.order);
    free(choice.tests);
    free(choice.runners);
}
