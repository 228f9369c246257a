// Finds a toolchain's plugin and runtime, or builds them from the installed sources.
#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/toolchain/firmware.h"
#include "format/compilers.h"
#include "select/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const struct {
    unsigned oldest, newest;
    const char *archive;
} families[FAMILY_COUNT] = {{OLDEST_GCC, NEWEST_GCC, "libgcov.a"},
                            {OLDEST_CLANG, NEWEST_CLANG, "libprofctl_rt.a"}};

// A build that failed is not tried again by each of the compiles that waited for it.
enum { FAILURE_MEMORY_SECONDS = 120 };

static char *find_under_id(const char *id, const char *name) {
    char *folders[] = {installed_path("lib/profctl"), user_cache_path("lib")};
    char *found = NULL;
    for (size_t i = 0; i < LENGTH(folders); i++) {
        char *path = folders[i] && !found ? concat(folders[i], "/", id, "/", name, NULL) : NULL;
        if (path && access(path, R_OK) == 0)
            found = path;
        else
            free(path);
        free(folders[i]);
    }
    return found;
}

// clang --target=x86_64-linux-gnu calls the vendor "unknown", and without the option "pc".
static char *find_part(const char *id, const char *name) {
    char *found = find_under_id(id, name);
    const char *vendor = found ? NULL : strstr(id, "-unknown-");
    if (vendor) {
        char *other = xasprintf("%.*s-pc-%s", (int)(vendor - id), id, vendor + strlen("-unknown-"));
        found = find_under_id(other, name);
        free(other);
    }
    return found;
}

// Under -m32, GCC takes its usual plugin and the runtime of another machine.
static char *runtime_id(const struct toolchain *toolchain) {
    bool is_own_machine = toolchain->family == FAMILY_CLANG ||
                          after_prefix(toolchain->triple, toolchain->machine) ||
                          (toolchain->triple[0] == 'i' && equal(toolchain->machine, "i686"));
    return is_own_machine ? xstrdup(toolchain->id)
                          : concat("gcc-", toolchain->version, "-", toolchain->machine,
                                   strchr(toolchain->triple, '-'), NULL);
}

// One pass serves every target of its clang.
static char *find_pass_of_other_target(const struct toolchain *toolchain) {
    char *folders[] = {installed_path("lib/profctl"), user_cache_path("lib")};
    char *start = concat("clang-", toolchain->version, "-", NULL), *found = NULL;
    struct strings ids = {0};
    for (size_t i = 0; i < LENGTH(folders); i++) {
        if (folders[i])
            directory_list(folders[i], &ids, NULL);
        free(folders[i]);
    }
    ARRAY_EACH (id, &ids)
        if (!found && after_prefix(*id, start))
            found = find_under_id(*id, "profctl.so");
    strings_free(&ids);
    free(start);
    return found;
}

bool toolchain_locate(struct toolchain *toolchain) {
    if (!toolchain->plugin)
        toolchain->plugin = find_part(toolchain->id, "profctl.so");
    if (toolchain->is_bare_metal) {
        if (!toolchain->plugin && toolchain->family == FAMILY_CLANG)
            toolchain->plugin = find_pass_of_other_target(toolchain);
        return toolchain->plugin;
    }
    if (!toolchain->runtime) {
        char *id = runtime_id(toolchain);
        toolchain->runtime = find_part(id, families[toolchain->family].archive);
        free(id);
    }
    return toolchain->plugin && toolchain->runtime;
}

static bool compiler_has(const struct toolchain *toolchain, char *question, const char *header) {
    struct buffer answer = {0};
    bool found = process_output((char *[]){toolchain->command.items[0], question, NULL}, NULL,
                                &answer, NULL);
    if (found) {
        char *path = xasprintf("%.*s/%s", (int)strcspn(answer.data, "\n"), answer.data, header);
        found = access(path, R_OK) == 0;
        free(path);
    }
    buffer_free(&answer);
    return found;
}

static bool have_program(const char *name) {
    char *path = program_find(name);
    free(path);
    return path != NULL;
}

// The Debian package that building the plugin needs first, or NULL.
static char *missing_package(const struct toolchain *toolchain) {
    if (toolchain->family == FAMILY_CLANG) {
        if (!compiler_has(toolchain, "-print-resource-dir",
                          "../../../include/llvm/Passes/PassBuilder.h"))
            return xasprintf("llvm-%u-dev", toolchain->major);
    } else if (!compiler_has(toolchain, "-print-file-name=plugin", "include/gcc-plugin.h")) {
        bool is_cross = !toolchain_is_native(toolchain);
        char *package = xasprintf("gcc-%u-plugin-dev%s%s", toolchain->major, is_cross ? "-" : "",
                                  is_cross ? toolchain->triple : "");
        for (char *at = package; (at = strchr(at, '_'));)
            *at = '-';
        return package;
    }
    if (!have_program("cmake"))
        return xstrdup("cmake");
    if (!have_program("c++"))
        return xstrdup("g++");
    return have_program("make") || have_program("ninja") ? NULL : xstrdup("make");
}

// The user's build has its own compilers, flags and job server, none of which concern ours.
static void make_clean_environment(struct strings *environment) {
    static const char *const kept[] = {"PATH=", "HOME=", "TMPDIR=", "LD_LIBRARY_PATH="};
    strings_add(environment, "LC_ALL=C");
    for (char **entry = environ; *entry; entry++)
        for (size_t i = 0; i < LENGTH(kept); i++)
            if (after_prefix(*entry, kept[i]))
                strings_add(environment, *entry);
}

static bool run_logged(char *const *argv, struct buffer *log, struct error *error) {
    struct strings environment = {0};
    make_clean_environment(&environment);
    struct process process = {
        .argv = argv, .environment = environment.items, .out = log, .err = log};
    bool succeeded = process_run(&process, error) && process.status == 0;
    strings_free(&environment);
    return succeeded;
}

static bool run_cmake(const struct toolchain *toolchain, char *source, char *tree,
                      struct buffer *log, struct error *error) {
    char *folder = path_parent(toolchain->command.items[0]);
    char *real_folder = path_canonical(folder, NULL);
    bool names_target = toolchain->family == FAMILY_CLANG && toolchain->command.count > 1;
    char *compilers =
        concat("-DPROFCTL_COMPILERS=", real_folder, "/", lbasename(toolchain->command.items[0]),
               names_target ? "@" : "", names_target ? toolchain->triple : "", NULL);
    char *jobs = xasprintf("-j%ld", sysconf(_SC_NPROCESSORS_ONLN));
    char *configure[] = {"cmake",   "-S", source,
                         "-B",      tree, "-DPROFCTL_BUILD_COMMAND=OFF",
                         compilers, "-G", have_program("make") ? "Unix Makefiles" : "Ninja",
                         NULL};
    bool built = run_logged(configure, log, error) &&
                 run_logged((char *[]){"cmake", "--build", tree, jobs, NULL}, log, error);
    free(jobs);
    free(compilers);
    free(real_folder);
    free(folder);
    return built;
}

static bool fail_with_log(const struct toolchain *toolchain, const char *log_path,
                          struct error *error) {
    struct buffer log = {0};
    bool lacks_gmp = file_read(log_path, 64 << 20, &log, error) && strstr(log.data, "gmp.h");
    buffer_free(&log);
    return fail(error, STATUS_DATA, "the plugin for %s does not build\n%s%s", toolchain->id,
                lacks_gmp ? "install libgmp-dev, then remove " : "see ", log_path);
}

static bool failed_lately(const char *log_path) {
    struct stat status;
    return stat(log_path, &status) == 0 && time(NULL) - status.st_mtime < FAILURE_MEMORY_SECONDS;
}

// The finished folder is renamed into place, so a build that is cut short leaves no half plugin.
static bool build_locked(struct toolchain *toolchain, char *source, const char *cache,
                         struct error *error) {
    char *tree = concat(cache, "/", toolchain->id, ".build", NULL);
    char *log_path = concat(cache, "/", toolchain->id, ".log", NULL);
    char *made = concat(tree, "/lib/profctl/", toolchain->id, NULL);
    char *place = concat(cache, "/", toolchain->id, NULL);
    struct buffer log = {0};
    bool built = !failed_lately(log_path);
    if (built) {
        notify("building the plugin for %s, once, in %s", toolchain->id, cache);
        built = tree_remove(tree, error) && run_cmake(toolchain, source, tree, &log, error) &&
                tree_remove(place, error) && rename(made, place) == 0;
        if (built)
            unlink(log_path);
        else
            file_replace(log_path, buffer_span(&log), error);
        tree_remove(tree, error);
    }
    error_clear(error);
    built = (built && toolchain_locate(toolchain)) || fail_with_log(toolchain, log_path, error);
    buffer_free(&log);
    free(place);
    free(made);
    free(log_path);
    free(tree);
    return built;
}

static bool build_into(struct toolchain *toolchain, char *source, const char *cache,
                       struct error *error) {
    char *lock_path = concat(cache, "/", toolchain->id, ".lock", NULL);
    int lock =
        directory_make(cache, NULL) ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    bool built = lock >= 0 || fail(error, STATUS_DATA,
                                   "cannot build the plugin for %s in %s: %s\n"
                                   "set XDG_CACHE_HOME to a directory that you can write",
                                   toolchain->id, cache, strerror(errno));
    if (built) {
        flock(lock, LOCK_EX);
        built = toolchain_locate(toolchain) || build_locked(toolchain, source, cache, error);
        close(lock);
    }
    free(lock_path);
    return built;
}

static bool provide_prebuilt_parts(struct toolchain *toolchain, struct error *error) {
    if (toolchain_locate(toolchain))
        return true;
    if (toolchain->major < families[toolchain->family].oldest)
        return fail(error, STATUS_DATA, "there is no plugin for %s\nprofctl needs %s %u or later%s",
                    toolchain->id, family_names[toolchain->family],
                    families[toolchain->family].oldest,
                    toolchain->family == FAMILY_GCC && toolchain->major >= OLDEST_GCC_NOTES
                        ? ", or --no-plugin"
                        : "");
    if (toolchain->major > families[toolchain->family].newest)
        return fail(error, STATUS_DATA,
                    "%s is newer than this profctl knows\nuse %s %u or earlier, or a later profctl",
                    toolchain->id, family_names[toolchain->family],
                    families[toolchain->family].newest);
    char *wanted = runtime_id(toolchain), *package = NULL;
    char *source = installed_path("share/profctl/source"), *cache = user_cache_path("lib");
    bool provided = false;
    if (!equal(wanted, toolchain->id))
        error_set(error, STATUS_DATA,
                  "there is no runtime for %s\ninstall GCC %u for %s, and run 'profctl doctor "
                  "--cc' on it",
                  wanted, toolchain->major, toolchain->machine);
    else if ((package = missing_package(toolchain)))
        error_set(
            error, STATUS_DATA,
            "there is no plugin for %s\ninstall %s, and profctl builds one; or use --no-plugin",
            toolchain->id, package);
    else if (access(source, R_OK) != 0)
        error_set(error, STATUS_DATA,
                  "there is no plugin for %s, and no %s to build one from\n"
                  "build profctl again with this compiler in PROFCTL_COMPILERS",
                  toolchain->id, source);
    else if (!cache)
        error_set(error, STATUS_DATA,
                  "there is no plugin for %s, and no place to build one\nset XDG_CACHE_HOME",
                  toolchain->id);
    else
        provided = build_into(toolchain, source, cache, error);
    free(cache);
    free(source);
    free(package);
    free(wanted);
    return provided;
}

bool toolchain_provide(struct toolchain *toolchain, struct error *error) {
    return provide_prebuilt_parts(toolchain, error) &&
           (!toolchain->is_bare_metal || firmware_provide_runtime(toolchain, error));
}

bool toolchain_provide_plugin(struct toolchain *toolchain, struct error *error) {
    if (!toolchain_locate(toolchain) && !toolchain->plugin && toolchain->family == FAMILY_CLANG)
        toolchain->plugin = find_pass_of_other_target(toolchain);
    return toolchain->plugin || provide_prebuilt_parts(toolchain, error);
}
