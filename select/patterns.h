// A set of patterns, each of which stands for a rule. A search costs about as much for 100,000
// patterns as for ten, because it tries only those whose plain text occurs in the subject.
//
// For that, each pattern is filed under a few bytes of its text: `json::*::parse` perhaps under
// "::parse". A search looks up each short substring of the subject, and matches only what it finds.
#ifndef PROFCTL_SELECT_PATTERNS_H
#define PROFCTL_SELECT_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>

// Starts as all zeros.
struct patterns {
    struct pattern *items;
    size_t count;
    struct pattern_bucket *buckets;
    size_t bucket_count;
    unsigned key_lengths; // bit N: some pattern is filed under a piece of N bytes
};

// Takes over the glob, which has no braces.
void patterns_add_glob(struct patterns *patterns, char *glob, size_t rule);
// Returns what is wrong with the expression, which the caller frees, or NULL.
char *patterns_add_expression(struct patterns *patterns, const char *expression, size_t rule);

// Reads the patterns of one file as the user wrote them. Starts as all zeros.
struct pattern_reader {
    bool uses_expressions;
    size_t expanded_size; // so far; limited, since braces multiply it
    // Gets each glob that is added. May be NULL.
    void (*add_other_forms)(struct patterns *patterns, const char *glob, size_t rule,
                            const void *context);
    const void *context;
};

// These return what is wrong, which the caller frees, or NULL. The first takes a glob with braces.
char *patterns_add_alternatives(struct patterns *patterns, struct pattern_reader *reader,
                                const char *glob, size_t rule);
char *patterns_add_written(struct patterns *patterns, struct pattern_reader *reader,
                           const char *pattern, size_t rule);

// Comes after the last addition, and before the first search.
void patterns_index(struct patterns *patterns);
void patterns_free(struct patterns *patterns);

// May be called more than once for a rule.
typedef void rule_visitor(size_t rule, void *context);
void patterns_search(const struct patterns *patterns, const char *text, rule_visitor *visit,
                     void *context);
bool patterns_match(const struct patterns *patterns, const char *text);

#endif
