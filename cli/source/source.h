// A source file as tokens, with what its directives and comments say. This is the only code that
// reads source text for its meaning; pieces.h goes on from here. It accepts any bytes.
#ifndef PROFCTL_CLI_SOURCE_SOURCE_H
#define PROFCTL_CLI_SOURCE_SOURCE_H

#include "cli/source/tokens.h"

// Numbers of groups and macros are one more than their place in the arrays, or 0 for none.
struct source_line {
    uint32_t group; // the innermost; its own #if and #endif lie outside it
    uint32_t macro;
    bool has_text; // other than comments
    // After #line, a compiler knows it by another number or file, or knows another line by its own.
    bool is_renumbered;
    bool excluded;          // by LCOV_EXCL_ or GCOVR_EXCL_ with LINE, or START and STOP
    bool branches_excluded; // the same, or with BR_LINE, or BR_START and BR_STOP
};

// Its tokens are the name, any parameters with their parentheses, then the body.
struct source_macro {
    uint32_t name, body, end; // numbers of tokens
    uint32_t first_line, last_line;
};

// The lines between #if, #elif or #else and the next directive of the same conditional.
struct source_group {
    uint32_t first_line, last_line;
    uint32_t parent;
    uint32_t first_choice; // the group that the conditional starts with
    struct span directive; // that starts it, from after the # to its last token
    bool is_if_0;
    bool is_lopsided; // it opens or closes a bracket that has its partner outside
};

struct source_marker {
    uint32_t line;
    const char *name;
};

// What one comment, or a START and its STOP, excludes.
struct source_exclusion {
    uint32_t line, stop_line;       // of the comments; the second may be 0
    uint32_t first_line, last_line; // for a function, only its comment's until pieces are known
    bool is_function, only_branches;
    struct span reason; // the other words of the comment's line
};

struct source {
    char *text;
    bool is_fortran;            // then a token is a line, and a word if it is one of a statement
    ARRAY(struct token) tokens; // with no comments, and no directives but #define
    ARRAY(struct source_line) lines;
    ARRAY(struct source_macro) macros;
    ARRAY(struct source_group) groups;
    ARRAY(struct source_exclusion) exclusions; // single lines and functions in order, then ranges
    // A START marker with no STOP, or the other way round. It excludes nothing.
    ARRAY(struct source_marker) stray_markers;
};

// Takes over the text. The path tells the language, and which #line directives lead back here.
void source_scan(struct source *source, const char *path, struct buffer *text);
// False unless the path is a regular file that can be read.
bool source_text_read(const char *path, struct buffer *text);
// Numbered from 1. Blank past the end.
const struct source_line *source_line(const struct source *source, uint32_t number);
// The token that a compiler's position points into, or with column 0 the line's first. NULL if the
// line has none.
const struct token *source_token_at(const struct source *source, uint32_t line, uint32_t column);
// Which of the macro's parameters the token names, from 0; negative if none.
int macro_parameter(const struct source *source, const struct source_macro *macro,
                    const struct token *token);
void source_free(struct source *source);

#endif
