#include "cli/pgo/options.h"

#include <ctype.h>

static const char *const harmless_options[] = {"-w",
                                               "-v",
                                               "-s",
                                               "-H",
                                               "-r",
                                               "-pipe",
                                               "-pie",
                                               "-no-pie",
                                               "-rdynamic",
                                               "-nostdlib",
                                               "-nodefaultlibs",
                                               "-nostartfiles",
                                               "-nostdinc",
                                               "-nostdinc++",
                                               NULL};

static const char *const harmless_prefixes[] = {
    // Where headers are found. What was found is compared instead.
    "-I", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot", "-include", "-imacros",
    "-J", "-fpch-",
    // Messages.
    "-W", "-R", "-pedantic", "--pedantic", "-Qunused", "-fdiagnostics-", "-fno-diagnostics-",
    "-fcolor-diagnostics", "-fno-color-diagnostics", "-fmessage-length", "-fmax-errors",
    "-ferror-limit", "-fopt-info", "-fdump-", "-ftime-", "-fsave-optimization-record",
    // Debug information and side files.
    "-g", "-fdebug-", "-ffile-prefix-map", "-fmacro-prefix-map", "-frecord-", "-frandom-seed",
    "-save-temps", "-dumpdir", "-dumpbase", "-fstack-usage",
    // The link.
    "-l", "-L", "-T", "-Xlinker", "-z", "-shared", "-static", "-fuse-ld", "-ffunction-sections",
    "-fdata-sections", NULL};

static bool is_harmless(const char *option) {
    if (after_prefix(option, "-Wp,"))
        return false;
    for (const char *const *prefix = harmless_prefixes; *prefix; prefix++)
        if (after_prefix(option, *prefix))
            return true;
    return name_index(harmless_options, option) >= 0;
}

// -flto=auto and -flto=8 say only how many jobs to run.
static bool sets_lto_jobs(const char *option) {
    const char *value = after_prefix(option, "-flto=");
    return value &&
           (isdigit((unsigned char)*value) || equal(value, "auto") || equal(value, "jobserver"));
}

// The text of the word after `word`, if that is its value.
static const char *value_of(const struct call *call, const struct word *word) {
    const struct word *next = word + 1;
    if (next == call->words.items + call->words.count || next->role != ROLE_OPTION)
        return NULL;
    bool passes_option = after_prefix(word->text, "-X") || equal(word->text, "-mllvm");
    return passes_option || next->text[0] != '-' ? next->text : NULL;
}

void add_shaping_options(const struct call *call, struct strings *options) {
    ARRAY_EACH (word, &call->words) {
        if (word->role != ROLE_OPTION)
            continue;
        const char *option = sets_lto_jobs(word->text) ? "-flto" : word->text;
        const char *value = value_of(call, word);
        word += value != NULL;
        if (!is_harmless(option))
            strings_adopt(options,
                          concat(option, value && strlen(option) > 2 ? " " : "", value, NULL));
    }
}
