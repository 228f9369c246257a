#include "cli/toolchain/firmware.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "format/hash.h"
#include "format/triple.h"
#include "select/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define SOURCES "share/profctl/source"

static bool says_it_is_bare_metal(const struct call *call) {
    struct strings command = {0};
    struct toolchain toolchain;
    strings_add(&command, call->compiler);
    ARRAY_EACH (word, &call->target)
        strings_add(&command, *word);
    bool is_bare_metal =
        toolchain_identify(command.items, NULL, &toolchain, NULL) && toolchain.is_bare_metal;
    toolchain_free(&toolchain);
    strings_free(&command);
    return is_bare_metal;
}

// An SDK may call its compiler cc, which is then a link.
static bool has_bare_metal_name(const char *compiler) {
    char *program = program_find(compiler), *real = program ? path_canonical(program, NULL) : NULL;
    bool has = triple_is_bare_metal(lbasename(compiler)) ||
               (real && triple_is_bare_metal(lbasename(real)));
    free(real);
    free(program);
    return has;
}

bool call_is_for_firmware(const struct call *call) {
    ARRAY_EACH (word, &call->target)
        if (is_configuration_option(*word))
            return says_it_is_bare_metal(call);
    bool is_bare_metal = has_bare_metal_name(call->compiler);
    ARRAY_EACH (word, &call->target)
        is_bare_metal |= triple_is_bare_metal(*word);
    return is_bare_metal;
}

// A linker refuses objects that differ in these, or the code would not run.
static bool is_processor_option(const char *option) {
    static const char *const prefixes[] = {"-m", "-fshort-", "-fno-short-", "-ffixed-"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (after_prefix(option, prefixes[i]))
            return true;
    return false;
}

// Such an option and the word after it are for another program.
static bool passes_word_on(const char *option) {
    return after_prefix(option, "-X") || equal(option, "-mllvm") ||
           equal(option, "-mthread-model") || equal(option, "-meabi");
}

bool call_add_processor_options(const struct call *call, struct strings *command) {
    size_t before = command->count;
    for (size_t i = 0; i < call->words.count; i++) {
        const struct word *word = &call->words.items[i];
        if (word->role == ROLE_OPTION && passes_word_on(word->text))
            i++;
        else if (word->role == ROLE_OPTION && is_processor_option(word->text))
            strings_add(command, word->text);
    }
    return command->count > before;
}

char *firmware_include_option(void) {
    char *folder = installed_path(SOURCES "/runtime/include");
    char *option = concat("-idirafter", folder, NULL);
    free(folder);
    return option;
}

char *firmware_script_option(void) {
    char *folder = installed_path("share/profctl");
    char *option = concat("-L", folder, NULL);
    free(folder);
    return option;
}

static bool compile(const struct toolchain *toolchain, char *source, char *object,
                    struct error *error) {
    char *includes = installed_path(SOURCES);
    struct strings argv = {0};
    struct buffer printed = {0};
    strings_add_all(&argv, toolchain->command.items);
    strings_add_all(&argv, (char *[]){"-std=gnu11", "-Os", "-ffreestanding", "-fno-stack-protector",
                                      "-ffunction-sections", "-fno-unwind-tables",
                                      "-fno-asynchronous-unwind-tables", "-I", includes, "-c",
                                      source, "-o", object, NULL});
    bool compiled = process_output(argv.items, NULL, &printed, error);
    buffer_free(&printed);
    strings_free(&argv);
    free(includes);
    return compiled;
}

// It is an archive so that firmware that does not stream takes nothing from it. Compiles that run
// at the same time may each build it, and the last rename wins.
static bool build_archive(const struct toolchain *toolchain, char *source, const char *archive,
                          struct error *error) {
    char *folder = xasprintf("%s.%d.tmp", archive, getpid());
    char *object = path_join(folder, "profctl_stream.o"), *draft = path_join(folder, "draft.a");
    char *archiver = toolchain_tool(toolchain, toolchain->family == FAMILY_GCC ? "ar" : "llvm-ar");
    struct buffer printed = {0};
    bool built = directory_make(folder, error) && compile(toolchain, source, object, error) &&
                 process_output((char *[]){archiver ? archiver : "ar", "crsD", draft, object, NULL},
                                NULL, &printed, error) &&
                 (rename(draft, archive) == 0 ||
                  fail(error, STATUS_DATA, "cannot write %s: %s", archive, strerror(errno)));
    tree_remove(folder, NULL);
    buffer_free(&printed);
    free(archiver);
    free(draft);
    free(object);
    free(folder);
    return built;
}

bool firmware_provide_runtime(struct toolchain *toolchain, struct error *error) {
    if (toolchain->runtime)
        return true;
    char *cache = user_cache_path("firmware");
    if (!cache)
        return fail(error, STATUS_DATA,
                    "there is no runtime for %s, and no place to build one\nset XDG_CACHE_HOME",
                    toolchain->id);
    char *source = installed_path(SOURCES "/runtime/firmware/stream.c");
    uint64_t key = hash_word(file_hash(source), toolchain->configuration);
    for (size_t i = 1; i < toolchain->command.count; i++)
        key = hash_text(key, toolchain->command.items[i]);
    char *archive = xasprintf("%s/%s-%016" PRIx64 ".a", cache, toolchain->id, key);
    struct error cause = {0};
    if (file_is_regular(archive) || build_archive(toolchain, source, archive, &cause))
        toolchain->runtime = xstrdup(archive);
    else
        error_set(error, STATUS_DATA, "the runtime for %s does not build\n%s", toolchain->id,
                  cause.message);
    error_clear(&cause);
    free(archive);
    free(source);
    free(cache);
    return toolchain->runtime != NULL;
}
