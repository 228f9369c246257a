#include "gcc-plugin/filter.h"

#include "gcc-plugin/plain.h"
#include "gcc-plugin/selection.h"

namespace profctl {

static std::set<unsigned> hidden; // by DECL_UID

static void hide(tree function) {
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("no_profile_instrument_function"),
                                          NULL_TREE, DECL_ATTRIBUTES(function));
    hidden.insert(DECL_UID(function));
}

void hide_unselected_functions() {
    for_each_body([](cgraph_node *node) {
        if (!needs_counters())
            hide(node->decl);
    });
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        if (!node->thunk)
            continue;
        if (!is_pgo() || hidden.count(DECL_UID(node->function_symbol()->decl)))
            hide(node->decl);
    }
}

void reveal_unselected_functions() {
    cgraph_node *node;
    FOR_EACH_FUNCTION (node) {
        if (!hidden.count(DECL_UID(node->decl)))
            continue;
        DECL_ATTRIBUTES(node->decl) = TREE_CHAIN(DECL_ATTRIBUTES(node->decl));
        if (flag_branch_probabilities)
            optimize_without_profile(node->decl);
    }
}

} // namespace profctl
