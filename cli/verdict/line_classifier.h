// What a file's text says about its lines: whether they hold code, which is all there is to know of
// a line that no compiler spoke of, and whether a comment excludes them.
#ifndef PROFCTL_CLI_VERDICT_LINE_CLASSIFIER_H
#define PROFCTL_CLI_VERDICT_LINE_CLASSIFIER_H

#include "cli/verdict/evidence.h"
#include "cli/verdict/verdict.h"

struct classified_line {
    uint32_t piece;      // of its first token that is code; else NO_PIECE
    bool is_code;        // also without a piece, in a choice of a conditional that was not parsed
    bool is_macro_use;   // outside any function, so it may define one
    bool is_in_function; // that a unit's record has as selected
    bool is_in_emitted;  // and with code
    bool is_excluded;
};

struct line_classifier {
    const struct file_evidence *evidence;
    struct source source;
    struct pieces pieces;
    struct classified_line *lines; // from 1
};

// A file that cannot be read has no lines. Lines past the end have no code and are not excluded.
void classifier_open(struct line_classifier *classifier, const struct file_evidence *evidence);
// Also takes the functions that no compiler named, as clang does not name an unused template. Those
// under a conditional count only if other code there was compiled.
void classifier_add_all_functions(struct line_classifier *classifier);
void classifier_close(struct line_classifier *classifier);

const struct classified_line *classified_line(const struct line_classifier *classifier,
                                              uint32_t number);
// The state of a line that no compiler gave a fact or a count, if compilers speak of all that they
// emit.
enum line_state classifier_state(const struct line_classifier *classifier, uint32_t number);

// Warns of exclusion comments that do not pair up, and notes the changed macros that are data.
void classifier_add_problems(const struct line_classifier *classifier,
                             const struct verdict_file *file, struct verdict *verdict);

#endif
