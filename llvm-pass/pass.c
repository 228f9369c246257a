// The order of the steps, for each kind of instrumentation.
#include "format/record.h"
#include "llvm-pass/filter_mode.h"
#include "llvm-pass/guards.h"
#include "llvm-pass/shim.h"
#include "llvm-pass/unit.h"

static struct settings settings;
static char *settings_problem;
static bool mode_given;

// One clang process may compile several units, one after the other.
static struct unit unit;
static struct {
    bool started, frontend, failed;
} progress;

const char *const *pass_option_keys(void) {
    return setting_keys;
}

void pass_set_option(const char *key, const char *value) {
    mode_given |= strcmp(key, "mode") == 0;
    if (!settings_problem)
        settings_problem = settings_set(&settings, key, value);
}

static bool succeeded(char *problem) {
    if (problem) {
        shim_error(unit.module, problem);
        progress.failed = true;
    }
    free(problem);
    return !progress.failed;
}

static void free_unit(struct unit *done) {
    for (size_t i = 0; i < done->function_count; i++) {
        free(done->functions[i].name);
        free(done->functions[i].counters_name);
        free(done->functions[i].notes);
        mapping_free(&done->functions[i].mapping);
    }
    free(done->functions);
    free(done->mapped_files);
    free(done->fact_files);
    named_macros_free(&done->named_macros);
    plan_free(&done->plan);
    sources_free(&done->sources);
}

// Conditions come from clang's own bitmaps, so a unit that has any is built as in hit mode.
static void choose_mode(LLVMModuleRef module) {
    static bool asks_for_probes;
    asks_for_probes |= settings.mode == MODE_PROBE;
    if (asks_for_probes)
        settings.mode = frontend_has_conditions(module) ? MODE_HIT : MODE_PROBE;
}

static void begin_unit(LLVMModuleRef module) {
    static bool settings_finished;
    if (!settings_finished && !settings_problem)
        settings_problem = settings_finish(&settings);
    if (!settings_problem)
        settings_problem = settings_set_target(&settings, LLVMGetTarget(module));
    settings_finished = true;
    unit = (struct unit){.module = module, .settings = &settings, .section = LIST_IR};
    progress.started = true;
    if (settings_problem) {
        succeeded(select_format("%s", settings_problem));
        return;
    }
    if (settings.mode == MODE_FILTER)
        return;
    choose_mode(module);
    guards_choose(module, settings.mode == MODE_PROBE);
    progress.frontend = frontend_is_instrumented(module) || mode_has_witnesses(settings.mode);
    if (!progress.frontend) {
        middle_end_read(&unit);
        succeeded(trained_apply(&unit));
        return;
    }
    unit.section = LIST_FRONTEND;
    if (!succeeded(frontend_read(&unit)))
        return;
    choose_functions(&unit);
    if (mode_has_witnesses(settings.mode))
        initializers_select(&unit);
    frontend_filter(&unit);
    if (mode_has_witnesses(settings.mode))
        succeeded(witness_insert(&unit));
    if (settings.mode == MODE_PROBE)
        frontend_remove_counters(&unit);
}

// With only a list, the pass filters and clang's own options decide how counters are updated.
static bool promises_counts(void) {
    return settings.hook_given || mode_given || getenv("PROFCTL_MODE");
}

static void take_update_option(const char *argument, void *single) {
    if (starts_with(argument, "-fprofile-update="))
        *(bool *)single = strcmp(argument, "-fprofile-update=single") == 0;
}

static bool wants_atomic_counters(void) {
    bool single = false;
    // A microcontroller has no 64-bit atomics, nor a library that stands in for them.
    if (!progress.frontend || settings.mode != MODE_COUNT || settings.is_firmware)
        return false;
    each_compiler_argument(take_update_option, &single);
    return !single;
}

static void take_lto_option(const char *argument, void *uses_lto) {
    if (strcmp(argument, "-flto") == 0 || starts_with(argument, "-flto=") ||
        strcmp(argument, "-fno-lto") == 0)
        *(bool *)uses_lto = strcmp(argument, "-fno-lto") != 0;
}

// lld puts what LTO makes after all other inputs, and so after the runtime.
static bool may_follow_runtime(void) {
    bool uses_lto = false;
    if (promises_counts() && settings.hook != HOOK_NEVER && !settings.section &&
        has_live_bytes(&unit))
        each_compiler_argument(take_lto_option, &uses_lto);
    return uses_lto;
}

static void finish_counters(void) {
    counters_find(&unit);
    if (unit.counted_functions && promises_counts())
        counters_harden(&unit, wants_atomic_counters());
    if (settings.section || settings.is_firmware)
        counters_move(&unit);
    if (settings.is_firmware)
        firmware_remove_tables(unit.module);
    if (succeeded(emit_unit(&unit)) && !has_live_bytes(&unit) && getenv(STOP_IF_PLAIN_VARIABLE))
        shim_abandon_unit();
    if (may_follow_runtime())
        counters_pad(&unit);
}

// --coverage beside frontend instrumentation, which knows only some of the functions.
static void hide_from_gcov_too(void) {
    struct unit gcov = {.module = unit.module, .settings = &settings, .section = LIST_IR};
    middle_end_read(&gcov);
    middle_end_hide(&gcov, false);
    free_unit(&gcov);
}

static void handle(enum pass_event event) {
    switch (event) {
    case EVENT_START:
        break;
    case EVENT_CONTEXT_SENSITIVE:
        unit.section = LIST_CS_IR;
        middle_end_hide(&unit, false);
        break;
    case EVENT_BEFORE_GCOV:
        if (progress.frontend)
            hide_from_gcov_too();
        else
            middle_end_hide(&unit, false);
        break;
    case EVENT_BEFORE_GENERATE:
        middle_end_hide(&unit, false);
        break;
    case EVENT_BEFORE_USE:
        // In a large program, LLVM would otherwise favour size wherever it has no profile.
        if (settings.list)
            shim_default_option("pgso-cold-code-only", "true");
        middle_end_hide(&unit, true);
        break;
    case EVENT_AFTER_GCOV:
    case EVENT_AFTER_GENERATE:
    case EVENT_AFTER_USE:
        middle_end_restore(&unit);
        break;
    case EVENT_BEFORE_LOWERING:
        // A count that waits in a register for the end of a loop is lost in a kill.
        if (promises_counts())
            shim_default_option("do-counter-promotion", "false");
        // A build for a report needs the tables that these would move out of the program.
        if (settings.digest && mode_measures_lines(settings.mode)) {
            shim_forget_option("profile-correlate");
            shim_forget_option("debug-info-correlate");
        }
        if (!progress.frontend)
            middle_end_identify(&unit);
        break;
    case EVENT_AFTER_LOWERING:
        if (!unit.id)
            finish_counters();
        break;
    case EVENT_END:
        if (unit.id && settings.list && progress.frontend)
            linkage_prefer_instrumented(&unit);
        break;
    }
}

void pass_handle(enum pass_event event, LLVMModuleRef module) {
    // At -O0, IR instrumentation comes before the start of the pipeline.
    if (!progress.started)
        begin_unit(module);
    if (!progress.failed && settings.mode == MODE_FILTER)
        succeeded(filter_mode_handle(&unit, event));
    else if (!progress.failed)
        handle(event);
    if (event == EVENT_END) {
        free_unit(&unit);
        memset(&progress, 0, sizeof progress);
    }
}
