// What each line of a C, C++ or Fortran file is, judged from its text alone. Compilers say which
// lines have code in the functions that they emitted; this speaks for all the others. Macros are
// not expanded, so it is a close estimate, and it accepts any bytes.
#ifndef PROFCTL_CLI_SOURCE_SOURCE_H
#define PROFCTL_CLI_SOURCE_SOURCE_H

#include "cli/base/text.h"

// A line that has several of these is the last of them.
enum source_kind {
    SOURCE_BLANK,
    SOURCE_COMMENT,
    SOURCE_DIRECTIVE,   // for the preprocessor, other than #define
    SOURCE_MACRO,       // part of a #define
    SOURCE_DECLARATION, // outside any function body: types, data, a function's heading
    SOURCE_PUNCTUATION, // in a function body, but only brackets, ';', 'else', 'do' or 'try'
    SOURCE_CODE,        // anything else in a function body
};

// The numbers are one more than a place in the arrays of the source, or 0 for none.
struct source_line {
    enum source_kind kind;
    uint32_t function; // the outermost one: a lambda in a function is part of it
    uint32_t macro;
    uint32_t group;         // the innermost; its own #if and #endif lie outside it
    bool acts;              // it calls, assigns or jumps, so a compiler would make code for it
    bool opens_lambda;      // in a function: it has the opening brace of one
    bool hidden_in_macro;   // it is in a macro's arguments, and need not run when that does
    bool excluded;          // by LCOV_EXCL_ or GCOVR_EXCL_ with LINE, FUNCTION, or START and STOP
    bool branches_excluded; // the same, or with BR_LINE, or BR_START and BR_STOP
};

struct source_function {
    uint32_t first_line; // of its heading
    uint32_t body_line;  // of its opening brace
    uint32_t last_line;
    bool is_immediate; // consteval, so it runs only in the compiler
};

// One that is in a function, and not in a macro's arguments.
struct source_lambda {
    uint32_t first_line, body_line, last_line;
    uint32_t parent;
    unsigned braces; // that are open around it
};

struct source_macro {
    char *name;
    uint32_t first_line, last_line;
    bool takes_arguments;
    bool has_code; // a statement, a call, or an operation on its arguments; not just a constant
    bool defines_function; // if it is used outside one
};

// The lines between #if, #elif or #else and the next directive of the same conditional.
struct source_group {
    uint32_t first_line, last_line; // last_line is below first_line if there are none
    uint32_t parent;
};

// A START marker with no STOP, or the other way round. It excludes nothing.
struct stray_marker {
    uint32_t line;
    const char *name;
};

struct source {
    ARRAY(struct source_line) lines;
    ARRAY(struct source_function) functions;
    ARRAY(struct source_lambda) lambdas;
    ARRAY(struct source_macro) macros;
    ARRAY(struct source_group) groups;
    ARRAY(struct stray_marker) stray_markers;
};

// The path only tells the language.
void source_scan(struct source *source, const char *path, struct span text);
// False unless the path is a regular file that can be read.
bool source_text_read(const char *path, struct buffer *text);
// Numbered from 1. Blank past the end.
const struct source_line *source_line(const struct source *source, uint32_t number);
void source_free(struct source *source);

#endif
