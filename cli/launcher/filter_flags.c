#include "cli/launcher/filter_flags.h"

#include "cli/store/saved_selection.h"

#include <inttypes.h>

bool has_something_to_filter(const struct call *call) {
    ARRAY_EACH (word, &call->words)
        if (word->role == ROLE_OPTION && is_instrumenting_option(word->text))
            return true;
    return false;
}

bool check_filterable(const struct call *call, struct error *error) {
    sanitizer_set enabled = 0;
    ARRAY_EACH (word, &call->words)
        sanitizers_take_option(word->text, &enabled);
    char *refusal = sanitizers_refusal(enabled);
    if (!refusal)
        return true;
    error_set(error, STATUS_USAGE, "%s\nbuild with it whole, without --mode filter", refusal);
    free(refusal);
    return false;
}

static void add_plugin_option(bool is_clang, const char *key, const char *value,
                              struct strings *flags) {
    if (value && is_clang)
        strings_add_all(flags, (char *[]){"-Xclang", "-mllvm", "-Xclang", NULL});
    if (value)
        strings_adopt(
            flags, concat(is_clang ? "-profctl-" : "-fplugin-arg-profctl-", key, "=", value, NULL));
}

// With -Xclang, the driver neither checks the ignore list nor makes it a dependency.
static void add_clang_flags(const struct instrumentation *instrumentation, const char *ignorelist,
                            struct strings *flags) {
    strings_adopt(flags, concat("-fpass-plugin=", instrumentation->toolchain->plugin, NULL));
    if (!instrumentation->keeps_remarks)
        strings_add(flags, "-Rpass=profctl-locations");
    if (ignorelist) {
        strings_add(flags, "-Xclang");
        strings_adopt(flags, concat("-fsanitize-ignorelist=", ignorelist, NULL));
    }
}

bool add_filter_flags(const struct instrumentation *instrumentation, struct strings *flags,
                      struct error *error) {
    const struct selection *selection = instrumentation->selection;
    bool is_clang = instrumentation->toolchain->family == FAMILY_CLANG;
    char *ignorelist = NULL;
    if (selection->ignorelist &&
        !(ignorelist = ignorelist_store(instrumentation->dir, selection->ignorelist, error)))
        return false;
    char *digest = xasprintf("%016" PRIx64, instrumentation->digest);
    if (is_clang) {
        strings_add(flags, "--start-no-unused-arguments");
        add_clang_flags(instrumentation, ignorelist, flags);
    }
    strings_adopt(flags, concat("-fplugin=", instrumentation->toolchain->plugin, NULL));
    add_plugin_option(is_clang, "mode", mode_names[MODE_FILTER], flags);
    add_plugin_option(is_clang, "list", instrumentation->list_path, flags);
    add_plugin_option(is_clang, "ignorelist", ignorelist, flags);
    add_plugin_option(is_clang, "root", selection->root, flags);
    add_plugin_option(is_clang, "digest", digest, flags);
    if (is_clang)
        strings_add(flags, "--end-no-unused-arguments");
    free(digest);
    free(ignorelist);
    return true;
}
