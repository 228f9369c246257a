// What a file's text says about the lines that no compiler gave a count: whether they hold code,
// and if so, why it has none.
#ifndef PROFCTL_CLI_VERDICT_LINE_CLASSIFIER_H
#define PROFCTL_CLI_VERDICT_LINE_CLASSIFIER_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

struct line_classifier;

// A file that cannot be read has no lines. Lines past the end have no code and are not excluded.
struct line_classifier *classifier_open(const struct file_evidence *evidence, enum mode mode);
void classifier_close(struct line_classifier *classifier);

uint32_t classifier_line_count(const struct line_classifier *classifier);
// Whether the line is there, and holds nothing but white space and comments.
bool classifier_is_blank(const struct line_classifier *classifier, uint32_t number);
// Of a line whose count is 0: whether no test could change that, or need to. Such are a promise
// that it is unreachable, and the closing brace after a statement that ran and left by another way.
bool classifier_is_dead_end(const struct line_classifier *classifier, uint32_t number);
// Whether it starts with the use of a macro, outside any function.
bool classifier_is_macro_call(const struct line_classifier *classifier, uint32_t number);
// Whether a count under this number may be that of another line.
bool classifier_distrusts(const struct line_classifier *classifier, uint32_t number);
// The state in hit mode of a line whose count is above 0: it ran, unless that count is not its own.
enum line_state classifier_state_if_reached(const struct line_classifier *classifier,
                                            uint32_t number);
// The state of a line with no count that can be trusted.
enum line_state classifier_state(const struct line_classifier *classifier, uint32_t number);

// By the comments of lcov and gcovr.
bool classifier_excludes(const struct line_classifier *classifier, uint32_t number);
bool classifier_excludes_branches(const struct line_classifier *classifier, uint32_t number);

// Warns of such comments that do not pair up, and notes the changed macros that have no counts.
void classifier_add_problems(const struct line_classifier *classifier,
                             const struct verdict_file *file, struct verdict *verdict);

#endif
