#include "gcc-plugin/witness_cost.h"

#include "gcc-plugin/passes.h"
#include "gcc-plugin/stretches.h"
#include "gcc-plugin/witnesses.h"

namespace profctl {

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

static bool hoist_from_nest(class loop *first) {
    bool is_changed = false;
    for (class loop *each = first; each; each = each->next) {
        is_changed |= hoist_from_nest(each->inner);
        is_changed |= hoist_from(each);
    }
    return is_changed;
}

static std::vector<gimple *> witness_stores() {
    std::vector<gimple *> stores;
    for_each_statement([&](gimple_stmt_iterator &at) {
        if (witness_index(gsi_stmt(at)) >= 0)
            stores.push_back(gsi_stmt(at));
    });
    return stores;
}

static void repair_memory_order() {
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa_only_virtuals);
}

void hoist_witnesses() {
    if (number_of_loops(cfun) <= 1 || witness_stores().empty())
        return;
    loop_optimizer_init(LOOPS_NORMAL);
    if (hoist_from_nest(current_loops->tree_root->inner))
        repair_memory_order();
    loop_optimizer_finalize();
}

static void guard(gimple *store) {
    tree value = make_ssa_name(unsigned_char_type_node);
    tree byte = unshare_expr(gimple_assign_lhs(store));
    // GCC would load a volatile byte into a register before it compares it.
    TREE_THIS_VOLATILE(byte) = TREE_SIDE_EFFECTS(byte) = 0;
    TREE_TYPE(byte) = unsigned_char_type_node;
    gcond *test = gimple_build_cond(EQ_EXPR, value, build_zero_cst(unsigned_char_type_node),
                                    NULL_TREE, NULL_TREE);
    gimple_stmt_iterator at = gsi_for_stmt(store);
    gsi_insert_before(&at, gimple_build_assign(value, byte), GSI_SAME_STMT);
    gsi_insert_before(&at, test, GSI_SAME_STMT);

    edge to_store = split_block(gimple_bb(test), test);
    edge to_rest = split_block(to_store->dest, store);
    to_store->flags = EDGE_TRUE_VALUE;
    to_store->probability = profile_probability::very_unlikely();
    to_store->dest->count = to_store->count();
    make_edge(to_store->src, to_rest->dest, EDGE_FALSE_VALUE)->probability =
        to_store->probability.invert();
}

static gasm *barrier() {
    vec<tree, va_gc> *clobbers = nullptr;
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
    gasm *statement = gimple_build_asm_vec("", nullptr, nullptr, clobbers, nullptr);
    gimple_asm_set_volatile(statement, true);
    return statement;
}

static void fence(gimple *store) {
    gimple_stmt_iterator at = gsi_for_stmt(store);
    gsi_insert_before(&at, barrier(), GSI_SAME_STMT);
    gsi_insert_after(&at, barrier(), GSI_SAME_STMT);
}

static bool is_very_large; // the function that is being compiled

void guard_witnesses() {
    // Each guard adds two blocks, and some of GCC's late passes take the square of their number.
    constexpr size_t most_guards = 500;
    std::vector<gimple *> stores = witness_stores();
    is_very_large = stores.size() > most_guards;
    if (stores.empty())
        return;
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    std::for_each(stores.rbegin(), stores.rend(), is_very_large ? fence : guard);
    loops_state_set(LOOPS_NEED_FIXUP);
    repair_memory_order();
}

void skip_slow_passes(void *gate, void *) {
    if (is_very_large && current_pass->name && strcmp(current_pass->name, "rtl pre") == 0)
        *static_cast<bool *>(gate) = false;
}

namespace {

struct WitnessPass : gimple_opt_pass {
    void (*step)();

    WitnessPass(const char *name, void (*step)())
        : gimple_opt_pass(pass_named(GIMPLE_PASS, name), g), step(step) {}

    bool gate(function *) override {
        return witness_variable() || in_lto_p;
    }

    unsigned execute(function *) override {
        step();
        return 0;
    }
};

} // namespace

void add_witness_passes(const char *name) {
    add_pass(name, new WitnessPass("*profctl_hoist", hoist_witnesses), PASS_POS_INSERT_BEFORE,
             "laddress");
    add_pass(name, new WitnessPass("*profctl_guard", guard_witnesses), PASS_POS_INSERT_BEFORE,
             "optimized");
    register_callback(name, PLUGIN_OVERRIDE_GATE, skip_slow_passes, nullptr);
}

} // namespace profctl
