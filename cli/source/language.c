#include "cli/source/language.h"

#include "cli/base/text.h"

#include <strings.h>

#define FRAGMENTS "inc inl ipp tcc tpp txx icc def y yy ypp yxx y++ l lpp lxx l++ lex"

// A compiler driver goes by the exact case of an ending. A language is told in any case.
static const struct {
    enum language language;
    enum file_role role;
    const char *words;
} endings[] = {
    {LANGUAGE_C, FILE_ROLE_UNIT, "c cc cp cpp cxx c++ C CPP m mm M cppm ccm cxxm c++m"},
    {LANGUAGE_C, FILE_ROLE_HEADER, "h hh hpp hxx H h++"},
    {LANGUAGE_C, FILE_ROLE_NONE, "ixx cu cuh hip hp " FRAGMENTS},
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
    // These could pass for C.
    {LANGUAGE_OTHER, FILE_ROLE_NONE,
     "cs kt kts scala groovy gradle swift dart php pm t awk jsx tsx mjs cjs vue qml scss less zig "
     "vala v sv svh vh pas sol glsl vert frag geom comp tesc tese hlsl wgsl metal cl proto thrift "
     "fbs capnp idl aidl webidl td dts dtsi ld lds map sql nix dot cocci bt stp smpl mlir ino pde "
     "test golden expected snap stdout stderr"},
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

static bool has_ending(const char *path, const char *words) {
    const char *dot = strrchr(lbasename(path), '.');
    return dot && has_word(words, dot + 1, strlen(dot + 1), strncasecmp);
}

bool names_fragment(const char *path) {
    return has_ending(path, FRAGMENTS) || language_of(path) < LANGUAGE_C;
}

bool names_build_output(const char *path) {
    return has_ending(path, "o obj lo a la so d gch pch gcno gcda gcov profraw profdata");
}

enum file_role file_role_of(const char *path) {
    const char *dot = strrchr(lbasename(path), '.');
    for (size_t i = 0; dot && i < LENGTH(endings); i++)
        if (has_word(endings[i].words, dot + 1, strlen(dot + 1), strncmp))
            return endings[i].role;
    return FILE_ROLE_NONE;
}
