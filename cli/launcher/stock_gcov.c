// The selected functions of a unit, from GCC's notes.
#include "cli/base/file.h"
#include "cli/launcher/stock_unit.h"
#include "format/gcno.h"

static void add_range(struct stock_unit *unit, const char *name, const char *file,
                      uint32_t first_line, uint32_t last_line, uint32_t flags) {
    if (stock_unit_decide(unit, name, file, first_line, last_line).action == LIST_ALLOW)
        ARRAY_ADD(&unit->functions, {.name = name,
                                     .file = stock_unit_file(unit, file),
                                     .first_line = first_line,
                                     .last_line = last_line,
                                     .flags = flags});
}

// A function that GCC inlined before it counted has no entry, and its lines are among its caller's.
// No name goes with them, so only rules for files and lines select them.
static void add_foreign_lines(struct stock_unit *unit, const struct gcno *notes,
                              struct cursor *body, const struct gcno_function *function,
                              struct map *seen) {
    const char *file = "";
    uint32_t line;
    cursor_u32(body); // the block
    while (gcno_next_line(notes, body, &line, &file)) {
        if (!line || (line >= function->first_line && line <= function->last_line &&
                      equal(file, function->file)))
            continue;
        char *key = xasprintf("%u:%s", line, file);
        void **known = map_place_text(seen, key);
        if (!*known)
            add_range(unit, "", file, line, line, RECORD_FUNCTION_PART);
        *known = seen;
        free(key);
    }
}

bool stock_unit_read_notes(struct stock_unit *unit, const char *path, struct error *error) {
    if (!file_read(path, RECORD_SIZE_LIMIT, &unit->notes, error))
        return false;
    struct gcno notes;
    struct gcno_function function = {.artificial = true};
    struct map seen = {0};
    enum gcno_status status = gcno_open(&notes, buffer_span(&unit->notes));
    for (struct gcno_entry entry = {0}; status == GCNO_OK && gcno_next(&notes, &entry);) {
        if (entry.tag == GCNO_FUNCTION)
            function = gcno_read_function(&notes, &entry.body);
        if (function.artificial) // gcov leaves it out
            continue;
        if (entry.tag == GCNO_FUNCTION)
            add_range(unit, function.name, function.file, function.first_line,
                      function.last_line > function.first_line ? function.last_line
                                                               : function.first_line,
                      0);
        else if (entry.tag == GCNO_LINES)
            add_foreign_lines(unit, &notes, &entry.body, &function, &seen);
    }
    map_free(&seen, NULL);
    return (status == GCNO_OK && !notes.in.failed) ||
           fail(error, STATUS_DATA, "%s is not in the format of GCC %d to %d", path,
                OLDEST_GCC_NOTES, NEWEST_GCC);
}
