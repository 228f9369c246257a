// Pairs functions and macros, by the surest signs first.
#include "cli/base/map.h"
#include "cli/moves/matching.h"
#include "format/hash.h"

enum likeness { SAME_TEXT, SAME_HEADING, SAME_NAME };

static void pair(struct sides *sides, uint32_t old, uint32_t new) {
    sides->old.scopes.items[old].partner = new;
    sides->new.scopes.items[new].partner = old;
}

// The old scope that the diff takes the chunk to be from, or UNMATCHED.
static uint32_t context_scope(const struct sides *sides, const struct chunk *new) {
    return new->context == UNMATCHED ? UNMATCHED : sides->old.chunks.items[new->context].scope;
}

// Of two functions with one name, as under #if and #else, this finds the one that stayed.
static void pair_in_place(struct sides *sides) {
    for (uint32_t new = 0; new < sides->new.scopes.count; new ++) {
        const struct chunk_scope *scope = &sides->new.scopes.items[new];
        uint32_t old = scope->first == UNMATCHED
                           ? UNMATCHED
                           : context_scope(sides, &sides->new.chunks.items[scope->first]);
        if (old != UNMATCHED && scope->name && sides->old.scopes.items[old].name == scope->name &&
            sides->old.scopes.items[old].partner == UNMATCHED)
            pair(sides, old, new);
    }
}

// 0 for a scope that takes no part.
static uint64_t key_of(const struct chunk_scope *scope, enum likeness likeness, bool in_one_file) {
    uint64_t key = (uint64_t[]){scope->text, scope->heading, scope->name}[likeness];
    bool is_any_program = scope->name == (hash_bytes(1, "main", strlen("main")) | 1);
    if (scope->partner != UNMATCHED || (is_any_program && !in_one_file && likeness != SAME_TEXT))
        return 0;
    if (!scope->name)
        return in_one_file ? hash_word(0, scope->file) | 1 : 0;
    return in_one_file ? hash_word(key, scope->file) | 1 : key;
}

// Scopes with one key are paired in their order.
static void pair_alike(struct sides *sides, enum likeness likeness, bool in_one_file) {
    struct chunk_scope *olds = sides->old.scopes.items;
    struct chunk_scope **next = xcalloc(sides->old.scopes.count + 1, sizeof(struct chunk_scope *));
    struct map first = {0};
    for (size_t old = sides->old.scopes.count; old--;) {
        uint64_t key = key_of(&olds[old], likeness, in_one_file);
        void **place = key ? map_place(&first, &key, sizeof key) : NULL;
        if (place) {
            next[old] = *place;
            *place = &olds[old];
        }
    }
    for (uint32_t new = 0; new < sides->new.scopes.count; new ++) {
        uint64_t key = key_of(&sides->new.scopes.items[new], likeness, in_one_file);
        struct chunk_scope *old = map_get(&first, &key, sizeof key);
        if (old) {
            *map_place(&first, &key, sizeof key) = next[old - olds];
            pair(sides, old - olds, new);
        }
    }
    map_free(&first, NULL);
    free(next);
}

// The old scope from which the diff takes most of the new one, or UNMATCHED.
static uint32_t main_source(const struct sides *sides, const struct chunk_scope *scope) {
    uint32_t leader = UNMATCHED;
    int64_t lead = 0, share = 0;
    const struct chunk *first = &sides->new.chunks.items[scope->first],
                       *last = &sides->new.chunks.items[scope->last];
    for (const struct chunk *chunk = first; chunk <= last; chunk++) {
        lead += context_scope(sides, chunk) == leader ? chunk->weight : -(int64_t)chunk->weight;
        if (lead < 0)
            leader = context_scope(sides, chunk), lead = -lead;
    }
    for (const struct chunk *chunk = first + 1; chunk <= last; chunk++)
        share += context_scope(sides, chunk) == leader ? chunk->weight : -(int64_t)chunk->weight;
    return share > 0 ? leader : UNMATCHED;
}

// A new function that the diff builds from an old one's lines is that one, renamed. If the old one
// seems to have moved too, there are two of it now, and only the other has lines in the change.
static void pair_renamed(struct sides *sides) {
    for (uint32_t new = 0; new < sides->new.scopes.count; new ++) {
        const struct chunk_scope *scope = &sides->new.scopes.items[new];
        uint32_t old = scope->partner == UNMATCHED && scope->first != UNMATCHED
                           ? main_source(sides, scope)
                           : UNMATCHED;
        const struct chunk_scope *source = old == UNMATCHED ? NULL : &sides->old.scopes.items[old];
        if (!source || !source->name)
            continue;
        // With its heading in place, the old one was split.
        if (source->partner != UNMATCHED &&
            sides->old.chunks.items[source->first].context != UNMATCHED)
            continue;
        if (source->partner != UNMATCHED)
            sides->new.scopes.items[source->partner].partner = UNMATCHED;
        pair(sides, old, new);
    }
}

void match_scopes(struct sides *sides) {
    pair_in_place(sides);
    pair_alike(sides, SAME_TEXT, true);
    pair_alike(sides, SAME_HEADING, true);
    pair_alike(sides, SAME_TEXT, false);
    pair_alike(sides, SAME_HEADING, false);
    pair_alike(sides, SAME_NAME, true);
    pair_alike(sides, SAME_NAME, false);
    pair_renamed(sides);
}
