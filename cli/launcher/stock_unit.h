// Under --no-plugin, the launcher writes the unit record that a plugin would have, from what the
// compiler's own coverage options left: GCC's notes, or the mapping in clang's object. With that
// record in it, the object is like one that was built with --mode count --runtime stock.
#ifndef PROFCTL_CLI_LAUNCHER_STOCK_UNIT_H
#define PROFCTL_CLI_LAUNCHER_STOCK_UNIT_H

#include "cli/base/error.h"
#include "cli/base/map.h"
#include "cli/base/text.h"
#include "format/record.h"
#include "select/list.h"

// Starts as all zeros, but for the list.
struct stock_unit {
    const struct list *list; // NULL selects everything
    ARRAY(struct record_file) files;
    ARRAY(struct record_function) functions;
    struct buffer notes;
    struct map paths;      // from a spelling to its canonical path
    struct map numbers;    // from a spelling to its place in `files`
    ARRAY(void *) storage; // what the entries point into
};

// stock_gcov.c and stock_mapping.c: add the functions that the list selects.
bool stock_unit_read_notes(struct stock_unit *unit, const char *path, struct error *error);
bool stock_unit_read_mapping(struct stock_unit *unit, const char *object, struct error *error);

// `name` is mangled, or "" to ask only about the lines. `file` is as the compiler spells it.
struct list_decision stock_unit_decide(struct stock_unit *unit, const char *name, const char *file,
                                       uint32_t first_line, uint32_t last_line);
// Adds the file if it is new.
uint32_t stock_unit_file(struct stock_unit *unit, const char *spelling);
// Frees `memory` with the unit.
void *stock_unit_keep(struct stock_unit *unit, void *memory);

bool stock_unit_has_code(const struct stock_unit *unit);
// `record` has the strings of the record, and gets the rest from the unit.
bool stock_unit_embed(struct stock_unit *unit, struct record record, const char *object,
                      struct error *error);
void stock_unit_free(struct stock_unit *unit);

#endif
