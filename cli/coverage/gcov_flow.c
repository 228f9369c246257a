// GCC counts only the arcs outside a spanning tree of a function's blocks. This works out the
// others, since what flows into a block flows out of it. For `if (x) f(); else g();`
//
//     test -> f   counted: 3        f -> end      so 3
//     test -> g   counted: 7        g -> end      so 7, and entry -> test is 10
//
// It also finds how often control came to a line, which for a loop on one line includes each turn.
#include "cli/base/text.h"
#include "cli/coverage/gcov_graph.h"

enum { ENTRY, EXIT };

static bool assign_counters(struct gcov_graph *graph, const struct tally_values *counters) {
    size_t next = 0;
    ARRAY_EACH (arc, &graph->arcs) {
        if (arc->flags & GCNO_ARC_DERIVED)
            continue;
        if (counters && next < counters->count)
            arc->count = counters->values[next] > INT64_MAX ? INT64_MAX : counters->values[next];
        next++;
    }
    return !counters || counters->count <= next;
}

static int compare_arcs(const void *left, const void *right) {
    const struct gcov_arc *a = left, *b = right;
    return a->from != b->from ? ORDER(a->from, b->from) : ORDER(a->to, b->to);
}

static void link_blocks(struct gcov_graph *graph) {
    ARRAY_SORT(&graph->arcs, compare_arcs);
    graph->blocks = xcalloc(graph->block_count, sizeof *graph->blocks);
    graph->incoming = xcalloc(graph->arcs.count, sizeof *graph->incoming);
    ARRAY_EACH (arc, &graph->arcs) {
        graph->blocks[arc->from].out_count++;
        graph->blocks[arc->to].in_count++;
    }
    for (uint32_t i = 0, out = 0, in = 0; i < graph->block_count; i++) {
        struct gcov_block *block = &graph->blocks[i];
        block->first_out = out;
        block->first_in = in;
        out += block->out_count;
        in += block->in_count;
        block->in_count = 0;
    }
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        struct gcov_block *to = &graph->blocks[graph->arcs.items[i].to];
        graph->incoming[to->first_in + to->in_count++] = i;
    }
}

// What is known at a block: inflow minus outflow, and the arcs that are still open.
struct balance {
    uint64_t surplus;
    uint32_t open_count;
    uint32_t open_arcs; // their indexes, combined by XOR: the index itself once one is left
};

// Takes the leaves off the spanning tree one by one. Nothing balances at its root, the entry and
// exit.
static void derive_arcs(struct gcov_graph *graph) {
    struct balance *balances = xcalloc(graph->block_count, sizeof *balances);
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        const struct gcov_arc *arc = &graph->arcs.items[i];
        balances[arc->to].surplus += arc->count;
        balances[arc->from].surplus -= arc->count;
        if (!(arc->flags & GCNO_ARC_DERIVED))
            continue;
        balances[arc->to].open_count++;
        balances[arc->from].open_count++;
        balances[arc->to].open_arcs ^= i;
        balances[arc->from].open_arcs ^= i;
    }
    for (uint32_t start = EXIT + 1; start < graph->block_count; start++) {
        for (uint32_t leaf = start; leaf > EXIT && balances[leaf].open_count == 1;) {
            struct balance *balance = &balances[leaf];
            struct gcov_arc *arc = &graph->arcs.items[balance->open_arcs];
            arc->count = arc->from == leaf ? balance->surplus : -balance->surplus;
            balance->open_count = 0;
            leaf = arc->from == leaf ? arc->to : arc->from;
            balances[leaf].surplus += balance->surplus;
            balances[leaf].open_count--;
            balances[leaf].open_arcs ^= balance->open_arcs;
        }
    }
    free(balances);
}

bool gcov_graph_solve(struct gcov_graph *graph, const struct tally_values *counters) {
    if (graph->block_count <= EXIT || !assign_counters(graph, counters))
        return false;
    link_blocks(graph);
    derive_arcs(graph);
    ARRAY_EACH (arc, &graph->arcs) {
        graph->blocks[arc->to].count = gcov_sum(graph->blocks[arc->to].count, arc->count);
        if (arc->from == ENTRY)
            graph->blocks[ENTRY].count = gcov_sum(graph->blocks[ENTRY].count, arc->count);
    }
    return true;
}

// The blocks of one line, and a depth-first search among them.
struct loops {
    const struct gcov_graph *graph;
    const uint32_t *blocks;
    size_t count;
    struct visit {
        size_t first_left; // where its arcs are in `left`
        uint32_t next_arc;
        size_t parent, search;
    } *visits;
    ARRAY(int64_t) left; // the part of each arc's count that no loop explains yet
    size_t search;
};

// Its first position among the line's blocks, or their count.
static size_t position_of(const struct loops *loops, uint32_t block) {
    size_t low = COUNT_LEADING(other, loops->blocks, loops->count, *other < block);
    return low < loops->count && loops->blocks[low] == block ? low : loops->count;
}

static int64_t *left_on_path(const struct loops *loops, size_t at) {
    return &loops->left.items[loops->visits[at].first_left + loops->visits[at].next_arc - 1];
}

static int64_t take_path(const struct loops *loops, size_t last) {
    int64_t turns = INT64_MAX;
    for (size_t at = last; at != SIZE_MAX; at = loops->visits[at].parent)
        turns = *left_on_path(loops, at) < turns ? *left_on_path(loops, at) : turns;
    for (size_t at = last; at != SIZE_MAX; at = loops->visits[at].parent)
        *left_on_path(loops, at) -= turns;
    return turns;
}

static void enter(struct loops *loops, size_t at, size_t parent) {
    loops->visits[at] = (struct visit){loops->visits[at].first_left, 0, parent, loops->search};
}

// Takes out one loop through `start` and later blocks, and returns its turns; 0 if none is left.
static int64_t take_loop(struct loops *loops, size_t start) {
    loops->search++;
    enter(loops, start, SIZE_MAX);
    for (size_t at = start; at != SIZE_MAX;) {
        struct visit *visit = &loops->visits[at];
        const struct gcov_block *block = &loops->graph->blocks[loops->blocks[at]];
        if (visit->next_arc == block->out_count) {
            at = visit->parent;
            continue;
        }
        const struct gcov_arc *arc =
            &loops->graph->arcs.items[block->first_out + visit->next_arc++];
        size_t to = position_of(loops, arc->to);
        if (to == loops->count || to < start || *left_on_path(loops, at) <= 0)
            continue;
        if (to == start)
            return take_path(loops, at);
        if (loops->visits[to].search != loops->search) {
            enter(loops, to, at);
            at = to;
        }
    }
    return 0;
}

int64_t gcov_line_count(const struct gcov_graph *graph, const uint32_t *blocks, size_t count) {
    struct loops loops = {graph, blocks, count, xcalloc(count, sizeof *loops.visits), {0}, 0};
    for (size_t i = 0; i < count; i++) {
        const struct gcov_block *block = &graph->blocks[blocks[i]];
        loops.visits[i].first_left = loops.left.count;
        for (uint32_t out = 0; out < block->out_count; out++)
            ARRAY_ADD(&loops.left, graph->arcs.items[block->first_out + out].count);
    }
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const struct gcov_block *block = &graph->blocks[blocks[i]];
        bool closes_loop = false;
        for (uint32_t in = 0; in < block->in_count; in++) {
            const struct gcov_arc *arc = &graph->arcs.items[graph->incoming[block->first_in + in]];
            if (position_of(&loops, arc->from) == count)
                total = gcov_sum(total, arc->count);
            else
                closes_loop |= arc->from >= arc->to;
        }
        if (closes_loop && position_of(&loops, blocks[i]) == i)
            for (int64_t turns; (turns = take_loop(&loops, i));)
                total = gcov_sum(total, turns);
    }
    free(loops.visits);
    ARRAY_FREE(&loops.left);
    return total;
}
