#include "cli/setup/build_files.h"

#include "cli/base/file.h"

#include <regex.h>

enum { BUILD_FILE_LIMIT = 16 << 20, INCLUDED_FILE_LIMIT = 100 };

#define LINE_START "^[ \t]*"
#define SPACE "[ \t\r\n]*"

// Appends what the first group of the pattern matches, each time. Case is ignored, and a file that
// cannot be read has no matches.
static void find_all(const char *directory, const char *name, const char *pattern,
                     struct strings *found) {
    char *path = path_join(directory, name);
    struct buffer text = {0};
    regex_t regex;
    if (file_is_regular(path) && file_read(path, BUILD_FILE_LIMIT, &text, NULL) && text.size &&
        regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_ICASE) == 0) {
        size_t mark = byte_order_mark_size(text.data, text.size);
        const char *start = text.data + mark;
        regmatch_t match[2] = {{0, (regoff_t)(text.size - mark)}};
        while (regexec(&regex, start, LENGTH(match), match, REG_STARTEND) == 0) {
            strings_adopt(found, xstrndup(start + match[1].rm_so, match[1].rm_eo - match[1].rm_so));
            match[0] = (regmatch_t){match[0].rm_eo, (regoff_t)(text.size - mark)};
        }
        regfree(&regex);
    }
    buffer_free(&text);
    free(path);
}

static bool has_match(const char *directory, const char *name, const char *pattern) {
    struct strings found = {0};
    find_all(directory, name, pattern, &found);
    bool matches = found.count;
    strings_free(&found);
    return matches;
}

bool build_files_call(const struct project *project, const char *name, const char *functions) {
    char *pattern = concat(LINE_START "(", functions, ")[ \t]*\\(", NULL);
    bool calls = false;
    ARRAY_EACH (file, &project->files)
        calls = calls || (equal(lbasename(*file), name) &&
                          has_match(project->repository.top, *file, pattern));
    free(pattern);
    return calls;
}

#define TEST_OPTION "(([a-z0-9_-]*[_-])?(unit)?test(s|ing)?)"

static bool is_negative(const char *option) {
    static const char *const words[] = {"_no_", "_disable_", "_skip_", "_without_", "_install_"};
    char *padded = concat("_", option, NULL);
    for (char *dash = padded; (dash = strchr(dash, '-'));)
        *dash = '_';
    bool found = false;
    for (size_t i = 0; i < LENGTH(words); i++)
        found |= strcasestr(padded, words[i]) != NULL;
    free(padded);
    return found;
}

// The shortest name is the general one: FOO_TESTS, and not FOO_CUDA_TESTS.
static const char *general_option(const struct strings *options) {
    const char *best = NULL;
    ARRAY_EACH (option, options)
        if (!is_negative(*option) && (!best || strlen(*option) < strlen(best)))
            best = *option;
    return best;
}

char *cmake_test_switch(const char *directory) {
    struct strings options = {0};
    find_all(directory, "CMakeLists.txt",
             LINE_START "[a-z_]*option[ \t]*\\(" SPACE TEST_OPTION "[ \t\r\n)]", &options);
    const char *option = general_option(&options);
    char *argument = option ? concat("-D", option, "=ON", NULL) : NULL;
    strings_free(&options);
    return argument;
}

#define MESON_OPTION(type)                                                                         \
    LINE_START "option[ \t]*\\(" SPACE "'" TEST_OPTION "'([^)]|\n)*type" SPACE ":" SPACE "'" type  \
               "'"

char *meson_test_switch(const char *directory) {
    static const char *const files[] = {"meson.options", "meson_options.txt"};
    struct strings options = {0}, features = {0};
    for (size_t i = 0; i < LENGTH(files); i++) {
        find_all(directory, files[i], MESON_OPTION("(boolean|feature)"), &options);
        find_all(directory, files[i], MESON_OPTION("feature"), &features);
    }
    const char *option = general_option(&options);
    char *argument =
        option
            ? concat("-D", option, strings_contain(&features, option) ? "=enabled" : "=true", NULL)
            : NULL;
    strings_free(&features);
    strings_free(&options);
    return argument;
}

const char *makefile_test_target(const char *directory, const char *makefile) {
    // Beside a rule for "test", one for "check" is often a linter.
    static const char *const targets[] = {"test", "check", "tests", "regress"};
    struct strings files = {0}, rules = {0};
    strings_add(&files, makefile);
    for (size_t i = 0; i < files.count && i < INCLUDED_FILE_LIMIT; i++) {
        find_all(directory, files.items[i], "^-?include[ \t]+([^ \t\r\n]+)", &files);
        find_all(directory, files.items[i], "^([^\t#:=\n][^#:=\n]*)::?([^:=]|$)", &rules);
    }
    size_t best = LENGTH(targets);
    ARRAY_EACH (rule, &rules)
        for (char *rest = *rule, *word; (word = strsep(&rest, " \t"));)
            for (size_t i = 0; i < best; i++)
                if (equal(word, targets[i]))
                    best = i;
    strings_free(&rules);
    strings_free(&files);
    return best < LENGTH(targets) ? targets[best] : NULL;
}
