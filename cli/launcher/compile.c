#include "cli/launcher/compile.h"

#include "cli/base/file.h"
#include "cli/launcher/database_entry.h"
#include "cli/launcher/disabled_lines.h"
#include "cli/launcher/draft.h"
#include "cli/launcher/filter_flags.h"
#include "cli/launcher/flags.h"
#include "cli/launcher/link.h"
#include "cli/launcher/stock_compile.h"
#include "cli/store/backdate.h"
#include "cli/store/paths.h"
#include "cli/store/records.h"
#include "cli/store/saved_selection.h"
#include "format/hash.h"
#include "format/record.h"
#include "intercept/names.h"
#include "select/path.h"

#include <unistd.h>

// A record holds the hashes of its files, so even an edited comment must miss a compiler cache.
static uint64_t digest_of(const struct job *job, const char *list) {
    uint64_t digest = options_key(job->selection);
    digest = list ? hash_text(digest, list) : digest;
    ARRAY_EACH (path, &job->scope.files)
        if (!after_prefix(*path, "/usr/include/") && !after_prefix(*path, "/usr/lib/"))
            digest = hash_word(digest, file_hash(*path));
    // No cache looks into -fpass-plugin's file.
    return hash_word(digest, output_state(job->toolchain.plugin));
}

// clang gives no counters to system headers, which -isystem makes of a project's own.
static void reveal_system_headers(const struct job *job, struct strings *flags) {
    ARRAY_EACH (dir, &job->call->include_dirs) {
        char *folder = dir->is_system ? path_canonical(dir->path, NULL) : NULL;
        for (size_t i = 0; folder && i < job->scope.files.count; i++) {
            const char *name = path_below(job->scope.files.items[i], folder);
            if (!name || input_kind_of(name) != INPUT_OTHER)
                continue;
            if (job->toolchain.major < 17) {
                strings_adopt(flags, concat("--no-system-header-prefix=", name, NULL));
                strings_add(flags, "-w");
            } else if (!strings_contain(flags, "-system-headers-coverage")) {
                strings_add_all(flags, (char *[]){"-Xclang", "-mllvm", "-Xclang",
                                                  "-system-headers-coverage", NULL});
            }
        }
        free(folder);
    }
}

static bool add_plugin_flags(struct job *job, const struct pgo_compile *pgo, struct strings *flags,
                             struct error *error) {
    struct strings names = {0};
    scope_names(&job->scope, &names);
    char *list = scope_list(job->selection, &names);
    char *list_path = list ? list_store(job->dir, list, error) : NULL;
    struct instrumentation instrumentation = {
        .toolchain = &job->toolchain,
        .selection = job->selection,
        .dir = job->dir,
        .list_path = list_path,
        .digest = digest_of(job, list) + pgo->digest,
        .trained_path = pgo->trained_path,
        .keeps_remarks = job->call->has_remarks,
        .has_own_profiling = job->call->has_own_profiling,
    };
    bool stored = !list || list_path;
    if (job->selection->mode == MODE_FILTER)
        stored = stored && add_filter_flags(&instrumentation, flags, error);
    else
        add_compile_flags(&instrumentation, flags);
    ARRAY_EACH (flag, &pgo->flags)
        strings_add(flags, *flag);
    if (job->toolchain.family == FAMILY_CLANG && mode_measures_lines(job->selection->mode) &&
        !selects_anywhere(job->selection))
        reveal_system_headers(job, flags);
    // The driver would add compiler-rt, which need not be installed.
    if (job->toolchain.family == FAMILY_CLANG && job->step.links &&
        job->selection->mode != MODE_FILTER &&
        !takes_stock_runtime(job->selection, &job->toolchain) && !job->call->has_own_profiling)
        strings_add_all(flags, (char *[]){WITHOUT_COMPILER_RT, NULL});
    if (job->call->uses_legacy_passes)
        strings_add(flags, "-fno-legacy-pass-manager");
    free(list_path);
    free(list);
    strings_free(&names);
    return stored;
}

// One try at compiling with the plugin.
struct attempt {
    struct strings flags;
    struct pgo_compile pgo;
    const char *draft; // where the output goes
    char *copy_path;   // where the plugin copies its records
};

static bool has_cache(const struct job *job) {
    char *real = path_canonical(job->toolchain.command.items[0], NULL);
    bool found = names_wrapper(real) && !names_remote_wrapper(real);
    ARRAY_EACH (wrapper, &job->call->wrappers)
        found |= !names_remote_wrapper(*wrapper);
    free(real);
    return found;
}

// The compile stays on this machine and starts from the real source, since a remote compiler has no
// plugin and preprocessed text has other positions.
static void make_environment(const struct job *job, const struct attempt *attempt,
                             struct strings *environment) {
    static const char *const replaced[] = {
        "PROFCTL_LIST=", "PROFCTL_IGNORELIST=", (RECORD_COPY_VARIABLE "="),
        "CCACHE_NOCPP2=", "DISTCC_HOSTS="};
    strings_adopt(environment, concat(RECORD_COPY_VARIABLE "=", attempt->copy_path, NULL));
    strings_add_all(environment,
                    (char *[]){"CCACHE_CPP2=1", "DISTCC_HOSTS=localhost", "ICECC=no", NULL});
    if (job->call->stage != STAGE_OBJECT)
        strings_add(environment, "CCACHE_DISABLE=1");
    else if (!has_cache(job) && !attempt->pgo.trained_path)
        strings_add(environment, STOP_IF_PLAIN_VARIABLE "=1"); // clang then writes no object
    for (char **entry = environ; *entry; entry++) {
        size_t i = 0;
        while (i < LENGTH(replaced) && !after_prefix(*entry, replaced[i]))
            i++;
        if (i == LENGTH(replaced))
            strings_add(environment, *entry);
    }
}

// On ccache's command line, these would override the environment above.
static bool is_left_out(const char *wrapper) {
    return is_wrapper_setting(wrapper)
               ? starts_with(wrapper, "run_second_cpp=") || starts_with(wrapper, "prefix_command=")
               : names_remote_wrapper(wrapper);
}

static int run_attempt(struct job *job, const struct attempt *attempt, enum voice voice) {
    bool uses_cache = job->call->stage == STAGE_OBJECT;
    struct strings argv = {0};
    ARRAY_EACH (wrapper, &job->call->wrappers)
        if (uses_cache && !is_left_out(*wrapper))
            strings_add(&argv, *wrapper);
    strings_add(&argv, job->call->compiler);
    draft_add_words(job, attempt->draft, &argv);
    ARRAY_EACH (flag, &attempt->flags)
        strings_add(&argv, *flag);
    if (job->step.links)
        link_add_runtimes(job, &argv);

    struct strings environment = {0};
    make_environment(job, attempt, &environment);
    draft_guard(attempt->draft);
    unlink(attempt->draft);
    unlink(attempt->copy_path);
    int status = run_compiler(argv.items, environment.items, voice);
    strings_free(&environment);
    strings_free(&argv);
    return status;
}

// Assembly does not show its records, and a module also has those of other objects. So these two
// rely on the plugin's copy, and bypass caches, whose hits run no plugin.
static bool find_records(struct job *job, const struct attempt *attempt, struct error *error) {
    if (job->call->stage == STAGE_OBJECT && access(attempt->draft, F_OK) == 0)
        return records_store(job->dir, attempt->draft, &job->step, error);
    return access(attempt->copy_path, F_OK) != 0 ||
           records_store(job->dir, attempt->copy_path, &job->step, error);
}

// A unit that compiles only without the plugin must not break the user's build.
static int fall_back(struct job *job, int status) {
    if (status > 128 || job_run_plainly(job, VOICE_SILENT) != 0)
        return status;
    struct error reason = {0};
    error_set(&reason, STATUS_DATA,
              "%s fails with profctl's options, though not without them\n"
              "its messages are in the output of the build",
              job->toolchain.id);
    job_give_up(job, &reason);
    return 0;
}

// GCC's plugin can take back all that its options did. A cache is still given the plain compile,
// which it probably has, and which the next plain build will ask for.
static bool draft_is_plain(const struct job *job) {
    const struct call *call = job->call;
    return job->toolchain.family == FAMILY_GCC && mode_measures_lines(job->selection->mode) &&
           call->stage == STAGE_OBJECT && !job->step.units.count && !call->has_own_profiling &&
           !call->emits_bitcode && !has_cache(job);
}

// Leaves the output at the draft if it is to be kept from there, and else at its own name.
static int compile_with_plugin(struct job *job, struct attempt *attempt, bool *keeps_draft,
                               struct error *error) {
    struct pgo_unit unit = job_pgo_unit(job);
    struct pgo_compile *pgo = &attempt->pgo;
    bool uses_profile = job->selection->mode == MODE_USE;
    pgo_plan_compile(&unit, pgo);
    if (pgo->refusal.message)
        job_give_up(job, &pgo->refusal);
    if (pgo->is_plain)
        return job_run_plainly(job, VOICE_NORMAL);
    if (!add_plugin_flags(job, pgo, &attempt->flags, error))
        return error->status;
    if (!uses_profile)
        link_note_toolchain(job);
    int status = run_attempt(job, attempt, VOICE_NORMAL);
    if (status)
        return uses_profile ? status : fall_back(job, status);
    if (uses_profile || pgo->counts_at_link)
        job->step.outcome = uses_profile ? STEP_OPTIMIZED : STEP_INSTRUMENTED;
    else if (!find_records(job, attempt, error))
        return error->status;
    *keeps_draft = job->step.outcome != STEP_PLAIN;
    if (!pgo_note_compile(&unit, pgo, &job->step, error))
        return error->status;
    *keeps_draft |= draft_is_plain(job);
    // Its warnings have been shown already.
    return *keeps_draft ? 0 : job_run_plainly(job, VOICE_QUIET);
}

// The plain output goes to the draft, so that no build tool takes it for the filtered one.
static void tell_if_only_filtering_fails(struct job *job, struct attempt *attempt) {
    strings_free(&attempt->flags);
    attempt->flags = (struct strings){0};
    if (run_attempt(job, attempt, VOICE_SILENT) == 0)
        notify("%s fails to build %s with the options of --mode filter, though not without them",
               job->toolchain.id, job->output);
}

// A fault is not hidden by a plain compile: the plugin may have refused a kind of instrumentation.
static int compile_filtered(struct job *job, struct attempt *attempt, bool *keeps_draft,
                            struct error *error) {
    if (!check_filterable(job->call, error) ||
        !add_plugin_flags(job, &attempt->pgo, &attempt->flags, error))
        return error->status;
    int status = run_attempt(job, attempt, VOICE_NORMAL);
    if (status && status <= 128)
        tell_if_only_filtering_fails(job, attempt);
    *keeps_draft = status == 0;
    job->step.outcome = STEP_FILTERED;
    return status;
}

static int compile_without_plugin(struct job *job, const char *draft, bool *keeps_draft) {
    struct strings flags = {0};
    struct error trouble = {0};
    add_compile_flags(
        &(struct instrumentation){.toolchain = &job->toolchain, .selection = job->selection},
        &flags);
    if (job->toolchain.family == FAMILY_CLANG && !selects_anywhere(job->selection))
        reveal_system_headers(job, &flags);
    draft_guard(draft);
    int status = stock_compile(job, &flags, draft, &trouble);
    strings_free(&flags);
    if (trouble.message)
        job_give_up(job, &trouble);
    if (status)
        return fall_back(job, status);
    *keeps_draft = job->step.outcome == STEP_INSTRUMENTED;
    return *keeps_draft ? 0 : job_run_plainly(job, VOICE_QUIET);
}

// clang's coverage mapping then names the preprocessed file, and no source that could be selected.
static bool can_name_sources(const struct job *job, struct error *error) {
    bool is_preprocessed = false;
    ARRAY_EACH (word, &job->call->words)
        is_preprocessed |=
            word->kind == INPUT_PREPROCESSED ||
            (word->role == ROLE_OPTION &&
             (after_prefix(word->text, "-save-temps") || after_prefix(word->text, "--save-temps")));
    return !is_preprocessed || job->toolchain.family != FAMILY_CLANG ||
           !mode_measures_lines(job->selection->mode) || selects_anywhere(job->selection) ||
           fail(error, STATUS_DATA,
                "clang cannot trace preprocessed text to its source\n"
                "compile the source itself, and without -save-temps");
}

static bool provide_tools(struct job *job, struct error *error) {
    if (job->selection->no_plugin)
        return stock_can_compile(job, error);
    return job->selection->mode == MODE_FILTER ? toolchain_provide_plugin(&job->toolchain, error)
                                               : toolchain_provide(&job->toolchain, error);
}

static int compile_once(struct job *job, const char *draft, bool *keeps_draft,
                        struct error *error) {
    *keeps_draft = false;
    job->step.outcome = STEP_PLAIN;
    ARRAY_FREE(&job->step.units);
    bool filters = job->selection->mode == MODE_FILTER;
    if (!job->scope.files.count || job->call->stage == STAGE_INTERFACE ||
        (filters && !has_something_to_filter(job->call)))
        return job_run_plainly(job, VOICE_NORMAL);
    if (!job_identify(job, error) || !can_name_sources(job, error) || !provide_tools(job, error)) {
        job_give_up(job, error);
        return job_run_plainly(job, VOICE_NORMAL);
    }
    if (job->selection->no_plugin)
        return compile_without_plugin(job, draft, keeps_draft);
    struct attempt attempt = {
        .draft = draft,
        .copy_path = records_copy_path(job->dir),
    };
    int status = filters ? compile_filtered(job, &attempt, keeps_draft, error)
                         : compile_with_plugin(job, &attempt, keeps_draft, error);
    unlink(attempt.copy_path);
    free(attempt.copy_path);
    strings_free(&attempt.flags);
    pgo_compile_free(&attempt.pgo);
    return status;
}

int compile_sources(struct job *job, struct error *error) {
    scope_find(job->call, job->selection, &job->scope);
    char *draft = draft_path(job);
    bool keeps_draft = false;
    struct buffer entry = {0};
    if (job->scope.files.count || job->step.links)
        database_entry_make(job->call, &entry);
    int status = compile_once(job, draft, &keeps_draft, error);
    if (!status && !scope_verify(job->call, job->selection, &job->scope))
        status = compile_once(job, draft, &keeps_draft, error);
    if (!status && mode_measures_lines(job->selection->mode))
        find_disabled_lines(job);
    database_entry_restore(job->call, &entry);
    if (!status && !job_finish(job, keeps_draft ? draft : job->output, error))
        status = error->status;
    if (job->scope.files.count || keeps_draft)
        unlink(draft);
    draft_guard(NULL);
    free(draft);
    return status;
}
