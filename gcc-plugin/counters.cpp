#include "gcc-plugin/counters.h"

namespace profctl {

static unsigned largest_page() {
    bool is_large = target_is("aarch64") || target_is("powerpc") || target_is("loongarch");
    return is_large ? 65536 : 4096;
}

void choose_counter_updates() {
    // The driver asks for atomic updates whenever it sees -pthread, but threads need no such
    // option.
    bool is_users_choice = global_options_set.x_flag_profile_update &&
                           flag_profile_update != PROFILE_UPDATE_PREFER_ATOMIC;
    if (is_users_choice || is_pgo())
        return;
    bool may_lose_counts = user.mode == MODE_HIT && !(flag_sanitize & SANITIZE_THREAD);
    flag_profile_update = may_lose_counts ? PROFILE_UPDATE_SINGLE : PROFILE_UPDATE_PREFER_ATOMIC;
}

bool is_element_of(tree reference, const char *prefix) {
    if (TREE_CODE(reference) != ARRAY_REF)
        return false;
    tree array = TREE_OPERAND(reference, 0);
    if (TREE_CODE(array) == MEM_REF) // as LTO reads it back
        array = get_base_address(array);
    return VAR_P(array) && DECL_NAME(array) &&
           starts_with(IDENTIFIER_POINTER(DECL_NAME(array)), prefix);
}

bool is_arc_counter(tree reference) {
    return is_element_of(reference, "__gcov0");
}

// The counter that the statement increments atomically, or null.
static tree atomically_incremented(gimple *statement) {
    if (!gimple_call_builtin_p(statement, BUILT_IN_ATOMIC_FETCH_ADD_8) ||
        gimple_call_lhs(statement))
        return NULL_TREE;
    tree address = gimple_call_arg(statement, 0);
    bool is_ours = TREE_CODE(address) == ADDR_EXPR && is_arc_counter(TREE_OPERAND(address, 0));
    return is_ours ? TREE_OPERAND(address, 0) : NULL_TREE;
}

static vec<tree, va_gc> *asm_operand(const char *constraint, tree value) {
    tree name = build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint));
    vec<tree, va_gc> *operands = nullptr;
    vec_safe_push(operands, build_tree_list(name, unshare_expr(value)));
    return operands;
}

// GCC takes its atomic builtins to change all memory, and reloads what it had in registers.
static gimple *x86_increment(const char *instruction, tree counter) {
    gasm *increment = gimple_build_asm_vec(instruction, asm_operand("m", counter),
                                           asm_operand("=m", counter), nullptr, nullptr);
    gimple_asm_set_volatile(increment, true);
    return increment;
}

void replace_statement(gimple_stmt_iterator &at, gimple *replacement) {
    gimple_move_vops(replacement, gsi_stmt(at));
    gsi_replace(&at, replacement, false);
}

// A counter that a loop holds in a register is lost if the process dies there.
static void write_through(gimple *statement) {
    if (!gimple_assign_single_p(statement) || !is_arc_counter(gimple_assign_lhs(statement)))
        return;
    TREE_THIS_VOLATILE(gimple_assign_lhs(statement)) = 1;
    update_stmt(statement);
}

void rewrite_counter_updates() {
    bool is_x86_64 = target_is("x86_64") && POINTER_SIZE == 64;
    for_each_statement([&](gimple_stmt_iterator &at) {
        tree counter = atomically_incremented(gsi_stmt(at));
        if (counter && is_x86_64)
            replace_statement(at, x86_increment("lock inc{q}\t%0", counter));
        else if (uses_our_runtime() && user.mode != MODE_HIT)
            write_through(gsi_stmt(at));
    });
}

tree new_variable(const char *name, tree element, size_t count) {
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name),
                               build_array_type_nelts(element, count));
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = 1;
    TREE_ADDRESSABLE(variable) = 1;
    TREE_USED(variable) = 1;
    DECL_ARTIFICIAL(variable) = 1;
    DECL_IGNORED_P(variable) = 1;
    DECL_PRESERVE_P(variable) = 1;
    return variable;
}

void keep_in_section(tree variable, const char *section, unsigned alignment) {
    set_decl_section_name(variable, section);
    SET_DECL_ALIGN(variable, alignment * BITS_PER_UNIT);
    DECL_USER_ALIGN(variable) = 1;
    DECL_PRESERVE_P(variable) = 1;
    // GCC for bare metal is configured without it, although its assembler and linker know it.
    if (SUPPORTS_SHF_GNU_RETAIN || user.is_firmware)
        DECL_ATTRIBUTES(variable) =
            tree_cons(get_identifier("retain"), NULL_TREE, DECL_ATTRIBUTES(variable));
    varpool_node::get_create(variable)->force_output = true;
}

static void emit_next(tree variable) {
    varpool_node *node = varpool_node::get(variable);
    node->no_reorder = true;
    node->order = symtab->order++;
}

static tree new_bound(const char *name) {
    tree bound = new_variable(name, unsigned_char_type_node, 0);
    keep_in_section(bound, user.section, user.hook == HOOK_NEVER ? 8 : largest_page());
    varpool_node::finalize_decl(bound);
    emit_next(bound);
    return bound;
}

LiveBounds place_live_variables(const std::vector<tree> &variables) {
    LiveBounds bounds = {};
    if (user.section)
        bounds.begin = new_bound("__profctl_live_begin");
    for (tree variable : variables) {
        keep_in_section(variable, user.section ? user.section : GCOV_COUNTER_SECTION,
                        DECL_USER_ALIGN(variable) ? DECL_ALIGN_UNIT(variable) : 8);
        if (user.section)
            emit_next(variable);
    }
    if (user.section)
        bounds.end = new_bound("__profctl_live_end");
    return bounds;
}

void pad_counter_section() {
    varpool_node *node;
    FOR_EACH_VARIABLE (node) {
        const char *section = node->get_section();
        if (!TREE_ASM_WRITTEN(node->decl) || !section || strcmp(section, GCOV_COUNTER_SECTION) != 0)
            continue;
        switch_to_section(get_variable_section(node->decl, false), node->decl);
        assemble_align(largest_page() * BITS_PER_UNIT);
        return;
    }
}

} // namespace profctl
