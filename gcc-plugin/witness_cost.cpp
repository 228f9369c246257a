#include "gcc-plugin/witness_cost.h"

#include "gcc-plugin/passes.h"
#include "gcc-plugin/stretches.h"
#include "gcc-plugin/witness_guards.h"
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
}

} // namespace profctl
