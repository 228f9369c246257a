#include "cli/commands/pgo_phase.h"

#include "cli/base/file.h"
#include "cli/commands/options.h"
#include "cli/launcher/pgo_unit.h"
#include "cli/pgo/summary.h"
#include "cli/pgo/training.h"
#include "cli/store/paths.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/store/training_profile.h"
#include "cli/warm/user_build.h"
#include "format/slot.h"

#include <stdio.h>

static bool is_pgo_mode(enum mode mode) {
    return mode == MODE_PGO || mode == MODE_USE;
}

static bool uses_profile(const struct phase *phase) {
    return phase->mode == MODE_USE || phase->is_second_round;
}

// The saved list is parsed again, since the tree may have moved.
static bool add_trained_list(const char *dir, struct arguments *arguments, char **list_path,
                             struct error *error) {
    struct selection saved = {0};
    bool added = selection_load(dir, &saved, error);
    if (added && saved.origin != SELECTION_ALL && is_pgo_mode(saved.mode)) {
        const struct option_spec *spec = selection_options;
        while (!equal(spec->name, "list"))
            spec++;
        *list_path = store_path(dir, STORE_PGO_LIST);
        added =
            file_replace(*list_path,
                         (struct span){(const uint8_t *)saved.list_text, strlen(saved.list_text)},
                         error) &&
            arguments_add(arguments, spec, *list_path, error);
    }
    selection_free(&saved);
    return added;
}

static bool select_code(const struct phase *phase, const struct arguments *given,
                        struct selection *selection, struct error *error) {
    struct arguments arguments = {0};
    ARRAY_EACH (option, &given->options)
        ARRAY_ADD(&arguments.options, *option);
    char *list_path = NULL;
    bool selected =
        (!uses_profile(phase) || selection_is_given(given) || !selection_is_saved(phase->dir) ||
         add_trained_list(phase->dir, &arguments, &list_path, error)) &&
        selection_from_arguments(&arguments, phase->mode, selection, error);
    free(list_path);
    arguments_free(&arguments);
    return selected;
}

static bool prepare_profile(const struct phase *phase, struct buffer *summary,
                            struct error *error) {
    if (!uses_profile(phase))
        return use_plan_remove(phase->dir, error);
    struct use_plan plan = {.allows_stale = phase->allows_stale,
                            .trains_again = phase->is_second_round};
    return training_prepare(phase->dir, &plan, summary, error) &&
           (!phase->is_second_round || training_has_clang(phase->dir) ||
            fail(error, STATUS_USAGE,
                 "--context-sensitive is for clang, and GCC built all that was trained")) &&
           use_plan_save(phase->dir, &plan, error);
}

// Replaces the message of build_end, which speaks of measuring.
static void explain_refusals(const struct phase *phase, const struct steps *steps,
                             struct error *error) {
    enum { SHOWN_LIMIT = 20 };
    struct strings lines = {0};
    bool is_stale = false;
    ARRAY_EACH (step, steps) {
        if (step->outcome != STEP_UNMEASURED || step->is_configure_check)
            continue;
        is_stale |= after_prefix(step->reason, PGO_STALE_PREFIX) != NULL;
        strings_adopt(&lines, after_prefix(step->reason, PGO_STALE_PREFIX)
                                  ? xstrdup(step->reason)
                                  : xasprintf("%s was built without %s: %s", step->output,
                                              phase->mode == MODE_USE ? "a profile" : "counters",
                                              step->reason));
    }
    strings_sort_unique(&lines);
    struct buffer message = {0};
    for (size_t i = 0; i < lines.count && i < SHOWN_LIMIT; i++)
        buffer_printf(&message, "%s%s", i ? "\n" : "", lines.items[i]);
    if (lines.count > SHOWN_LIMIT)
        buffer_printf(&message, "\nand %zu more", lines.count - SHOWN_LIMIT);
    if (is_stale)
        buffer_add_text(&message,
                        "\ntrain again, or give --allow-stale to build these without a profile");
    if (message.size)
        error_set(error, STATUS_DATA, "%s", message.data);
    buffer_free(&message);
    strings_free(&lines);
}

// A build that changed nothing would leave the user with a slower program and no word of it.
static void check_effect(const struct phase *phase, const struct steps *steps,
                         struct error *error) {
    size_t compiles = 0;
    size_t optimized = 0;
    ARRAY_EACH (step, steps) {
        compiles += step->compiles && !step->is_configure_check;
        optimized += step->outcome == STEP_OPTIMIZED && !step->is_configure_check;
    }
    if (phase->mode == MODE_USE && !optimized && !(compiles && phase->allows_stale))
        error_set(error, STATUS_DATA, "the build compiled nothing with the profile\n%s",
                  compiles ? "none of what it compiled ran in the training"
                           : "no compiler call was seen; see 'profctl help build'");
}

static void judge_build(const struct phase *phase, bool succeeded, struct error *error) {
    struct steps steps = {0};
    bool is_sound = build_end(phase->dir, error);
    bool is_logged = steps_load(phase->dir, &steps, error);
    if (is_logged && !is_sound)
        explain_refusals(phase, &steps, error);
    else if (is_logged && succeeded)
        check_effect(phase, &steps, error);
    steps_free(&steps);
}

static int run_build(const struct phase *phase, const struct selection *selection,
                     char *const *command, struct error *error) {
    char *discarded = store_path(phase->dir, STORE_PGO_DISCARDED);
    struct strings environment = {0};
    strings_adopt(&environment, concat(RESULTS_DIR_VARIABLE "=", discarded, NULL));
    strings_add(&environment, SESSION_VARIABLE "=build");
    struct user_command user = {.words = command, .environment = &environment};
    if (build_begin(selection, phase->dir, &environment, error) && build_run_command(&user, error))
        judge_build(phase, !user.status, error);
    tree_remove(discarded, NULL);
    strings_free(&environment);
    free(discarded);
    return user.status ? user.status : (int)error->status;
}

int phase_run(const struct phase *phase, const struct arguments *arguments, char *const *command,
              struct error *error) {
    struct selection selection = {0};
    struct buffer summary = {0};
    int status = select_code(phase, arguments, &selection, error) &&
                         results_dir_create(phase->dir, error) &&
                         prepare_profile(phase, &summary, error)
                     ? run_build(phase, &selection, command, error)
                     : (int)error->status;
    // Last, where the output of the build does not bury it.
    if (!status && phase->mode == MODE_USE) {
        if (!summarize_use(phase->dir, &selection, &summary, error))
            status = (int)error->status;
        fwrite(summary.data, 1, summary.size, stdout);
    }
    buffer_free(&summary);
    selection_free(&selection);
    return status;
}

bool is_pgo_build(const struct arguments *arguments) {
    const char *mode = option_value(arguments, "mode");
    return (mode && is_pgo_mode(name_index(mode_names, mode))) ||
           option_value(arguments, "allow-stale") || option_value(arguments, "context-sensitive");
}

int pgo_build(const struct arguments *arguments, struct error *error) {
    const char *mode = option_value(arguments, "mode");
    char *dir = results_dir_path(arguments);
    struct phase phase = {dir, mode ? (enum mode)name_index(mode_names, mode) : MODE_HIT,
                          option_value(arguments, "allow-stale") != NULL,
                          option_value(arguments, "context-sensitive") != NULL};
    // The last build finds a second round by itself.
    phase.is_second_round &= phase.mode == MODE_PGO;
    bool is_usable =
        (is_pgo_mode(phase.mode) ||
         fail(error, STATUS_USAGE,
              "--allow-stale and --context-sensitive need --mode pgo or use")) &&
        (arguments->operands.count ||
         fail(error, STATUS_USAGE, "build needs a command after --\nsee 'profctl help build'"));
    int status = is_usable ? phase_run(&phase, arguments, arguments->operands.items, error)
                           : (int)error->status;
    free(dir);
    return status;
}
