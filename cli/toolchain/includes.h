// Finds the files that a compile may read, without running the compiler. The scan ignores
// conditionals and tries every include directory, so it errs only by finding too much. It stays out
// of the compiler's own directories.
#ifndef PROFCTL_CLI_TOOLCHAIN_INCLUDES_H
#define PROFCTL_CLI_TOOLCHAIN_INCLUDES_H

#include "cli/base/map.h"
#include "cli/toolchain/call.h"

struct read_file {
    char *spelling;       // as the compiler would name it
    char *path;           // canonical
    bool is_source;       // a main file
    bool is_named;        // only by a #line directive, so no dependency file lists it
    bool may_be_imported; // the compile does not read it, but a C++ module may bring its code
};

// Starts as all zeros.
struct reads {
    ARRAY_FIELDS(struct read_file);
    struct map seen;
    bool skips_headers; // set before the scan: it then searches no directories for headers
    bool incomplete;    // the scan met something that it cannot follow, such as #include MACRO
    bool imports;       // it has a C++ import, or is part of a module
    bool has_unlisted;  // the call's dependency file may omit some: system or precompiled headers
};

void reads_scan(const struct call *call, struct reads *reads);

// Whether it is part of a C++ module.
bool is_module_source(const char *path);

// Returns the new entry, or NULL if the file is there already under this spelling.
struct read_file *reads_add(struct reads *reads, const char *spelling);
void reads_free(struct reads *reads);

#endif
