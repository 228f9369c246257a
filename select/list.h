// The profile list: its parser and its matcher, shared by both plugins and the command.
// docs/list.md defines the language. Messages are returned as strings that the caller frees.
// A list never changes once it is parsed, so threads may share it.
#ifndef PROFCTL_SELECT_LIST_H
#define PROFCTL_SELECT_LIST_H

#include <stdbool.h>
#include <stddef.h>

// For the text of a list, and again for its patterns once their braces are expanded.
enum { LIST_SIZE_LIMIT = 64 << 20 };

struct list;

// Returns NULL and sets *message to "NAME:LINE: cause" if the text is not a list. Relative paths
// in rules are resolved against `root`, which is absolute and canonical.
struct list *list_parse(const char *name, const char *text, size_t size, const char *root,
                        char **message);
// Reads the file first. A NULL root stands for the current directory.
struct list *list_load(const char *path, const char *root, char **message);
void list_free(struct list *list);

// Which sections of a list apply: [clang], [llvm] or [csllvm].
enum list_section { LIST_FRONTEND, LIST_IR, LIST_CS_IR };

// LIST_FORBID is LIST_SKIP that also keeps instrumented code from being inlined into the function.
enum list_action { LIST_ALLOW, LIST_SKIP, LIST_FORBID };

struct list_function {
    const char *mangled;
    const char *demangled; // with its parameters, as c++filt prints it; NULL if not mangled
    const char *spelling;  // of the file that defines it, as the compiler has it; NULL if unknown
    const char *path;      // that file, canonical
    unsigned first_line, last_line;
};

struct list_decision {
    enum list_action action;
    unsigned line;    // of the rule that decided; 0 if none did
    const char *rule; // its text, or words for the default; lives as long as the list
};

// No rule spoke of the function, so a plugin may select it for a reason of its own.
bool list_decided_by_default(struct list_decision decision);

struct list_decision list_decide(const struct list *list, enum list_section section,
                                 const struct list_function *function);

// False only if no function defined in this file can be selected, whatever its name and lines.
bool list_may_select_file(const struct list *list, const char *spelling, const char *path);

struct list_file {
    const char *spelling; // may be NULL
    const char *path;     // canonical
};

// The text of a list that decides like this one, under the same root, on every function of these
// files. Comments, the order of rules and files, and rules for other files leave no trace in it.
char *list_reduce(const struct list *list, const struct list_file *files, size_t file_count);

enum list_subject { LIST_NAMES, LIST_LINES, LIST_FILES, LIST_DEFAULT };

struct list_rule {
    unsigned line;
    const char *text;
    enum list_subject subject;
    enum list_action action;
    const char *why_ignored; // set for a rule that clang accepts, but that can never apply
};

// The rules in the order of their lines.
size_t list_rule_count(const struct list *list);
const struct list_rule *list_rule(const struct list *list, size_t index);

// Sets matched[i] for each rule that matches, in any section, whether or not it would decide. With
// a NULL `mangled` and no lines, only the rules for files are tried.
void list_mark_matches(const struct list *list, const struct list_function *function,
                       bool *matched);

struct list_range {
    const char *path; // canonical
    unsigned first, last;
    size_t rule;
    bool is_glob; // so the rule also covers other files, which list_mark_matches can find
};

// The ranges of the line: rules, sorted by path and first line. They may overlap.
size_t list_range_count(const struct list *list);
const struct list_range *list_range(const struct list *list, size_t index);

#endif
