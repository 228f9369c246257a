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

// A strong symbol beats the weak ones of plain units. Its group needs another name, or the linker
// would discard it unseen; the instrumented units share that name, and so keep one copy.
static void strengthen_group(symtab_node *first) {
    std::string name = std::string(IDENTIFIER_POINTER(first->get_comdat_group_id())) + ".profctl";
    symtab_node *member = first;
    do {
        member->set_comdat_group(get_identifier(name.c_str()));
        DECL_WEAK(member->decl) = 0;
        member = member->same_comdat_group;
    } while (member && member != first);
}

void prefer_instrumented_copies() {
    if (!user.list)
        return;
    for_each_body([](cgraph_node *node) {
        tree function = node->decl;
        if (node->get_comdat_group() && DECL_COMDAT(function) && DECL_WEAK(function) &&
            !DECL_EXTERNAL(function) && !DECL_IN_SYSTEM_HEADER(function) &&
            !lookup_attribute("weak", DECL_ATTRIBUTES(function)) && selection_of(function))
            strengthen_group(node);
    });
}

} // namespace profctl
