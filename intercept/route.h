// Decides how a program that a build starts is to be run. Uses no heap, so a vfork child may ask.
#ifndef PROFCTL_INTERCEPT_ROUTE_H
#define PROFCTL_INTERCEPT_ROUTE_H

#include "intercept/interception.h"

#include <limits.h>

enum route {
    ROUTE_UNTOUCHED, // a program under test, or one that cannot load the interposer
    ROUTE_OBSERVER,  // a program under test that asks for the times of files
    ROUTE_TOOL,      // may start compilers, so it gets the interposer
    ROUTE_COMPILER,  // is handed to `profctl cc`
    ROUTE_LAUNCHER,  // is `profctl cc` already, and only needs the interception
};

enum route route_program(const struct interception *interception, const char *path,
                         char *const *argv);

// Finds `name` as execvp would. False if it is nowhere.
bool route_search(const char *name, char found[PATH_MAX]);

#endif
