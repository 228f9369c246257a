#include "select/patterns.h"

#include "select/expression.h"
#include "select/glob.h"
#include "select/list.h"
#include "select/memory.h"

#include <stdint.h>

enum { KEY_LENGTH_LIMIT = 8 };

struct pattern {
    char *glob;          // with an expression, its required text
    regex_t *expression; // or NULL
    uint32_t rule;
    uint32_t next; // in its bucket: an index plus one, or 0
    uint64_t key;
};

struct pattern_bucket {
    uint32_t first, count;
};

// Keys are FNV-1a hashes, which grow a byte at a time. The seed tells a whole text from a piece.
static const uint64_t piece_seed = 0xcbf29ce484222325U, whole_seed = 1;

static uint64_t key_extend(uint64_t key, const char *bytes, size_t size) {
    while (size--)
        key = (key ^ (unsigned char)*bytes++) * 0x100000001b3U;
    return key;
}

static struct pattern_bucket *bucket_of(const struct patterns *patterns, uint64_t key) {
    return &patterns->buckets[(key * 0x9e3779b97f4a7c15U >> 32) & (patterns->bucket_count - 1)];
}

void patterns_add_glob(struct patterns *patterns, char *glob, size_t rule) {
    *APPEND(patterns->items, patterns->count) = (struct pattern){.glob = glob, .rule = rule};
}

char *patterns_add_expression(struct patterns *patterns, const char *expression, size_t rule) {
    regex_t *compiled = select_allocated(malloc(sizeof *compiled));
    char *fault = expression_compile(expression, compiled);
    if (fault) {
        free(compiled);
        return fault;
    }
    patterns_add_glob(patterns, expression_required_text(expression), rule);
    patterns->items[patterns->count - 1].expression = compiled;
    return NULL;
}

// Files the pattern under the piece of its plain text that the fewest others have so far. One with
// no plain text goes under the empty piece, which every search tries.
static void choose_key(struct patterns *patterns, struct pattern *pattern) {
    char *plain = select_allocated(malloc(strlen(pattern->glob) + 1));
    size_t best_length = 0, best_cost = SIZE_MAX;
    pattern->key = piece_seed;
    if (!pattern->expression && !*glob_take_plain(pattern->glob, plain)) {
        pattern->key = key_extend(whole_seed, plain, strlen(plain));
        free(plain);
        return;
    }
    for (const char *rest = pattern->glob; *rest; rest = glob_skip_wildcard(rest)) {
        rest = glob_take_plain(rest, plain);
        size_t size = strlen(plain), length = size < KEY_LENGTH_LIMIT ? size : KEY_LENGTH_LIMIT;
        for (size_t start = 0; length && start + length <= size; start++) {
            uint64_t key = key_extend(piece_seed, plain + start, length);
            size_t cost = bucket_of(patterns, key)->count + KEY_LENGTH_LIMIT - length;
            if (cost < best_cost) {
                best_cost = cost;
                best_length = length;
                pattern->key = key;
            }
        }
    }
    patterns->key_lengths |= 1U << best_length;
    free(plain);
}

void patterns_index(struct patterns *patterns) {
    for (patterns->bucket_count = 1; patterns->bucket_count < 4 * patterns->count;)
        patterns->bucket_count *= 2;
    patterns->buckets = select_allocated(calloc(patterns->bucket_count, sizeof *patterns->buckets));
    for (size_t i = 0; i < patterns->count; i++) {
        struct pattern *pattern = &patterns->items[i];
        choose_key(patterns, pattern);
        struct pattern_bucket *bucket = bucket_of(patterns, pattern->key);
        pattern->next = bucket->first;
        bucket->first = i + 1;
        bucket->count++;
    }
}

void patterns_free(struct patterns *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (patterns->items[i].expression)
            regfree(patterns->items[i].expression);
        free(patterns->items[i].expression);
        free(patterns->items[i].glob);
    }
    free(patterns->items);
    free(patterns->buckets);
    *patterns = (struct patterns){0};
}

struct search {
    const struct patterns *patterns;
    const char *text;
    rule_visitor *visit;
    void *context;
};

// A piece that occurs again in the text brings nothing new, and long C++ names repeat a lot.
static bool occurs_earlier(const char *text, const char *piece, size_t length) {
    return length && memmem(text, piece - text + length, piece, length) != piece;
}

static void try_key(const struct search *search, uint64_t key, const char *piece, size_t length) {
    bool is_first = true;
    for (uint32_t next = bucket_of(search->patterns, key)->first; next;) {
        const struct pattern *pattern = &search->patterns->items[next - 1];
        next = pattern->next;
        if (pattern->key != key)
            continue;
        if (is_first && occurs_earlier(search->text, piece, length))
            return;
        is_first = false;
        if (pattern->expression ? regexec(pattern->expression, search->text, 0, NULL, 0) == 0
                                : glob_match(pattern->glob, search->text))
            search->visit(pattern->rule, search->context);
    }
}

void patterns_search(const struct patterns *patterns, const char *text, rule_visitor *visit,
                     void *context) {
    if (!patterns->count)
        return;
    struct search search = {patterns, text, visit, context};
    try_key(&search, key_extend(whole_seed, text, strlen(text)), text, 0);
    try_key(&search, piece_seed, text, 0);
    for (const char *piece = text; *piece && patterns->key_lengths > 1; piece++) {
        uint64_t key = piece_seed;
        for (size_t length = 1; patterns->key_lengths >> length && piece[length - 1]; length++) {
            key = key_extend(key, piece + length - 1, 1);
            if (patterns->key_lengths >> length & 1)
                try_key(&search, key, piece, length);
        }
    }
}

static void note_match(size_t rule, void *matched) {
    (void)rule;
    *(bool *)matched = true;
}

bool patterns_match(const struct patterns *patterns, const char *text) {
    bool matched = false;
    patterns_search(patterns, text, note_match, &matched);
    return matched;
}

char *patterns_add_alternatives(struct patterns *patterns, struct pattern_reader *reader,
                                const char *glob, size_t rule) {
    unsigned count;
    const char *fault = glob_check(glob, &count);
    if (fault)
        return select_format("%s", fault);
    if ((reader->expanded_size += count * strlen(glob)) > LIST_SIZE_LIMIT)
        return select_format(
            "with its braces expanded, the list is larger than the limit of %d MiB",
            LIST_SIZE_LIMIT >> 20);
    for (unsigned i = 0; i < count; i++) {
        char *alternative = glob_alternative(glob, i);
        if (reader->add_other_forms)
            reader->add_other_forms(patterns, alternative, rule, reader->context);
        patterns_add_glob(patterns, alternative, rule);
    }
    return NULL;
}

char *patterns_add_written(struct patterns *patterns, struct pattern_reader *reader,
                           const char *pattern, size_t rule) {
    if (!*pattern)
        return select_format("the pattern is empty");
    char *glob =
        reader->uses_expressions ? expression_as_glob(pattern) : select_allocated(strdup(pattern));
    char *cause = glob ? patterns_add_alternatives(patterns, reader, glob, rule)
                       : patterns_add_expression(patterns, pattern, rule);
    char *fault = cause ? select_format("bad pattern '%.200s': %s", pattern, cause) : NULL;
    free(cause);
    free(glob);
    return fault;
}
