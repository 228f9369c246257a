#include "gcc-plugin/witness_guards.h"

#include "gcc-plugin/stretches.h"
#include "gcc-plugin/witnesses.h"

extern "C" {
#include "witness/threads.h"
}

#include <cfganal.h>
#include <predict.h>

namespace profctl {

seals *unit_seals() {
    static seals all;
    return in_lto_p || user.is_firmware ? nullptr : &all;
}

static void describe_block(guards &all, basic_block block) {
    guards_begin_block(&all);
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (HOST_WIDE_INT index = witness_index(gsi_stmt(at)); index >= 0)
            guards_add_witness(&all, index, gsi_stmt(at));
        else if (can_stop_at(gsi_stmt(at)))
            guards_add_stop(&all);
}

static guards describe_function() {
    guards all = {};
    std::vector<int> order(n_basic_blocks_for_fn(cfun));
    order.resize(pre_and_rev_post_order_compute(nullptr, order.data(), true));
    std::vector<uint32_t> numbers(last_basic_block_for_fn(cfun));
    for (int index : order) {
        numbers[index] = all.block_count;
        describe_block(all, BASIC_BLOCK_FOR_FN(cfun, index));
    }
    edge way;
    edge_iterator each;
    for (int index : order)
        FOR_EACH_EDGE (way, each, BASIC_BLOCK_FOR_FN(cfun, index)->succs)
            guards_link(&all, numbers[index], numbers[way->dest->index]);
    return all;
}

static tree byte_of(const guard &each, unsigned member) {
    return unshare_expr(gimple_assign_lhs(static_cast<gimple *>(each.sites[member])));
}

static gasm *volatile_asm(const std::string &text, vec<tree, va_gc> *outputs,
                          const char *clobber = nullptr) {
    vec<tree, va_gc> *clobbers = nullptr;
    if (clobber)
        vec_safe_push(clobbers,
                      build_tree_list(NULL_TREE, build_string(strlen(clobber) + 1, clobber)));
    gasm *statement = gimple_build_asm_vec(text.c_str(), nullptr, outputs, clobbers, nullptr);
    gimple_asm_set_volatile(statement, true);
    return statement;
}

// In both of GCC's dialects.
static std::string x86_byte_instruction(const char *name, unsigned value, unsigned member) {
    return take_string(
        xasprintf("%s{b\t$%u, %%%u|\t%%%u, %u}\n\t", name, value, member, member, value));
}

static gimple *x86_guard(const guard &each, bool is_near) {
    vec<tree, va_gc> *bytes = nullptr;
    for (unsigned i = 0; i < each.count; i++)
        vec_safe_push(bytes, build_tree_list(build_tree_list(NULL_TREE, build_string(3, "=m")),
                                             byte_of(each, i)));
    std::string text =
        x86_byte_instruction(each.seal.bit ? "test" : "cmp", each.seal.bit, each.seal.holder) +
        (is_near ? NEAR_GUARD_OPENING("%=") : FAR_GUARD_OPENING("%="));
    guard_write writes[LARGEST_GROUP + 1];
    for (size_t i = 0, count = guard_writes(&each, writes); i < count; i++)
        text += x86_byte_instruction("or", writes[i].bits, writes[i].member);
    return volatile_asm(text + (is_near ? NEAR_GUARD_CLOSING("%=") : FAR_GUARD_CLOSING("%=")),
                        bytes);
}

static gimple *x86_store(const guard &each) {
    vec<tree, va_gc> *bytes = nullptr;
    vec_safe_push(bytes, build_tree_list(build_tree_list(NULL_TREE, build_string(3, "=m")),
                                         byte_of(each, 0)));
    return volatile_asm(x86_byte_instruction("mov", 1, 0), bytes);
}

// GCC would load a volatile byte into a register before it compares it.
static tree read_before(gimple_stmt_iterator &at, tree byte, tree_code operation, unsigned bits) {
    tree type = unsigned_char_type_node, value = make_ssa_name(type), result = make_ssa_name(type);
    TREE_THIS_VOLATILE(byte) = TREE_SIDE_EFFECTS(byte) = 0;
    TREE_TYPE(byte) = type;
    gsi_insert_before(&at, gimple_build_assign(value, byte), GSI_SAME_STMT);
    if (!bits)
        return value;
    gsi_insert_before(&at, gimple_build_assign(result, operation, value, build_int_cst(type, bits)),
                      GSI_SAME_STMT);
    return result;
}

static void add_branching_guard(const guard &each, gimple_stmt_iterator at) {
    tree value = read_before(at, byte_of(each, each.seal.holder), BIT_AND_EXPR, each.seal.bit);
    gcond *test =
        gimple_build_cond(EQ_EXPR, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE, NULL_TREE);
    gsi_insert_before(&at, test, GSI_SAME_STMT);
    guard_write writes[LARGEST_GROUP + 1];
    gimple *store = nullptr;
    for (size_t i = 0, count = guard_writes(&each, writes); i < count; i++) {
        value = each.seal.bit
                    ? read_before(at, byte_of(each, writes[i].member), BIT_IOR_EXPR, writes[i].bits)
                    : build_one_cst(unsigned_char_type_node);
        store = gimple_build_assign(byte_of(each, writes[i].member), value);
        gsi_insert_before(&at, store, GSI_SAME_STMT);
    }
    edge to_store = split_block(gimple_bb(test), test);
    edge to_rest = split_block(to_store->dest, store);
    to_store->flags = EDGE_TRUE_VALUE;
    to_store->probability = profile_probability::very_unlikely();
    to_store->dest->count = to_store->count();
    make_edge(to_store->src, to_rest->dest, EDGE_FALSE_VALUE)->probability =
        to_store->probability.invert();
}

static void add_plain_stores(const guard &each, gimple_stmt_iterator at) {
    gsi_insert_before(&at, volatile_asm("", nullptr, "memory"), GSI_SAME_STMT);
    for (unsigned i = 0; i < each.count; i++)
        gsi_insert_before(
            &at, gimple_build_assign(byte_of(each, i), build_one_cst(unsigned_char_type_node)),
            GSI_SAME_STMT);
    gsi_insert_before(&at, volatile_asm("", nullptr, "memory"), GSI_SAME_STMT);
}

// What ends in a call such as abort or longjmp is too rare, or too slow, to be worth a guard.
static bool is_dead_end(basic_block block) {
    return EDGE_COUNT(block->succs) == 0;
}

// Where speed was not asked for, or where GCC expects few calls of the function to go.
static bool wants_near_guard(basic_block block) {
    constexpr int rare_calls = 3; // fewer than one in so many
    return !optimize || optimize_debug || optimize_bb_for_size_p(block) ||
           (!bb_loop_depth(block) &&
            block->count < ENTRY_BLOCK_PTR_FOR_FN(cfun)->count.apply_scale(1, rare_calls));
}

static bool may_have_threads() {
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        if (option_asks_for_threads(save_decoded_options[i].orig_option_with_args_text))
            return true;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (!node->definition && function_serves_threads(node->asm_name()))
            return true;
    return false;
}

// The link of an LTO build has no mode, and cannot tell.
static bool does_without_guards() {
    static const bool is_so = user.mode == MODE_PROBE && !user.is_firmware && !may_have_threads();
    return is_so;
}

static bool is_very_large; // the function that is being compiled

void skip_slow_passes(void *gate, void *) {
    if (is_very_large && current_pass->name && strcmp(current_pass->name, "rtl pre") == 0)
        *static_cast<bool *>(gate) = false;
}

void guard_witnesses() {
    constexpr size_t many_witnesses = 500;
    guards all = describe_function();
    is_very_large = all.count > many_witnesses;
    if (unit_seals() && !does_without_guards())
        guards_merge(&all, unit_seals());
    bool is_x86 = target_is("x86_64");
    // Each branching guard adds two blocks, and some late passes take the square of their number.
    bool has_guards = !user.is_firmware && (is_x86 || !is_very_large);
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    for (size_t i = all.count; i-- > 0;) {
        gimple_stmt_iterator at = gsi_for_stmt(static_cast<gimple *>(all.items[i].place));
        if (!all.items[i].count)
            continue;
        if (does_without_guards() && is_x86)
            gsi_insert_before(&at, x86_store(all.items[i]), GSI_SAME_STMT);
        else if (!has_guards || does_without_guards() || is_dead_end(gsi_bb(at)))
            add_plain_stores(all.items[i], at);
        else if (is_x86)
            gsi_insert_before(&at, x86_guard(all.items[i], wants_near_guard(gsi_bb(at))),
                              GSI_SAME_STMT);
        else
            add_branching_guard(all.items[i], at);
    }
    for (size_t i = 0; i < all.count; i++)
        remove_witness(static_cast<gimple *>(all.items[i].place));
    if (all.count) {
        loops_state_set(LOOPS_NEED_FIXUP);
        repair_memory_order();
    }
    guards_free(&all);
}

} // namespace profctl
