#include "gcc-plugin/witness_hoist.h"

#include "gcc-plugin/witness_plan.h"
#include "gcc-plugin/witnesses.h"

namespace profctl {

static bool is_barrier(gimple *statement) {
    auto *assembly = statement ? dyn_cast<gasm *>(statement) : nullptr;
    return assembly && !gimple_asm_string(assembly)[0] && !gimple_asm_ninputs(assembly) &&
           !gimple_asm_noutputs(assembly) && !gimple_asm_nclobbers(assembly);
}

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
        if (is_barrier(gsi_stmt(at)))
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

void hoist_witnesses() {
    bool has_witness = false;
    for_each_statement([&](gimple_stmt_iterator &at) { has_witness |= witness_index(gsi_stmt(at)) >= 0; });
    if (!has_witness || number_of_loops(cfun) <= 1)
        return;
    loop_optimizer_init(LOOPS_NORMAL);
    if (hoist_from_nest(current_loops->tree_root->inner)) {
        mark_virtual_operands_for_renaming(cfun);
        update_ssa(TODO_update_ssa_only_virtuals);
    }
    loop_optimizer_finalize();
}

} // namespace profctl
