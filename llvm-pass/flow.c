#include "llvm-pass/flow.h"

#include "format/hash.h"
#include "llvm-pass/versions.h"

// All the ways out of a scope share one block of clean-ups. clang stores a number for the way in a
// variable first, and switches on it afterwards. A node is a block together with that number, so
// that the flow leaves such a block the way it came in.
enum { NO_WAY = -1 };

struct node {
    size_t block;
    int64_t way;
    ptrdiff_t same_block; // the previous node of this block
    ptrdiff_t parent;     // in the spanning tree, or ABSENT below its root
    size_t first_edge, edge_count;
    uint64_t in, out; // `in` lacks the edge from the parent until the flow is balanced
    bool can_leave;
};

struct graph {
    struct flow_block *blocks;
    size_t block_count;
    struct value_map block_numbers;
    LLVMValueRef way_variable;
    bool *way_is_live;    // at the start of each block
    ptrdiff_t *last_node; // of each block
    struct node *nodes;
    size_t *edges, node_count, edge_count;
    uint64_t seed;
};

static uint64_t random_flow(struct graph *graph) {
    return hash_word(0, ++graph->seed);
}

static size_t block_number(const struct graph *graph, LLVMBasicBlockRef block) {
    return value_map_get(&graph->block_numbers, block);
}

// Its name is discarded in most builds of clang, so it is known by its uses.
static bool is_way_variable(LLVMValueRef variable) {
    if (!LLVMIsAAllocaInst(variable))
        return false;
    bool loaded = false;
    EACH_USE(use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 0)))
            continue;
        LLVMValueRef next = LLVMIsALoadInst(user) ? LLVMGetNextInstruction(user) : NULL;
        if (!next || !LLVMIsASwitchInst(next) || LLVMGetOperand(next, 0) != user)
            return false;
        loaded = true;
    }
    return loaded;
}

// The constant that the block last stores there, or else `way`.
static int64_t way_after(const struct graph *graph, LLVMBasicBlockRef block, int64_t way) {
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at && graph->way_variable;
         at = LLVMGetNextInstruction(at))
        if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == graph->way_variable)
            way = (int64_t)constant_operand(at, 0);
    return way;
}

static void mark_way_live(struct graph *graph, LLVMBasicBlockRef block) {
    size_t number = block_number(graph, block);
    if (graph->way_is_live[number] || way_after(graph, block, NO_WAY) != NO_WAY)
        return;
    graph->way_is_live[number] = true;
    EACH_USE(use, LLVMBasicBlockAsValue(block))
    if (LLVMIsATerminatorInst(LLVMGetUser(use)))
        mark_way_live(graph, LLVMGetInstructionParent(LLVMGetUser(use)));
}

static void find_way_variable(struct graph *graph) {
    // To mistake one of the program's variables for it only makes fewer counts equal.
    for (LLVMValueRef at = LLVMGetFirstInstruction(graph->blocks[0].code); at;
         at = LLVMGetNextInstruction(at))
        if (is_way_variable(at))
            graph->way_variable = at;
    if (!graph->way_variable)
        return;
    EACH_USE(use, graph->way_variable)
    if (LLVMIsALoadInst(LLVMGetUser(use)))
        mark_way_live(graph, LLVMGetInstructionParent(LLVMGetUser(use)));
}

// Adds an edge, and the node if it is new. Edges that close a cycle get the random amounts.
static void reach(struct graph *graph, ptrdiff_t from, size_t block, int64_t way) {
    way = graph->way_is_live[block] ? way : NO_WAY;
    ptrdiff_t node = graph->nodes ? graph->last_node[block] : ABSENT;
    while (node != ABSENT && graph->nodes[node].way != way)
        node = graph->nodes[node].same_block;
    if (node == ABSENT) {
        node = (ptrdiff_t)graph->node_count;
        *APPEND(graph->nodes, graph->node_count) = (struct node){
            .block = block, .way = way, .same_block = graph->last_node[block], .parent = from};
        graph->last_node[block] = node;
    } else if (from != ABSENT) {
        uint64_t amount = random_flow(graph);
        graph->nodes[from].out += amount;
        graph->nodes[node].in += amount;
    }
    if (from != ABSENT) {
        *APPEND(graph->edges, graph->edge_count) = node;
        graph->nodes[from].edge_count++;
    }
}

// The one successor of a switch that this value leads to.
static LLVMBasicBlockRef switch_target(LLVMValueRef choice, uint64_t value) {
    for (unsigned i = 1; i < LLVMGetNumSuccessors(choice); i++)
        if (LLVMConstIntGetZExtValue(SWITCH_CASE_VALUE(choice, i)) == value)
            return LLVMGetSuccessor(choice, i);
    return LLVMGetSuccessor(choice, 0);
}

// The end of a check that the compiler added by itself.
static bool is_failed_check(LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef call = LLVMIsAUnreachableInst(last) ? LLVMGetPreviousInstruction(last) : last;
    const char *callee = call ? callee_name(call) : "";
    return starts_with(callee, "__ubsan_") || starts_with(callee, "llvm.ubsantrap") ||
           starts_with(callee, "__cxa_bad_") || starts_with(callee, "__cxa_throw_bad_");
}

// NULL if there may be several. Like clang's counts, the flow knows no exception, suspension or
// failed check.
static LLVMBasicBlockRef only_successor(const struct graph *graph, LLVMValueRef last, int64_t way) {
    if (LLVMIsAInvokeInst(last))
        return LLVMGetNormalDest(last);
    for (unsigned i = 0; i < 2 && LLVMGetNumSuccessors(last) == 2; i++)
        if (is_failed_check(LLVMGetSuccessor(last, i)))
            return LLVMGetSuccessor(last, !i);
    LLVMValueRef value = LLVMIsASwitchInst(last) ? LLVMGetOperand(last, 0) : NULL;
    if (value && strcmp(callee_name(value), "llvm.coro.suspend") == 0)
        return switch_target(last, 0);
    if (value && way != NO_WAY && LLVMIsALoadInst(value) &&
        LLVMGetOperand(value, 0) == graph->way_variable)
        return switch_target(last, way);
    return NULL;
}

static void explore(struct graph *graph, size_t start, bool ordinary) {
    size_t node = graph->node_count;
    for (reach(graph, ABSENT, start, NO_WAY); node < graph->node_count; node++) {
        struct flow_block *block = &graph->blocks[graph->nodes[node].block];
        block->ordinary |= ordinary;
        graph->nodes[node].first_edge = graph->edge_count;
        int64_t way = way_after(graph, block->code, graph->nodes[node].way);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block->code);
        LLVMBasicBlockRef only = only_successor(graph, last, way);
        for (unsigned i = 0; i < (only ? 1 : LLVMGetNumSuccessors(last)); i++)
            reach(graph, (ptrdiff_t)node,
                  block_number(graph, only ? only : LLVMGetSuccessor(last, i)), way);
    }
}

static void spread_can_leave(struct graph *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->node_count; i-- > 0;) {
            struct node *node = &graph->nodes[i];
            for (size_t edge = 0; edge < node->edge_count && !node->can_leave; edge++)
                if (graph->nodes[graph->edges[node->first_edge + edge]].can_leave)
                    changed = node->can_leave = true;
        }
    }
}

// Flow leaves where the function ends, and at the bottom of each loop that never does.
static void add_exits(struct graph *graph) {
    for (size_t i = 0; i < graph->node_count; i++) {
        if (!graph->nodes[i].edge_count) {
            graph->nodes[i].out += random_flow(graph);
            graph->nodes[i].can_leave = true;
        }
    }
    spread_can_leave(graph);
    for (size_t block = graph->block_count; block-- > 0;) {
        for (ptrdiff_t i = graph->last_node[block]; i != ABSENT; i = graph->nodes[i].same_block) {
            if (graph->nodes[i].can_leave)
                continue;
            graph->nodes[i].out += random_flow(graph);
            graph->nodes[i].can_leave = true;
            spread_can_leave(graph);
        }
    }
}

// Each edge of the spanning tree carries whatever its lower end is short of.
static void balance(struct graph *graph) {
    for (size_t i = graph->node_count; i-- > 0;) {
        const struct node *node = &graph->nodes[i];
        if (node->parent != ABSENT)
            graph->nodes[node->parent].out += node->out - node->in;
        graph->blocks[node->block].flow += node->out;
    }
}

struct flow_block *flow_invent(LLVMValueRef function, size_t *block_count) {
    struct graph graph = {.block_count = LLVMCountBasicBlocks(function)};
    graph.blocks = allocate_zeros(graph.block_count, sizeof *graph.blocks);
    graph.way_is_live = allocate_zeros(graph.block_count, sizeof *graph.way_is_live);
    graph.last_node = allocate_zeros(graph.block_count, sizeof *graph.last_node);
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
    for (size_t i = 0; i < graph.block_count; i++, block = LLVMGetNextBasicBlock(block)) {
        graph.blocks[i].code = block;
        graph.last_node[i] = ABSENT;
        value_map_put(&graph.block_numbers, block, i);
    }
    find_way_variable(&graph);
    explore(&graph, 0, true);
    for (size_t i = 0; i < graph.block_count; i++) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(graph.blocks[i].code);
        if (LLVMIsAInvokeInst(last))
            explore(&graph, block_number(&graph, LLVMGetUnwindDest(last)), false);
    }
    add_exits(&graph);
    balance(&graph);

    value_map_free(&graph.block_numbers);
    free(graph.way_is_live);
    free(graph.last_node);
    free(graph.nodes);
    free(graph.edges);
    *block_count = graph.block_count;
    return graph.blocks;
}
