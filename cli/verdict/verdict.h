// The verdict: the one model that every report format is written from. It holds nothing outside
// the selection. docs/reports.md says what the states mean.
#ifndef PROFCTL_CLI_VERDICT_VERDICT_H
#define PROFCTL_CLI_VERDICT_VERDICT_H

#include "cli/coverage/coverage.h"
#include "cli/selection/selection.h"

enum line_state {
    LINE_RAN,
    LINE_NOT_RUN,
    LINE_NOT_COMPILED,   // code in a compiled file that no unit emitted
    LINE_NOT_MEASURED,   // code that has no counter of its own, such as the body of a macro
    LINE_NEVER_COMPILED, // code in a file that no compiler saw
    LINE_NO_CODE,
    LINE_EXCLUDED,  // by a comment or --exclude-line
    LINE_UNCHANGED, // --skip-unchanged: only moved, indented, wrapped or commented
    LINE_UNBUILT,   // --skip-unbuilt: disabled by #if, or in a file that this build leaves out
    LINE_STATE_COUNT,
};

// Whether the line counts in percentages, and whether it counts against them.
static inline bool line_is_code(enum line_state state) {
    return state < LINE_NO_CODE;
}
static inline bool line_is_missed(enum line_state state) {
    return line_is_code(state) && state != LINE_RAN;
}
// Whether it goes into formats that know nothing but counts, which would turn "the compiler left
// this out" into "this did not run".
static inline bool line_is_exported(enum line_state state) {
    return state == LINE_RAN || state == LINE_NOT_RUN || state == LINE_NEVER_COMPILED;
}

// For programs ("not_run") and for people ("did not run"), in the order of the enum.
extern const char *const line_state_keys[LINE_STATE_COUNT];
extern const char *const line_state_words[LINE_STATE_COUNT];

struct ratio {
    uint64_t covered, total;
};

struct totals {
    struct ratio lines, functions, branches, conditions;
    uint64_t states[LINE_STATE_COUNT]; // how many lines are in each
};

struct verdict_line {
    uint32_t number;
    enum line_state state;
    uint64_t count;
    uint32_t function;                     // 1 + its place in the file's functions, or 0
    uint32_t first_outcome, outcome_count; // in the file's outcomes
    uint32_t first_label, label_count;     // in the file's line_labels
    uint32_t first_job, job_count;         // in the file's line_jobs: those that ran it
    uint32_t disabled_by; // the group of a conditional (cli/source/source.h) that no compiler read
};

struct verdict_function {
    char *name;   // demangled
    char *symbol; // as the linker has it
    uint32_t first_line, last_line;
    uint32_t first_selected_line; // the first of its lines that the verdict has a count for
    uint64_t count;
};

// Lines that the change took out of a file.
struct removal {
    uint32_t before_line; // where they stood, in today's numbers; may be just past the last line
    uint32_t count;
    char *text; // each line ends with a newline
};

// Changed lines whose code was there before.
struct unchanged_run {
    uint32_t first_line, last_line;
    char *reason; // as in struct waiver
};

// The arrays are sorted by line. For a change, `lines` has every changed line; for a list or
// --all, it leaves out those with no code.
struct verdict_file {
    char *path;       // canonical
    const char *name; // the end of `path`: relative to the root, if it lies below that
    char *note;       // why all of it was missed, such as "compiled, but never linked"; or NULL
    bool stale;       // it was edited, so its text may not fit these lines
    bool is_unbuilt;  // it has code, and no compiler made anything of it
    ARRAY(struct verdict_line) lines;
    ARRAY(struct verdict_function) functions;
    ARRAY(struct covered_outcome) outcomes;
    ARRAY(uint32_t) line_labels; // places in the verdict's labels
    ARRAY(uint32_t) line_jobs;   // places in the verdict's jobs
    ARRAY(struct removal) removals;
    ARRAY(struct unchanged_run)
    unchanged; // found only if they are to be skipped, or a line is missed
    struct totals totals;
};

enum waiver_kind {
    WAIVER_COMMENT,   // LCOV_EXCL_LINE and the like; the reason is the comment's, or NULL
    WAIVER_BRANCHES,  // the same, for the branches of the lines alone
    WAIVER_PATTERN,   // --exclude-line; the reason is the expression
    WAIVER_PATH,      // --exclude, a whole file; the reason is the glob
    WAIVER_UNCHANGED, // the reason is NULL, or such as "moved from old.c:12"
    WAIVER_DISABLED,  // by a conditional; the reason is its directive, such as "#ifdef _WIN32"
    WAIVER_UNBUILT,   // a whole file that this build does not compile; no reason
    WAIVER_KIND_COUNT,
};
extern const char *const waiver_keys[WAIVER_KIND_COUNT]; // for programs

// A run of changed or selected code that does not count in the gate, and why.
struct waiver {
    enum waiver_kind kind;
    char *file;                     // as `name` in struct verdict_file
    uint32_t first_line, last_line; // 0 for a whole file
    uint32_t line_count;            // of its lines with code; 0 for WAIVER_PATH
    char *reason;
    bool is_new; // this change added the comment or the setting
};

// A file that changed, or is selected, and whose lines are not judged.
struct left_out_file {
    char *name; // as in struct verdict_file
    enum omission omission;
};

// Only an error makes the verdict incomplete, and its exit status 3.
enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };
extern const char *const severity_names[];

struct problem {
    enum severity severity;
    const char *kind; // a fixed word for programs, such as "stale"
    char *file;       // the name of the source file that it concerns, or NULL
    char *message;    // what happened; after a newline, what to do
};

// A threshold that the user set.
struct gate {
    // "lines" or "branches", with a percentage; or "missed", with a number of lines. If there are
    // gates on both "lines" and "missed", meeting either is enough.
    const char *subject;
    const char *threshold; // as it was given
    bool met;
};

// Starts as all zeros.
struct verdict {
    enum selection_origin origin;
    enum mode mode;
    char *root;
    ARRAY(struct verdict_file) files;     // sorted by path
    ARRAY(struct left_out_file) left_out; // sorted by name
    // Sources that only lost lines. They are among `left_out`, and hold nothing but removals.
    ARRAY(struct verdict_file) shrunk_files;
    size_t excluded_files; // how many of a change's files --exclude left out
    struct strings labels; // of `run --label`, sorted
    struct strings jobs;   // the names of the directories that were merged
    int command_status;    // not 0 if a build or a run of these results failed
    bool saw_whole_build;  // with `build_doubt`, as in cli/store/build_log.h
    char *build_doubt;
    char *base, *head;            // full ids of the commits compared, or NULL
    bool has_uncommitted_changes; // so the lines may not be those of `head`
    uint64_t removed_lines;       // that the change took out of sources, deleted ones too
    uint64_t unchanged_misses;    // that --skip-unchanged would take out, if it is off
    ARRAY(struct waiver) waivers; // sorted by file and line
    // The lines that this change added to .profctl.conf and that can leave code out or set a gate,
    // as "exclude = src/new.c".
    struct strings new_settings;
    struct totals totals;
    ARRAY(struct problem) problems;
    ARRAY(struct gate) gates;
};

// `file` may be NULL.
__attribute__((format(printf, 5, 6))) void verdict_add_problem(struct verdict *verdict,
                                                               enum severity severity,
                                                               const char *kind, const char *file,
                                                               const char *format, ...);
// Fills in the totals of each file and of the whole.
void verdict_sum(struct verdict *verdict);
// Whether the gate is met, or one that may stand in for it.
bool gate_is_satisfied(const struct verdict *verdict, const struct gate *gate);
// STATUS_DATA if there is an error, else STATUS_GATE if a gate is not met, else STATUS_OK.
enum status verdict_status(const struct verdict *verdict);
void verdict_free(struct verdict *verdict);
void verdict_file_free(struct verdict_file *file);

bool file_has_state(const struct verdict_file *file, enum line_state state);

// The end of the canonical `path`: relative to the root, if it lies below that.
const char *name_in_report(const char *path, const char *root);

void ratio_add(struct ratio *sum, struct ratio part);
// The lines for which line_is_exported holds.
struct ratio exported_lines(const struct totals *totals);
// Points just past the file's lines if there is none.
struct verdict_line *line_at_or_after(const struct verdict_file *file, uint32_t number);
// The branches or conditions of one line.
struct ratio line_outcomes(const struct verdict_file *file, const struct verdict_line *line,
                           enum outcome_kind kind);

#endif
