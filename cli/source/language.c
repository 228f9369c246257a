#include "cli/source/language.h"

#include "cli/base/text.h"

#include <strings.h>

// A compiler driver goes by the exact case of an ending. A language is told in any case.
static const struct {
    enum language language;
    enum file_role role;
    const char *words;
} endings[] = {
    {LANGUAGE_C, FILE_ROLE_UNIT, "c cc cp cpp cxx c++ C CPP m mm M cppm"},
    {LANGUAGE_C, FILE_ROLE_HEADER, "h hh hpp hxx H h++"},
    {LANGUAGE_C, FILE_ROLE_NONE,
     "ccm cxxm ixx cu cuh hip hp inc inl ipp tcc tpp txx icc def y yy ypp l lpp"},
    {LANGUAGE_UNKNOWN, FILE_ROLE_PREPROCESSED, "i ii"},
    {LANGUAGE_FIXED_FORTRAN, FILE_ROLE_UNIT, "f for ftn fpp F FOR FTN FPP"},
    {LANGUAGE_FIXED_FORTRAN, FILE_ROLE_NONE, "f77"},
    {LANGUAGE_FREE_FORTRAN, FILE_ROLE_UNIT, "f90 f95 f03 f08 F90 F95 F03 F08"},
    {LANGUAGE_FREE_FORTRAN, FILE_ROLE_NONE, "f18"},
    {LANGUAGE_OTHER, FILE_ROLE_NONE,
     "md rst txt adoc html css js ts json xml yml yaml toml ini cfg conf py sh pl rb "
     "go rs java cmake mk am ac m4 build gn gni bzl bazel ninja patch diff po png "
     "jpg svg pdf s asm o d a so log gcno gcda profraw profdata info lcov list out tmp bak orig "
     "rej gitignore gitattributes"},
};

static bool has_word(const char *words, const char *word, size_t length,
                     int (*compare)(const char *, const char *, size_t)) {
    while (*words) {
        size_t word_length = strcspn(words, " ");
        if (word_length == length && compare(words, word, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

enum language language_of(const char *path) {
    const char *name = lbasename(path);
    size_t length = strlen(name) - (ends_with(name, ".in") ? 3 : 0);
    const char *dot = memrchr(name, '.', length);
    if (!dot)
        return has_word("makefile readme license changelog news configure build", name, length,
                        strncasecmp)
                   ? LANGUAGE_OTHER
                   : LANGUAGE_UNKNOWN;
    for (size_t i = 0; i < LENGTH(endings); i++)
        if (has_word(endings[i].words, dot + 1, name + length - dot - 1, strncasecmp))
            return endings[i].language;
    return LANGUAGE_UNKNOWN;
}

enum file_role file_role_of(const char *path) {
    const char *dot = strrchr(lbasename(path), '.');
    for (size_t i = 0; dot && i < LENGTH(endings); i++)
        if (has_word(endings[i].words, dot + 1, strlen(dot + 1), strncmp))
            return endings[i].role;
    return FILE_ROLE_NONE;
}
