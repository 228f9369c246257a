// The options that several commands share.
#ifndef PROFCTL_CLI_COMMANDS_OPTIONS_H
#define PROFCTL_CLI_COMMANDS_OPTIONS_H

#include "cli/config/config.h"
#include "cli/selection/selection.h"

#define BASE_OPTION                                                                                \
    {"base", "REV", "select what the work tree changed since its merge base with REV"}
#define DIFF_OPTION {"diff", "FILE", "select what a unified diff changed; - is standard input"}
#define ROOT_OPTION                                                                                \
    {"root", "DIR", "where relative paths start (default: the top of the work tree)"}

// --base, --diff, --list, --all and --root.
extern const struct option_spec selection_options[];
// --mode, --hook and --runtime.
extern const struct option_spec instrumentation_options[];
// --label and --shard.
extern const struct option_spec run_options[];
// The thresholds, and what to leave out of them.
extern const struct option_spec gate_options[];
// One option for each format.
extern const struct option_spec output_options[];
// --config and --no-config.
extern const struct option_spec config_options[];
// --allow-stale and --context-sensitive.
extern const struct option_spec profile_options[];

// The given arguments over the defaults of the configuration file, as config_read has them.
NEEDS_ERROR(3)
bool read_defaults(const struct arguments *given, struct config *config, struct error *error);
// For `build`, `run` and `list`. A call that `is_complete` means the same in every checkout: it
// reads no file unless --config names one.
NEEDS_ERROR(4)
bool read_needed_defaults(const struct arguments *given, bool is_complete, struct config *config,
                          struct error *error);

// With none of --base, --diff and --list, selects everything.
NEEDS_ERROR(4)
bool selection_from_arguments(const struct arguments *arguments, enum mode default_mode,
                              struct selection *selection, struct error *error);
// The same for a list that is to be used elsewhere: a diff may then come without its tree.
NEEDS_ERROR(3)
bool selection_for_printing(const struct arguments *arguments, struct selection *selection,
                            struct error *error);

#endif
