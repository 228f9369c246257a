#include "witness/plan.h"

#include "select/memory.h"

// A longer proof would cost more in the table than its own witness does in the program.
enum { LONGEST_LOAN = 8 };
#define NONE UINT32_MAX

struct node {
    uint32_t first_out, out_count, first_in, in_count;
    uint32_t rank;      // falls along every way but those back into a loop; 0 if unreachable
    uint32_t dominator; // the nearest
    bool is_wanted, defers;
    struct proof lenders; // the stretches whose witnesses would prove it
};

struct solver {
    struct plan *plan;
    struct node *nodes; // the last one leads to every function
    struct plan_pair *by_target;
    uint32_t *by_rank, *lenders;
    size_t rank_count, lender_count;
};

uint32_t plan_add_stretch(struct plan *plan, unsigned flags) {
    *APPEND(plan->stretches, plan->stretch_count) = (struct stretch){flags, NO_WITNESS};
    return plan->stretch_count - 1;
}

uint32_t plan_add_fact(struct plan *plan, uint32_t function, struct fact fact) {
    fact.name = fact.name ? select_format("%s", fact.name) : NULL;
    *APPEND(plan->facts, plan->fact_count) = (struct planned_fact){fact, function};
    return plan->fact_count - 1;
}

void plan_link(struct plan *plan, uint32_t from, uint32_t to) {
    *APPEND(plan->links, plan->link_count) = (struct plan_pair){from, to};
}

void plan_prove(struct plan *plan, uint32_t fact, unsigned proof, uint32_t stretch) {
    *APPEND(plan->claims, plan->claim_count) = (struct plan_pair){fact * 2 + proof, stretch};
}

static int compare_pairs(const void *left, const void *right) {
    const struct plan_pair *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->second > b->second) - (a->second < b->second);
}

static void sort_pairs(struct plan_pair *pairs, size_t count) {
    if (count)
        qsort(pairs, count, sizeof *pairs, compare_pairs);
}

static void index_links(struct solver *solver) {
    struct plan *plan = solver->plan;
    solver->by_target = resize_array(NULL, plan->link_count + 1, sizeof *solver->by_target);
    for (size_t i = 0; i < plan->link_count; i++)
        solver->by_target[i] = (struct plan_pair){plan->links[i].second, plan->links[i].first};
    sort_pairs(plan->links, plan->link_count);
    sort_pairs(solver->by_target, plan->link_count);
    for (size_t i = plan->link_count; i-- > 0;) {
        struct node *from = &solver->nodes[plan->links[i].first];
        struct node *to = &solver->nodes[solver->by_target[i].first];
        from->first_out = to->first_in = i;
        from->out_count++;
        to->in_count++;
    }
}

// Depth first, with a stack of its own: a generated function may have a million stretches.
static void rank_nodes(struct solver *solver, uint32_t root) {
    struct plan_pair *stack = NULL; // a node, and how many of its ways out are done
    size_t depth = 0, capacity = 0;
    *APPEND(solver->by_rank, solver->rank_count) = NONE;
    for (uint32_t next = root; next != NONE || depth;) {
        if (next != NONE) {
            if (depth == capacity)
                (void)APPEND(stack, capacity);
            stack[depth++] = (struct plan_pair){next, 0};
            solver->nodes[next].rank = NONE;
        }
        struct plan_pair *top = &stack[depth - 1];
        struct node *node = &solver->nodes[top->first];
        next = NONE;
        if (top->second < node->out_count) {
            uint32_t target = solver->plan->links[node->first_out + top->second++].second;
            next = solver->nodes[target].rank ? NONE : target;
        } else {
            node->rank = solver->rank_count;
            *APPEND(solver->by_rank, solver->rank_count) = stack[--depth].first;
        }
    }
    free(stack);
}

static uint32_t predecessor(const struct solver *solver, const struct node *node, uint32_t i) {
    return solver->by_target[node->first_in + i].second;
}

static uint32_t common_dominator(const struct node *nodes, uint32_t a, uint32_t b) {
    while (a != b)
        if (nodes[a].rank < nodes[b].rank)
            a = nodes[a].dominator;
        else
            b = nodes[b].dominator;
    return a;
}

static void find_dominators(struct solver *solver, uint32_t root) {
    struct node *nodes = solver->nodes;
    for (uint32_t i = 0; i <= root; i++)
        nodes[i].dominator = i == root ? root : NONE;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t rank = nodes[root].rank; --rank > 0;) {
            struct node *node = &nodes[solver->by_rank[rank]];
            uint32_t found = NONE;
            for (uint32_t i = node->in_count; i-- > 0;) {
                uint32_t from = predecessor(solver, node, i);
                if (nodes[from].dominator != NONE)
                    found = found == NONE ? from : common_dominator(nodes, from, found);
            }
            changed |= node->dominator != found;
            node->dominator = found;
        }
    }
}

static bool dominates(const struct node *nodes, uint32_t above, uint32_t below) {
    while (nodes[below].rank < nodes[above].rank)
        below = nodes[below].dominator;
    return below == above;
}

// Whether control that starts the stretch surely gets to the one after it.
static bool surely_passes(const struct solver *solver, uint32_t stretch) {
    return stretch < solver->plan->stretch_count && solver->nodes[stretch].out_count == 1 &&
           !(solver->plan->stretches[stretch].flags & STRETCH_MAY_STOP);
}

// Appends the lenders of all that follow the stretch. False if control may get to none of them, or
// if they would need witnesses just for this.
static bool defer(struct solver *solver, uint32_t stretch) {
    const struct node *node = &solver->nodes[stretch];
    const struct stretch *stretches = solver->plan->stretches;
    size_t first = solver->lender_count;
    for (uint32_t i = 0; i < node->out_count && !stretches[stretch].flags; i++) {
        uint32_t to = solver->plan->links[node->first_out + i].second;
        const struct node *next = &solver->nodes[to];
        if (next->in_count > 1 || stretches[to].flags & STRETCH_NO_ROOM ||
            !(next->defers || (next->is_wanted && node->out_count > 1)))
            return false;
        for (uint32_t j = 0; j < (next->defers ? next->lenders.count : 1); j++) {
            uint32_t lender = next->defers ? solver->lenders[next->lenders.first + j] : to;
            *APPEND(solver->lenders, solver->lender_count) = lender;
        }
        if (solver->lender_count - first > LONGEST_LOAN)
            return false;
    }
    return solver->lender_count > first;
}

static void choose_to_defer(struct solver *solver, uint32_t stretch) {
    struct node *node = &solver->nodes[stretch];
    node->lenders.first = solver->lender_count;
    node->defers = defer(solver, stretch);
    if (node->defers)
        node->lenders.count = solver->lender_count - node->lenders.first;
}

// Appends the lenders of all that lead to the stretch. False if it had better have its own witness.
static bool borrow(struct solver *solver, uint32_t stretch) {
    const struct node *nodes = solver->nodes, *node = &nodes[stretch];
    bool must = solver->plan->stretches[stretch].flags & STRETCH_NO_ROOM;
    size_t first = solver->lender_count, unplaced = 0;
    for (uint32_t i = 0; i < node->in_count; i++) {
        uint32_t from = predecessor(solver, node, i);
        // The way back to the top of a loop is taken only after the way in.
        if (!nodes[from].rank ||
            (nodes[from].rank <= node->rank && dominates(nodes, stretch, from)))
            continue;
        if (!must && (nodes[from].rank <= node->rank || !surely_passes(solver, from)))
            return false;
        for (uint32_t j = 0; j < nodes[from].lenders.count; j++) {
            uint32_t lender = solver->lenders[nodes[from].lenders.first + j];
            *APPEND(solver->lenders, solver->lender_count) = lender;
            unplaced += solver->plan->stretches[lender].witness == NO_WITNESS;
        }
        if (!must && (unplaced > 1 || solver->lender_count - first > LONGEST_LOAN))
            return false;
    }
    return solver->lender_count > first;
}

static void choose_lenders(struct solver *solver, uint32_t stretch) {
    struct node *node = &solver->nodes[stretch];
    if (!node->defers) {
        node->lenders.first = solver->lender_count;
        if (!borrow(solver, stretch)) {
            node->lenders.first = solver->lender_count;
            *APPEND(solver->lenders, solver->lender_count) = stretch;
        }
        node->lenders.count = solver->lender_count - node->lenders.first;
    }
    for (uint32_t i = 0; node->is_wanted && i < node->lenders.count; i++) {
        struct stretch *lender = &solver->plan->stretches[solver->lenders[node->lenders.first + i]];
        if (lender->witness == NO_WITNESS)
            lender->witness = solver->plan->witness_count++;
    }
}

static void write_proofs(const struct solver *solver) {
    struct plan *plan = solver->plan;
    sort_pairs(plan->claims, plan->claim_count);
    for (const struct plan_pair *claim = plan->claims; claim < plan->claims + plan->claim_count;
         claim++) {
        struct proof *proof = &plan->facts[claim->first / 2].fact.proofs[claim->first % 2];
        struct proof lenders = solver->nodes[claim->second].lenders;
        proof->first = plan->proof_size - proof->count;
        proof->count += lenders.count;
        for (uint32_t i = 0; i < lenders.count; i++)
            *APPEND(plan->witnesses, plan->proof_size) =
                plan->stretches[solver->lenders[lenders.first + i]].witness;
    }
}

void plan_solve(struct plan *plan) {
    uint32_t root = plan->stretch_count;
    struct solver solver = {plan, .nodes = select_allocated(calloc(root + 1, sizeof(struct node)))};
    for (uint32_t i = 0; i < root; i++)
        if (plan->stretches[i].flags & STRETCH_ENTRY) {
            plan_link(plan, root, i);
            solver.nodes[i].is_wanted = true; // a record names one witness for a function's entry
        }
    for (size_t i = 0; i < plan->claim_count; i++)
        solver.nodes[plan->claims[i].second].is_wanted = true;
    index_links(&solver);
    rank_nodes(&solver, root);
    find_dominators(&solver, root);
    for (size_t rank = 1; rank < solver.nodes[root].rank; rank++)
        choose_to_defer(&solver, solver.by_rank[rank]);
    for (size_t rank = solver.nodes[root].rank; --rank > 0;)
        choose_lenders(&solver, solver.by_rank[rank]);
    write_proofs(&solver);
    free(solver.nodes);
    free(solver.by_target);
    free(solver.by_rank);
    free(solver.lenders);
}

void plan_encode(const struct plan *plan, uint32_t (*file_number)(uint32_t file, void *context),
                 void *context, struct buffer *out) {
    struct plan_pair *order = resize_array(NULL, plan->fact_count + 1, sizeof *order);
    for (uint32_t i = 0; i < plan->fact_count; i++)
        order[i] = (struct plan_pair){plan->facts[i].function, i};
    sort_pairs(order, plan->fact_count);
    bool can_be_entered = false;
    for (size_t i = 0; i < plan->fact_count; i++) {
        struct fact fact = plan->facts[order[i].second].fact;
        if (fact.kind == FACT_ENTRY && !fact.frame)
            can_be_entered = fact.proofs[0].count;
        if (!can_be_entered)
            continue;
        fact.file = file_number(fact.file, context);
        fact_encode(&fact, plan->witnesses, out);
    }
    free(order);
}

void plan_free(struct plan *plan) {
    for (size_t i = 0; i < plan->fact_count; i++)
        free((char *)plan->facts[i].fact.name);
    void *arrays[] = {plan->stretches, plan->facts, plan->links, plan->claims, plan->witnesses};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    *plan = (struct plan){0};
}
