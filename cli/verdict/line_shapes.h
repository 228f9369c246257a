// What one line of source looks like, once its kind is known.
#ifndef PROFCTL_CLI_VERDICT_LINE_SHAPES_H
#define PROFCTL_CLI_VERDICT_LINE_SHAPES_H

#include <stdbool.h>

// In a function: a call of assert, which NDEBUG turns into nothing.
bool is_assertion(const char *text);
bool is_constexpr_if(const char *text);
bool is_else(const char *text);
// Whether it ends with a semicolon, but for a comment.
bool ends_statement(const char *text);
bool is_lone_brace(const char *text);
// Whether it has nothing but closing brackets, semicolons and a comment.
bool only_closes(const char *text);
// A promise to the compiler that control never gets here.
bool is_unreachable_mark(const char *text);
bool starts_with_word(const char *text, const char *word);
// Outside functions: such as TEST(...), which may well define one.
bool is_macro_call(const char *text);
// In a function's heading: whether an attribute keeps counters out.
bool refuses_instrumentation(const char *text);
// A directive: what follows #line, or the "#" of its short form "# 12". NULL for any other.
const char *line_directive_operands(const char *text);
// The first line of a #define: whether it has no body, as an include guard has none.
bool is_empty_definition(const char *text);

#endif
