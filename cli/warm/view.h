// Decides which time a build tool sees for a file. warm.h gives the rules.
#ifndef PROFCTL_CLI_WARM_VIEW_H
#define PROFCTL_CLI_WARM_VIEW_H

#include "cli/warm/fixed_rules.h"
#include "cli/warm/lineage.h"
#include "cli/warm/unclear_rules.h"

#include <time.h>

struct viewer {
    struct lineage_finder finder;
    struct timespec began;   // a file that is later was made by this command
    struct map first_states; // by path, the output_state of each file when a tool first asked
    struct map doubted;      // by path, the files for which each target was shown as out of date
    struct unclear_rules unclear;
    struct fixed_rules fixed;
    bool has_coarse_tool; // one that compares whole seconds has met a backdate
};

// Reads the tool's rules. Appends the words of the answer to MESSAGE_HELLO.
void view_greet(struct viewer *viewer, struct build_tool *tool, struct strings *listed);
// Also backdates and logs the file, if the tool has just made it from selected code.
enum view view_choose(struct viewer *viewer, struct build_tool *tool, const char *name);
// For when the command has ended.
void view_finish(struct viewer *viewer, bool succeeded);

#endif
