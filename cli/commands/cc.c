// `profctl cc`: the launcher, which every intercepted compiler call goes through as well.
#include "cli/base/file.h"
#include "cli/commands/by_hand.h"
#include "cli/commands/options.h"
#include "cli/launcher/database_entry.h"
#include "cli/launcher/job.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/toolchain/firmware.h"
#include "intercept/interception.h"
#include "intercept/names.h"
#include "select/path.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static bool has_autoconf_name(const struct call *call) {
    ARRAY_EACH (word, &call->words)
        if (word->role == ROLE_INPUT && after_prefix(name_of(word->text), "conftest."))
            return true;
    return false;
}

// Configure checks must see the compiler as it is: CMake, for one, copies what its check links.
static bool is_configure_check(const struct call *call) {
    static const char *const places[] = {
        "/CMakeFiles/CMakeTmp/", "/CMakeFiles/CMakeScratch/", "/CompilerIdC/", "/CompilerIdCXX/",
        "/CompilerIdFortran/",   "/meson-private/",           "/.sconf_temp/", "/.conf_check_"};
    char *output = call_output(call), *cwd = get_current_dir_name();
    char *path = path_join(cwd ? cwd : "/", output);
    bool is_check = false;
    for (size_t i = 0; i < LENGTH(places); i++)
        is_check |= strstr(path, places[i]) != NULL;
    is_check |= has_autoconf_name(call) && access("confdefs.h", F_OK) == 0;
    free(path);
    free(cwd);
    free(output);
    return is_check;
}

static bool passes_through(const struct call *call) {
    bool only_assembles =
        call->stage <= STAGE_OBJECT && (!call->source_count || call->reads_standard_input ||
                                        (call->output && call->input_count > 1));
    return call->stage == STAGE_NONE || only_assembles || is_configure_check(call);
}

// `cc -c a.c b.c` makes an object for each source, and each has a selection of its own.
static int run_jobs(const struct call *call, const struct selection *selection, const char *dir,
                    bool is_intercepted, struct error *error) {
    // Away from Autoconf, that name may be a test's. A selection of files concerns no real check.
    if (has_autoconf_name(call) && selects_anywhere(selection))
        return run_compiler(call->original, NULL, VOICE_NORMAL);
    if (call->stage > STAGE_OBJECT || call->input_count == 1)
        return job_run(call, selection, dir, is_intercepted, error);
    int worst = 0;
    struct buffer entries = {0};
    for (size_t i = 0; i < call->words.count && worst <= 128 && !error->message; i++) {
        if (call->words.items[i].role != ROLE_INPUT)
            continue;
        struct strings argv = {0};
        struct call single;
        call_for_input(call, i, &argv);
        call_parse(argv.items, &single);
        int status = passes_through(&single)
                         ? run_compiler(argv.items, NULL, VOICE_NORMAL)
                         : job_run(&single, selection, dir, is_intercepted, error);
        worst = status > worst ? status : worst;
        if (single.source_count)
            database_entry_read(&single, &entries);
        call_free(&single);
        strings_free(&argv);
    }
    database_entry_restore(call, &entries);
    return worst;
}

static int launch(const struct arguments *arguments, const struct call *call,
                  char *interception_text, struct error *error) {
    struct interception interception;
    bool is_intercepted =
        interception_text && interception_decode(interception_text, &interception);
    char *dir = is_intercepted ? xstrdup(interception.dir)
                               : results_dir_for_launcher(arguments, selection_is_saved);
    struct selection selection = {0};
    bool is_new = false;
    bool ready = is_intercepted ? selection_load_briefly(dir, &selection, error)
                                : by_hand_selection(arguments, dir, &selection, &is_new, error) &&
                                      (!is_new || by_hand_save(&selection, dir, error));
    signal(SIGCHLD, SIG_DFL); // NOLINT(cert-err33-c): an ignored one would hide exit statuses
    int status = error->status;
    if (ready) {
        status = run_jobs(call, &selection, dir, is_intercepted, error);
    } else if (is_intercepted && !selection_is_saved(dir)) {
        error_clear(error); // the build removed the results; it goes on, and build_end tells
        status = run_compiler(call->original, NULL, VOICE_NORMAL);
    }
    selection_free(&selection);
    free(dir);
    return status;
}

// Any unit of a firmware may call profctl_stream, whether or not it is selected.
static void offer_header(struct call *call, struct strings *argv) {
    if (!call->source_count || !call_is_for_firmware(call) || is_configure_check(call))
        return;
    for (size_t i = 0; call->original[i]; i++) {
        strings_add(argv, call->original[i]);
        if (i == call->wrappers.count)
            strings_adopt(argv, firmware_include_option());
    }
    call_free(call);
    call_parse(argv->items, call);
}

static int run_cc(const struct arguments *arguments, struct error *error) {
    char *const *argv = arguments->operands.items;
    if (!arguments->operands.count) {
        error_set(error, STATUS_USAGE, "cc needs a compiler\nsee 'profctl help cc'");
        return error->status;
    }
    char *interception_text =
        getenv(INTERCEPTION_VARIABLE) ? xstrdup(getenv(INTERCEPTION_VARIABLE)) : NULL;
    unsetenv(INTERCEPTION_VARIABLE);
    struct call call;
    call_parse(argv, &call);
    struct strings extended = {0};
    offer_header(&call, &extended);
    int status = 127;
    if (passes_through(&call)) {
        execvp(argv[0], call.original);
        error_set(error, STATUS_USAGE, "cannot run %s: %s", argv[0], strerror(errno));
    } else {
        status = launch(arguments, &call, interception_text, error);
    }
    call_free(&call);
    strings_free(&extended);
    free(interception_text);
    return status;
}

const struct command cc_command = {
    .name = "cc",
    .summary = "run one compiler call, instrumenting what is selected",
    .usage = "[SELECTION] COMPILER [ARGUMENT...]",
    .description =
        "A compiler launcher, for builds that `profctl build` does not run. Use it for\n"
        "links too. Without SELECTION it takes the one saved in the results directory,\n"
        "and else selects everything. Without --dir or PROFCTL_DIR, that directory is\n"
        "the nearest .profctl at or above the current one, or the one at the top of the\n"
        "git work tree.\n",
    .examples = "make CC='profctl cc --base origin/main gcc'\n"
                "cmake -B b -DCMAKE_C_{COMPILER,LINKER}_LAUNCHER='profctl;cc'\n",
    .options = {selection_options, instrumentation_options},
    .operands = OPERANDS_COMMAND,
    .run = run_cc,
};
