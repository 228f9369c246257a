#include "cli/toolchain/option_values.h"

#include "cli/toolchain/call.h"
#include "cli/toolchain/toolchain.h"

#include <unistd.h>

// Those whose value may look like an option, and those that are too common to ask about.
static const char *const options_with_value[] = {"-o",
                                                 "--output",
                                                 "-x",
                                                 "--language",
                                                 "-I",
                                                 "-D",
                                                 "-U",
                                                 "-L",
                                                 "-T",
                                                 "-l",
                                                 "-z",
                                                 "-MF",
                                                 "-MT",
                                                 "-MQ",
                                                 "-MJ",
                                                 "-include",
                                                 "-imacros",
                                                 "-include-pch",
                                                 "-isystem",
                                                 "-iquote",
                                                 "-idirafter",
                                                 "-isysroot",
                                                 "--sysroot",
                                                 "-Xassembler",
                                                 "-Xlinker",
                                                 "-Xpreprocessor",
                                                 "-Xclang",
                                                 "-mllvm",
                                                 "-mmlir",
                                                 "-target",
                                                 "--for-linker",
                                                 "--for-assembler",
                                                 "-dumpbase",
                                                 "-dumpdir",
                                                 NULL};

static const char *const stage_options[] = {"-c", "-S", "--compile", "--assemble", NULL};

enum reading { IS_OPTION, IS_VALUE, IS_INPUT, MAY_BE_VALUE };

static bool is_option(const char *word) {
    return word[0] == '-' && word[1];
}

static bool is_named_like_input(const char *word) {
    static const char *const endings[] = {".o", ".a", ".so", ".s", ".S"};
    for (size_t i = 0; i < LENGTH(endings); i++)
        if (ends_with(word, endings[i]))
            return true;
    return input_kind_of(word) != INPUT_OTHER;
}

// -Xarch_host and the like pass their value on, and that is mostly an option.
static bool may_pass_on(const char *option) {
    return starts_with(option, "-X");
}

// With no input, GCC exits 0 whatever it thinks of the options.
static bool refuses_alone(const char *compiler, const char *option) {
    struct buffer printed = {0};
    bool refuses =
        compiler_ask((char *[]){(char *)compiler, "-###", NULL}, option, &printed, NULL) &&
        printed.size && strstr(printed.data, "error: ");
    buffer_free(&printed);
    return refuses;
}

// `word` is NULL after the last option.
static enum reading read_after(const char *compiler, const char *option, const char *word) {
    if (name_index(options_with_value, option) >= 0 ||
        (may_pass_on(option) && refuses_alone(compiler, option)))
        return IS_VALUE;
    if (!word || is_option(word))
        return IS_OPTION;
    if (strchr(option, '=') || name_index(stage_options, option) >= 0)
        return IS_INPUT;
    return is_named_like_input(word) || equal(word, "-") || access(word, F_OK) == 0 ? MAY_BE_VALUE
                                                                                    : IS_VALUE;
}

bool *find_option_values(const char *compiler, char *const *words) {
    size_t count = countargv(words), input_count = 0;
    enum reading *readings = xcalloc(count + 1, sizeof *readings);
    bool links = true;
    for (size_t i = 0; i <= count; i++) {
        if (i && readings[i - 1] == IS_OPTION && equal(words[i - 1], "--")) {
            input_count += count - i;
            break;
        }
        if (i && readings[i - 1] == IS_OPTION)
            readings[i] = read_after(compiler, words[i - 1], words[i]);
        else if (i < count && !is_option(words[i]))
            readings[i] = IS_INPUT;
        input_count += readings[i] == IS_INPUT || readings[i] == MAY_BE_VALUE;
        links &= i == count || readings[i] != IS_OPTION || name_index(stage_options, words[i]) < 0;
    }
    // Each input of a compile gets a call of its own, while a link's stay where they are.
    bool *is_value = xcalloc(count + 1, sizeof *is_value);
    for (size_t i = 1; i <= count; i++)
        is_value[i] = readings[i] == IS_VALUE || (readings[i] == MAY_BE_VALUE && input_count > 1 &&
                                                  !(links && is_named_like_input(words[i])) &&
                                                  refuses_alone(compiler, words[i - 1]));
    free(readings);
    return is_value;
}
