// All but per_test_start may run in a vfork child, so they use no heap.
#include "intercept/preload/per_test.h"

#include "format/affix.h"
#include "format/slot.h"
#include "intercept/names.h"
#include "intercept/test_log.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const char *per_test_folder;

void per_test_start(const char *folder, char *const *argv) {
    per_test_folder = folder;
    ctest_start(argv);
    meson_start(argv);
    prove_start(argv);
}

const char *value_in(char *const *environment, const char *prefix) {
    for (; environment && *environment; environment++)
        if (**environment == *prefix && starts_with(*environment, prefix))
            return *environment + strlen(prefix);
    return NULL;
}

const char *per_test_name(char *const *argv, char *const *environment) {
    // An inner `profctl run` has a session of its own.
    const char *session = value_in(environment, SESSION_VARIABLE "=");
    if (!argv || !argv[0] || !session || strcmp(session, name_of(per_test_folder)) != 0)
        return NULL;
    const char *name = ctest_test();
    name = name ? name : meson_test();
    name = name ? name : prove_test(environment);
    name = name ? name : value_in(environment, TEST_NAME_VARIABLE "=");
    name = name ? name : automake_test(argv);
    return name && *name ? name : NULL;
}

// Where the test's folder goes in this entry, or NULL if the entry says nothing of where to count.
// The stock runtimes are pointed at a folder in the session's.
static const char *place_of_folder(const char *entry) {
    if (starts_with(entry, SESSION_VARIABLE "="))
        return entry + strlen(entry);
    const char *path = after_prefix(entry, "LLVM_PROFILE_FILE=");
    path = path ? path : after_prefix(entry, "GCOV_PREFIX=");
    const char *below = path ? after_prefix(path, per_test_folder) : NULL;
    return below && *below == '/' ? strchrnul(below + 1, '/') : NULL;
}

size_t per_test_room(char *const *environment) {
    size_t size = 0;
    for (; *environment; environment++)
        if (place_of_folder(*environment))
            size += strlen(*environment) + 1 + TEST_FOLDER_SIZE;
    return size;
}

void per_test_make_folder(const char *name) {
    char path[strlen(per_test_folder) + 1 + TEST_FOLDER_SIZE];
    test_folder_name(name, stpcpy(stpcpy(path, per_test_folder), "/"));
    mkdir(path, ACCESSPERMS);
    // The children of a server that has dropped root's privileges need slots of their own.
    int folder = geteuid() == 0 ? open(path, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (folder >= 0) {
        fchmod(folder, S_ISVTX | ACCESSPERMS);
        close(folder);
    }
}

static bool log_test(const char *name) {
    char path[strlen(per_test_folder) + sizeof "/" TEST_LOG_FILE];
    stpcpy(stpcpy(path, per_test_folder), "/" TEST_LOG_FILE);
    int log = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (log < 0)
        return false;
    size_t size = strlen(name) + 1;
    bool logged = write(log, name, size) == (ssize_t)size;
    close(log);
    return logged;
}

bool per_test_enter(const char *name, char *const *environment, char **entries, char *room) {
    char folder[TEST_FOLDER_SIZE];
    test_folder_name(name, folder);
    for (; *environment; environment++) {
        const char *entry = *environment, *place = place_of_folder(entry);
        if (place) {
            *entries++ = room;
            room = stpcpy(mempcpy(room, entry, place - entry), "/");
            room = stpcpy(stpcpy(room, folder), place) + 1;
        } else if (!starts_with(entry, PER_TEST_VARIABLE "=") &&
                   !starts_with(entry, TEST_NAME_VARIABLE "=")) {
            *entries++ = *environment;
        }
    }
    *entries = NULL;
    if (!ctest_test())
        per_test_make_folder(name);
    return log_test(name);
}
