// Joins the interception, and removes every trace of it from the environment.
#include "intercept/preload/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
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

// glibc passes the arguments of main.
__attribute__((constructor)) static void start(int argc, char **argv) {
    char **entry = find_entry(INTERCEPTION_VARIABLE "=");
    if (!entry)
        return;
    int saved_errno = errno;
    size_t size = strlen(*entry) + 1;
    char *copies = malloc(2 * size);
    struct interception found;
    if (copies) {
        interception_entry = memcpy(copies, *entry, size);
        memcpy(copies + size, *entry, size);
    }
    if (copies && interception_decode(copies + size + sizeof INTERCEPTION_VARIABLE, &found)) {
        interception = found;
        remove_entry(entry);
        restore_preloads();
        exec_start();
        if (argc) {
            build_tool_start(argv);
            copies_start(argv + 1);
        }
    }
    errno = saved_errno;
}
