#include "gcc-plugin/filter_runtime.h"

namespace profctl::filtering {

using CallVisitor = void (*)(gimple_stmt_iterator *at, gcall *call);

static void for_each_call(CallVisitor visit) {
    auto visit_statement = [](gimple_stmt_iterator *at, bool *, walk_stmt_info *info) -> tree {
        auto *call = dyn_cast<gcall *>(gsi_stmt(*at));
        if (call && !gimple_call_internal_p(call))
            (*static_cast<CallVisitor *>(info->info))(at, call);
        return NULL_TREE;
    };
    walk_stmt_info info = {};
    info.info = static_cast<void *>(&visit);
    gimple_seq body = gimple_body(current_function_decl);
    walk_gimple_seq_mod(&body, visit_statement, nullptr, &info);
    gimple_set_body(current_function_decl, body);
}

static void route_to_tsan(gimple_stmt_iterator *at, gcall *call) {
    enum { OBJECT, EXPECTED, DESIRED, IS_WEAK, ON_SUCCESS, ON_FAILURE };
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return;
    int code = DECL_FUNCTION_CODE(gimple_call_fndecl(call));
    if (code < BUILT_IN_ATOMIC_COMPARE_EXCHANGE_1 || code > BUILT_IN_ATOMIC_COMPARE_EXCHANGE_16)
        return;
    auto argument = [call](unsigned index) { return gimple_call_arg(call, index); };
    int for_bytes = integer_nonzerop(argument(IS_WEAK))
                        ? BUILT_IN_TSAN_ATOMIC8_COMPARE_EXCHANGE_WEAK
                        : BUILT_IN_TSAN_ATOMIC8_COMPARE_EXCHANGE_STRONG;
    tree callee = builtin_decl_explicit(
        static_cast<built_in_function>(for_bytes + code - BUILT_IN_ATOMIC_COMPARE_EXCHANGE_1));
    gcall *routed =
        gimple_build_call(callee, 5, argument(OBJECT), argument(EXPECTED), argument(DESIRED),
                          argument(ON_SUCCESS), argument(ON_FAILURE));
    gimple_call_set_lhs(routed, gimple_call_lhs(call));
    gsi_replace(at, routed, false);
}

void route_compare_exchanges_to_tsan() {
    for_each_call(route_to_tsan);
}

static void clear_red_zones(gimple_stmt_iterator *at, gcall *call) {
    tree callee = gimple_call_fndecl(call);
    const char *name = callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
    if (starts_with(name, "__builtin_"))
        name += strlen("__builtin_");
    if (!call_leaves_frames(name, gimple_call_noreturn_p(call)))
        return;
    gcall *clearing = gimple_build_call(builtin_decl_explicit(BUILT_IN_ASAN_HANDLE_NO_RETURN), 0);
    gimple_set_location(clearing, gimple_location(call));
    gsi_insert_before(at, clearing, GSI_SAME_STMT);
}

void clear_red_zones_before_leaving() {
    for_each_call(clear_red_zones);
}

} // namespace profctl::filtering
