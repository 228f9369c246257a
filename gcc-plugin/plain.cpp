#include "gcc-plugin/plain.h"

namespace profctl {

// What the optimisation level alone gives.
static const gcc_options &level_defaults() {
    static gcc_options *defaults;
    if (defaults)
        return *defaults;
    defaults = XNEW(gcc_options);
    std::vector<gcc_options> given(1);
    init_options_struct(defaults, given.data());
    cl_option_handlers handlers;
    set_default_handlers(&handlers, nullptr);
    default_options_optimization(defaults, given.data(), save_decoded_options,
                                 save_decoded_options_count, UNKNOWN_LOCATION,
                                 lang_hooks.option_lang_mask(), &handlers, global_dc);
    return *defaults;
}

// By name, since the options differ among versions.
static const char *const implied_by_profiles[] = {"fbranch-probabilities",
                                                  "fprofile-values",
                                                  "fvpt",
                                                  "fprofile-reorder-functions",
                                                  "finline-functions",
                                                  "fipa-cp",
                                                  "fipa-cp-clone",
                                                  "fipa-bit-cp",
                                                  "fdevirtualize-speculatively",
                                                  "fpeel-loops",
                                                  "ftracer",
                                                  "fpredictive-commoning",
                                                  "fsplit-loops",
                                                  "funswitch-loops",
                                                  "fgcse-after-reload",
                                                  "ftree-loop-vectorize",
                                                  "ftree-slp-vectorize",
                                                  "fvect-cost-model=",
                                                  "fversion-loops-for-strides",
                                                  "ftree-loop-distribute-patterns",
                                                  "ftree-loop-distribution",
                                                  "floop-interchange",
                                                  "floop-unroll-and-jam",
                                                  "funroll-loops"};

static void reset_implied_options() {
    auto *defaults = const_cast<gcc_options *>(&level_defaults());
    for (const char *name : implied_by_profiles) {
        size_t index = find_opt(name, CL_COMMON);
        if (index >= cl_options_count)
            continue;
        auto value = [&](gcc_options *options) {
            return static_cast<int *>(option_flag_var(index, options));
        };
        bool is_about_profiles = index == OPT_fbranch_probabilities || index == OPT_fprofile_values;
        if (value(defaults) && (is_about_profiles || !*value(&global_options_set)))
            *value(&global_options) = *value(defaults);
    }
    // These follow from the others, but not from the little unrolling that a level may bring.
    bool unrolls =
        flag_unroll_all_loops || (flag_unroll_loops && global_options_set.x_flag_unroll_loops);
    if (!global_options_set.x_flag_web)
        flag_web = unrolls;
    if (!global_options_set.x_flag_rename_registers)
        flag_rename_registers = unrolls;
    if (!global_options_set.x_flag_cunroll_grow_size)
        flag_cunroll_grow_size = unrolls || flag_peel_loops || optimize >= 3;
}

// A function's options, as they would be without the profile options.
static tree plain_options(tree options) {
    cl_optimization current;
    cl_optimization_save(&current, &global_options, &global_options_set);
    std::vector<gcc_options> given(1, global_options_set);
    cl_optimization_restore(&global_options, &global_options_set, TREE_OPTIMIZATION(options));
    reset_implied_options();
    targetm.override_options_after_change();
    tree plain = build_optimization_node(&global_options, &global_options_set);
    cl_optimization_restore(&global_options, &global_options_set, &current);
    global_options_set = given[0];
    return plain;
}

void optimize_without_profile(tree function) {
    tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function);
    options = plain_options(options ? options : optimization_default_node);
}

static std::map<unsigned, size_t> withheld_options; // from a position to the option that was there

void withhold_profile_options() {
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        size_t &index = save_decoded_options[i].opt_index;
        const char *name = index < cl_options_count ? cl_options[index].opt_text : "";
        const char *text = save_decoded_options[i].orig_option_with_args_text;
        bool is_ours = starts_with(name, "-fplugin") && strstr(text, "profctl");
        if (is_ours || starts_with(name, "-fprofile") || index == OPT_ftest_coverage)
            withheld_options[i] = std::exchange(index, OPT_SPECIAL_ignore);
    }
}

void disclose_profile_options() {
    for (auto [position, index] : std::exchange(withheld_options, {}))
        save_decoded_options[position].opt_index = index;
}

void compile_plainly() {
    bool implies_options = flag_profile_values || flag_branch_probabilities;
    switch_counters_off();
    wants_probes = false;
    if (!implies_options)
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        if (DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl))
            optimize_without_profile(node->decl);
    optimization_default_node = plain_options(optimization_default_node);
    optimization_current_node = optimization_default_node;
    cl_optimization_restore(&global_options, &global_options_set,
                            TREE_OPTIMIZATION(optimization_default_node));
    flag_profile_values = 0;
    flag_profile_use = 0;
}

} // namespace profctl
