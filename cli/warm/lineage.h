// Which selected files went into a target that profctl did not see being made.
//
// The evidence, from the best to the worst: the compiler's dependency file; the prerequisites that
// the build tool knows; the source that an ELF file names; the target's own name, from which a
// pattern rule would take its source's. Without a dependency file, the sources' directives are
// read.
#ifndef PROFCTL_CLI_WARM_LINEAGE_H
#define PROFCTL_CLI_WARM_LINEAGE_H

#include "cli/selection/selection.h"
#include "cli/warm/build_tool.h"
#include "cli/warm/source_tree.h"

#include <time.h>

struct lineage {
    struct strings files; // canonical and sorted
    struct strings names; // of the main sources that read them, with no directories
    bool is_direct;       // its own rule compiles some of them, and does not only link them
    bool has_source;      // among its inputs, selected or not
    bool has_members;     // its rule names some, as in lib.a(f.o)
    bool ignores_times;   // its rule would not run, however old the target looked
};

struct lineage_finder {
    const struct selection *selection;
    const char *dir;
    bool selects_anywhere;
    time_t oldest_change;      // no changed file is from an earlier second; 0 for a list
    struct map selected_names; // of a change's files, with no directories
    struct map grammars;       // the paths of selected files that are no C, by their stems
    struct map extensions;     // "" for those that are not of a source
    struct map verdicts;       // by absolute spelling: the canonical path if selected, or else ""
    struct source_tree tree;
};

void lineage_finder_start(struct lineage_finder *finder, const struct selection *selection,
                          const char *dir);
void lineage_finder_free(struct lineage_finder *finder);

bool is_precompiled_header(const char *name);

// Whether the file is selected, or may stand for selected ones.
bool lineage_may_come_from(struct lineage_finder *finder, const char *cwd, const char *name);

// Takes for granted that the target's rule compiles or links. The tool keeps the answer.
const struct lineage *lineage_find(struct lineage_finder *finder, struct build_tool *tool,
                                   const char *target);
// False if one of Ninja's rules cannot be compiling selected files. Reads no file.
bool lineage_may_be_direct(struct lineage_finder *finder, const struct build_tool *tool,
                           const struct rule *rule);
// Appends the changed files among the target's own inputs.
void lineage_own_files(struct lineage_finder *finder, struct build_tool *tool, const char *target,
                       struct strings *files);
// Appends the changed files that have the name of one of a compiled file's sources.
void lineage_named_files(const struct lineage_finder *finder, const char *path,
                         struct strings *files);

// For a target that has been made again.
void lineage_forget(struct build_tool *tool, const char *target);
void lineage_forget_all(struct build_tool *tool);

#endif
