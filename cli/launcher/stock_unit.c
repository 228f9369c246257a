#include "cli/launcher/stock_unit.h"

#include "cli/base/demangle.h"
#include "cli/base/file.h"
#include "cli/elf/added_section.h"
#include "select/path.h"

static const char *path_of(struct stock_unit *unit, const char *spelling) {
    void **path = map_place_text(&unit->paths, spelling);
    return *path ? *path : (*path = path_canonical(spelling, NULL));
}

struct list_decision stock_unit_decide(struct stock_unit *unit, const char *name, const char *file,
                                       uint32_t first_line, uint32_t last_line) {
    if (!unit->list)
        return (struct list_decision){LIST_ALLOW, 0, "there is no list"};
    char *demangled = symbol_demangle(name);
    struct list_function query = {name,       demangled, file, path_of(unit, file),
                                  first_line, last_line};
    struct list_decision decision = list_decide(unit->list, LIST_FRONTEND, &query);
    free(demangled);
    return decision;
}

void *stock_unit_keep(struct stock_unit *unit, void *memory) {
    return *ARRAY_ADD(&unit->storage, memory);
}

uint32_t stock_unit_file(struct stock_unit *unit, const char *spelling) {
    size_t **number = (size_t **)map_place_text(&unit->numbers, spelling);
    if (!*number) {
        *number = xmemdup(&unit->files.count, sizeof **number, sizeof **number);
        const char *path = path_of(unit, spelling);
        ARRAY_ADD(&unit->files, {path, stock_unit_keep(unit, xstrdup(spelling)), file_hash(path)});
    }
    return **number;
}

bool stock_unit_has_code(const struct stock_unit *unit) {
    ARRAY_EACH (function, &unit->functions)
        if (!(function->flags & RECORD_FUNCTION_UNUSED))
            return true;
    return false;
}

bool stock_unit_embed(struct stock_unit *unit, struct record record, const char *object,
                      struct error *error) {
    record.notes = buffer_span(&unit->notes);
    record.files = unit->files.items;
    record.file_count = unit->files.count;
    record.functions = unit->functions.items;
    record.function_count = unit->functions.count;
    struct buffer encoded = {0};
    record_encode(&record, &encoded);
    bool ok = elf_add_section(object, RECORD_SECTION, buffer_span(&encoded), error);
    buffer_free(&encoded);
    return ok;
}

void stock_unit_free(struct stock_unit *unit) {
    ARRAY_EACH (memory, &unit->storage)
        free(*memory);
    ARRAY_FREE(&unit->storage);
    ARRAY_FREE(&unit->files);
    ARRAY_FREE(&unit->functions);
    buffer_free(&unit->notes);
    map_free(&unit->paths, free);
    map_free(&unit->numbers, free);
}
