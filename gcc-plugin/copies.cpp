#include "gcc-plugin/copies.h"

#include "gcc-plugin/selection.h"

namespace profctl {

static std::set<unsigned> in_renamed_group; // by DECL_UID

static std::vector<symtab_node *> group_of(symtab_node *first) {
    std::vector<symtab_node *> members = {first};
    for (symtab_node *next = first->same_comdat_group; next && next != first;
         next = next->same_comdat_group)
        members.push_back(next);
    return members;
}

void rename_instrumented_groups() {
    if (!user.list || flag_lto)
        return;
    for_each_body([](cgraph_node *node) {
        tree function = node->decl;
        if (!node->get_comdat_group() || !DECL_COMDAT(function) || DECL_EXTERNAL(function) ||
            DECL_IN_SYSTEM_HEADER(function) || in_renamed_group.count(DECL_UID(function)) ||
            lookup_attribute("weak", DECL_ATTRIBUTES(function)) || !selection_of(function))
            return;
        std::string name = IDENTIFIER_POINTER(node->get_comdat_group_id());
        for (symtab_node *member : group_of(node)) {
            member->set_comdat_group(get_identifier((name + ".profctl").c_str()));
            in_renamed_group.insert(DECL_UID(member->decl));
        }
    });
}

// A function's aliases are printed after its last pass, so they stay strong until another's first.
void strengthen_for_output(bool is_final_pass) {
    static tree printed;
    static std::vector<tree> strengthened; // the symbol table keeps them alive
    if (current_function_decl != printed)
        for (tree symbol : std::exchange(strengthened, {}))
            DECL_WEAK(symbol) = 1;
    if (!is_final_pass || !current_function_decl ||
        !in_renamed_group.count(DECL_UID(current_function_decl)))
        return;
    printed = current_function_decl;
    for (symtab_node *member : group_of(symtab_node::get(printed))) {
        if (DECL_WEAK(member->decl))
            strengthened.push_back(member->decl);
        DECL_WEAK(member->decl) = 0;
    }
}

} // namespace profctl
