// The entry point, and the order in which the plugin's parts run among GCC's passes.
#include "gcc-plugin/plugin.h"

#include "gcc-plugin/copies.h"
#include "gcc-plugin/counters.h"
#include "gcc-plugin/descriptor.h"
#include "gcc-plugin/early_calls.h"
#include "gcc-plugin/filter.h"
#include "gcc-plugin/filter_mode.h"
#include "gcc-plugin/marks.h"
#include "gcc-plugin/passes.h"
#include "gcc-plugin/plain.h"
#include "gcc-plugin/selection.h"
#include "gcc-plugin/tail_calls.h"
#include "gcc-plugin/trained.h"
#include "gcc-plugin/unfolded.h"
#include "gcc-plugin/unit_record.h"
#include "gcc-plugin/witness_cost.h"
#include "gcc-plugin/witnesses.h"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace profctl {

settings user;
bool wants_probes;

namespace {

bool has_selection;

bool is_profiling() {
    return !in_lto_p && (wants_counters() || flag_test_coverage || flag_branch_probabilities);
}

void before_genericizing(void *data, void *) {
    // C++ notes where the function ends only after this, and the parser stands there.
    function *body = DECL_STRUCT_FUNCTION(static_cast<tree>(data));
    if (body && !body->function_end_locus)
        body->function_end_locus = input_location;
    mark_function(static_cast<tree>(data));
    remove_shields(static_cast<tree>(data));
}

void before_unit(void *, void *data) {
    load_trained_profile();
    if (!is_profiling())
        return;
    // In a build for a report, the user's own filters would make selected code look unbuilt.
    if (user.digest && mode_measures_lines(user.mode))
        flag_profile_filter_files = flag_profile_exclude_files = nullptr;
    withhold_profile_options();
    if (!mode_has_witnesses(user.mode) || !wants_counters() || lang_GNU_Fortran())
        return;
    const auto *plugin = static_cast<const char *>(data);
    watch_preprocessor();
    prepare_marks(plugin);
    register_callback(plugin, PLUGIN_PRE_GENERICIZE, before_genericizing, nullptr);
    if (!pch_file && !flag_modules)
        keep_conditions_unfolded(plugin);
}

// A list with a digest belongs to the command: it never changes, and may be removed at any time.
void add_list_to_dependencies(void *, void *) {
    static bool is_added;
    if (is_added || !user.list_path || user.digest || !&parse_in || !deps_add_dep)
        return;
    is_added = true;
    if (mkdeps *dependencies = cpp_get_deps(parse_in))
        deps_add_dep(dependencies, user.list_path);
}

void after_parsing_function(void *function, void *) {
    if (is_profiling())
        note_definition(static_cast<tree>(function));
}

void before_pass(void *data, void *) {
    const auto *pass = static_cast<const opt_pass *>(data);
    auto is = [&](const char *name) { return pass->name && strcmp(pass->name, name) == 0; };
    if (!is_profiling())
        return;
    strengthen_for_output(is("final"));
    if (is("lower")) {
        // A finished program is not to name the results directory.
        if (selection_of(current_function_decl) && !user.trained_path)
            disclose_profile_options();
        mark_case_labels();
    } else if (is("profile") && pass->type == SIMPLE_IPA_PASS) {
        hide_unselected_functions();
        choose_counter_updates();
        show_trained_names();
    }
}

// A function that sets witnesses is neither const nor pure, or GCC could drop or move its calls.
void admit_side_effects(cgraph_node *function) {
    if (!selection_of(function->decl))
        return;
    function->set_const_flag(false, false);
    function->set_pure_flag(false, false);
}

void before_optimization(void *, void *) {
    if (!is_profiling())
        return;
    has_selection = finish_selection();
    resume_folding();
    if (mode_has_witnesses(user.mode)) {
        for_each_body(admit_side_effects);
        insert_witnesses();
    }
    if (has_selection)
        return;
    // The launcher wants to know of selected code that was never needed, and then compiles again.
    // So it must if the plugin prepared code for witnesses that was not selected after all.
    if ((!selected_functions().empty() || has_held_back_folding() || unit_plan.fact_count) &&
        wants_counters() && getenv(RECORD_COPY_VARIABLE))
        emit_record({}, {});
    compile_plainly();
}

void after_profile_pass() {
    restore_names();
    reveal_unselected_functions();
    if (!wants_counters())
        return;
    for_each_body([](cgraph_node *function) {
        if (user.mode == MODE_HIT)
            count_before_tail_calls();
        rewrite_counter_updates();
        guard_thread_storage(function);
        if (flag_sanitize & SANITIZE_THREAD)
            make_witnesses_atomic();
        cgraph_edge::rebuild_edges();
    });
    rename_instrumented_groups();
}

void after_stock_unit() {
    if (!has_selection || !wants_counters())
        return;
    StockUnit unit = read_stock_unit();
    Notes notes = finish_notes();
    bool has_counters = !unit.functions.empty();
    if (!has_counters && !wants_probes) {
        unit.version = notes.version;
        unit.stamp = notes.stamp;
        unit.gcda_path = take_string(path_canonical(aux_base_name, nullptr)) + ".gcda";
    }
    uint64_t id = emit_record(unit, notes);
    if (!uses_our_runtime() || (!has_counters && !witness_variable()))
        return;
    if (!has_profile_info_section())
        remove_stock_unit();
    emit_descriptor(unit, id);
}

void after_unit(void *, void *) {
    if (in_lto_p && !flag_wpa && asm_out_file)
        pad_counter_section();
}

struct UnitPass : simple_ipa_opt_pass {
    void (*step)();

    UnitPass(const char *name, void (*step)())
        : simple_ipa_opt_pass(pass_named(SIMPLE_IPA_PASS, name), g), step(step) {}

    bool gate(function *) override {
        return has_selection;
    }

    unsigned execute(function *) override {
        step();
        return 0;
    }
};

// GCC makes its tables after the last simple pass. The summaries are the first thing to follow.
struct AfterTables : ipa_opt_pass_d {
    AfterTables()
        : ipa_opt_pass_d(pass_named(IPA_PASS, "*profctl_unit"), g, after_stock_unit, nullptr,
                         nullptr, nullptr, nullptr, nullptr, 0, nullptr, nullptr) {}

    bool gate(function *) override {
        return has_selection;
    }
};

// Uses nothing of GCC's, whose functions may not be the ones that the plugin was built for. GCC's
// own check also compares the installation prefix, which package managers rewrite.
bool is_our_compiler(const char *path, const plugin_gcc_version &running) {
    auto target_of = [](const plugin_gcc_version &version) {
        const char *option = strstr(version.configuration_arguments, "--target=");
        return option ? std::string(option + strlen("--target="), option + strcspn(option, " "))
                      : std::string("its host");
    };
    if (strcmp(running.basever, gcc_version.basever) == 0 &&
        strcmp(running.datestamp, gcc_version.datestamp) == 0 &&
        target_of(running) == target_of(gcc_version))
        return true;
    fprintf(stderr,
            "profctl: %s was built for GCC version %s (%s, %s), but this is %s (%s, %s)\n"
            "         'profctl flags --cc COMPILER --compile' names the right plugin\n",
            path, gcc_version.basever, gcc_version.datestamp, target_of(gcc_version).c_str(),
            running.basever, running.datestamp, target_of(running).c_str());
    return false;
}

// A unit that has counters anyway is built as in hit mode, so that they stay of use. So is Fortran,
// whose branches come from counters.
void start_probe_mode() {
    wants_probes = !has_counter_options() && !flag_test_coverage && !lang_GNU_Fortran();
    if (wants_probes)
        return;
    user.mode = MODE_HIT;
    profile_arc_flag = flag_test_coverage = 1;
}

// GCC hands a plugin its values with one character cut off for each '=' in them, so they are taken
// from the command line instead.
void read_options(const plugin_name_args &plugin) {
    char *fault = nullptr;
    std::string prefix = std::string(plugin.base_name) + "-";
    for (unsigned i = 0; i < save_decoded_options_count && !fault; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index != OPT_fplugin_arg_ || !starts_with(option.arg, prefix.c_str()))
            continue;
        const char *key = option.arg + prefix.size(), *end = key + strcspn(key, "=");
        fault = settings_set(&user, std::string(key, end).c_str(), *end ? end + 1 : nullptr);
    }
    if (!fault)
        fault = settings_finish(&user);
    if (!fault)
        fault = settings_set_target(&user, PROFCTL_TRIPLE);
    if (!fault)
        return;
    fprintf(stderr, "profctl: %s\n", fault);
    exit(FATAL_EXIT_CODE);
}

} // namespace
} // namespace profctl

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
    using namespace profctl;
    if (!is_our_compiler(plugin->full_name, *version))
        exit(FATAL_EXIT_CODE);
    const char *name = plugin->base_name;
    register_callback(name, PLUGIN_FINISH_UNIT, after_unit, nullptr);
    add_witness_passes(name);
    // The link may run in another directory, where the list is not found; nor does it need one.
    if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0)
        return 0;
    read_options(*plugin);
    if (user.mode == MODE_FILTER) {
        start_filter_mode(name);
        return 0;
    }
    if (user.mode == MODE_PROBE)
        start_probe_mode();
    register_callback(name, PLUGIN_START_UNIT, before_unit, const_cast<char *>(name));
    register_callback(name, PLUGIN_INCLUDE_FILE, add_list_to_dependencies, nullptr);
    register_callback(name, PLUGIN_FINISH_PARSE_FUNCTION, after_parsing_function, nullptr);
    register_callback(name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
    register_callback(name, PLUGIN_ALL_IPA_PASSES_START, before_optimization, nullptr);
    add_pass(name, new UnitPass("*profctl_counters", after_profile_pass), PASS_POS_INSERT_AFTER,
             "profile");
    add_pass(name, new UnitPass("*profctl_mark", expect_stock_unit), PASS_POS_INSERT_AFTER,
             "emutls");
    add_pass(name, new AfterTables, PASS_POS_INSERT_BEFORE, "whole-program");
    return 0;
}
