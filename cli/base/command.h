// How a command describes itself. Parsing, help, the manual page and shell completion all come
// from these tables.
#ifndef PROFCTL_CLI_BASE_COMMAND_H
#define PROFCTL_CLI_BASE_COMMAND_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// Tables of options end with an all-zero entry.
struct option_spec {
    const char *name; // without the dashes
    // "FILE", "DIR", "N", "a|b|c" for a checked choice, "[FILE]" if optional...; NULL for a switch
    const char *value;
    const char *help;
};

enum operands {
    OPERANDS_NONE,
    OPERANDS_FILES,   // anywhere among the options
    OPERANDS_COMMAND, // the first operand, or "--", ends the options
};

struct given_option {
    const struct option_spec *spec;
    const char *value; // "" for a switch
};

struct arguments {
    ARRAY(struct given_option) options;
    struct strings operands;
};

enum { OPTION_TABLE_LIMIT = 6 };

struct command {
    const char *name;
    const char *summary;     // one short line
    const char *usage;       // what follows "profctl NAME"
    const char *description; // lines of at most 80 columns
    const char *examples;    // one command on each line
    const struct option_spec *options[OPTION_TABLE_LIMIT];
    enum operands operands;
    // Returns the exit status. If it leaves a message in `error`, main prints it.
    int (*run)(const struct arguments *arguments, struct error *error);
};

// --dir and --help, which every command takes.
extern const struct option_spec common_options[];

// The command's options, then the common ones; NULL past the last.
const struct option_spec *command_option(const struct command *command, size_t index);
const struct option_spec *command_find_option(const struct command *command, const char *name);

// `words` is NULL-terminated, and starts after the command's name.
bool arguments_parse(const struct command *command, char **words, struct arguments *arguments,
                     struct error *error);
// Checks the value against the option's choices. The value must outlive the arguments.
bool arguments_add(struct arguments *arguments, const struct option_spec *spec, const char *value,
                   struct error *error);
void arguments_free(struct arguments *arguments);

// The last value given, or NULL.
const char *option_value(const struct arguments *arguments, const char *name);
void option_values(const struct arguments *arguments, const char *name, struct strings *out);

#endif
