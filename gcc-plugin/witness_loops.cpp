#include "gcc-plugin/witness_loops.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/stretches.h"
#include "gcc-plugin/tail_calls.h"
#include "gcc-plugin/witness_guards.h"
#include "gcc-plugin/witnesses.h"
#include "witness/loops.h"

#include <predict.h>

namespace profctl {

// A witness that opens a loop's body needs no copy: it can stand in front of the loop.
static bool hoist_from(class loop *each) {
    bool is_changed = false;
    basic_block before = loop_preheader_edge(each)->src;
    for (gimple_stmt_iterator at = gsi_after_labels(each->header); !gsi_end_p(at);) {
        gimple *statement = gsi_stmt(at);
        if (witness_index(statement) < 0) {
            if (can_stop_at(statement))
                break;
            gsi_next(&at);
            continue;
        }
        unlink_stmt_vdef(statement);
        gsi_move_to_bb_end(&at, before);
        is_changed = true;
    }
    return is_changed;
}

// Those that the clean copy would lack. None if the loop is not to be copied.
static std::vector<gimple *> frequent_witnesses(class loop *each) {
    if (each->num_nodes > LARGEST_COPIED_LOOP || each->simduid || !optimize_loop_for_speed_p(each))
        return {};
    std::unique_ptr<basic_block[], void (*)(void *)> blocks(get_loop_body(each), free);
    profile_count rare = each->header->count.apply_scale(1, RARE_TURNS);
    std::vector<gimple *> stores;
    int size = 0;
    for (unsigned i = 0; i < each->num_nodes; i++)
        for (auto at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            size += !does_nothing(statement);
            if (gimple_assign_single_p(statement) && is_arc_counter(gimple_assign_lhs(statement)))
                size -= STATEMENTS_OF_A_COUNTER;
            if (size > LARGEST_COPIED_LOOP || ends_stretch(statement))
                return {};
            if (witness_index(statement) >= 0 && blocks[i]->loop_father == each &&
                blocks[i]->count >= rare && stores.size() < MOST_AWAITED_WITNESSES)
                stores.push_back(statement);
        }
    return stores;
}

static tree append_value(basic_block block, tree_code code, tree first, tree second = NULL_TREE) {
    tree value = make_ssa_name(unsigned_char_type_node);
    gimple_stmt_iterator at = gsi_last_bb(block);
    gsi_insert_after(&at, gimple_build_assign(value, code, unshare_expr(first), second),
                     GSI_NEW_STMT);
    return value;
}

static tree append_read(basic_block block, tree byte, tree_code code, tree operand) {
    return append_value(block, code, append_value(block, TREE_CODE(byte), byte), operand);
}

static tree is_not_zero(tree value) {
    return build2(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

// Has the loop leave at the top of a turn once all are set. Returns the block that it leaves to.
static basic_block add_way_out(class loop *each, const std::vector<gimple *> &stores) {
    basic_block top = each->header, out = create_empty_bb(top);
    edge onward = split_block_after_labels(top);
    tree all = build_one_cst(unsigned_char_type_node);
    for (gimple *store : stores)
        all = append_read(top, gimple_assign_lhs(store), BIT_AND_EXPR, all);
    gimple_stmt_iterator at = gsi_last_bb(top);
    gsi_insert_after(&at, gimple_build_cond_from_tree(is_not_zero(all), NULL_TREE, NULL_TREE),
                     GSI_NEW_STMT);
    add_bb_to_loop(out, loop_outer(each));
    edge way_out = make_edge(top, out, EDGE_TRUE_VALUE);
    way_out->probability = profile_probability::unlikely();
    onward->flags = EDGE_FALSE_VALUE;
    onward->probability = way_out->probability.invert();
    out->count = way_out->count();
    set_immediate_dominator(CDI_DOMINATORS, out, top);
    return out;
}

// The clean loop starts with the values that the other had at the top of its turn.
static void enter_from(basic_block block, class loop *clean, class loop *other) {
    edge start = loop_preheader_edge(clean), first_way = single_pred_edge(start->src);
    edge second_way = make_single_succ_edge(block, start->src, EDGE_FALLTHRU);
    gphi_iterator twin = gsi_start_phis(other->header);
    for (gphi_iterator at = gsi_start_phis(clean->header); !gsi_end_p(at);
         gsi_next(&at), gsi_next(&twin)) {
        gphi *phi = create_phi_node(copy_ssa_name(gimple_phi_result(at.phi())), start->src);
        add_phi_arg(phi, PHI_ARG_DEF_FROM_EDGE(at.phi(), start), first_way, UNKNOWN_LOCATION);
        add_phi_arg(phi, gimple_phi_result(twin.phi()), second_way, UNKNOWN_LOCATION);
        SET_USE(PHI_ARG_DEF_PTR_FROM_EDGE(at.phi(), start), gimple_phi_result(phi));
    }
}

// The loop itself becomes the clean one.
static bool copy_loop(class loop *each) {
    std::vector<gimple *> stores = frequent_witnesses(each);
    std::vector<uint32_t> witnesses(stores.size());
    std::transform(stores.begin(), stores.end(), witnesses.begin(), witness_index);
    seal mark = seal_for(unit_seals(), witnesses.data(), witnesses.size());
    if (!mark.bit || !can_duplicate_loop_p(each))
        return false;
    tree holder = gimple_assign_lhs(stores[mark.holder]);
    tree bit = build_int_cst(unsigned_char_type_node, mark.bit);
    tree is_sealed =
        is_not_zero(append_read(split_edge(loop_preheader_edge(each)), holder, BIT_AND_EXPR, bit));
    repair_memory_order();
    profile_probability often = profile_probability::very_likely();
    initialize_original_copy_tables();
    class loop *other =
        loop_version(each, is_sealed, nullptr, often, often.invert(), often, often.invert(), true);
    free_original_copy_tables();
    if (!other)
        return false;
    update_ssa(TODO_update_ssa);
    basic_block between = add_way_out(other, stores);
    tree sealed = append_read(between, holder, BIT_IOR_EXPR, bit);
    gimple_stmt_iterator at = gsi_last_bb(between);
    gsi_insert_after(&at, gimple_build_assign(unshare_expr(holder), sealed), GSI_NEW_STMT);
    enter_from(between, each, other);
    for (gimple *store : stores)
        remove_witness(store);
    repair_memory_order();
    return true;
}

static void list_inner_first(class loop *first, std::vector<class loop *> &loops) {
    for (class loop *each = first; each; each = each->next) {
        list_inner_first(each->inner, loops);
        loops.push_back(each);
    }
}

void clean_loops() {
    bool has_witnesses = false;
    if (number_of_loops(cfun) > 1)
        for_each_statement(
            [&](gimple_stmt_iterator &at) { has_witnesses |= witness_index(gsi_stmt(at)) >= 0; });
    if (!has_witnesses)
        return;
    loop_optimizer_init(LOOPS_NORMAL);
    std::vector<class loop *> loops;
    list_inner_first(current_loops->tree_root->inner, loops);
    if (std::count_if(loops.begin(), loops.end(), hoist_from))
        repair_memory_order();
    int copies = 0;
    for (class loop *each : loops)
        if (unit_seals() && optimize > 1 && copies < MOST_COPIED_LOOPS)
            copies += copy_loop(each);
    loop_optimizer_finalize();
}

} // namespace profctl
