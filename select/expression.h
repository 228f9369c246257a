// The patterns of a list that starts with #!special-case-list-v1: extended regular expressions in
// LLVM's dialect that match the whole text, and in which every * stands for .*
//
// The C library does the matching, but its dialect differs, and some patterns take it minutes. So
// each is first made a glob, translated or refused:
//
//     parse_*       the glob parse_*
//     (get|set)_*   an expression, in which * becomes .*
//     ((a{200}){200}){200}     refused
#ifndef PROFCTL_SELECT_EXPRESSION_H
#define PROFCTL_SELECT_EXPRESSION_H

#include <regex.h>

// A glob that matches the same texts, which the caller frees, or NULL if it takes more than that.
char *expression_as_glob(const char *pattern);

// The longest text that every match contains, as far as is plain to see. The caller frees it.
char *expression_required_text(const char *pattern);

// Returns what is wrong, which the caller frees, or NULL.
char *expression_compile(const char *pattern, regex_t *compiled);

#endif
