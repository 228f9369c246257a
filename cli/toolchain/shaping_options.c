#include "cli/toolchain/shaping_options.h"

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

// Whether the word after the option at this index is its value.
static bool has_value(const struct call *call, size_t index) {
    const struct word *word = &call->words.items[index];
    return index + 1 < call->words.count && word[1].role == ROLE_OPTION &&
           (word[1].text[0] != '-' || after_prefix(word->text, "-X") ||
            equal(word->text, "-mllvm"));
}

void add_shaping_options(const struct call *call, struct strings *options) {
    for (size_t i = 0; i < call->words.count; i++) {
        const struct word *word = &call->words.items[i];
        if (word->role != ROLE_OPTION)
            continue;
        const char *option = sets_lto_jobs(word->text) ? "-flto" : word->text;
        const char *value = has_value(call, i) ? call->words.items[++i].text : "";
        if (!is_harmless(option))
            strings_adopt(options,
                          concat(option, *value && strlen(option) > 2 ? " " : "", value, NULL));
    }
}
