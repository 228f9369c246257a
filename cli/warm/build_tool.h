// One running make or Ninja, and its rules, wherever they come from.
#ifndef PROFCTL_CLI_WARM_BUILD_TOOL_H
#define PROFCTL_CLI_WARM_BUILD_TOOL_H

#include "cli/warm/rules.h"
#include "intercept/question.h"

struct build_tool {
    enum tool_kind kind;
    char *cwd;
    char *rules_file;        // its -f, or the default; "" for a make without one
    struct rules rules;      // GNU make's are not here, since it is asked
    int connection;          // of the question that is being answered
    struct map lineages;     // see lineage.h
    struct strings unlogged; // targets to be disowned once Ninja has logged them
};

// Appends the prerequisites that the tool knows so far.
void build_tool_inputs(struct build_tool *tool, const char *target, struct strings *inputs);
// The caller frees it. "" if there is none.
char *build_tool_command(struct build_tool *tool, const char *target);
// Whether the target has a rule that surely does not run if the target has this time. That is so
// if it has no inputs, as in `lib/lib.a: ; $(MAKE) -C lib`, or if all are as old as that.
bool build_tool_keeps(struct build_tool *tool, const char *target, const struct strings *inputs,
                      struct timespec time);

// Ninja judges a target with `restat` by its log alone, so a backdate cannot undo it. This gives it
// an entry with no command, which any later Ninja takes for out of date.
void build_tool_disown(const struct build_tool *tool, const char *target);

#endif
