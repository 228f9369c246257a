#include "cli/launcher/link.h"

#include "cli/base/file.h"
#include "cli/elf/firmware_image.h"
#include "cli/elf/units.h"
#include "cli/launcher/flags.h"
#include "cli/store/paths.h"
#include "cli/store/records.h"
#include "cli/toolchain/firmware.h"
#include "cli/toolchain/startup.h"
#include "intercept/contents.h"
#include "select/path.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static char *note_path(const struct job *job, enum family family) {
    static const char *const drivers[FAMILY_COUNT] = {"gcc-driver", "clang-driver"};
    return runtime_note_path(job->dir, (job->selection->no_plugin ? drivers : family_names)[family],
                             job->toolchain.machine);
}

void link_note_toolchain(const struct job *job) {
    char *path = note_path(job, job->toolchain.family);
    // With no plugin, the driver knows the runtime, and the note only says that one is needed.
    const char *noted =
        job->selection->no_plugin ? job->toolchain.command.items[0] : job->toolchain.runtime;
    struct buffer runtime = {0};
    if (!file_is_regular(path) || !file_read(path, PATH_MAX, &runtime, NULL) ||
        !equal(runtime.data, noted))
        file_replace(path, (struct span){(const uint8_t *)noted, strlen(noted)}, NULL);
    buffer_free(&runtime);
    free(path);
}

// The runtime of the last compiler of the family that instrumented something, or NULL.
static char *noted_runtime(const struct job *job, enum family family) {
    char *path = note_path(job, family);
    struct buffer runtime = {0};
    if (!file_is_regular(path) || !file_read(path, PATH_MAX, &runtime, NULL) ||
        access(runtime.data, R_OK) != 0)
        buffer_free(&runtime);
    free(path);
    return runtime.data;
}

static bool can_link_hook(const struct job *job) {
    return !job->refuses_runtime && startup_of(job->call) != STARTUP_NO_LIBC;
}

// Goes before a runtime whose hook could not be linked.
static void add_idle_hook(const struct job *job, const char *runtime, struct strings *flags) {
    if (!runtime || job->selection->stock_runtime || can_link_hook(job))
        return;
    char *folder = path_parent(runtime);
    strings_adopt(flags, path_join(folder, "libprofctl_idle.a"));
    free(folder);
}

static void add_own_runtime(struct job *job, struct strings *flags) {
    struct selection adjusted = *job->selection, *selection = &adjusted;
    if (adjusted.hook == HOOK_ALWAYS && (lacks_libc(job->call) || !can_link_hook(job)))
        adjusted.hook = HOOK_AUTO; // the marker hook could not run there
    struct toolchain *toolchain = &job->toolchain;
    struct error error = {0};
    bool needs_hook = selection->hook == HOOK_ALWAYS && !selection->stock_runtime;
    bool found = needs_hook ? toolchain_provide(toolchain, &error) : toolchain_locate(toolchain);
    char *noted = noted_runtime(job, toolchain->family);
    if (!toolchain->runtime && noted)
        toolchain->runtime = xstrdup(noted);
    struct instrumentation instrumentation = {
        .toolchain = toolchain,
        .selection = selection,
        .dir = job->dir,
        .may_be_static = links_static_libc(job->call),
        .may_use_lto = noted && (job->call->emits_bitcode || !job->call->source_count)};
    add_idle_hook(job, toolchain->runtime, flags);
    // A stock runtime costs even a module that has no counters.
    if (selection->stock_runtime ? noted != NULL : found || (noted && !needs_hook))
        add_link_flags(&instrumentation, flags, &error);
    if (error.message)
        job_give_up(job, &error);
    free(noted);
}

// Even firmware with no counters may call profctl_stream. A link that does not name the processor
// gets the runtime that was made for the compiles.
static void add_firmware_runtime(struct job *job, struct strings *flags) {
    struct toolchain *toolchain = &job->toolchain;
    struct strings options = {0};
    if (!toolchain->runtime && !call_add_processor_options(job->call, &options))
        toolchain->runtime = noted_runtime(job, toolchain->family);
    strings_adopt(flags, firmware_script_option());
    struct error error = {0};
    if (firmware_provide_runtime(toolchain, &error))
        strings_add(flags, toolchain->runtime);
    else
        notify("%s", error.message); // it matters only to firmware that streams
    error_clear(&error);
    strings_free(&options);
}

void link_add_runtimes(struct job *job, struct strings *argv) {
    struct strings flags = {0};
    enum mode mode = job->selection->mode;
    if ((mode == MODE_PGO || mode == MODE_USE) && job->call->emits_bitcode &&
        job_identify(job, NULL)) {
        struct pgo_unit unit = job_pgo_unit(job);
        pgo_add_link_flags(&unit, argv);
    }
    bool takes_runtime = mode_has_runtime(mode) && job_identify(job, NULL);
    if (takes_runtime && job->toolchain.is_bare_metal) {
        add_firmware_runtime(job, &flags);
    } else if (takes_runtime) {
        add_own_runtime(job, &flags);
        char *other =
            noted_runtime(job, job->toolchain.family == FAMILY_GCC ? FAMILY_CLANG : FAMILY_GCC);
        add_idle_hook(job, other, &flags);
        if (other && !job->selection->stock_runtime)
            strings_adopt(&flags, runtime_archive(other, links_static_libc(job->call)));
        free(other);
    }
    if (flags.count && job->call->names_language &&
        !takes_stock_runtime(job->selection, &job->toolchain))
        strings_add(argv, "-xnone");
    ARRAY_EACH (flag, &flags)
        strings_add(argv, *flag);
    // libtool links C++ with -nostdlib, and names the C library before our archives.
    if (flags.count && job->call->omits_libc && job->call->names_libc)
        strings_add(argv, "-lc");
    strings_free(&flags);
}

static bool has_records(const char *path) {
    struct elf_summary summary = {0};
    bool found = elf_summarize(path, &summary, NULL) && summary.recorded_units.count;
    elf_summary_free(&summary);
    return found;
}

static bool may_take_runtime(const struct job *job) {
    bool may = job->selection->hook == HOOK_ALWAYS;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        char *note = note_path(job, family);
        may |= file_is_regular(note);
        free(note);
    }
    return may && !job->toolchain.is_bare_metal && !job->selection->stock_runtime &&
           can_link_hook(job);
}

// A C library that lacks what the runtime calls must not break the user's build.
static bool link_with_idle_hook(struct job *job) {
    struct strings argv = {0};
    strings_add_all(&argv, job->call->original);
    job->refuses_runtime = true;
    link_add_runtimes(job, &argv);
    job->refuses_runtime = run_compiler(argv.items, NULL, VOICE_SILENT) == 0;
    strings_free(&argv);
    return job->refuses_runtime;
}

int link_plain_sources(struct job *job, enum voice voice) {
    const struct call *call = job->call;
    struct strings argv = {0};
    strings_add_all(&argv, call->original);
    size_t own_count = argv.count;
    link_add_runtimes(job, &argv);
    int status = run_compiler(argv.items, NULL, voice);
    if (status && status <= 128 && argv.count > own_count && !call->reads_standard_input &&
        may_take_runtime(job) && link_with_idle_hook(job))
        status = 0;
    // A module that holds only the user's own instrumentation keeps the runtime that it asked for,
    // and one that holds none needs no stock runtime.
    bool may_differ = job->selection->stock_runtime ||
                      (call->has_own_profiling && job->selection->hook != HOOK_ALWAYS);
    if (status == 0 && argv.count > own_count && may_differ && !job->toolchain.is_bare_metal &&
        !call->reads_standard_input && !has_records(job->output))
        status = run_compiler(call->original, NULL, VOICE_QUIET);
    strings_free(&argv);
    return status;
}

static void warn_of_stray_data(const struct job *job, const char *module) {
    uint64_t distance = firmware_stray_distance(module);
    if (distance)
        notify("%s loads profctl's variables %" PRIu64 " MB from its code, and a flat image of it "
               "is that large\n"
               "its linker script must load .data from flash, as with '> RAM AT > FLASH'",
               job->output, (distance + 500000) / 1000000);
}

static bool may_skip_hook(const struct job *job) {
    if (job->toolchain.is_bare_metal)
        return true;
    return job->selection->hook != HOOK_NEVER &&
           (job->refuses_runtime || startup_of(job->call) != STARTUP_USUAL);
}

bool link_describe(struct job *job, const char *module, struct error *error) {
    struct step *step = &job->step;
    ARRAY_EACH (word, &job->call->words)
        if (word->role == ROLE_INPUT && word->kind == INPUT_OTHER && job->call->input_count == 1)
            step->lone_input = path_canonical(word->text, NULL);
    struct elf_summary summary = {0};
    bool stored = true;
    if (elf_summarize(module, &summary, NULL) && summary.recorded_units.count) {
        if (step->outcome == STEP_INSTRUMENTED) // so its own records are in the module too
            ARRAY_FREE(&step->units);
        stored = records_store(job->dir, module, step, error);
        if (step->links && job->toolchain.is_bare_metal)
            warn_of_stray_data(job, module);
    }
    if (job->selection->mode == MODE_FILTER && step->outcome == STEP_PLAIN &&
        is_instrumented(module))
        step->outcome = STEP_FILTERED;
    step->may_skip_hook = step->links && may_skip_hook(job);
    if (job->refuses_runtime && !step->reason)
        step->reason =
            xstrdup("it does not link with profctl's runtime, which needs glibc or musl\n"
                    "the linker's messages are in the output of the build");
    step->build_id = summary.build_id ? xstrdup(summary.build_id) : NULL;
    elf_summary_free(&summary);
    return stored;
}
