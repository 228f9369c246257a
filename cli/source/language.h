// What a file's name says about its language, and about what a compiler does with it.
#ifndef PROFCTL_CLI_SOURCE_LANGUAGE_H
#define PROFCTL_CLI_SOURCE_LANGUAGE_H

#include <stdbool.h>

enum language {
    LANGUAGE_UNKNOWN, // a source only if it looks like code, or something includes it
    LANGUAGE_OTHER,   // text, scripts, build files, assembly
    LANGUAGE_C,       // with C++, their headers, and grammars that carry them
    LANGUAGE_FIXED_FORTRAN,
    LANGUAGE_FREE_FORTRAN,
};

// A template such as config.h.in has the language of what is made from it.
enum language language_of(const char *path);

// Whether a source of this name may have code outside any function, as a grammar has.
bool names_fragment(const char *path);
bool names_build_output(const char *path);

// What GCC and clang take a file on their command line for.
enum file_role { FILE_ROLE_NONE, FILE_ROLE_UNIT, FILE_ROLE_PREPROCESSED, FILE_ROLE_HEADER };

enum file_role file_role_of(const char *path);

#endif
