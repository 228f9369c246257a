// `profctl flags`: the options for using the plugins by hand.
#include "cli/launcher/flags.h"
#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/commands/by_hand.h"
#include "cli/commands/options.h"
#include "cli/launcher/filter_flags.h"
#include "cli/launcher/pgo_unit.h"
#include "cli/store/backdate.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/toolchain/firmware.h"
#include "format/hash.h"

#include <stdio.h>

static const struct option_spec flags_options[] = {
    {"cc", "COMPILER", "the compiler, with any options that choose its target"},
    {"compile", NULL, "print the options for compiling"},
    {"link", NULL, "print the options for linking, which go after the objects"},
    {0},
};

// -print-runtime-dir may name a directory that is not the one in use.
static bool lacks_compiler_rt(const struct toolchain *toolchain) {
    struct strings argv = {0};
    struct buffer builtins = {0};
    strings_add_all(&argv, toolchain->command.items);
    strings_add_all(&argv, (char *[]){"--rtlib=compiler-rt", "-print-libgcc-file-name", NULL});
    bool lacks = process_output(argv.items, NULL, &builtins, NULL);
    if (lacks) {
        builtins.data[strcspn(builtins.data, "\n")] = 0;
        lacks = !file_is_regular(builtins.data);
    }
    buffer_free(&builtins);
    strings_free(&argv);
    return lacks;
}

// The options will not show whether a link is static, and only with glibc does that not matter.
static bool uses_glibc(const struct toolchain *toolchain) {
    struct strings argv = {0};
    struct buffer macros = {0};
    strings_add_all(&argv, toolchain->command.items);
    strings_add_all(&argv,
                    (char *[]){"-dM", "-E", "-include", "limits.h", "-xc", "/dev/null", NULL});
    bool uses = !process_output(argv.items, NULL, &macros, NULL) ||
                strstr(macros.data, "#define __GLIBC__ ");
    buffer_free(&macros);
    strings_free(&argv);
    return uses;
}

static void add_counting_flags(const struct instrumentation *instrumentation,
                               struct strings *flags) {
    const struct selection *selection = instrumentation->selection;
    add_compile_flags(instrumentation, flags);
    // Builds pass these options to links too. Where compiler-rt is there, configure checks need it.
    if (instrumentation->toolchain->family == FAMILY_CLANG &&
        !takes_stock_runtime(selection, instrumentation->toolchain) &&
        lacks_compiler_rt(instrumentation->toolchain))
        strings_add_all(flags, (char *[]){WITHOUT_COMPILER_RT, NULL});
    if (selection->mode == MODE_USE)
        pgo_add_flags_by_hand(instrumentation->toolchain, instrumentation->dir, flags);
    char *folder = path_parent(instrumentation->toolchain->runtime);
    // For <profctl.h>.
    strings_adopt(flags, instrumentation->toolchain->is_bare_metal
                             ? firmware_include_option()
                             : concat("-idirafter", folder, "/include", NULL));
    free(folder);
}

static bool add_flags_for_compile(struct instrumentation *instrumentation, struct strings *flags,
                                  struct error *error) {
    const struct selection *selection = instrumentation->selection;
    char *list_path = NULL;
    if (selection->origin != SELECTION_ALL &&
        !(list_path = list_store(instrumentation->dir, selection->list_text, error)))
        return false;
    instrumentation->list_path = list_path;
    instrumentation->digest =
        hash_word(options_key(selection), output_state(instrumentation->toolchain->plugin));
    ARRAY_EACH (file, &selection->files)
        instrumentation->digest = hash_word(instrumentation->digest, file->hash);
    bool added = true;
    if (selection->mode == MODE_FILTER)
        added = add_filter_flags(instrumentation, flags, error);
    else
        add_counting_flags(instrumentation, flags);
    free(list_path);
    return added;
}

static void print_words(const struct strings *words) {
    struct buffer line = {0};
    ARRAY_EACH (word, words) {
        if (line.size)
            buffer_add_byte(&line, ' ');
        buffer_add_shell_word(&line, *word);
    }
    puts(line.size ? line.data : "");
    buffer_free(&line);
}

static int run_flags(const struct arguments *arguments, struct error *error) {
    const char *compiler = option_value(arguments, "cc");
    bool compiles = option_value(arguments, "compile"), links = option_value(arguments, "link");
    if (!compiler || compiles == links) {
        error_set(error, STATUS_USAGE,
                  "flags needs --cc COMPILER, and one of --compile and --link");
        return error->status;
    }
    if (option_value(arguments, "no-plugin")) {
        error_set(
            error, STATUS_USAGE,
            "--no-plugin has to see each compile\nuse it with 'profctl build' or 'profctl cc'");
        return error->status;
    }
    char *dir = results_dir_path(arguments);
    struct selection selection = {0};
    struct toolchain toolchain = {0};
    struct instrumentation instrumentation = {
        .toolchain = &toolchain, .selection = &selection, .dir = dir, .may_use_lto = true};
    struct strings flags = {0};
    // Link flags do not depend on what is selected, and so leave the saved selection alone.
    bool done = selection_from_arguments(arguments, MODE_COUNT, &selection, error) &&
                toolchain_from_text(compiler, &toolchain, error) &&
                (selection.mode == MODE_FILTER ? toolchain_provide_plugin(&toolchain, error)
                                               : toolchain_provide(&toolchain, error));
    if (done && compiles) {
        done = by_hand_save(&selection, dir, error) &&
               add_flags_for_compile(&instrumentation, &flags, error);
    } else if (done && selection.mode != MODE_FILTER) {
        instrumentation.may_be_static = !uses_glibc(&toolchain);
        done = (selection.hook != HOOK_ALWAYS || results_dir_create(dir, error)) &&
               add_link_flags(&instrumentation, &flags, error);
    }
    if (done)
        print_words(&flags);
    strings_free(&flags);
    toolchain_free(&toolchain);
    selection_free(&selection);
    free(dir);
    return done ? STATUS_OK : (int)error->status;
}

const struct command flags_command = {
    .name = "flags",
    .summary = "print the compiler options for using the plugins by hand",
    .usage = "--cc COMPILER [SELECTION] (--compile | --link)",
    .description =
        "Prints options for compiling or for linking, quoted for a shell. --compile saves\n"
        "the selection for `report`; without one, everything is selected. Give --link the\n"
        "same --mode, --hook and --runtime. The default mode is count.\n",
    .examples = "gcc $(profctl flags --cc gcc --base origin/main --compile) -c main.c\n"
                "gcc main.o $(profctl flags --cc gcc --link) -o main\n",
    .options = {flags_options, selection_options, instrumentation_options},
    .run = run_flags,
};
