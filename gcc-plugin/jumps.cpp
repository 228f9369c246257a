#include "gcc-plugin/jumps.h"

#include "gcc-plugin/selection.h"

namespace profctl {

static decltype(lang_hooks.gimplify_expr) front_end_gimplify;

// The goto that is all of this arm, or null.
static tree lone_jump(tree arm) {
    if (!arm || TREE_CODE(arm) != STATEMENT_LIST)
        return arm && TREE_CODE(arm) == GOTO_EXPR ? arm : NULL_TREE;
    tree only = NULL_TREE;
    for (tree_stmt_iterator at = tsi_start(arm); !tsi_end_p(at); tsi_next(&at)) {
        if (TREE_CODE(tsi_stmt(at)) == DEBUG_BEGIN_STMT)
            continue;
        if (only)
            return NULL_TREE;
        only = tsi_stmt(at);
    }
    return lone_jump(only);
}

static void wrap_jumps(tree choice) {
    tree_code test = TREE_CODE(COND_EXPR_COND(choice));
    // GCC first splits these into simple choices.
    if (test == TRUTH_ANDIF_EXPR || test == TRUTH_ORIF_EXPR || !EXPR_HAS_LOCATION(choice))
        return;
    for (tree *arm : {&COND_EXPR_THEN(choice), &COND_EXPR_ELSE(choice)}) {
        tree jump = lone_jump(*arm);
        if (!jump || !EXPR_HAS_LOCATION(jump) || EXPR_LOCATION(jump) == EXPR_LOCATION(choice) ||
            !is_listed(current_function_decl))
            continue;
        *arm = build3(BIND_EXPR, void_type_node, NULL_TREE, *arm, NULL_TREE);
        TREE_SIDE_EFFECTS(*arm) = 1;
    }
}

static int gimplify_keeping_jumps(tree *expression, gimple_seq *before, gimple_seq *after) {
    if (optimize && current_function_decl && TREE_CODE(*expression) == COND_EXPR)
        wrap_jumps(*expression);
    return front_end_gimplify(expression, before, after);
}

void keep_conditional_jumps() {
    front_end_gimplify = std::exchange(lang_hooks.gimplify_expr, gimplify_keeping_jumps);
}

// No earlier pass may see level 0: one would decide __builtin_constant_p for good.
void keep_jump_blocks(bool is_building_selected_cfg) {
    static int suspended_level;
    if (suspended_level)
        optimize = std::exchange(suspended_level, 0);
    if (is_building_selected_cfg)
        suspended_level = std::exchange(optimize, 0);
}

} // namespace profctl
