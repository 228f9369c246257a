#include "cli/toolchain/toolchain.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/toolchain/call.h"
#include "format/hash.h"
#include "format/triple.h"
#include "intercept/names.h"
#include "select/path.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *const family_names[FAMILY_COUNT] = {"gcc", "clang"};
enum { BANNER_SIZE_LIMIT = 1 << 20 };

char *own_program(void) {
    return path_canonical("/proc/self/exe", NULL);
}

char *installed_path(const char *below_prefix) {
    char *program = own_program();
    char *bin = path_parent(program), *prefix = path_parent(bin);
    char *path = path_join(prefix, below_prefix);
    free(prefix);
    free(bin);
    free(program);
    return path;
}

char *user_cache_path(const char *name) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_cache = cache && *cache == '/';
    if (!has_cache && !(home && *home == '/'))
        return NULL;
    // The size tells apart builds of profctl between two releases.
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    return xasprintf("%s%s/profctl/" PROFCTL_VERSION "-%llx/%s", has_cache ? cache : home,
                     has_cache ? "" : "/.cache", (unsigned long long)program.st_size, name);
}

// Where the compiler's answer is kept. A script, or a cache that poses as a compiler, can stand
// for another compiler tomorrow, and is asked each time. So is one with a configuration file.
static char *banner_path(const char *cache, const char *program, char *const *options) {
    for (char *const *option = options; *option; option++)
        if (is_configuration_option(*option))
            return NULL;
    char *real = path_canonical(program, NULL);
    struct stat status;
    char *path = NULL;
    if (cache && !names_wrapper(real) && stat(real, &status) == 0 && status.st_size > 16384) {
        uint64_t key = hash_text(0, real);
        key = hash_text(key, name_of(program));
        key = hash_word(hash_word(key, status.st_size), status.st_ctime);
        for (; *options; options++)
            key = hash_text(key, *options);
        path = xasprintf("%s/%016" PRIx64, cache, key);
    }
    free(real);
    return path;
}

bool compiler_ask(char *const *command, const char *last, struct buffer *answer,
                  struct error *error) {
    struct strings argv = {0}, environment = {0};
    strings_add_all(&argv, command);
    strings_add(&argv, last);
    for (char **entry = environ; *entry; entry++)
        if (!after_prefix(*entry, "LC_ALL=") && !after_prefix(*entry, "LANGUAGE="))
            strings_add(&environment, *entry);
    strings_add(&environment, "LC_ALL=C");
    struct process process = {
        .argv = argv.items, .environment = environment.items, .out = answer, .err = answer};
    bool ran = process_run(&process, error);
    strings_free(&environment);
    strings_free(&argv);
    return ran;
}

static char *word_after(const char *text, const char *label) {
    const char *start = text ? strstr(text, label) : NULL;
    if (!start)
        return NULL;
    start += strlen(label);
    return xstrndup(start, strcspn(start, " \n"));
}

static char *machine_of(const struct toolchain *toolchain) {
    char *machine = xstrndup(toolchain->triple, strcspn(toolchain->triple, "-"));
    const char *width = NULL;
    ARRAY_EACH (word, &toolchain->command)
        if (equal(*word, "-m32") || equal(*word, "-m64") || equal(*word, "-mx32"))
            width = *word + 2;
    bool is_i386 = machine[0] == 'i' && ends_with(machine, "86");
    const char *variant = is_i386 ? "i686" : NULL;
    if (width && (is_i386 || equal(machine, "x86_64")))
        variant = equal(width, "32") ? "i686" : equal(width, "64") ? "x86_64" : "x32";
    if (!variant)
        return machine;
    free(machine);
    return xstrdup(variant);
}

static uint64_t hash_of_configuration(const char *banner) {
    static const char label[] = "\nConfiguration file: ";
    uint64_t hash = 0;
    while ((banner = strstr(banner, label))) {
        banner += strlen(label);
        char *path = xstrndup(banner, strcspn(banner, "\n"));
        hash = hash_word(hash, file_hash(path));
        free(path);
    }
    return hash;
}

static bool read_banner(const char *banner, struct toolchain *toolchain) {
    char *version = word_after(banner, "clang version ");
    toolchain->family = version ? FAMILY_CLANG : FAMILY_GCC;
    if (!version)
        version = word_after(banner, "\ngcc version ");
    char *triple = word_after(banner, "Target: ");
    if (!version || !triple) {
        free(version);
        free(triple);
        return false;
    }
    version[strcspn(version, "-")] = 0; // Debian's clang 14 adds its package's revision
    toolchain->version = version;
    toolchain->triple = triple;
    toolchain->major = strtoul(version, NULL, 10);
    toolchain->id = concat(family_names[toolchain->family], "-", version, "-", triple, NULL);
    toolchain->is_bare_metal = triple_is_bare_metal(triple);
    toolchain->configuration = hash_of_configuration(banner);
    // Firmware shares no runtime with Linux programs for the same processor.
    toolchain->machine = toolchain->is_bare_metal ? xstrdup(triple) : machine_of(toolchain);
    return true;
}

bool toolchain_identify(char *const *command, const char *cache, struct toolchain *toolchain,
                        struct error *error) {
    *toolchain = (struct toolchain){0};
    char *program = program_find(command[0]);
    if (!program)
        return fail(error, STATUS_USAGE, "there is no compiler %s", command[0]);
    strings_adopt(&toolchain->command, program);
    strings_add_all(&toolchain->command, command + 1);
    char *kept = banner_path(cache, program, command + 1);
    struct buffer banner = {0};
    bool known = kept && file_is_regular(kept) &&
                 file_read(kept, BANNER_SIZE_LIMIT, &banner, NULL) &&
                 read_banner(banner.data, toolchain);
    if (!known) {
        buffer_free(&banner);
        // One call gives the family, the version and the target, and starts no compiler proper.
        known = compiler_ask(toolchain->command.items, "-v", &banner, error) &&
                (read_banner(banner.data, toolchain) ||
                 fail(error, STATUS_USAGE, "%s is neither GCC nor clang", program));
        if (known && kept)
            file_replace(kept, buffer_span(&banner), NULL);
    }
    buffer_free(&banner);
    free(kept);
    return known;
}

bool toolchain_from_text(const char *text, struct toolchain *toolchain, struct error *error) {
    bool is_one_word = access(text, X_OK) == 0 || !text[strspn(text, " \t\n")];
    char **words = is_one_word ? dupargv((char *[]){(char *)text, NULL}) : buildargv(text);
    char **command = words;
    while (command[1] &&
           (names_wrapper(command[0]) || (command > words && is_wrapper_setting(command[0]))))
        command++;
    bool known = toolchain_identify(command, NULL, toolchain, error);
    freeargv(words);
    return known;
}

bool toolchain_is_native(const struct toolchain *toolchain) {
    struct utsname host;
    return uname(&host) == 0 && equal(host.machine, toolchain->machine);
}

char *toolchain_tool(const struct toolchain *toolchain, const char *name) {
    const char *compiler = toolchain->command.items[0];
    char *real = path_canonical(compiler, NULL);
    char *folder = path_parent(real);
    // GCC's tools share the driver's target prefix; LLVM's are in the driver's real directory.
    char *candidates[] = {
        xasprintf("%s/%s-%s-%u", folder, toolchain->triple, name, toolchain->major),
        xasprintf("%s/%s-%s", folder, toolchain->triple, name),
        xasprintf("%s/%s-%u", folder, name, toolchain->major),
        xasprintf("%s/%s", folder, name),
        xasprintf("%s-%u", name, toolchain->major),
    };
    char *found = NULL;
    for (size_t i = 0; i < LENGTH(candidates); i++) {
        found = found ? found : program_find(candidates[i]);
        free(candidates[i]);
    }
    free(folder);
    free(real);
    return found;
}

void toolchain_free(struct toolchain *toolchain) {
    strings_free(&toolchain->command);
    free(toolchain->version);
    free(toolchain->triple);
    free(toolchain->id);
    free(toolchain->machine);
    free(toolchain->plugin);
    free(toolchain->runtime);
    *toolchain = (struct toolchain){0};
}
