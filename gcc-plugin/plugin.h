// What all parts of the plugin share: the user's options, and facts about the target.
#ifndef PROFCTL_GCC_PLUGIN_PLUGIN_H
#define PROFCTL_GCC_PLUGIN_PLUGIN_H

#include "gcc-plugin/gcc.h"

#include "format/affix.h"

namespace profctl {

extern settings user;
// Probe mode has none of GCC's options, so this stands for them.
extern bool wants_probes;

// Or else witnesses alone. False once it is known that the unit selects nothing.
inline bool wants_counters() {
    return has_counter_options() || wants_probes;
}

// Otherwise the unit keeps GCC's constructors, and works with the stock libgcov.
inline bool uses_our_runtime() {
    return user.hook_given || user.section || mode_has_witnesses(user.mode);
}

// Also by hand, where only GCC's own options tell.
inline bool is_pgo() {
    return user.mode == MODE_PGO || user.mode == MODE_USE ||
           (!flag_test_coverage && user.mode != MODE_PROBE);
}

inline bool target_is(const char *prefix) {
    return starts_with(PROFCTL_TRIPLE, prefix);
}

inline std::string take_string(char *text) {
    std::string copy = text;
    free(text);
    return copy;
}

// Calls `visit` for each function with a body, as the current function.
template <typename Visit> void for_each_body(Visit visit) {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node) {
        function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (!node->has_gimple_body_p() || !body || !body->cfg)
            continue;
        push_cfun(body);
        visit(node);
        pop_cfun();
    }
}

// Calls `visit` with an iterator at each statement of the current function.
template <typename Visit> void for_each_statement(Visit visit) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            visit(at);
}

} // namespace profctl

#endif
