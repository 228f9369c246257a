// Branches and MC/DC conditions, from one instance of a clang function.
//
// A branch has its two counts in the mapping. For MC/DC, clang keeps only one bit for each path
// through a decision, so this must number the paths as clang did. `a && b` has three:
//
//     a false: false          a true, b false: false          a true, b true: true
//
// If the last two ran, b is covered, since it alone changed the result. a also needs the first.
#include "cli/base/text.h"
#include "cli/coverage/llvm_instance.h"

// The same for a branch in every instance: its column, and which one it is of a macro's.
static uint32_t group_of(struct map *seen, const struct region *site, enum region_kind kind) {
    const uint64_t key[] = {site->start, kind == REGION_DECISION};
    void **place = map_place(seen, key, sizeof key);
    uintptr_t earlier = (uintptr_t)*place;
    *place = (void *)(earlier + 1);
    enum { MOST_IN_A_MACRO = 1000 };
    return (uint32_t)site->start * MOST_IN_A_MACRO + earlier;
}

// The innermost region that has lines and holds this one.
static const struct region *code_around(const struct mapping *mapping, const struct region *inner) {
    const struct view *view = &mapping->views[inner->view];
    for (const struct region *region = inner + 1; region-- > mapping->regions + view->first_region;)
        if (region->kind <= REGION_EXPANSION && region->start <= inner->start &&
            region->end >= inner->end)
            return region;
    return NULL;
}

static void add_branch(const struct llvm_instance *instance, const struct region *branch,
                       struct map *seen, struct covered_file *file) {
    const struct region *site = mapping_site(&instance->mapping, branch);
    const struct region *code = code_around(&instance->mapping, branch);
    bool reached = !code || llvm_reached(instance, code, place_line(branch->start));
    uint32_t group = group_of(seen, site, branch->kind);
    const mapping_term ways[] = {branch->count, branch->false_count};
    // A constant condition has no counts. Since clang 20, it has none for the impossible way alone.
    for (uint32_t i = 0; i < LENGTH(ways); i++)
        if (ways[i] || (ways[!i] && instance->major < 20))
            ARRAY_ADD(&file->outcomes, {OUTCOME_BRANCH, place_line(site->start), group, i,
                                        reached ? llvm_count(instance, ways[i]) : 0});
}

// A decision is a graph of conditions. Each path through it is a test vector, with a bit of its
// own.
struct condition {
    const struct region *region;
    uint64_t paths;     // that lead here
    uint64_t offset[2]; // what false and true add to the number of a path
    unsigned waiting;   // ways in that are not numbered yet
    bool decides;
};

struct decision {
    const struct llvm_instance *instance;
    struct condition *conditions; // by id
    size_t count;
    // The vectors that ran: for each condition FALSE, TRUE or SKIPPED, then the result.
    ARRAY(uint8_t) vectors;
};

enum { SKIPPED = 2, MOST_DIGITS = 24, VECTOR_LIMIT = 1 << MOST_DIGITS };

// The innermost decision that holds a condition, looking outwards through expansions.
static const struct region *decision_around(const struct mapping *mapping,
                                            const struct region *inner) {
    for (;;) {
        const struct view *view = &mapping->views[inner->view];
        const struct region *found = NULL;
        for (size_t i = 0; i < view->region_count; i++) {
            const struct region *region = &mapping->regions[view->first_region + i];
            if (region->kind == REGION_DECISION && region->start <= inner->start &&
                region->end >= inner->end &&
                (!found || region->start > found->start || region->end < found->end))
                found = region;
        }
        if (found || view->site == MAPPING_NONE)
            return found;
        inner = &mapping->regions[view->site];
    }
}

struct way_out {
    uint64_t paths, *offset;
    size_t order;
};

static int compare_ways_out(const void *left, const void *right) {
    const struct way_out *a = left, *b = right;
    return a->paths != b->paths ? ORDER(b->paths, a->paths) : ORDER(a->order, b->order);
}

// Numbers the paths as clang does: breadth first, and the ways out by falling number of paths.
// Returns how many there are, or 0 if the conditions make no proper graph.
static uint64_t number_paths(struct decision *decision) {
    struct condition *conditions = decision->conditions;
    for (size_t i = 0; i < 2 * decision->count; i++) {
        const struct region *region = conditions[i / 2].region;
        int32_t next = region ? region->condition.next[i % 2] : 0;
        if (next == 0 || next >= (int32_t)decision->count)
            return 0;
        if (next != MAPPING_NONE)
            conditions[next].waiting++;
    }
    ARRAY(struct condition *) queue = {0};
    ARRAY(struct way_out) ways_out = {0};
    conditions[0].paths = 1;
    ARRAY_ADD(&queue, conditions);
    for (size_t head = 0; head < queue.count && queue.items[head]->paths < VECTOR_LIMIT; head++) {
        struct condition *from = queue.items[head];
        for (int value = 0; value < 2; value++) {
            int32_t next = from->region->condition.next[value];
            if (next == MAPPING_NONE) {
                ARRAY_ADD(&ways_out, {from->paths, &from->offset[value], ways_out.count});
                continue;
            }
            from->offset[value] = conditions[next].paths;
            conditions[next].paths += from->paths;
            if (--conditions[next].waiting == 0)
                ARRAY_ADD(&queue, &conditions[next]);
        }
    }
    ARRAY_SORT(&ways_out, compare_ways_out);
    uint64_t total = 0;
    ARRAY_EACH (way, &ways_out) {
        *way->offset = total;
        total += way->paths;
    }
    bool complete = queue.count == decision->count && total < VECTOR_LIMIT &&
                    queue.items[queue.count - 1]->paths < VECTOR_LIMIT;
    ARRAY_FREE(&queue);
    ARRAY_FREE(&ways_out);
    return complete ? total : 0;
}

// Sets the offsets, and the bit of the path whose offsets are all 0. clang 18 gives each condition
// a binary digit of the number, and its decisions say at which byte their bits start.
static bool place_paths(struct decision *decision, const struct region *whole, uint64_t *first) {
    uint64_t paths = decision->count ? number_paths(decision) : 0;
    if (decision->instance->major >= 19) {
        *first = whole->decision.bitmap_end - paths;
        return paths && paths <= whole->decision.bitmap_end;
    }
    if (!paths || decision->count > MOST_DIGITS)
        return false;
    for (size_t id = 0; id < decision->count; id++) {
        decision->conditions[id].offset[false] = 0;
        decision->conditions[id].offset[true] = UINT64_C(1) << id;
    }
    *first = UINT64_C(8) * whole->decision.bitmap_end;
    return true;
}

static void collect_vectors(struct decision *decision, int32_t id, uint64_t bit, uint8_t *vector) {
    const struct condition *condition = &decision->conditions[id];
    for (int value = 0; value < 2; value++) {
        uint64_t at = bit + condition->offset[value];
        int32_t next = condition->region->condition.next[value];
        vector[id] = vector[decision->count] = value;
        if (next != MAPPING_NONE)
            collect_vectors(decision, next, at, vector);
        else if (at / 8 < decision->instance->bitmap.count &&
                 decision->instance->bitmap.items[at / 8] >> at % 8 & 1)
            for (size_t i = 0; i <= decision->count; i++)
                ARRAY_ADD(&decision->vectors, vector[i]);
    }
    vector[id] = SKIPPED;
}

// A condition decides if two vectors with different results differ in that condition alone.
static void find_pairs(struct decision *decision) {
    size_t count = decision->count, size = decision->vectors.count;
    for (size_t i = 0; i < size; i += count + 1) {
        for (size_t j = 0; j < i; j += count + 1) {
            const uint8_t *a = decision->vectors.items + i, *b = decision->vectors.items + j;
            size_t differences = 0, where = 0;
            for (size_t id = 0; id < count && a[count] != b[count] && differences < 2; id++) {
                if (a[id] != b[id] && a[id] != SKIPPED && b[id] != SKIPPED) {
                    differences++;
                    where = id;
                }
            }
            decision->conditions[where].decides |= differences == 1;
        }
    }
}

// In the order of the source.
static uint32_t position_of(const struct decision *decision, const struct region *condition) {
    const struct mapping *mapping = &decision->instance->mapping;
    source_place place = mapping_site(mapping, condition)->start;
    uint32_t position = 0;
    for (size_t i = 0; i < decision->count; i++) {
        const struct region *other = decision->conditions[i].region;
        source_place other_place = mapping_site(mapping, other)->start;
        position += other_place < place || (other_place == place && other < condition);
    }
    return position;
}

static void add_decision(const struct llvm_instance *instance, const struct region *whole,
                         const struct region *const *owners, struct map *seen,
                         struct covered_file *file) {
    const struct mapping *mapping = &instance->mapping;
    struct decision decision = {instance, .count = whole->decision.condition_count};
    decision.conditions = xcalloc(decision.count + 1, sizeof *decision.conditions);
    for (size_t i = 0; i < mapping->region_count; i++)
        if (owners[i] == whole && (size_t)mapping->regions[i].condition.id < decision.count)
            decision.conditions[mapping->regions[i].condition.id].region = &mapping->regions[i];
    uint64_t first;
    if (place_paths(&decision, whole, &first)) {
        uint8_t *vector = memset(xmalloc(decision.count + 1), SKIPPED, decision.count + 1);
        collect_vectors(&decision, 0, first, vector);
        free(vector);
        find_pairs(&decision);
        const struct region *site = mapping_site(mapping, whole);
        uint32_t group = group_of(seen, site, REGION_DECISION);
        for (size_t i = 0; i < decision.count; i++) {
            const struct region *region = decision.conditions[i].region;
            // A constant can never be shown to decide.
            if (region->count && region->false_count)
                ARRAY_ADD(&file->outcomes,
                          {OUTCOME_CONDITION, place_line(site->start), group,
                           position_of(&decision, region), decision.conditions[i].decides});
        }
    }
    ARRAY_FREE(&decision.vectors);
    free(decision.conditions);
}

void llvm_add_outcomes(const struct llvm_instance *instance, struct covered_file *file) {
    const struct mapping *mapping = &instance->mapping;
    const struct region **owners = xcalloc(mapping->region_count + 1, sizeof *owners);
    struct map seen = {0};
    for (size_t i = 0; i < mapping->region_count; i++) {
        const struct region *region = &mapping->regions[i];
        if (region->kind == REGION_BRANCH || region->kind == REGION_CONDITION)
            add_branch(instance, region, &seen, file);
        if (region->kind == REGION_CONDITION)
            owners[i] = decision_around(mapping, region);
    }
    for (size_t i = 0; i < mapping->region_count; i++)
        if (mapping->regions[i].kind == REGION_DECISION)
            add_decision(instance, &mapping->regions[i], owners, &seen, file);
    map_free(&seen, NULL);
    free(owners);
}
