// Rules that depend on a changed file and name no compiler. Most make a manual page or the like,
// but `./compile.sh && touch done` is one too. Only the end of the command shows which they were.
#ifndef PROFCTL_CLI_WARM_UNCLEAR_RULES_H
#define PROFCTL_CLI_WARM_UNCLEAR_RULES_H

#include "cli/base/map.h"
#include "cli/base/text.h"

#include <time.h>

struct unclear_rule {
    char *target; // canonical
    struct timespec time;
    bool is_new;          // the command made it
    bool is_empty;        // so it is a stamp
    struct strings files; // its changed inputs
};

// Starts as all zeros.
struct unclear_rules {
    ARRAY_FIELDS(struct unclear_rule);
    struct map explained; // the files that other rules have compiled
};

// Takes over the rule.
void unclear_rules_add(struct unclear_rules *rules, struct unclear_rule rule);
void unclear_rules_explain(struct unclear_rules *rules, const struct strings *files);

// Backdates a stamp whose file was compiled by no other rule. If the command `succeeded`, also
// names a target that did not run and whose file was never compiled. Frees the rules.
void unclear_rules_settle(struct unclear_rules *rules, const char *dir, bool succeeded);

#endif
