#include "cli/toolchain/call.h"

#include "cli/source/language.h"
#include "cli/toolchain/option_values.h"
#include "intercept/names.h"

static const char *const options_without_code[] = {"-E",
                                                   "-M",
                                                   "-MM",
                                                   "-fsyntax-only",
                                                   "-###",
                                                   "--version",
                                                   "--help",
                                                   "--target-help",
                                                   "--analyze",

                                                   "-emit-ast",
                                                   "-cc1",
                                                   "-cc1as",
                                                   "-dumpversion",
                                                   "-dumpfullversion",
                                                   "-dumpmachine",
                                                   "-dumpspecs",
                                                   "--preprocess",
                                                   "--dependencies",
                                                   "--user-dependencies",
                                                   "-Wl,--version",
                                                   "-Wl,--help",
                                                   NULL};

static const char *const profiling_prefixes[] = {"--coverage",
                                                 "-coverage",
                                                 "-fprofile-arcs",
                                                 "-fprofile-generate",
                                                 "-fcs-profile-generate",
                                                 "-fprofile-instr-generate",
                                                 "-lgcov",
                                                 NULL};

static const char *const hiding_prefixes[] = {"-iprefix",
                                              "-iwith",
                                              "-include-pch",
                                              "-ivfsoverlay",
                                              "-cxx-isystem",
                                              "-isystem-after",
                                              "-fmodule-map-file",
                                              "-fmodule-name",
                                              "--include",
                                              "-Wp,-i",
                                              "-Wp,-I",
                                              "-Xpreprocessor",
                                              "--config",
                                              "-I=",
                                              "-F",
                                              "-working-directory",
                                              "-trigraphs",
                                              "--imacros",
                                              "-iframework",
                                              "-stdlib++-isystem",
                                              "-Xarch_",
                                              NULL};

static bool has_any_prefix(const char *text, const char *const *prefixes) {
    while (*prefixes && !after_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(name_of(path), '.');
    return dot ? dot : path + strlen(path);
}

char *with_extension(const char *path, const char *extension) {
    return xasprintf("%.*s%s", (int)(extension_of(path) - path), path, extension);
}

enum input_kind input_kind_of(const char *path) {
    enum file_role role = file_role_of(path);
    if (role == FILE_ROLE_UNIT)
        return language_of(path) == LANGUAGE_C ? INPUT_C : INPUT_FORTRAN;
    return role == FILE_ROLE_PREPROCESSED ? INPUT_PREPROCESSED : INPUT_OTHER;
}

static enum input_kind kind_of_input(const char *path, const char *named) {
    static const char *const c[] = {"c", "c++", "objective-c", "objective-c++", "c++-module", NULL};
    if (!named || equal(named, "none"))
        return ends_with(path, ".pcm") ? INPUT_INTERFACE : input_kind_of(path);
    if (equal(named, "pcm"))
        return INPUT_INTERFACE;
    if (name_index(c, named) >= 0)
        return INPUT_C;
    if (ends_with(named, "cpp-output"))
        return INPUT_PREPROCESSED;
    return after_prefix(named, "f77") || after_prefix(named, "f95") ? INPUT_FORTRAN : INPUT_OTHER;
}

static bool is_header_input(const char *path, const char *named) {
    return named && !equal(named, "none") ? ends_with(named, "-header")
                                          : file_role_of(path) == FILE_ROLE_HEADER;
}

struct parser {
    struct call *call;
    const char *option, *next; // `next` is the separate value, if the option took one
    const char *language;
    size_t header_count;
    bool makes_no_code, makes_interface;
};

// The value of the option `name`, joined or separate, or NULL if this is another option.
static const char *value_of(const struct parser *parser, const char *name) {
    if (parser->next)
        return equal(parser->option, name) ? parser->next : NULL;
    return after_prefix(parser->option, name);
}

static bool parse_dependency_option(const struct parser *parser) {
    struct call *call = parser->call;
    const char *option = parser->option, *value;
    bool is_user_only = equal(option, "-MMD") || equal(option, "--write-user-dependencies");
    if (is_user_only || equal(option, "-MD") || equal(option, "--write-dependencies")) {
        call->writes_depfile = true;
        call->depfile_omits_system = is_user_only;
    } else if ((value = value_of(parser, "-Wp,-MD,")) || (value = value_of(parser, "-Wp,-MMD,"))) {
        call->writes_depfile = true;
        call->depfile_omits_system = option[6] == 'M';
        call->passes_depfile_option = true;
        call->depfile = value;
    } else if ((value = value_of(parser, "-MF"))) {
        call->depfile = value;
    } else if (value_of(parser, "-MT") || value_of(parser, "-MQ")) {
        call->names_depfile_target = true;
    } else {
        return equal(option, "-MP");
    }
    return true;
}

static void parse_include_option(const struct parser *parser) {
    struct call *call = parser->call;
    const char *value;
    if (has_any_prefix(parser->option, hiding_prefixes) ||
        ((value = value_of(parser, "-Xclang")) &&
         (after_prefix(value, "-i") || after_prefix(value, "-I"))))
        call->hides_includes = true;
    else if ((value = value_of(parser, "-I")) || (value = value_of(parser, "-iquote")))
        ARRAY_ADD(&call->include_dirs, {value, false});
    else if ((value = value_of(parser, "-isystem")) || (value = value_of(parser, "-idirafter")))
        ARRAY_ADD(&call->include_dirs, {value, true});
    else if ((value = value_of(parser, "-include")) || (value = value_of(parser, "-imacros")))
        strings_add(&call->forced_includes, value);
}

bool is_configuration_option(const char *option) {
    return starts_with(option, "--config") || equal(option, "--no-default-config");
}

static void parse_other_option(struct parser *parser) {
    static const char *const target_options[] = {"-m32", "-m64", "-mx32", "-target", NULL};
    struct call *call = parser->call;
    const char *option = parser->option, *value;
    if ((value = value_of(parser, "-x")) || (value = value_of(parser, "--language"))) {
        parser->language = value + (*value == '=');
        call->names_language = true;
    }
    if (name_index(target_options, option) >= 0 || after_prefix(option, "--target=") ||
        is_configuration_option(option))
        strings_add_all(&call->target, (char *[]){(char *)option, (char *)parser->next, NULL});
    if (equal(option, "-r") && call->stage == STAGE_LINK)
        call->stage = STAGE_PARTIAL_LINK;
    if ((equal(option, "-Wl,-r") || equal(option, "-Wl,--relocatable")) &&
        call->stage == STAGE_LINK)
        call->stage = STAGE_PARTIAL_LINK;
    parser->makes_no_code |= name_index(options_without_code, option) >= 0 ||
                             after_prefix(option, "-print-") || after_prefix(option, "--print-") ||
                             ((value = value_of(parser, "-Xclang")) && equal(value, "-emit-pch"));
    parser->makes_interface |=
        equal(option, "--precompile") || equal(option, "-fmodule-only") ||
        ((value = value_of(parser, "-Xclang")) && starts_with(value, "-emit-module"));
    call->may_import |= starts_with(option, "-fmodule") || starts_with(option, "-fprebuilt-module");
    call->has_own_profiling |= has_any_prefix(option, profiling_prefixes);
    call->emits_bitcode |= after_prefix(option, "-flto") || equal(option, "-emit-llvm");
    call->omits_libc |=
        equal(option, "-nostdlib") || equal(option, "-nodefaultlibs") || equal(option, "-nolibc");
    call->names_libc |= equal(option, "-lc");
    call->names_dump_files |= equal(option, "-dumpdir") || equal(option, "-dumpbase");
    call->has_remarks |= after_prefix(option, "-Rpass=") != NULL;
    call->uses_legacy_passes |= equal(option, "-flegacy-pass-manager") ||
                                equal(option, "-fno-experimental-new-pass-manager");
}

// Other options start alike: --output-pch=, and clang's -object-file-name and -objcmt-*.
static const char *output_of(const struct parser *parser) {
    if (starts_with(parser->option, "-object") || starts_with(parser->option, "-objcmt-"))
        return NULL;
    if (equal(parser->option, "--output"))
        return parser->next;
    const char *value = value_of(parser, "--output=");
    return value ? value : value_of(parser, "-o");
}

static enum role parse_option(struct parser *parser) {
    struct call *call = parser->call;
    const char *value;
    bool makes_object = equal(parser->option, "-c") || equal(parser->option, "--compile");
    if (makes_object || equal(parser->option, "-S") || equal(parser->option, "--assemble")) {
        if (call->stage != STAGE_ASSEMBLY)
            call->stage = makes_object ? STAGE_OBJECT : STAGE_ASSEMBLY;
        return ROLE_STAGE;
    }
    if ((value = output_of(parser))) {
        call->output = value;
        return ROLE_OUTPUT;
    }
    if ((value = value_of(parser, "-MJ"))) {
        call->database = value;
        return ROLE_DATABASE;
    }
    if (parse_dependency_option(parser))
        return ROLE_DEPENDENCY;
    parse_include_option(parser);
    parse_other_option(parser);
    return ROLE_OPTION;
}

static void add_input(struct parser *parser, const char *path) {
    struct call *call = parser->call;
    enum input_kind kind = kind_of_input(path, parser->language);
    ARRAY_ADD(&call->words, {path, ROLE_INPUT, kind});
    call->input_count++;
    call->source_count += kind != INPUT_OTHER;
    call->reads_standard_input |= equal(path, "-") || after_prefix(path, "/dev/");
    parser->header_count += is_header_input(path, parser->language);
}

static void parse_words(struct call *call, char **words) {
    struct parser parser = {.call = call};
    bool has_libraries = false, *is_value = find_option_values(call->compiler, words);
    char **first = words;
    for (bool only_inputs = false; *words; words++) {
        if (only_inputs || (*words)[0] != '-' || !(*words)[1]) {
            add_input(&parser, *words);
        } else if (equal(*words, "--")) {
            only_inputs = true;
        } else {
            parser.option = *words;
            bool takes_value = is_value[words - first + 1];
            parser.next = takes_value && words[1] ? *++words : NULL;
            // The compiler will refuse it. A word of ours after a last -o would be overwritten.
            parser.makes_no_code |= takes_value && !parser.next;
            has_libraries |=
                after_prefix(parser.option, "-l") || after_prefix(parser.option, "-Wl,");
            enum role role = parse_option(&parser);
            ARRAY_ADD(&call->words, {parser.option, role, INPUT_OTHER});
            if (parser.next)
                ARRAY_ADD(&call->words, {parser.next, role, INPUT_OTHER});
        }
    }
    free(is_value);
    bool has_input = call->input_count > parser.header_count ||
                     (!call->input_count && has_libraries && call->output);
    bool has_output =
        !call->output || !(equal(call->output, "-") || equal(call->output, "/dev/null") ||
                           equal(call->output, "/dev/stdout"));
    if (parser.makes_interface)
        call->stage = STAGE_INTERFACE;
    if (parser.makes_no_code || !has_input || !has_output)
        call->stage = STAGE_NONE;
}

static bool is_wrapper(const char *word) {
    return names_wrapper(word) && !names_compiler(word);
}

bool is_wrapper_setting(const char *word) {
    size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz_");
    return length && word[length] == '=';
}

void call_parse(char *const *argv, struct call *call) {
    *call = (struct call){.original = argv, .stage = STAGE_LINK};
    for (; is_wrapper(argv[0]) && argv[1]; argv++) {
        strings_add(&call->wrappers, argv[0]);
        while (argv[2] && is_wrapper_setting(argv[1]))
            strings_add(&call->wrappers, *++argv);
        // distcc alone stands for "distcc cc"; with other wrappers, the options are their own.
        if (argv[1][0] == '-' || input_kind_of(argv[1]) != INPUT_OTHER) {
            call->compiler = xstrdup("cc");
            break;
        }
    }
    bool is_for_wrapper = call->compiler && !names_remote_wrapper(argv[0]);
    if (!call->compiler)
        call->compiler = xstrdup(argv[0]);
    int count = countargv(argv);
    char **words = call->expanded = dupargv(argv);
    expandargv(&count, &call->expanded);
    if (call->expanded != words)
        freeargv(words);
    parse_words(call, call->expanded + 1);
    if (is_for_wrapper)
        call->stage = STAGE_NONE;
}

void call_free(struct call *call) {
    strings_free(&call->wrappers);
    strings_free(&call->target);
    strings_free(&call->forced_includes);
    ARRAY_FREE(&call->words);
    ARRAY_FREE(&call->include_dirs);
    freeargv(call->expanded);
    free(call->compiler);
}

static const char *first_input(const struct call *call) {
    ARRAY_EACH (word, &call->words)
        if (word->role == ROLE_INPUT)
            return word->text;
    return "a";
}

char *call_output(const struct call *call) {
    if (call->output || call->stage >= STAGE_PARTIAL_LINK)
        return xstrdup(call->output ? call->output : "a.out");
    if (call->stage == STAGE_INTERFACE)
        return with_extension(name_of(first_input(call)), ".pcm");
    bool emits_llvm = false;
    ARRAY_EACH (word, &call->words)
        emits_llvm |= equal(word->text, "-emit-llvm");
    static const char *const extensions[2][2] = {{".s", ".ll"}, {".o", ".bc"}};
    return with_extension(name_of(first_input(call)),
                          extensions[call->stage == STAGE_OBJECT][emits_llvm]);
}

char *call_depfile(const struct call *call) {
    if (!call->writes_depfile)
        return NULL;
    if (call->depfile)
        return xstrdup(call->depfile);
    return with_extension(call->output ? call->output : name_of(first_input(call)), ".d");
}

void call_for_input(const struct call *call, size_t index, struct strings *argv) {
    ARRAY_EACH (wrapper, &call->wrappers)
        strings_add(argv, *wrapper);
    strings_add(argv, call->compiler);
    for (size_t i = 0; i < call->words.count; i++)
        if (i == index || call->words.items[i].role != ROLE_INPUT)
            strings_add(argv, call->words.items[i].text);
}

void call_add_words(const struct call *call, unsigned omitted_roles, struct strings *argv) {
    ARRAY_EACH (word, &call->words)
        if (!(omitted_roles >> word->role & 1))
            strings_add(argv, word->text);
}
