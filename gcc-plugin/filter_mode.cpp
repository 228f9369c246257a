// The steps of filter mode, in the order in which they run:
//
//     as a function is lowered    decide on it, and remove the checks that its front end added
//     before any optimisation     give it the attributes that keep GCC's passes from adding more
//     after TSan's pass           remove its checks of memory accesses
//
// Sanitizers add most checks after inlining, by the attributes of the function that the code has
// ended up in. So selected code must not move into an unselected caller.
#include "gcc-plugin/filter_mode.h"

#include "format/filter.h"
#include "gcc-plugin/filter_checks.h"
#include "gcc-plugin/filter_choice.h"
#include "gcc-plugin/filter_inlining.h"
#include "gcc-plugin/filter_runtime.h"
#include "gcc-plugin/passes.h"

namespace profctl::filtering {

// Decisions are attributes, so that clones and OpenMP's outlined regions inherit them. The spaces
// keep programs from using the names.
static const char dropped_attribute[] = "profctl dropped";
static const char atomics_attribute[] = "profctl atomics only";

// In a set of sanitizers: all of them, and fuzzer coverage and tracing too.
constexpr sanitizer_set UNSELECTED = sanitizer_set{1} << SANITIZER_LIMIT;

static std::set<unsigned> asked_for; // by DECL_UID: selected, and not just by default
static bool has_filtered, is_past_lowering;

static tree attribute_of(tree decl, const char *name) {
    return decl ? lookup_attribute(name, DECL_ATTRIBUTES(decl)) : NULL_TREE;
}

// It hides an earlier one of the same name, which other declarations may share.
static void add_attribute(tree decl, const char *name, tree value = NULL_TREE) {
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
}

static uint64_t bits_of(tree function, const char *name) {
    tree attribute = attribute_of(function, name);
    return attribute ? tree_to_uhwi(TREE_VALUE(attribute)) : 0;
}

static void set_bits(tree function, const char *name, uint64_t bits) {
    add_attribute(function, name, build_int_cstu(long_long_unsigned_type_node, bits));
}

static sanitizer_set widened(sanitizer_set dropped) {
    return dropped & UNSELECTED ? enabled_sanitizers() | UNSELECTED : dropped;
}

static sanitizer_set dropped_from(const cgraph_node *node) {
    return widened(bits_of(node->decl, dropped_attribute));
}

static bool is_instrumenting() {
    return enabled_sanitizers() || flag_sanitize_coverage || flag_instrument_function_entry_exit ||
           profile_flag;
}

// These two need the plugin in passes that link-time optimisation moves to the link.
static const char *kind_that_lto_hides() {
    if (flag_sanitize & SANITIZE_THREAD)
        return "-fsanitize=thread";
    return flag_sanitize_coverage && !lookup_attribute_spec(get_identifier("no_sanitize_coverage"))
               ? "-fsanitize-coverage"
               : nullptr;
}

static void before_unit(void *, void *) {
    sanitizer_set enabled = 0;
    bool checks_trap = false;
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const char *option = save_decoded_options[i].orig_option_with_args_text;
        sanitizers_take_option(option, &enabled);
        checks_trap |= starts_with(option, "-fsanitize-trap") ||
                       strcmp(option, "-fsanitize-undefined-trap-on-error") == 0;
    }
    if (char *refusal = sanitizers_refusal(enabled))
        error("profctl: %s", take_string(refusal).c_str());
    if (const char *kind = flag_lto ? kind_that_lto_hides() : nullptr)
        error("profctl: this GCC cannot filter %s under %s", kind, "-flto");
    if (checks_trap)
        mark_traps_of_checks();
}

// Lists with a digest belong to the command, which may remove them at any time.
static void add_lists_to_dependencies(void *, void *) {
    static bool are_added;
    if (std::exchange(are_added, true) || user.digest || !&parse_in || !deps_add_dep)
        return;
    mkdeps *dependencies = cpp_get_deps(parse_in);
    for (const char *path : {user.list_path, user.ignorelist_path})
        if (path && dependencies)
            deps_add_dep(dependencies, path);
}

static bool is_undecided() {
    return is_instrumenting() && !is_past_lowering;
}

// The code of an always_inline function ends up in callers that are not known yet.
static void keep_runtime_informed(tree function, sanitizer_set dropped) {
    bool may_move = attribute_of(function, "always_inline");
    uint64_t wanted = flag_sanitize & ~bits_of(function, "no_sanitize");
    if (wanted & SANITIZE_THREAD && (may_move || gcc_bits_of(dropped) & SANITIZE_THREAD))
        route_compare_exchanges_to_tsan();
    if (wanted & SANITIZE_ADDRESS && user.list && (may_move || dropped & UNSELECTED))
        clear_red_zones_before_leaving();
}

static void decide_on_function() {
    tree function = current_function_decl;
    Choice choice = choose(function);
    sanitizer_set dropped = choice.ignored | (choice.is_selected ? 0 : UNSELECTED);
    if (choice.is_selected && !choice.is_by_default)
        asked_for.insert(DECL_UID(function));
    if (dropped)
        set_bits(function, dropped_attribute, dropped);
    if (dropped || user.ignorelist)
        has_filtered |= remove_early_checks(widened(dropped), !choice.is_selected) || dropped;
    keep_runtime_informed(function, widened(dropped));
}

static bool is_always_inlined(const cgraph_node *node) {
    return attribute_of(node->decl, "always_inline");
}

static void select_callers(cgraph_node *callee) {
    for (const cgraph_edge *call : callee->collect_callers()) {
        tree caller = call->caller->decl;
        sanitizer_set dropped = bits_of(caller, dropped_attribute);
        if (!(dropped & UNSELECTED))
            continue;
        set_bits(caller, dropped_attribute, dropped & ~UNSELECTED);
        explain_selected(caller, "a selected function must be inlined into it");
        if (is_always_inlined(call->caller))
            select_callers(call->caller);
    }
}

// IPA-SRA would move its loads into its callers. The noclone attribute stops that too, but also the
// clones that the program asks for.
static void keep_out_of_callers(cgraph_node *node) {
    tree function = node->decl;
    if (!node->definition || is_always_inlined(node) || DECL_EXTERNAL(function))
        return;
    DECL_UNINLINABLE(function) = 1;
    if (!opt_for_fn(function, flag_ipa_sra))
        return;
    tree options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function);
    options = copy_node(options ? options : optimization_default_node);
    TREE_OPTIMIZATION(options)->x_flag_ipa_sra = 0;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = options;
}

static void guard_boundary() {
    // Under LTO, the callers in other units may lack anything.
    sanitizer_set dropped_anywhere = !flag_lto ? 0 : user.list ? widened(UNSELECTED) : 0;
    for_each_body([&](cgraph_node *node) {
        dropped_anywhere |= dropped_from(node);
        for (const cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (cgraph_node *callee = call->callee->function_symbol();
                dropped_from(node) & ~dropped_from(callee))
                keep_out_of_callers(callee);
    });
    for_each_body([&](cgraph_node *node) {
        bool has_unseen_callers = node->address_taken || (flag_lto && TREE_PUBLIC(node->decl));
        if (has_unseen_callers && dropped_anywhere & ~dropped_from(node))
            keep_out_of_callers(node);
        // -Winline would complain of the boundary.
        if (dropped_anywhere)
            DECL_NO_INLINE_WARNING_P(node->decl) = 1;
    });
}

static void switch_off(cgraph_node *node) {
    tree function = node->decl;
    sanitizer_set dropped = dropped_from(node);
    uint64_t own = bits_of(function, "no_sanitize"), added = gcc_bits_of(dropped) & ~own;
    if (added)
        set_bits(function, "no_sanitize", own | added);
    if (added & SANITIZE_THREAD)
        add_attribute(function, atomics_attribute);
    if (dropped & UNSELECTED) {
        add_attribute(function, "no_sanitize_coverage");
        DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(function) = 1;
    }
}

// GCC has no attribute for this, but gives no red zones to the variables that ASan itself adds.
static void leave_out_ignored_globals() {
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        if (node->dynamically_initialized && is_ignored_global(node->decl, IGNORE_INIT)) {
            node->dynamically_initialized = false;
            has_filtered = true;
        }
        if (!DECL_ARTIFICIAL(node->decl) && is_ignored_global(node->decl, IGNORE_WHOLLY)) {
            DECL_ARTIFICIAL(node->decl) = 1;
            add_attribute(node->decl, "asan odr indicator");
            has_filtered = true;
        }
    }
}

static void before_optimization(void *, void *) {
    is_past_lowering = true;
    if (!is_instrumenting())
        return;
    if (has_filtered)
        stop_relying_on_inliner();
    for_each_body([](cgraph_node *node) {
        if (is_always_inlined(node) && asked_for.count(DECL_UID(node->decl)) &&
            !DECL_IN_SYSTEM_HEADER(node->decl))
            select_callers(node);
    });
    guard_boundary();
    for_each_body(switch_off);
    if (user.ignorelist && flag_sanitize & SANITIZE_ADDRESS)
        leave_out_ignored_globals();
    if (has_filtered)
        add_toplevel_asm(FILTERED_SECTION_ASSEMBLY, strlen(FILTERED_SECTION_ASSEMBLY));
}

static bool keeps_only_atomics() {
    return attribute_of(current_function_decl, atomics_attribute);
}

// The constructors that start a sanitizer are made too late for a decision.
static bool is_unselected(tree function) {
    return bits_of(function, dropped_attribute) & UNSELECTED ||
           (user.list && DECL_ARTIFICIAL(function) && DECL_NAME(function) &&
            starts_with(IDENTIFIER_POINTER(DECL_NAME(function)), "_sub_"));
}

static void override_gate(void *data, void *) {
    bool &runs = *static_cast<bool *>(data);
    const char *pass = current_pass && current_pass->name ? current_pass->name : "";
    if (starts_with(pass, "tsan") && keeps_only_atomics())
        runs = strcmp(pass, "tsan0") != 0 || !optimize;
    // GCC 11 does not know the attribute.
    else if (starts_with(pass, "sancov") && is_unselected(current_function_decl))
        runs = false;
}

struct FunctionPass : gimple_opt_pass {
    bool (*is_wanted)();
    void (*step)();

    FunctionPass(const char *name, bool (*is_wanted)(), void (*step)())
        : gimple_opt_pass(pass_named(GIMPLE_PASS, name), g), is_wanted(is_wanted), step(step) {}

    opt_pass *clone() override {
        return new FunctionPass(name, is_wanted, step);
    }

    bool gate(function *) override {
        return is_wanted();
    }

    unsigned execute(function *) override {
        step();
        return 0;
    }
};

static void add_after_each(const char *plugin, const char *other, opt_pass *pass) {
    register_pass_info info = {pass, other, 0, PASS_POS_INSERT_AFTER};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace profctl::filtering

void profctl::start_filter_mode(const char *plugin) {
    register_callback(plugin, PLUGIN_START_UNIT, filtering::before_unit, nullptr);
    register_callback(plugin, PLUGIN_INCLUDE_FILE, filtering::add_lists_to_dependencies, nullptr);
    register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, filtering::before_optimization, nullptr);
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, filtering::override_gate, nullptr);
    add_pass(plugin,
             new filtering::FunctionPass("*profctl_filter", filtering::is_undecided,
                                         filtering::decide_on_function),
             PASS_POS_INSERT_BEFORE, "omplower");
    for (const char *tsan : {"tsan", "tsan0"})
        filtering::add_after_each(plugin, tsan,
                                  new filtering::FunctionPass("*profctl_accesses",
                                                              filtering::keeps_only_atomics,
                                                              filtering::remove_access_checks));
}
