// `profctl doctor`: proves each compiler by measuring a small program with it.
#include "cli/base/command.h"
#include "cli/base/file.h"
#include "cli/base/map.h"
#include "cli/base/process.h"
#include "cli/toolchain/toolchain.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const struct option_spec doctor_options[] = {
    {"cc", "COMPILER", "try this one, not those in CC, CXX and PATH; may be repeated"},
    {0},
};

// It ends without running exit handlers, so that only profctl's own runtime can pass.
static const char trial_source[] = "__attribute__((noreturn)) void _exit(int);\n"
                                   "int selected(int count) {\n"
                                   "    if (count > 1)\n"
                                   "        return 4;\n"
                                   "    return 0;\n"
                                   "}\n"
                                   "int main(int argc, char **argv) {\n"
                                   "    _exit(selected(argc));\n"
                                   "}\n";
static const char trial_list[] = "line:trial.c:3-5\n";

static bool write_text(const char *folder, const char *name, const char *text,
                       struct error *error) {
    char *path = path_join(folder, name);
    bool written = file_replace(path, (struct span){(const uint8_t *)text, strlen(text)}, error);
    free(path);
    return written;
}

static bool check_lines(const char *folder, struct error *error) {
    char *path = path_join(folder, "trial.info");
    struct buffer lcov = {0};
    bool is_right = file_read(path, 1 << 20, &lcov, error) &&
                    ((strstr(lcov.data, "\nDA:4,0") && strstr(lcov.data, "\nDA:5,1") &&
                      !strstr(lcov.data, "\nDA:8,")) ||
                     fail(error, STATUS_DATA, "the trial's counts are wrong:\n%s", lcov.data));
    buffer_free(&lcov);
    free(path);
    return is_right;
}

static bool run_trial(const struct toolchain *toolchain, const char *folder, bool can_run,
                      struct error *error) {
    struct buffer script = {0}, printed = {0};
    ARRAY_EACH (word, &toolchain->command) {
        buffer_add_shell_word(&script, *word);
        buffer_add_byte(&script, ' ');
    }
    if (toolchain->is_bare_metal) // linking takes the firmware's own script and start-up code
        buffer_add_text(&script, "-c ");
    buffer_printf(&script, "trial.c -o trial%s", can_run ? " && ./trial" : "");
    struct strings argv = {0};
    strings_adopt(&argv, own_program());
    strings_add_all(&argv, can_run ? (char *[]){"cover", "--lcov", "trial.info", NULL}
                                   : (char *[]){"build", NULL});
    strings_add_all(&argv, (char *[]){"--dir", "results", "--root", ".", "--list", "trial.list",
                                      "--", script.data, NULL});
    bool passed = write_text(folder, "trial.c", trial_source, error) &&
                  write_text(folder, "trial.list", trial_list, error) &&
                  process_output(argv.items, folder, &printed, error) &&
                  (!can_run || check_lines(folder, error));
    strings_free(&argv);
    buffer_free(&printed);
    buffer_free(&script);
    return passed;
}

static bool try_compiler(struct toolchain *toolchain, struct error *error) {
    if (!toolchain_provide(toolchain, error))
        return false;
    const char *temporary = getenv("TMPDIR");
    char *folder = path_join(temporary && *temporary ? temporary : P_tmpdir, "profctl-XXXXXX");
    bool passed = mkdtemp(folder) != NULL ||
                  fail(error, STATUS_DATA, "cannot make %s: %s", folder, strerror(errno));
    if (passed) {
        passed = run_trial(toolchain, folder, toolchain_is_native(toolchain), error);
        tree_remove(folder, NULL);
    }
    free(folder);
    return passed;
}

static void print_finding(const char *verdict, const char *subject, const char *details) {
    printf("%-7s%s\n", verdict, subject);
    for (size_t length; details && *details; details += length + (details[length] == '\n')) {
        length = strcspn(details, "\n");
        printf("%7s%.*s\n", "", (int)length, details);
    }
    fflush(stdout); // NOLINT(cert-err33-c): main checks the stream
}

// Returns whether the compiler is fine. Other names of one that was tried are not tried again.
static bool examine(const char *compiler, struct map *examined) {
    struct toolchain toolchain = {0};
    struct error problem = {0};
    if (!toolchain_from_text(compiler, &toolchain, &problem)) {
        print_finding("FAIL", compiler, problem.message);
    } else if (!map_get_text(examined, toolchain.id)) {
        *map_place_text(examined, toolchain.id) = examined;
        char *subject = xasprintf("%s (%s)", compiler, toolchain.id);
        if (!try_compiler(&toolchain, &problem))
            print_finding("FAIL", subject, problem.message);
        else
            print_finding("ok", subject,
                          toolchain_is_native(&toolchain) ? NULL
                          : toolchain.is_bare_metal       ? "compiled, not linked"
                                                          : "compiled and linked, not run");
        free(subject);
    }
    bool is_fine = !problem.message;
    error_clear(&problem);
    toolchain_free(&toolchain);
    return is_fine;
}

static bool is_native_driver(const char *name) {
    const char *rest = after_prefix(name, "gcc");
    rest = rest ? rest : after_prefix(name, "clang");
    return equal(name, "cc") ||
           (rest && (!*rest || (*rest == '-' && !rest[1 + strspn(rest + 1, "0123456789")])));
}

static void find_compilers(struct strings *compilers) {
    static const char *const variables[] = {"CC", "CXX"};
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value)
            strings_add(compilers, value);
    }
    struct strings names = {0};
    const char *search = getenv("PATH");
    for (size_t length; search && *search; search += length + (search[length] == ':')) {
        length = strcspn(search, ":");
        char *folder = xstrndup(search, length);
        directory_list(folder, &names, NULL);
        free(folder);
    }
    // In reverse, so that a compiler is shown by its most telling name: gcc-12, not cc.
    for (size_t i = names.count; i-- > 0;) {
        char *program = is_native_driver(names.items[i]) ? program_find(names.items[i]) : NULL;
        if (program)
            strings_add(compilers, names.items[i]);
        free(program);
    }
    strings_free(&names);
}

static int run_doctor(const struct arguments *arguments, struct error *error) {
    struct strings compilers = {0};
    option_values(arguments, "cc", &compilers);
    if (!compilers.count)
        find_compilers(&compilers);
    struct map examined = {0};
    bool is_fine = compilers.count > 0;
    if (!is_fine)
        print_finding("FAIL", "there is no compiler in PATH", "install gcc or clang");
    ARRAY_EACH (compiler, &compilers)
        is_fine &= examine(*compiler, &examined);
    char *git = program_find("git");
    if (!git)
        print_finding("note", "git is missing", "install git to use --base");
    free(git);
    map_free(&examined, NULL);
    strings_free(&compilers);
    (void)error;
    return is_fine ? STATUS_OK : STATUS_DATA;
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "prove each compiler with a trial, and name what to install",
    .usage = "[--cc COMPILER]...",
    .description = "Builds, runs and measures a small program with each compiler. One that has no\n"
                   "plugin yet gets one in your cache. Exits 3 if any compiler fails.\n",
    .examples = "profctl doctor\n"
                "profctl doctor --cc aarch64-linux-gnu-gcc\n",
    .options = {doctor_options},
    .run = run_doctor,
};
