// The syntax of a configuration file, without the meaning of its keys.
#ifndef PROFCTL_CLI_CONFIG_ENTRIES_H
#define PROFCTL_CLI_CONFIG_ENTRIES_H

#include "cli/base/error.h"
#include "cli/base/text.h"

struct config_entry {
    unsigned line, last_line;
    char *key;   // spelled as an option is, without the dashes
    char *value; // NULL if there is no "="
};

struct config_entries {
    ARRAY_FIELDS(struct config_entry);
};

// On failure, `*line` is where.
bool config_entries_parse(struct span text, struct config_entries *entries, unsigned *line,
                          struct error *error);
void config_entries_free(struct config_entries *entries);

#endif
