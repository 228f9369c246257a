#include "gcc-plugin/members.h"

namespace profctl {

tree unwrapped(tree statement) {
    while (TREE_CODE(statement) == CLEANUP_POINT_EXPR || TREE_CODE(statement) == EXPR_STMT ||
           (CONVERT_EXPR_P(statement) && VOID_TYPE_P(TREE_TYPE(statement))))
        if (!(statement = TREE_OPERAND(statement, 0)))
            return void_node;
    return statement;
}

static tree initialized_member(tree work) {
    tree target = TREE_CODE(work) == INIT_EXPR ? TREE_OPERAND(work, 0) : NULL_TREE;
    tree callee =
        TREE_CODE(work) == CALL_EXPR && call_expr_nargs(work) ? get_callee_fndecl(work) : NULL_TREE;
    if (callee && DECL_CXX_CONSTRUCTOR_P(callee))
        target = CALL_EXPR_ARG(work, 0);
    while (target && (CONVERT_EXPR_P(target) || TREE_CODE(target) == ADDR_EXPR))
        target = TREE_OPERAND(target, 0);
    return target && TREE_CODE(target) == COMPONENT_REF ? TREE_OPERAND(target, 1) : NULL_TREE;
}

// GCC gives all of a default initializer the one location of its use, which in a constructor is
// the bracket that ends the list of the others. Those have the member's name, and locations inside.
tree defaulted_member(tree statement) {
    tree work = unwrapped(statement), field = initialized_member(work);
    if (!field || !DECL_INITIAL(field))
        return NULL_TREE;
    struct Search {
        location_t only;
        bool has_other;
    } search = {EXPR_LOCATION(work) ? EXPR_LOCATION(work) : EXPR_LOCATION(statement), false};
    walk_tree_without_duplicates(
        &work,
        [](tree *slot, int *, void *data) -> tree {
            auto *search = static_cast<Search *>(data);
            location_t location = outermost_site(EXPR_LOCATION(*slot));
            search->has_other |= location > outermost_site(search->only) &&
                                 location <= outermost_site(end_of(current_function_decl));
            return NULL_TREE;
        },
        &search);
    tree function = current_function_decl;
    bool may_be_named =
        DECL_CXX_CONSTRUCTOR_P(function) &&
        get_pure_location(search.only) != get_pure_location(DECL_SOURCE_LOCATION(function));
    bool is_word = get_start(search.only) != get_finish(search.only);
    return search.has_other || (may_be_named && is_word) ? NULL_TREE : field;
}

static std::vector<tree> located_parts(tree *whole) {
    std::vector<tree> parts;
    walk_tree_without_duplicates(
        whole,
        [](tree *slot, int *, void *parts) -> tree {
            // The copy builds its temporaries anew.
            if (EXPR_HAS_LOCATION(*slot) && TREE_CODE(*slot) != TARGET_EXPR &&
                TREE_CODE(*slot) != AGGR_INIT_EXPR)
                static_cast<std::vector<tree> *>(parts)->push_back(*slot);
            return NULL_TREE;
        },
        &parts);
    return parts;
}

// The copy has the parts of the original in their order, and some more that store the value.
bool restore_locations(tree *statement, tree field) {
    std::vector<tree> copies = located_parts(statement),
                      originals = located_parts(&DECL_INITIAL(field));
    std::vector<location_t> locations(copies.size(), DECL_SOURCE_LOCATION(field));
    size_t left = originals.size();
    for (size_t i = copies.size(); left && i-- > 0;)
        if (TREE_CODE(copies[i]) == TREE_CODE(originals[left - 1])) {
            left--;
            locations[i] = EXPR_LOCATION(originals[left]);
        }
    bool is_found = !left && !originals.empty();
    for (size_t i = 0; i < copies.size(); i++)
        SET_EXPR_LOCATION(copies[i], is_found ? locations[i] : DECL_SOURCE_LOCATION(field));
    return is_found;
}

} // namespace profctl
