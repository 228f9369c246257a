#include "cli/source/language.h"

#include "cli/base/text.h"

#include <strings.h>

static const struct {
    enum language language;
    const char *endings;
} languages[] = {
    {LANGUAGE_C,
     "c cc cp cpp cxx c++ cppm ccm cxxm ixx m mm cu cuh hip h hh hp hpp hxx h++ inc inl "
     "ipp tcc tpp txx icc def y yy ypp l lpp"},
    {LANGUAGE_FIXED_FORTRAN, "f for ftn fpp f77"},
    {LANGUAGE_FREE_FORTRAN, "f90 f95 f03 f08 f18"},
    {LANGUAGE_OTHER,
     "md rst txt adoc html css js ts json xml yml yaml toml ini cfg conf py sh pl rb "
     "go rs java cmake mk am ac m4 build gn gni bzl bazel ninja patch diff po png "
     "jpg svg pdf s asm o d a so log gcno gcda profraw profdata info lcov list out tmp bak orig "
     "rej gitignore "
     "gitattributes"},
};

static bool has_word(const char *words, const char *word, size_t length) {
    while (*words) {
        size_t word_length = strcspn(words, " ");
        if (word_length == length && strncasecmp(words, word, length) == 0)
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
        return has_word("makefile readme license changelog news configure build", name, length)
                   ? LANGUAGE_OTHER
                   : LANGUAGE_UNKNOWN;
    for (size_t i = 0; i < LENGTH(languages); i++)
        if (has_word(languages[i].endings, dot + 1, name + length - dot - 1))
            return languages[i].language;
    return LANGUAGE_UNKNOWN;
}
