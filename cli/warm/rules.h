// What a build tool's own files say about its targets. Every name is spelled as the tool spells it.
// The tool has read these files without an error, so the readers check no syntax.
#ifndef PROFCTL_CLI_WARM_RULES_H
#define PROFCTL_CLI_WARM_RULES_H

#include "cli/base/map.h"
#include "cli/base/text.h"

enum { RULES_SIZE_LIMIT = 1 << 30, RULES_INCLUDE_DEPTH = 32 };

struct rule {
    struct strings inputs;
    char *command;      // NULL if it has none, or if it has a dependency file
    char *first_target; // Ninja's, if it has `restat` or `dyndep`; else NULL
    bool is_alias;      // Ninja's `phony`
    bool has_depfile;   // so it compiles, and `inputs` has all the headers that matter
};

// Starts as all zeros.
struct rules {
    struct map by_target;
    ARRAY(struct rule *) all;
    char *ninja_log; // its path
};

// Reads Ninja's files in the directory `cwd`. Of the headers in its log of dependencies, only those
// that `matters` accepts become inputs.
void rules_read_ninja(struct rules *rules, const char *cwd, const char *file,
                      bool (*matters)(const char *name, void *context), void *context);

// Reads the explicit rules of a Makefile, for a make that cannot be asked. It takes both arms of a
// condition, and knows no functions or modifiers. `file` may be "".
void rules_read_makefile(struct rules *rules, const char *cwd, const char *file);

struct rule *rules_add(struct rules *rules);
void rule_free(struct rule *rule);
void rules_free(struct rules *rules);

void join_continued_lines(char *text);
// Whether a shell command makes code with a compiler.
bool command_compiles(const char *command);
// Whether it starts make or Ninja.
bool command_builds(const char *command);

#endif
