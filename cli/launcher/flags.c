#include "cli/launcher/flags.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/store/paths.h"
#include "cli/toolchain/firmware.h"
#include "format/hash.h"
#include "select/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

bool takes_stock_runtime(const struct selection *selection, const struct toolchain *toolchain) {
    return selection->stock_runtime && !toolchain->is_bare_metal;
}

static void add_setting(enum family family, const char *key, const char *value,
                        struct strings *flags) {
    if (family == FAMILY_CLANG)
        strings_add_all(flags, (char *[]){"-Xclang", "-mllvm", "-Xclang", NULL});
    strings_adopt(flags, concat(family == FAMILY_CLANG ? "-profctl-" : "-fplugin-arg-profctl-", key,
                                "=", value, NULL));
}

// The build's own coverage needs the counters that probe mode would take out. GCC's plugin sees
// that for itself, but to clang's pass, the user's options look like ours.
static enum mode mode_of_unit(const struct instrumentation *instrumentation) {
    enum mode mode = instrumentation->selection->mode;
    return mode == MODE_PROBE && instrumentation->has_own_profiling ? MODE_HIT : mode;
}

static void add_settings(const struct instrumentation *instrumentation, struct strings *flags) {
    const struct selection *selection = instrumentation->selection;
    enum family family = instrumentation->toolchain->family;
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, instrumentation->digest);
    if (instrumentation->list_path)
        add_setting(family, "list", instrumentation->list_path, flags);
    if (instrumentation->trained_path)
        add_setting(family, "trained", instrumentation->trained_path, flags);
    add_setting(family, "root", selection->root, flags);
    add_setting(family, "mode", mode_names[mode_of_unit(instrumentation)], flags);
    add_setting(family, "digest", digest, flags);
    if (!takes_stock_runtime(selection, instrumentation->toolchain) &&
        selection->mode != MODE_USE) {
        add_setting(family, "hook", hook_names[selection->hook], flags);
        add_setting(family, "dir", instrumentation->dir, flags);
    }
}

void add_compile_flags(const struct instrumentation *instrumentation, struct strings *flags) {
    const struct toolchain *toolchain = instrumentation->toolchain;
    // A second round of training uses the first one's profile.
    enum mode mode = instrumentation->trained_path ? MODE_USE : mode_of_unit(instrumentation);
    if (mode == MODE_PGO)
        strings_add(flags, "-fprofile-generate");
    else if (mode_measures_lines(mode) && toolchain->family == FAMILY_CLANG)
        strings_add_all(flags, (char *[]){"-fprofile-instr-generate", "-fcoverage-mapping", NULL});
    else if (mode == MODE_COUNT || mode == MODE_HIT)
        strings_add(flags, "--coverage");
    if (instrumentation->selection->no_plugin)
        return;
    if (toolchain->family == FAMILY_CLANG) {
        strings_add(flags, "--start-no-unused-arguments");
        strings_adopt(flags, concat("-fpass-plugin=", toolchain->plugin, NULL));
        // Asking for remarks, though none match, makes clang keep line numbers without -g.
        if (!instrumentation->keeps_remarks)
            strings_add(flags, "-Rpass=profctl-locations");
        // Counters keep a loop from being vectorised, even if a pragma asks for that.
        if (mode != MODE_USE)
            strings_add(flags, "-Wno-pass-failed");
    }
    strings_adopt(flags, concat("-fplugin=", toolchain->plugin, NULL));
    add_settings(instrumentation, flags);
    if (toolchain->family == FAMILY_CLANG)
        strings_add(flags, "--end-no-unused-arguments");
}

// A module with no counters has no descriptor to tell its marker hook where results go.
static bool make_dir_object(const struct instrumentation *instrumentation, const char *object,
                            struct error *error) {
    struct buffer text = {0}, chatter = {0};
    buffer_add_text(&text, "__attribute__((visibility(\"hidden\"), weak))\n"
                           "const char __profctl_results_dir[] = \"");
    for (const char *at = instrumentation->dir; *at; at++)
        buffer_printf(&text, "\\%03o", (unsigned char)*at);
    buffer_add_text(&text, "\";\n");
    char *source = concat(object, ".c", NULL), *draft = xasprintf("%s.%d", object, getpid());
    struct strings argv = {0};
    strings_add_all(&argv, instrumentation->toolchain->command.items);
    strings_add_all(&argv, (char *[]){"-fPIC", "-c", "-x", "c", source, "-o", draft, NULL});
    bool made = file_replace(source, buffer_span(&text), error) &&
                process_output(argv.items, NULL, &chatter, error) &&
                (rename(draft, object) == 0 || fail(error, STATUS_DATA, "cannot write %s", object));
    strings_free(&argv);
    free(draft);
    free(source);
    buffer_free(&chatter);
    buffer_free(&text);
    return made;
}

static bool add_marker_hook(const struct instrumentation *instrumentation, struct strings *flags,
                            struct error *error) {
    const struct toolchain *toolchain = instrumentation->toolchain;
    char *object = dir_object_path(instrumentation->dir, toolchain->machine);
    strings_add(flags, "-Wl,-u,__profctl_marker_hook");
    strings_adopt(flags, object);
    return access(object, R_OK) == 0 || make_dir_object(instrumentation, object, error);
}

char *runtime_archive(const char *runtime, bool may_be_static) {
    char *folder = path_parent(runtime), *variant = path_join(folder, "libprofctl_static.a");
    char *archive = xstrdup(may_be_static && access(variant, R_OK) == 0 ? variant : runtime);
    free(variant);
    free(folder);
    return archive;
}

bool add_link_flags(const struct instrumentation *instrumentation, struct strings *flags,
                    struct error *error) {
    const struct selection *selection = instrumentation->selection;
    const struct toolchain *toolchain = instrumentation->toolchain;
    if (selection->mode == MODE_USE)
        return true;
    if (takes_stock_runtime(selection, toolchain)) {
        strings_add(flags, toolchain->family == FAMILY_GCC ? "-lgcov" : "-fprofile-instr-generate");
        // Only a build id tells that a raw profile is stale, and some drivers ask for none.
        if (toolchain->family == FAMILY_CLANG)
            strings_add(flags, "-Wl,--build-id");
        return true;
    }
    if (toolchain->is_bare_metal) {
        strings_adopt(flags, firmware_script_option());
        strings_add(flags, toolchain->runtime);
        return true;
    }
    if (selection->hook == HOOK_ALWAYS && !add_marker_hook(instrumentation, flags, error))
        return false;
    if (toolchain->family == FAMILY_GCC) {
        // With --coverage on the link line, the driver's own -lgcov must find the same archive.
        char *folder = path_parent(toolchain->runtime);
        strings_adopt(flags, concat("-L", folder, NULL));
        free(folder);
        // Under LTO only the plugin can align the ends of the counter section.
        if (instrumentation->may_use_lto && toolchain->plugin)
            strings_adopt(flags, concat("-fplugin=", toolchain->plugin, NULL));
    }
    strings_adopt(flags, runtime_archive(toolchain->runtime, instrumentation->may_be_static));
    return true;
}
