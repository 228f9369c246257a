#include "cli/warm/user_build.h"

#include "cli/base/file.h"
#include "cli/store/failures.h"
#include "cli/store/paths.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/toolchain/toolchain.h"
#include "cli/warm/reconcile.h"
#include "cli/warm/replaced.h"
#include "cli/warm/server.h"
#include "cli/warm/warm.h"
#include "format/hash.h"
#include "intercept/route.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fits_preload_variable(const char *path) {
    return path && !strpbrk(path, " :$");
}

static bool is_own_link(const char *link, const char *target) {
    char found[PATH_MAX] = {0};
    struct stat status;
    return lstat(link, &status) == 0 && status.st_uid == geteuid() &&
           readlink(link, found, sizeof found - 1) > 0 && equal(found, target);
}

// LD_PRELOAD has no quoting, so a library with an awkward path is named through a link. The results
// directory may have an awkward path too, or a file system with no links.
static char *preloadable_name(const char *library, const char *dir, struct error *error) {
    if (fits_preload_variable(library))
        return xstrdup(library);
    const char *folders[] = {dir, P_tmpdir};
    for (size_t i = fits_preload_variable(dir) ? 0 : 1; i < LENGTH(folders); i++) {
        char *name = xasprintf("%s/profctl-%u-%016" PRIx64 ".so", folders[i], geteuid(),
                               hash_text(0, library));
        if (symlink(library, name) == 0 || is_own_link(name, library))
            return name;
        if (i + 1 == LENGTH(folders))
            error_set(error, STATUS_DATA, "cannot make the link %s: %s", name, strerror(errno));
        free(name);
    }
    return NULL;
}

// With no selection, there is no launcher and no project either.
static bool add_interception(const struct selection *selection, const char *dir,
                             struct strings *environment, struct error *error) {
    char *library = installed_path("lib/profctl/interposer.so");
    char *launcher = selection ? own_program() : xstrdup("");
    const char *root = selection ? selection->root : dir;
    char *name = access(library, R_OK) == 0 ||
                         fail(error, STATUS_DATA, "%s is missing\ninstall profctl again", library)
                     ? preloadable_name(library, dir, error)
                     : NULL;
    if (name) {
        const char *path = getenv("PATH");
        char *server = server_name();
        char *value = interception_encode(
            &(struct interception){dir, launcher, name, root, path ? path : "", server});
        free(server);
        strings_adopt(environment, concat(INTERCEPTION_VARIABLE "=", value, NULL));
        free(value);
    }
    free(name);
    free(launcher);
    free(library);
    return name != NULL;
}

// Held until this process ends, or begins another build. A file system without locks passes.
static bool claim(const char *dir, const char *folder, struct error *error) {
    static int held = -1;
    if (held >= 0)
        close(held);
    held = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return flock(held, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, STATUS_USAGE,
                "another profctl is building with %s\nwait for it, or give each its own --dir",
                dir);
}

bool build_begin(const struct selection *selection, const char *dir, struct strings *environment,
                 struct error *error) {
    char *scratch = store_path(dir, STORE_COMPILERS);
    bool begun = results_dir_create(dir, error) && directory_make(scratch, error) &&
                 claim(dir, scratch, error) && warm_prepare(selection, dir, error) &&
                 selection_save(selection, dir, error) &&
                 add_interception(selection, dir, environment, error);
    if (begun)
        failures_clear(dir);
    free(scratch);
    return begun;
}

bool build_resume(const char *dir, struct strings *environment, struct error *error) {
    struct selection selection = {0};
    bool resumed = replaced_mark(dir, error);
    if (resumed && warm_is_prepared(dir))
        resumed = selection_load(dir, &selection, error) &&
                  add_interception(&selection, dir, environment, error);
    selection_free(&selection);
    return resumed;
}

bool build_ensure_interposer(const char *dir, struct strings *environment, struct error *error) {
    ARRAY_EACH (entry, environment)
        if (starts_with(*entry, INTERCEPTION_VARIABLE "="))
            return true;
    return add_interception(NULL, dir, environment, error);
}

// Does for the first program what the interposer does for the others.
static void route_command(const struct interception *interception, struct strings *words,
                          struct strings *environment) {
    char path[PATH_MAX];
    enum route route = route_search(words->count == 1 ? "/bin/sh" : words->items[0], path)
                           ? route_program(interception, path, words->items)
                           : ROUTE_UNTOUCHED;
    const char *preloads = getenv(PRELOAD_VARIABLE);
    if (route == ROUTE_UNTOUCHED) {
        strings_add(environment, INTERCEPTION_VARIABLE);
    } else if (route == ROUTE_TOOL || route == ROUTE_OBSERVER) {
        if (route == ROUTE_OBSERVER)
            strings_add(environment, OBSERVER_ENTRY);
        strings_adopt(environment, concat(PRELOAD_VARIABLE "=", preloads ? preloads : "",
                                          preloads ? ":" : "", interception->library, NULL));
    } else if (route == ROUTE_COMPILER) {
        struct strings launched = {0};
        strings_add_all(&launched, (char *[]){(char *)interception->launcher, "cc", "--", NULL});
        strings_add_all(&launched, words->items);
        strings_free(words);
        *words = launched;
    }
}

bool build_run_command(struct user_command *command, struct error *error) {
    struct strings words = {0}, environment = {0};
    char *interception_text = NULL;
    strings_add_all(&words, command->words);
    for (size_t i = 0; command->environment && i < command->environment->count; i++) {
        const char *entry = command->environment->items[i];
        strings_add(&environment, entry);
        if (!interception_text && after_prefix(entry, INTERCEPTION_VARIABLE "="))
            interception_text = xstrdup(entry + sizeof INTERCEPTION_VARIABLE);
    }
    struct interception interception;
    struct server *server = NULL;
    if (interception_text && interception_decode(interception_text, &interception)) {
        route_command(&interception, &words, &environment);
        server = server_start(interception.server, interception.dir);
    }
    struct user_command routed = {.words = words.items, .environment = &environment};
    bool started = user_command_run(&routed, error);
    server_stop(server, routed.status == 0);
    command->status = routed.status;
    command->interrupted = routed.interrupted;
    free(interception_text);
    strings_free(&environment);
    strings_free(&words);
    return started;
}

static bool end(const char *dir, bool stands_alone, bool has_failed, struct error *error) {
    if (!selection_is_saved(dir))
        return fail(error, STATUS_DATA,
                    "the build removed %s\ngive --dir a place that it leaves alone", dir);
    return steps_reconcile(dir, stands_alone, has_failed, error);
}

bool build_end(const char *dir, struct error *error) {
    return end(dir, true, false, error);
}

int build_run(const struct selection *selection, const char *dir, char *const *command,
              struct error *error) {
    struct strings environment = {0};
    strings_adopt(&environment, concat("PROFCTL_DIR=", dir, NULL));
    struct user_command user = {.words = command, .environment = &environment};
    if (build_begin(selection, dir, &environment, error) && build_run_command(&user, error))
        end(dir, false, user.status != 0, error);
    strings_free(&environment);
    return user.status ? user.status : (int)error->status;
}
