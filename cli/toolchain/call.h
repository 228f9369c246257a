// A compiler's command line, as GCC and clang both read it.
#ifndef PROFCTL_CLI_TOOLCHAIN_CALL_H
#define PROFCTL_CLI_TOOLCHAIN_CALL_H

#include "cli/base/text.h"

enum stage {
    STAGE_NONE,      // makes no code that could run: -E, -M, -fsyntax-only, --version, -o /dev/null
    STAGE_INTERFACE, // of a C++ module, whose code other calls will emit: --precompile
    STAGE_ASSEMBLY,
    STAGE_OBJECT,
    STAGE_PARTIAL_LINK, // -r
    STAGE_LINK,
};

// INPUT_INTERFACE is what STAGE_INTERFACE made.
enum input_kind { INPUT_OTHER, INPUT_C, INPUT_PREPROCESSED, INPUT_FORTRAN, INPUT_INTERFACE };

enum role {
    ROLE_OPTION,
    ROLE_INPUT,
    ROLE_OUTPUT,     // -o and its value
    ROLE_STAGE,      // -c and -S
    ROLE_DEPENDENCY, // -MD, -MF FILE and the like
    ROLE_DATABASE,   // -MJ FILE
};

struct word {
    const char *text;
    enum role role;
    enum input_kind kind; // of an input; C stands for its whole family
};

struct include_dir {
    const char *path;
    bool is_system;
};

struct call {
    char *const *original;   // all of it, as given
    struct strings wrappers; // ccache and the like, with their settings, before the compiler
    char *compiler;
    struct strings target;    // the options that choose a target
    ARRAY(struct word) words; // after the compiler, with response files expanded
    char **expanded;

    enum stage stage;
    const char *output; // NULL without -o
    size_t input_count, source_count;

    ARRAY(struct include_dir) include_dirs;
    struct strings forced_includes;
    bool hides_includes; // some option adds headers, or places for them, that are not listed above

    bool writes_depfile, depfile_omits_system, names_depfile_target;
    bool passes_depfile_option; // through -Wp
    const char *depfile;        // NULL without -MF
    const char *database;       // NULL without -MJ

    bool reads_standard_input, names_language, names_dump_files, has_remarks;
    bool has_own_profiling; // --coverage, -fprofile-generate and the like
    bool emits_bitcode;     // for LTO, with either compiler
    bool may_import;        // C++ modules
    bool omits_libc, names_libc, uses_legacy_passes;
};

// `argv` is NULL-terminated, starts with a compiler or its wrapper, and must outlive the call.
void call_parse(char *const *argv, struct call *call);
void call_free(struct call *call);

// Whether it chooses clang's configuration files, which may name the target and the processor.
bool is_configuration_option(const char *option);

// The file that the call makes, given or implied. A compile must have a single input.
char *call_output(const struct call *call);
// The dependency file that it writes, or NULL.
char *call_depfile(const struct call *call);

// The same command with only the input at `index` in `words`.
void call_for_input(const struct call *call, size_t index, struct strings *argv);
// Appends the words whose role has no bit in `omitted_roles`.
void call_add_words(const struct call *call, unsigned omitted_roles, struct strings *argv);

// Such as max_size=1G in `ccache max_size=1G gcc`.
bool is_wrapper_setting(const char *word);

enum input_kind input_kind_of(const char *path);
// The path with another extension, or with one added.
char *with_extension(const char *path, const char *extension);

#endif
