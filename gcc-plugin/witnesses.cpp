#include "gcc-plugin/witnesses.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/witness_plan.h"

namespace profctl {

static const char variable_name[] = "__profctl_witnesses";
// Witnesses share none with counters, which are written all the time.
constexpr size_t cache_line = 64;
static tree variable; // the symbol table keeps it from the garbage collector
static std::vector<std::pair<Line, unsigned>> proofs;
static std::vector<bool> confirmed;

static gimple *witness_store(unsigned index) {
    tree byte = build4(ARRAY_REF, build_qualified_type(unsigned_char_type_node, TYPE_QUAL_VOLATILE),
                       variable, size_int(index), NULL_TREE, NULL_TREE);
    TREE_THIS_VOLATILE(byte) = 1;
    TREE_SIDE_EFFECTS(byte) = 1;
    gimple *store = gimple_build_assign(byte, build_one_cst(unsigned_char_type_node));
    gimple_set_has_volatile_ops(store, true);
    return store;
}

static void insert_at(const WitnessPlan::Site &site, gimple *store) {
    if (site.after) {
        gimple_stmt_iterator at = gsi_for_stmt(site.after);
        gsi_insert_after(&at, store, GSI_SAME_STMT);
    } else {
        gimple_stmt_iterator at = gsi_after_labels(site.block);
        gsi_insert_before(&at, store, GSI_SAME_STMT);
    }
}

void insert_witnesses() {
    std::map<cgraph_node *, WitnessPlan> plans;
    size_t count = 0;
    for_each_body([&](cgraph_node *node) {
        const Selected *function = selection_of(node->decl);
        if (function && !lookup_attribute("naked", DECL_ATTRIBUTES(node->decl)))
            count += (plans[node] = plan_witnesses(*function)).sites.size();
    });
    if (!count)
        return;
    variable = new_variable(variable_name, unsigned_char_type_node, ROUND_UP(count, cache_line));
    SET_DECL_ALIGN(variable, cache_line * BITS_PER_UNIT);
    DECL_USER_ALIGN(variable) = 1;
    DECL_NONALIASED(variable) = 1;
    varpool_node::finalize_decl(variable);
    for_each_body([&](cgraph_node *node) {
        const WitnessPlan &plan = plans[node];
        for (const auto &[line, site] : plan.proofs)
            proofs.emplace_back(line, confirmed.size() + site);
        for (const WitnessPlan::Site &site : plan.sites) {
            insert_at(site, witness_store(confirmed.size()));
            confirmed.push_back(false);
        }
    });
}

// By name, which is all that LTO knows.
HOST_WIDE_INT witness_index(gimple *statement) {
    if (!gimple_assign_single_p(statement))
        return -1;
    tree byte = gimple_assign_lhs(statement);
    bool is_ours = is_element_of(byte, variable_name);
    return is_ours ? tree_to_shwi(TREE_OPERAND(byte, 1)) : -1;
}

void confirm_witnesses() {
    for_each_statement([](gimple_stmt_iterator &at) {
        if (HOST_WIDE_INT index = witness_index(gsi_stmt(at)); index >= 0)
            confirmed[index] = true;
    });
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

std::vector<std::pair<Line, unsigned>> witnessed_lines() {
    std::vector<std::pair<Line, unsigned>> lines;
    std::copy_if(proofs.begin(), proofs.end(), std::back_inserter(lines),
                 [](const auto &proof) { return confirmed[proof.second]; });
    return lines;
}

} // namespace profctl
