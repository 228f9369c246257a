#include "gcc-plugin/filter_inlining.h"

#include <tree-inline.h>

namespace profctl::filtering {

static bool has_attribute(tree function, const char *name) {
    return lookup_attribute(name, DECL_ATTRIBUTES(function));
}

static bool asm_needs_constant(const gasm *assembly) {
    for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++) {
        tree input = gimple_asm_input_op(assembly, i);
        const char *constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(input)));
        if (constraint_needs_constant(constraint, strlen(constraint)) &&
            !is_gimple_min_invariant(TREE_VALUE(input)))
            return true;
    }
    return false;
}

// GCC's headers declare an immediate operand as a const integer or as an enumeration.
static bool intrinsic_needs_constant(const gimple *call, tree callee) {
    if (!DECL_IN_SYSTEM_HEADER(callee) || !has_attribute(callee, "artificial"))
        return false;
    tree parameter = DECL_ARGUMENTS(callee);
    for (unsigned i = 0; parameter && i < gimple_call_num_args(call); i++) {
        tree type = TREE_TYPE(parameter);
        if (INTEGRAL_TYPE_P(type) &&
            (TREE_READONLY(parameter) || TREE_CODE(type) == ENUMERAL_TYPE) &&
            !is_gimple_min_invariant(gimple_call_arg(call, i)))
            return true;
        parameter = DECL_CHAIN(parameter);
    }
    return false;
}

// A call with the error attribute is a compile-time assertion, and must be optimised away.
static bool needs_constant(const gimple *statement) {
    if (const auto *assembly = dyn_cast<const gasm *>(statement))
        return asm_needs_constant(assembly);
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee &&
           (has_attribute(callee, "error") || intrinsic_needs_constant(statement, callee));
}

static bool passes_variable(const gcall *call) {
    for (unsigned i = 0; call && i < gimple_call_num_args(call); i++)
        if (!is_gimple_min_invariant(gimple_call_arg(call, i)))
            return true;
    return false;
}

static bool leads_to(const cgraph_node *from, const cgraph_node *to,
                     std::set<const cgraph_node *> &seen) {
    for (const cgraph_edge *call = from->callees; call; call = call->next_callee)
        if (call->callee == to ||
            (seen.insert(call->callee).second && leads_to(call->callee, to, seen)))
            return true;
    return false;
}

// GCC fails where it cannot obey always_inline.
static bool can_always_inline(cgraph_node *node) {
    tree function = node->decl;
    for (const cgraph_edge *call : node->collect_callers())
        if (DECL_FUNCTION_SPECIFIC_TARGET(call->caller->decl) !=
            DECL_FUNCTION_SPECIFIC_TARGET(function))
            return false;
    std::set<const cgraph_node *> seen;
    return (DECL_DECLARED_INLINE_P(function) || !TREE_PUBLIC(function)) && !node->address_taken &&
           opt_for_fn(function, optimize) && !leads_to(node, node, seen) &&
           tree_inlinable_function_p(function);
}

// Its inline callers may have the constants from their own.
static void force_inlining(cgraph_node *node, std::set<cgraph_node *> &seen) {
    tree function = node->decl;
    if (!DECL_ARGUMENTS(function) || !seen.insert(node).second)
        return;
    if (!has_attribute(function, "always_inline")) {
        if (!can_always_inline(node))
            return;
        DECL_ATTRIBUTES(function) =
            tree_cons(get_identifier("always_inline"), NULL_TREE, DECL_ATTRIBUTES(function));
        DECL_DECLARED_INLINE_P(function) = 1;
        DECL_DISREGARD_INLINE_LIMITS(function) = 1;
    }
    for (const cgraph_edge *call : node->collect_callers())
        if (DECL_DECLARED_INLINE_P(call->caller->decl) && passes_variable(call->call_stmt))
            force_inlining(call->caller, seen);
}

// Such a body only wraps the external definition.
static bool calls_own_symbol(const cgraph_node *node) {
    auto symbol = [](const cgraph_node *function) {
        return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function->decl)));
    };
    for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (call->callee != node && strcmp(symbol(call->callee), symbol(node)) == 0)
            return true;
    return false;
}

static bool may_lack_definition(const cgraph_node *node) {
    tree function = node->decl;
    return DECL_EXTERNAL(function) && !DECL_IN_SYSTEM_HEADER(function) && !node->address_taken &&
           (!lang_GNU_CXX() || has_attribute(function, "gnu_inline")) &&
           !has_attribute(function, "always_inline") && !fndecl_built_in_p(function) &&
           !calls_own_symbol(node);
}

void stop_relying_on_inliner() {
    std::set<cgraph_node *> seen;
    for_each_body([&](cgraph_node *node) {
        bool is_needy = false;
        for_each_statement(
            [&](gimple_stmt_iterator &at) { is_needy |= needs_constant(gsi_stmt(at)); });
        if (is_needy && !DECL_IN_SYSTEM_HEADER(node->decl))
            force_inlining(node, seen);
    });
    for_each_body([](cgraph_node *node) {
        if (may_lack_definition(node))
            node->make_decl_local();
    });
}

} // namespace profctl::filtering
