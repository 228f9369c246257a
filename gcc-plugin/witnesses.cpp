#include "gcc-plugin/witnesses.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/marks.h"
#include "gcc-plugin/stretches.h"

namespace profctl {

static const char variable_name[] = "__profctl_witnesses";
// Witnesses share none with counters, which are written all the time.
constexpr size_t cache_line = 64;
static tree variable; // the symbol table keeps it from the garbage collector
static std::map<const Selected *, uint32_t> entry_witnesses;

static gimple *witness_store(unsigned index) {
    tree byte = build4(ARRAY_REF, build_qualified_type(unsigned_char_type_node, TYPE_QUAL_VOLATILE),
                       variable, size_int(index), NULL_TREE, NULL_TREE);
    TREE_THIS_VOLATILE(byte) = 1;
    TREE_SIDE_EFFECTS(byte) = 1;
    gimple *store = gimple_build_assign(byte, build_one_cst(unsigned_char_type_node));
    gimple_set_has_volatile_ops(store, true);
    return store;
}

static void insert_at(const Site &site, gimple *store) {
    gimple_stmt_iterator at = site.after ? gsi_for_stmt(site.after)
                              : site.way ? gimple_stmt_iterator{}
                                         : gsi_after_labels(site.block);
    if (site.way)
        gsi_insert_on_edge(site.way, store);
    else if (site.after)
        gsi_insert_after(&at, store, GSI_SAME_STMT);
    else
        gsi_insert_before(&at, store, GSI_SAME_STMT);
}

static void make_variable() {
    size_t alignment = user.is_firmware ? 4 : cache_line;
    variable = new_variable(variable_name, unsigned_char_type_node,
                            ROUND_UP(unit_plan.witness_count, alignment));
    SET_DECL_ALIGN(variable, alignment * BITS_PER_UNIT);
    DECL_USER_ALIGN(variable) = 1;
    DECL_NONALIASED(variable) = 1;
    varpool_node::finalize_decl(variable);
    // GCC has analysed its own variables by now, and LTO would define this one in no partition.
    varpool_node::get(variable)->analyze();
}

void insert_witnesses() {
    std::map<cgraph_node *, std::vector<Site>> sites;
    for_each_body([&](cgraph_node *node) {
        bool has_marks = lang_GNU_Fortran();
        for_each_statement(
            [&](gimple_stmt_iterator &at) { has_marks |= mark_in(gsi_stmt(at)) != nullptr; });
        if (!has_marks)
            return;
        free_dominance_info(CDI_DOMINATORS);
        sites[node] = plan_stretches(wants_counters() ? selection_of(node->decl) : nullptr);
    });
    plan_solve(&unit_plan);
    if (unit_plan.witness_count)
        make_variable();
    for_each_body([&](cgraph_node *node) {
        auto found = sites.find(node);
        if (found == sites.end())
            return;
        for (const Site &site : found->second)
            if (uint32_t index = unit_plan.stretches[site.stretch].witness; index != NO_WITNESS)
                insert_at(site, witness_store(index));
        if (!found->second.empty())
            entry_witnesses[selection_of(node->decl)] =
                unit_plan.stretches[found->second[0].stretch].witness;
        gsi_commit_edge_inserts();
        cgraph_edge::rebuild_edges();
    });
}

uint32_t entry_witness(const Selected *function) {
    auto found = entry_witnesses.find(function);
    return found == entry_witnesses.end() ? NO_WITNESS : found->second;
}

// By name, which is all that LTO knows.
HOST_WIDE_INT witness_index(gimple *statement) {
    if (!gimple_assign_single_p(statement) || !integer_onep(gimple_assign_rhs1(statement)))
        return -1;
    tree byte = gimple_assign_lhs(statement);
    bool is_ours = is_element_of(byte, variable_name);
    return is_ours ? tree_to_shwi(TREE_OPERAND(byte, 1)) : -1;
}

void remove_witness(gimple *store) {
    gimple_stmt_iterator at = gsi_for_stmt(store);
    unlink_stmt_vdef(store);
    gsi_remove(&at, true);
    release_defs(store);
}

void repair_memory_order() {
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
}

void make_witnesses_atomic() {
    for_each_statement([](gimple_stmt_iterator &at) {
        if (witness_index(gsi_stmt(at)) < 0)
            return;
        tree byte = build_fold_addr_expr(gimple_assign_lhs(gsi_stmt(at)));
        replace_statement(at,
                          gimple_build_call(builtin_decl_explicit(BUILT_IN_ATOMIC_STORE_1), 3, byte,
                                            build_one_cst(unsigned_char_type_node),
                                            build_int_cst(integer_type_node, MEMMODEL_RELAXED)));
    });
}

tree witness_variable() {
    return variable;
}

} // namespace profctl
