#include "cli/toolchain/profile_filters.h"

// Each is the start of an option, after its dashes.
static const char *const compiler_filters[] = {"fprofile-exclude-files",
                                               "fprofile-filter-files",
                                               "fprofile-list",
                                               "fprofile-function-groups",
                                               "fprofile-selected-function-group",
                                               "fprofile-continuous",
                                               "fdisable-ipa-profile",
                                               NULL};
static const char *const llvm_filters[] = {
    "profile-correlate",           "debug-info-correlate",          "sampled-instr",
    "enable-single-byte-coverage", "limited-coverage-experimental", NULL};

static bool is_one_of(const char *option, const char *const *starts) {
    size_t dashes = strspn(option, "-");
    while (*starts && !starts_with(option + dashes, *starts))
        starts++;
    return dashes && *starts;
}

// These two move past one argument, and return it, or "" at the end.
static const char *take_argument(char *const **words) {
    if (**words && (equal(**words, "-Xclang") || equal(**words, "-Xpreprocessor")))
        ++*words;
    const char *word = **words ? *(*words)++ : "";
    return starts_with(word, "-Xclang=") ? word + strlen("-Xclang=") : word;
}

static const char *take_llvm_argument(char *const **words) {
    const char *argument = take_argument(words), *joined = after_prefix(argument, "-mllvm=");
    return joined ? joined : equal(argument, "-mllvm") ? take_argument(words) : "";
}

// How many words the filter at the start has; 0 if there is none.
static size_t filter_length(char *const *words) {
    char *const *end = words;
    if (is_one_of(take_argument(&end), compiler_filters))
        return end - words;
    end = words;
    const char *option = take_llvm_argument(&end);
    if (!is_one_of(option, llvm_filters))
        return 0;
    char *const *after_value = end;
    const char *value = take_llvm_argument(&after_value);
    return (*value && *value != '-' ? after_value : end) - words;
}

void drop_profile_filters(struct strings *argv) {
    struct strings kept = {0};
    for (size_t i = 0, length; i < argv->count; i += length ? length : 1)
        if (!(length = filter_length(argv->items + i)))
            strings_add(&kept, argv->items[i]);
    strings_free(argv);
    *argv = kept;
}
