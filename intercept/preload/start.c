// Joins the interception, and removes every trace of it from the environment.
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"
#include "intercept/test_log.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct interception interception;
const char *interception_entry;

// The array is edited directly: bash has a getenv and an unsetenv of its own.
static char **find_entry(const char *prefix) {
    for (char **entry = environ; entry && *entry; entry++)
        if (starts_with(*entry, prefix))
            return entry;
    return NULL;
}

static void remove_entry(char **entry) {
    for (; *entry; entry++)
        entry[0] = entry[1];
}

static void restore_preloads(void) {
    char **entry = find_entry(PRELOAD_VARIABLE "=");
    if (!entry || !ends_with(*entry, interception.library))
        return;
    size_t kept = strlen(*entry) - strlen(interception.library) - 1;
    if (kept == strlen(PRELOAD_VARIABLE))
        remove_entry(entry);
    else
        (*entry)[kept] = 0;
}

// A program under test may have a malloc of its own, whose calls would count as its coverage.
static char *copy_of(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return copy == MAP_FAILED ? NULL : memcpy(copy, text, size);
}

static void start_tool(char **argv) {
    if (interception_has_build(&interception)) {
        build_tool_start(argv);
        copies_start(argv + 1);
    }
    const char *folder = value_in(environ, PER_TEST_VARIABLE "=");
    if (folder && interception_entry && (folder = copy_of(folder)))
        per_test_start(folder, argv);
}

// glibc passes the arguments of main.
__attribute__((constructor)) static void start(int argc, char **argv) {
    char **entry = find_entry(INTERCEPTION_VARIABLE "=");
    if (!entry)
        return;
    int saved_errno = errno;
    char *fields = copy_of(*entry);
    struct interception found;
    if (fields && interception_decode(fields + sizeof INTERCEPTION_VARIABLE, &found)) {
        interception = found;
        // A program that sets its title writes over the strings of the environment.
        interception_entry = find_entry(OBSERVER_ENTRY) ? NULL : copy_of(*entry);
        remove_entry(entry);
        restore_preloads();
        exec_start();
        if ((entry = find_entry(OBSERVER_ENTRY))) {
            remove_entry(entry);
        } else if (argc) {
            start_tool(argv);
        }
    }
    errno = saved_errno;
}
