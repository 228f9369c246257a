#include "gcc-plugin/filter_checks.h"

#include "gcc-plugin/filter_choice.h"

namespace profctl::filtering {

// The space keeps programs from using the name.
static const char trap_attribute[] = "profctl trap";

// The program names __builtin_trap through its scope, and GCC through its table.
void mark_traps_of_checks() {
    tree trap = copy_node(builtin_decl_explicit(BUILT_IN_TRAP));
    DECL_ATTRIBUTES(trap) =
        tree_cons(get_identifier(trap_attribute), NULL_TREE, DECL_ATTRIBUTES(trap));
    set_builtin_decl(BUILT_IN_TRAP, trap, true);
}

// "" unless it calls a built-in function.
static const char *builtin_name(const gcall *call) {
    tree callee = gimple_call_fndecl(call);
    const char *name = callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL)
                           ? IDENTIFIER_POINTER(DECL_NAME(callee))
                           : "";
    return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static const char *name_of_callee(const gcall *call) {
    if (gimple_call_internal_p(call))
        return internal_fn_name(gimple_call_internal_fn(call));
    tree callee = gimple_call_fndecl(call);
    return callee && lookup_attribute(trap_attribute, DECL_ATTRIBUTES(callee)) ? trap_attribute
                                                                               : builtin_name(call);
}

// The enabled sanitizers that such a call may serve.
static sanitizer_set sanitizers_of(const char *callee) {
    static const char addresses[] = "address,kernel-address,hwaddress,kernel-hwaddress";
    static const std::pair<const char *, sanitizer_set> checks[] = {
        {"ASAN_MARK", sanitizers_named(addresses)},
        {"__sanitizer_ptr_", sanitizers_named(addresses)},
        {"UBSAN_BOUNDS", sanitizers_named("array-bounds")},
        {"UBSAN_NULL", sanitizers_named("null,alignment")},
        {"UBSAN_VPTR", sanitizers_named("vptr")},
        {"__ubsan_handle_builtin_unreachable", sanitizers_named("unreachable")},
        {"__ubsan_handle_divrem_overflow",
         sanitizers_named("integer-divide-by-zero,float-divide-by-zero,signed-integer-overflow")},
        {"__ubsan_handle_float_cast_overflow", sanitizers_named("float-cast-overflow")},
        {"__ubsan_handle_missing_return", sanitizers_named("return")},
        {"__ubsan_handle_shift_out_of_bounds", sanitizers_named("shift")},
        {"__ubsan_handle_vla_bound_not_positive", sanitizers_named("vla-bound")},
        {trap_attribute,
         sanitizers_named("integer-divide-by-zero,float-divide-by-zero,signed-integer-overflow,"
                          "float-cast-overflow,return,shift,vla-bound")},
    };
    for (const auto &[name, sanitizers] : checks)
        if (starts_with(callee, name))
            return sanitizers & enabled_sanitizers();
    return 0;
}

// What a handler's first argument says of the type of an operand.
struct OperandType {
    bool is_float;
    unsigned bits;

    OperandType(const gcall *call, unsigned operand) {
        tree descriptor = member(gimple_call_arg(call, 0), 1 + operand);
        unsigned info = TREE_INT_CST_LOW(member(descriptor, 1));
        is_float = integer_onep(member(descriptor, 0));
        bits = is_float ? info : 1U << (info >> 1);
    }

    static tree member(tree address, unsigned index) {
        tree variable = TREE_OPERAND(tree_strip_nop_conversions(address), 0);
        return CONSTRUCTOR_ELT(DECL_INITIAL(variable), index)->value;
    }
};

// Lets the handler run only if its right operand compares so with the bound.
static void guard(gimple_stmt_iterator *at, tree_code comparison, unsigned bound) {
    tree operand = gimple_call_arg(gsi_stmt(*at), 2);
    location_t location = gimple_location(gsi_stmt(*at));
    tree report = create_artificial_label(location), onward = create_artificial_label(location);
    gsi_insert_before(at,
                      gimple_build_cond(comparison, operand,
                                        build_int_cst(TREE_TYPE(operand), bound), report, onward),
                      GSI_SAME_STMT);
    gsi_insert_before(at, gimple_build_label(report), GSI_SAME_STMT);
    gsi_insert_after(at, gimple_build_label(onward), GSI_SAME_STMT);
}

// For a call that serves several sanitizers, of which only some are kept. Returns whether it is
// still needed. An operand that is wider than a pointer is passed by address, and keeps its check.
static bool narrow(gimple_stmt_iterator *at, const char *callee, sanitizer_set kept) {
    auto *call = as_a<gcall *>(gsi_stmt(*at));
    auto keeps = [&](const char *name) { return (kept & sanitizers_named(name)) != 0; };
    if (starts_with(callee, "UBSAN_NULL") && !keeps("alignment")) {
        gimple_call_set_arg(call, 2, build_zero_cst(TREE_TYPE(gimple_call_arg(call, 2))));
    } else if (starts_with(callee, "__ubsan_handle_shift")) {
        if (OperandType(call, 1).bits <= POINTER_SIZE)
            guard(at, keeps("shift-base") ? LT_EXPR : GE_EXPR, OperandType(call, 0).bits);
    } else if (starts_with(callee, "__ubsan_handle_divrem")) {
        OperandType type(call, 0);
        bool keeps_zero = keeps("integer-divide-by-zero");
        if (type.is_float || keeps_zero == keeps("signed-integer-overflow"))
            return type.is_float ? keeps("float-divide-by-zero") : keeps_zero;
        if (type.bits <= POINTER_SIZE)
            guard(at, keeps_zero ? EQ_EXPR : NE_EXPR, 0);
    } else if (callee == trap_attribute) {
        error_at(gimple_location(call),
                 "profctl: GCC cannot tell apart the checks that trap, and the ignore list keeps "
                 "only some of them; name all in its section, or let them report");
    }
    return true;
}

static bool is_dropped_vptr_check(const gcall *call) {
    if (!gimple_call_internal_p(call, IFN_UBSAN_VPTR))
        return false;
    tree type_info = gimple_call_arg(call, 3);
    return TREE_CODE(type_info) == ADDR_EXPR && is_ignored_class(TREE_OPERAND(type_info, 0));
}

struct Removal {
    sanitizer_set dropped;
    bool drops_tracing;
    bool has_found;
};

static tree visit_statement(gimple_stmt_iterator *at, bool *, walk_stmt_info *info) {
    auto *removal = static_cast<Removal *>(info->info);
    auto *call = dyn_cast<gcall *>(gsi_stmt(*at));
    const char *callee = call ? name_of_callee(call) : "";
    if (!*callee)
        return NULL_TREE;
    sanitizer_set served = sanitizers_of(callee), kept = served & ~removal->dropped;
    bool is_unwanted = (removal->drops_tracing && starts_with(callee, "__cyg_profile_func_")) ||
                       is_dropped_vptr_check(call) ||
                       (kept != served && (!kept || !narrow(at, callee, kept)));
    removal->has_found |= is_unwanted;
    if (is_unwanted && starts_with(callee, "__ubsan_handle_builtin_unreachable"))
        gsi_replace(at, gimple_build_call(builtin_decl_explicit(BUILT_IN_UNREACHABLE), 0), false);
    else if (is_unwanted)
        gsi_replace(at, gimple_build_nop(), false);
    return NULL_TREE;
}

bool remove_early_checks(sanitizer_set dropped, bool drops_tracing) {
    Removal removal = {dropped, drops_tracing, false};
    walk_stmt_info info = {};
    info.info = &removal;
    gimple_seq body = gimple_body(current_function_decl);
    walk_gimple_seq_mod(&body, visit_statement, nullptr, &info);
    gimple_set_body(current_function_decl, body);
    return removal.has_found;
}

static void remove_call(gcall *call) {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    unlink_stmt_vdef(call);
    gsi_remove(&at, true);
    release_defs(call);
}

void remove_access_checks() {
    std::vector<gcall *> accesses, frame;
    bool has_other_calls = false;
    for_each_statement([&](gimple_stmt_iterator &at) {
        auto *call = dyn_cast<gcall *>(gsi_stmt(at));
        if (!call || gimple_call_internal_p(call))
            return;
        const char *name = builtin_name(call);
        if (starts_with(name, "__tsan_func_"))
            frame.push_back(call);
        else if (starts_with(name, "__tsan_") && !starts_with(name, "__tsan_atomic") &&
                 !starts_with(name, "__tsan_init"))
            accesses.push_back(call);
        else
            has_other_calls |= strcmp(name, "return_address") != 0;
    });
    std::for_each(accesses.begin(), accesses.end(), remove_call);
    if (!has_other_calls)
        std::for_each(frame.begin(), frame.end(), remove_call);
}

} // namespace profctl::filtering
