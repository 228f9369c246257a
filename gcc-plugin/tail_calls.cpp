#include "gcc-plugin/tail_calls.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/marks.h"

namespace profctl {

static bool is_temporary(tree variable) {
    return TREE_CODE(variable) == SSA_NAME || TREE_CODE(variable) == RESULT_DECL ||
           (VAR_P(variable) && DECL_ARTIFICIAL(variable));
}

bool does_nothing(gimple *statement) {
    return is_gimple_debug(statement) || gimple_clobber_p(statement) || gimple_nop_p(statement) ||
           gimple_code(statement) == GIMPLE_LABEL || gimple_code(statement) == GIMPLE_PREDICT ||
           (mark_in(statement) && !gimple_call_lhs(statement));
}

// On the way out of a scope, GCC may note in a variable where to go on, and later switch on that.
bool find_tail(gimple *call, std::vector<edge> &tail) {
    tree value = gimple_call_lhs(call), way_out = NULL_TREE;
    gimple_stmt_iterator at = gsi_for_stmt(call);
    for (gsi_next(&at); (!value || is_temporary(value)) && tail.size() < 64;) {
        gimple *next = gsi_stmt(at);
        edge way = nullptr;
        if (!next) {
            way = find_fallthru_edge(gsi_bb(at)->succs);
        } else if (auto *end = dyn_cast<greturn *>(next)) {
            return !gimple_return_retval(end) || gimple_return_retval(end) == value;
        } else if (auto *choice = dyn_cast<gswitch *>(next); choice && way_out) {
            way = is_temporary(gimple_switch_index(choice)) ? find_taken_edge(gsi_bb(at), way_out)
                                                            : nullptr;
        } else if (auto *test = dyn_cast<gcond *>(next);
                   test && way_out && is_temporary(gimple_cond_lhs(test))) {
            tree known = fold_binary(gimple_cond_code(test), boolean_type_node, way_out,
                                     gimple_cond_rhs(test));
            way = known && TREE_CODE(known) == INTEGER_CST ? find_taken_edge(gsi_bb(at), known)
                                                           : nullptr;
        } else {
            bool is_copy = (gimple_assign_single_p(next) || gimple_assign_cast_p(next)) &&
                           !gimple_clobber_p(next);
            if (is_copy && gimple_assign_rhs1(next) == value)
                value = gimple_assign_lhs(next);
            else if (is_copy && TREE_CODE(gimple_assign_rhs1(next)) == INTEGER_CST &&
                     VAR_P(gimple_assign_lhs(next)) && DECL_NAME(gimple_assign_lhs(next)) &&
                     starts_with(IDENTIFIER_POINTER(DECL_NAME(gimple_assign_lhs(next))),
                                 "finally_tmp"))
                way_out = gimple_assign_rhs1(next);
            else if (!does_nothing(next))
                return false;
            gsi_next(&at);
            continue;
        }
        if (!way || way->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
            return way;
        tail.push_back(way);
        at = gsi_start_bb(way->dest);
    }
    return false;
}

static bool stores_count(gimple *statement) {
    return gimple_store_p(statement) && gimple_assign_single_p(statement) &&
           is_arc_counter(gimple_assign_lhs(statement));
}

static bool only_computes(gimple *statement) {
    return does_nothing(statement) || stores_count(statement) ||
           (is_gimple_assign(statement) &&
            (!gimple_vuse(statement) || is_arc_counter(gimple_assign_rhs1(statement))));
}

// The statement after which the block only computes and counts, or null if it does no more.
static gimple *last_action(basic_block block) {
    gimple_stmt_iterator at = gsi_last_bb(block);
    while (!gsi_end_p(at) && (only_computes(gsi_stmt(at)) || is_a<greturn *>(gsi_stmt(at))))
        gsi_prev(&at);
    return gsi_stmt(at);
}

static bool goes_straight_on(edge way) {
    return way->src != ENTRY_BLOCK_PTR_FOR_FN(cfun) && single_succ_p(way->src);
}

static gimple_seq increment_of(tree counter) {
    tree type = TREE_TYPE(counter), before = make_ssa_name(type), after = make_ssa_name(type);
    gimple_seq steps = nullptr;
    gimple_seq_add_stmt(&steps, gimple_build_assign(before, unshare_expr(counter)));
    gimple_seq_add_stmt(&steps, gimple_build_assign(after, PLUS_EXPR, before, build_one_cst(type)));
    gimple_seq_add_stmt(&steps, gimple_build_assign(unshare_expr(counter), after));
    return steps;
}

static bool follows_call(basic_block block) {
    if (gimple *action = last_action(block))
        return is_gimple_call(action);
    bool found = false;
    edge way;
    edge_iterator each;
    FOR_EACH_EDGE (way, each, block->preds) {
        if (way->flags & EDGE_COMPLEX)
            return false;
        found |= goes_straight_on(way) && follows_call(way->src);
    }
    return found;
}

// `counters` were taken out of the blocks between this one and the end of the function.
static bool clear_tail(basic_block block, std::vector<tree> counters) {
    gimple *action = last_action(block);
    if (!follows_call(block)) {
        for (tree counter : counters)
            gsi_insert_seq_on_edge(single_succ_edge(block), increment_of(counter));
        return !counters.empty();
    }
    gimple_stmt_iterator at = gsi_last_bb(block);
    while (gsi_stmt(at) != action) {
        gimple_stmt_iterator store = at;
        gsi_prev(&at);
        if (!stores_count(gsi_stmt(store)))
            continue;
        counters.push_back(gimple_assign_lhs(gsi_stmt(store)));
        unlink_stmt_vdef(gsi_stmt(store));
        gsi_remove(&store, true);
    }
    bool has_moved = !counters.empty();
    if (action) {
        for (tree counter : counters)
            gsi_insert_seq_before(&at, increment_of(counter), GSI_SAME_STMT);
        return has_moved;
    }
    edge way;
    edge_iterator each;
    FOR_EACH_EDGE (way, each, block->preds) {
        if (goes_straight_on(way))
            has_moved |= clear_tail(way->src, counters);
        else
            for (tree counter : counters)
                gsi_insert_seq_on_edge(way, increment_of(counter));
    }
    return has_moved;
}

void count_before_tail_calls() {
    if (!opt_for_fn(current_function_decl, flag_optimize_sibling_calls))
        return;
    bool has_moved = false;
    edge way;
    edge_iterator each;
    FOR_EACH_EDGE (way, each, EXIT_BLOCK_PTR_FOR_FN(cfun)->preds)
        has_moved |= goes_straight_on(way) && clear_tail(way->src, {});
    if (!has_moved)
        return;
    gsi_commit_edge_inserts();
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
}

} // namespace profctl
