// Matches chunks from anchors outwards, so that a common one counts only beside its old neighbours.
#include "cli/base/map.h"
#include "cli/moves/matching.h"
#include "format/hash.h"

enum {
    GAP_LIMIT = 6,        // chunks that an edit may put between a match and the next
    CANDIDATE_LIMIT = 16, // old chunks that are tried for one new one
    // A run from another function needs this weight, and one chunk that the old text has only once.
    // `if (!p) return NULL;` weighs 17.
    RARE_RUN_WEIGHT = 30,
    ANY_RUN_WEIGHT = 80, // this much is enough alone
};

struct link {
    uint32_t old, new;
};

// Whether both are chunks, and lie in the scopes of `anchor`.
static bool is_beside(const struct sides *sides, struct link link, struct link anchor) {
    const struct chunk *olds = sides->old.chunks.items, *news = sides->new.chunks.items;
    return link.old < sides->old.chunks.count &&
           link.new < sides->new.chunks.count &&olds[link.old].scope ==
               olds[anchor.old].scope &&news[link.new].scope == news[anchor.new].scope;
}

static bool can_match(const struct sides *sides, struct link link) {
    const struct chunk *old = &sides->old.chunks.items[link.old],
                       *new = &sides->new.chunks.items[link.new];
    return old->partner == UNMATCHED && new->partner == UNMATCHED && old->hash == new->hash;
}

static bool match(struct sides *sides, struct link link) {
    if (!can_match(sides, link))
        return false;
    sides->old.chunks.items[link.old].partner = link.new;
    sides->new.chunks.items[link.new].partner = link.old;
    return true;
}

// How many unmatched chunks of its scope follow the chunk in that direction, up to the limit.
static uint32_t gap_after(const struct side *side, uint32_t at, int step) {
    uint32_t gap = 0, scope = side->chunks.items[at].scope;
    for (at += step; gap <= GAP_LIMIT && at < side->chunks.count; at += step, gap++)
        if (side->chunks.items[at].partner != UNMATCHED || side->chunks.items[at].scope != scope)
            break;
    return gap;
}

// Moves the link to the nearest pair that can match. Braces are too common to jump to.
static bool find_next(const struct sides *sides, struct link *link, int step, uint32_t jump_limit) {
    uint32_t old_gap = gap_after(&sides->old, link->old, step),
             new_gap = gap_after(&sides->new, link->new, step);
    for (uint32_t jump = 0; jump <= jump_limit && jump + 2 <= old_gap + new_gap; jump++)
        for (uint32_t i = 0; i <= jump && i < old_gap; i++) {
            struct link next = {link->old + step * (i + 1), link->new + step *(jump - i + 1)};
            if (jump - i < new_gap && can_match(sides, next) &&
                (!jump || sides->new.chunks.items[next.new].weight)) {
                *link = next;
                return true;
            }
        }
    return false;
}

static void grow(struct sides *sides, struct link from, int step, uint32_t jump_limit) {
    while (find_next(sides, &from, step, jump_limit)) {
        match(sides, from);
        if (jump_limit)
            grow(sides, from, -step, 0);
    }
}

static void grow_all(struct sides *sides, uint32_t jump_limit) {
    for (uint32_t new = 0; new < sides->new.chunks.count; new ++) {
        struct link link = {sides->new.chunks.items[new].partner, new};
        for (int step = 1; step >= -1 && link.old != UNMATCHED; step -= 2)
            grow(sides, link, step, jump_limit);
    }
}

static bool are_partners(const struct sides *sides, struct link link) {
    return sides->old.scopes.items[sides->old.chunks.items[link.old].scope].partner ==
           sides->new.chunks.items[link.new].scope;
}

// The old chunks with one hash.
struct twins {
    uint32_t count;
    ARRAY(uint32_t) unmatched; // the last first; one that has been matched goes when it is met
};

static void free_twins(void *twins) {
    ARRAY_FREE(&((struct twins *)twins)->unmatched);
    free(twins);
}

static struct twins *twins_of(const struct map *index, const struct chunk *chunk) {
    return map_get(index, &chunk->hash, sizeof chunk->hash);
}

static void index_twins(const struct side *old, struct map *index) {
    for (uint32_t at = old->chunks.count; at--;) {
        const struct chunk *chunk = &old->chunks.items[at];
        void **place = map_place(index, &chunk->hash, sizeof chunk->hash);
        struct twins *twins = *place ? *place : (*place = xcalloc(1, sizeof *twins));
        twins->count++;
        ARRAY_ADD(&twins->unmatched, at);
    }
}

static void match_context(struct sides *sides, uint32_t first, uint32_t end, bool in_any_scope) {
    for (uint32_t new = first; new < end; new ++) {
        struct link link = {sides->new.chunks.items[new].context, new};
        if (link.old != UNMATCHED && (in_any_scope || are_partners(sides, link)))
            match(sides, link);
    }
}

// Amid lines that were indented, a diff pairs any two that happen to be equal, such as one
// `return -1;` with another. So a short run of common chunks is not taken at its word yet.
static void match_sure_context(struct sides *sides, const struct map *index) {
    const struct chunk *news = sides->new.chunks.items;
    for (uint32_t first = 0, end; first < sides->new.chunks.count; first = end + (end == first)) {
        uint32_t weight = 0;
        for (end = first; end < sides->new.chunks.count &&news[end].context !=
                          UNMATCHED &&news[end].context - news[first].context == end - first;
             end++) {
            const struct twins *twins = twins_of(index, &news[end]);
            weight +=
                twins && twins->count == 1 && news[end].weight ? ANY_RUN_WEIGHT : news[end].weight;
        }
        if (weight >= ANY_RUN_WEIGHT)
            match_context(sides, first, end, false);
    }
}

// A function that is the same throughout is matched whole, however the diff cut it.
static void match_ends(struct sides *sides, bool is_same) {
    ARRAY_EACH (new, &sides->new.scopes) {
        const struct chunk_scope *old =
            new->partner == UNMATCHED ? NULL : &sides->old.scopes.items[new->partner];
        if (!old || !new->name || old->first == UNMATCHED || new->first == UNMATCHED ||
            (old->text == new->text) != is_same)
            continue;
        struct link first = {old->first, new->first};
        if (match(sides, first) && is_same)
            grow(sides, first, 1, 0);
        match(sides, (struct link){old->last, new->last});
    }
}

// Maps the key of each unmatched chunk to the chunk, or to the side if several have it.
static void index_by_scope(struct side *side, bool is_old, struct map *index) {
    ARRAY_EACH (chunk, &side->chunks) {
        uint32_t scope = is_old ? side->scopes.items[chunk->scope].partner : chunk->scope;
        if (chunk->partner != UNMATCHED || chunk->names < 2)
            continue;
        uint64_t key = hash_word(chunk->hash, scope);
        void **place = map_place(index, &key, sizeof key);
        *place = *place ? (void *)side : chunk;
    }
}

// Within its function a short statement can be told too, if it is the only one of its kind.
static void match_only_ones(struct sides *sides) {
    struct map olds = {0}, news = {0};
    index_by_scope(&sides->old, true, &olds);
    index_by_scope(&sides->new, false, &news);
    ARRAY_EACH (entry, &news) {
        const struct chunk *old = map_get(&olds, entry->key, entry->key_size), *new = entry->value;
        if (old && old != (void *)&sides->old && new != (void *)&sides->new)
            match(sides,
                  (struct link){old - sides->old.chunks.items, new - sides->new.chunks.items});
    }
    map_free(&olds, NULL);
    map_free(&news, NULL);
}

static bool is_distinct_run(const struct sides *sides, const struct map *index,
                            struct link anchor) {
    uint32_t weight = 0;
    bool is_rare = false;
    for (int step = 1; step >= -1; step -= 2)
        for (struct link link = {anchor.old - (step < 0), anchor.new - (step < 0)};
             weight < ANY_RUN_WEIGHT && is_beside(sides, link, anchor) && can_match(sides, link);
             link.old += step, link.new += step) {
            const struct chunk *chunk = &sides->old.chunks.items[link.old];
            weight += chunk->weight ? chunk->weight : 1;
            is_rare |= chunk->names && twins_of(index, chunk)->count == 1;
        }
    return weight >= (is_rare ? RARE_RUN_WEIGHT : ANY_RUN_WEIGHT);
}

static void match_run_at(struct sides *sides, const struct map *index, uint32_t new) {
    struct twins *twins = twins_of(index, &sides->new.chunks.items[new]);
    for (size_t tried = 0; twins && tried < CANDIDATE_LIMIT && tried < twins->unmatched.count;) {
        uint32_t *last = &twins->unmatched.items[twins->unmatched.count - 1], *old = last - tried;
        struct link link = {*old, new};
        if (sides->old.chunks.items[*old].partner != UNMATCHED) {
            memmove(old, old + 1, tried * sizeof *old);
            twins->unmatched.count--;
        } else if (is_distinct_run(sides, index, link)) {
            match(sides, link);
            grow(sides, link, 1, 0);
            grow(sides, link, -1, 0);
            return;
        } else {
            tried++;
        }
    }
}

static void match_runs(struct sides *sides, const struct map *index) {
    ARRAY_EACH (new, &sides->new.chunks)
        if (new->partner == UNMATCHED &&new->weight)
            match_run_at(sides, index, new - sides->new.chunks.items);
}

void match_chunks(struct sides *sides) {
    struct map index = {0};
    index_twins(&sides->old, &index);
    match_ends(sides, true);
    match_sure_context(sides, &index);
    match_ends(sides, false);
    match_only_ones(sides);
    grow_all(sides, 0);
    match_context(sides, 0, sides->new.chunks.count, false);
    grow_all(sides, 0);
    match_only_ones(sides);
    grow_all(sides, 0);
    grow_all(sides, 2 * GAP_LIMIT);
    match_context(sides, 0, sides->new.chunks.count, true);
    match_runs(sides, &index);
    grow_all(sides, 0);
    grow_all(sides, 2 * GAP_LIMIT);
    map_free(&index, free_twins);
}
