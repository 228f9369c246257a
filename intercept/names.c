#include "intercept/names.h"

#include "format/affix.h"

#include <string.h>

const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// `words` holds names that each end with a space.
static bool is_among(const char *path, const char *words, bool may_have_prefix) {
    const char *name = name_of(path);
    size_t length = strlen(name);
    while (length && strchr("0123456789.-", name[length - 1]))
        length--;
    for (size_t size; (size = strcspn(words, " ")); words += size + 1) {
        if (size > length || memcmp(name + length - size, words, size) != 0)
            continue;
        if (size == length || (may_have_prefix && name[length - size - 1] == '-'))
            return true;
    }
    return false;
}

bool names_compiler(const char *path) {
    return is_among(path, "cc c++ gcc g++ clang clang++ gfortran ", true) &&
           strcmp(name_of(path), "cc1") != 0;
}

bool names_like_compiler(const char *path) {
    static const char *const parts[] = {"cc",    "CC",   "c++", "g++", "cxx",
                                        "clang", "fort", "f77", "f90"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strstr(name_of(path), parts[i]))
            return true;
    return false;
}

bool names_remote_wrapper(const char *path) {
    return is_among(path, "distcc icecc ", false);
}

bool names_wrapper(const char *path) {
    return is_among(path, "ccache sccache buildcache ", false) || names_remote_wrapper(path);
}

bool names_make(const char *path) {
    return is_among(path, "make gmake bmake pmake remake ", false);
}

bool names_ninja(const char *path) {
    return is_among(path, "ninja ninja-build samu ", false);
}

bool names_ctest(const char *path) {
    return is_among(path, "ctest ", false);
}

bool names_build_tool(const char *path) {
    return names_make(path) || names_ninja(path) || names_ctest(path) ||
           is_among(path, "ar ", true) ||
           is_among(path, "cmake sh dash bash env python perl ruby node java cargo rustc ", false);
}

bool is_system_file(const char *path) {
    return starts_with(path, "/usr/bin/") || starts_with(path, "/bin/") ||
           starts_with(path, "/usr/lib") || starts_with(path, "/usr/include/");
}
