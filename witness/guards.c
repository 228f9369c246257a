#include "witness/guards.h"

#include "format/hash.h"
#include "select/memory.h"

// A witness that moves to the blocks around its own is set in each, which takes bytes.
enum { MOST_WAYS_OUT = 2, MOST_WAYS_IN = 4 };
#define NONE UINT32_MAX

struct guard_block {
    uint32_t head, tail; // the guards with no stop before them, and with none after; or NONE
    bool has_stop;
    uint32_t ways_in[MOST_WAYS_IN], ways_out[MOST_WAYS_OUT], in_count, out_count;
};

struct guard_link {
    uint32_t from, to;
    bool is_inside; // of one block: it links two guards that have no stop between them
};

struct seal seal_for(struct seals *seals, const uint32_t *witnesses, size_t count) {
    uint64_t group = 0;
    for (size_t i = 0; i < count; i++)
        group = hash_word(group + 1, witnesses[i]) | 1;
    // One instruction sets the last witness and its seal.
    for (size_t holder = count; holder-- > 0;) {
        while (seals->count <= witnesses[holder])
            memset(APPEND(seals->groups, seals->count), 0, sizeof *seals->groups);
        uint64_t *groups = seals->groups[witnesses[holder]];
        for (unsigned bit = 0; bit < SEAL_BITS; bit++)
            if (!groups[bit] || groups[bit] == group) {
                groups[bit] = group;
                return (struct seal){holder, 2 << bit};
            }
    }
    return (struct seal){0};
}

void seals_free(struct seals *seals) {
    free(seals->groups);
    *seals = (struct seals){0};
}

void guards_begin_block(struct guards *guards) {
    *APPEND(guards->blocks, guards->block_count) = (struct guard_block){.head = NONE, .tail = NONE};
}

void guards_add_witness(struct guards *guards, uint32_t witness, witness_site site) {
    struct guard_block *block = &guards->blocks[guards->block_count - 1];
    if (block->tail != NONE)
        *APPEND(guards->links, guards->link_count) =
            (struct guard_link){block->tail, guards->count, true};
    if (block->head == NONE && !block->has_stop)
        block->head = guards->count;
    block->tail = guards->count;
    *APPEND(guards->items, guards->count) =
        (struct guard){1, {witness}, {site}, site, .block = guards->block_count - 1};
}

void guards_add_stop(struct guards *guards) {
    guards->blocks[guards->block_count - 1].has_stop = true;
    guards->blocks[guards->block_count - 1].tail = NONE;
}

void guards_link(struct guards *guards, uint32_t from, uint32_t to) {
    *APPEND(guards->links, guards->link_count) = (struct guard_link){from, to, false};
}

static bool append_witnesses(struct guard *to, const struct guard *from) {
    for (uint32_t i = 0; i < from->count; i++) {
        uint32_t known = 0;
        while (known < to->count && to->witnesses[known] != from->witnesses[i])
            known++;
        if (known == LARGEST_GROUP)
            return false;
        to->witnesses[known] = from->witnesses[i];
        to->sites[known] = from->sites[i];
        to->count += known == to->count;
    }
    return true;
}

// Hands the witnesses of one guard to each of the others, or else changes nothing. They are set in
// the order in which control passed them, since a kill may come between two.
static bool hand_over(struct guard *giver, struct guard **takers, size_t count, bool comes_first,
                      struct seals *seals) {
    struct guard merged[MOST_WAYS_IN];
    for (size_t i = 0; i < count; i++) {
        merged[i] = (struct guard){.place = takers[i]->place, .block = takers[i]->block};
        if (takers[i] == giver || !giver->count || !takers[i]->count ||
            !append_witnesses(&merged[i], comes_first ? giver : takers[i]) ||
            !append_witnesses(&merged[i], comes_first ? takers[i] : giver))
            return false;
        if (merged[i].count > 1 &&
            !(merged[i].seal = seal_for(seals, merged[i].witnesses, merged[i].count)).bit)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        *takers[i] = merged[i];
    giver->count = 0;
    return true;
}

static void follow_link(struct guards *guards, struct guard_link link, struct seals *seals) {
    if (link.is_inside) {
        struct guard *first = &guards->items[link.from], *second = &guards->items[link.to];
        struct guard_block *block = &guards->blocks[first->block];
        if (hand_over(first, &second, 1, true, seals) && block->head == link.from)
            block->head = link.to;
        return;
    }
    struct guard_block *from = &guards->blocks[link.from], *to = &guards->blocks[link.to];
    if (from->out_count++ < MOST_WAYS_OUT)
        from->ways_out[from->out_count - 1] = link.to;
    if (to->in_count++ < MOST_WAYS_IN)
        to->ways_in[to->in_count - 1] = link.from;
}

static void move_down(struct guards *guards, const struct guard_block *block, struct seals *seals) {
    struct guard *takers[MOST_WAYS_OUT];
    if (block->tail == NONE || !block->out_count || block->out_count > MOST_WAYS_OUT)
        return;
    for (uint32_t i = 0; i < block->out_count; i++) {
        const struct guard_block *next = &guards->blocks[block->ways_out[i]];
        if (next->in_count != 1 || next->head == NONE)
            return;
        takers[i] = &guards->items[next->head];
    }
    hand_over(&guards->items[block->tail], takers, block->out_count, true, seals);
}

static void move_up(struct guards *guards, const struct guard_block *block, struct seals *seals) {
    struct guard *takers[MOST_WAYS_IN];
    if (block->head == NONE || !block->in_count || block->in_count > MOST_WAYS_IN)
        return;
    for (uint32_t i = 0; i < block->in_count; i++) {
        const struct guard_block *before = &guards->blocks[block->ways_in[i]];
        if (before->out_count != 1 || before->tail == NONE)
            return;
        takers[i] = &guards->items[before->tail];
    }
    hand_over(&guards->items[block->head], takers, block->in_count, false, seals);
}

void guards_merge(struct guards *guards, struct seals *seals) {
    for (size_t i = 0; i < guards->link_count; i++)
        follow_link(guards, guards->links[i], seals);
    for (size_t i = 0; i < guards->block_count; i++) {
        move_down(guards, &guards->blocks[i], seals);
        move_up(guards, &guards->blocks[i], seals);
    }
}

size_t guard_writes(const struct guard *guard, struct guard_write writes[LARGEST_GROUP + 1]) {
    size_t count = 0;
    for (; count < guard->count && count < LARGEST_GROUP; count++)
        writes[count] = (struct guard_write){count, 1};
    if (guard->seal.holder + 1U == count)
        writes[count - 1].bits |= guard->seal.bit;
    else
        writes[count++] = (struct guard_write){guard->seal.holder, guard->seal.bit};
    return count;
}

void guards_free(struct guards *guards) {
    free(guards->items);
    free(guards->blocks);
    free(guards->links);
    *guards = (struct guards){0};
}
