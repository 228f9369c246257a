// GCC profiles an indirect call through a thread-local variable, which the caller writes and every
// function reads on entry. An ifunc resolver, such as the one that target_clones makes, runs before
// the thread has any storage, and so crashes there, as does whatever it calls. No unit can tell
// whether a resolver elsewhere calls it, so each access waits until the runtime has started:
//
//     callee = __gcov_indirect_call.callee;    becomes    callee = 0;
//                                                         if (the runtime's value table)
//                                                             callee = __gcov_indirect_call.callee;
#include "gcc-plugin/early_calls.h"

namespace profctl {

// The operand of the statement that is a field of that variable, or null.
static tree indirect_call_field(gimple *statement) {
    if (!gimple_assign_single_p(statement))
        return NULL_TREE;
    for (tree operand : {gimple_assign_lhs(statement), gimple_assign_rhs1(statement)}) {
        tree variable = TREE_CODE(operand) == COMPONENT_REF ? TREE_OPERAND(operand, 0) : NULL_TREE;
        if (variable && VAR_P(variable) && DECL_NAME(variable) &&
            id_equal(DECL_NAME(variable), "__gcov_indirect_call"))
            return operand;
    }
    return NULL_TREE;
}

static tree value_table() {
    tree name = get_identifier(GCOV_VALUE_TABLE_SYMBOL);
    if (varpool_node *known = varpool_node::get_for_asmname(name))
        return known->decl;
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, name, ptr_type_node);
    SET_DECL_ASSEMBLER_NAME(variable, name);
    TREE_PUBLIC(variable) = DECL_EXTERNAL(variable) = 1;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
    DECL_VISIBILITY(variable) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(variable) = 1;
    varpool_node::get_create(variable);
    return variable;
}

// Runs the access only if `pointer` is not null. A load that is skipped gives 0.
static void run_only_if(gimple *access, tree pointer) {
    // Or else GCC may think it harmless, and run it before the test.
    TREE_THIS_VOLATILE(indirect_call_field(access)) = 1;
    update_stmt(access);
    gimple_stmt_iterator at = gsi_for_stmt(access);
    gassign *load = gimple_build_assign(make_ssa_name(ptr_type_node), pointer);
    gsi_insert_before(&at, load, GSI_SAME_STMT);
    gcond *test = gimple_build_cond(NE_EXPR, gimple_assign_lhs(load), null_pointer_node, NULL_TREE,
                                    NULL_TREE);
    basic_block guarded =
        insert_cond_bb(gimple_bb(load), load, test, profile_probability::very_likely());
    at = gsi_for_stmt(access);
    gsi_move_to_bb_end(&at, guarded);

    tree result = gimple_assign_lhs(access);
    if (TREE_CODE(result) != SSA_NAME)
        return;
    tree loaded = make_ssa_name(TREE_TYPE(result));
    gimple_assign_set_lhs(access, loaded);
    update_stmt(access);
    gphi *merged = create_phi_node(result, single_succ(guarded));
    edge way;
    edge_iterator each;
    FOR_EACH_EDGE (way, each, single_succ(guarded)->preds)
        add_phi_arg(merged, way->src == guarded ? loaded : build_zero_cst(TREE_TYPE(result)), way,
                    UNKNOWN_LOCATION);
}

static bool is_resolver(cgraph_node *function) {
    ipa_ref *alias;
    FOR_EACH_ALIAS(function, alias) {
        if (alias->referring->ifunc_resolver)
            return true;
    }
    return false;
}

void guard_thread_storage(cgraph_node *function) {
    // With no hook, nothing tells when the module is ready. The resolver itself can still be
    // spared.
    bool has_hook = uses_our_runtime() && user.hook != HOOK_NEVER;
    if (!flag_profile_values || (!has_hook && !is_resolver(function)))
        return;
    std::vector<gimple *> accesses;
    for_each_statement([&](gimple_stmt_iterator &at) {
        if (indirect_call_field(gsi_stmt(at)))
            accesses.push_back(gsi_stmt(at));
    });
    if (accesses.empty())
        return;
    free_dominance_info(CDI_DOMINATORS);
    for (gimple *access : accesses)
        run_only_if(access, has_hook ? value_table() : null_pointer_node);
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
    free_dominance_info(CDI_DOMINATORS);
}

} // namespace profctl
