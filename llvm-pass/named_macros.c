// Finds the uses of selected macros that clang's mapping does not show.
//
//     #define HALF(x) ((x) / 2)
//     int limit = HALF(size());           an initializer has no mapping
//     void f() { assert(HALF(n)); }       nor has a macro in the arguments of another
//
// Such a use is known only by its name, among the definitions in the files that the list or the
// mapping names.
#include "format/hash.h"
#include "llvm-pass/unit.h"

#include <ctype.h>

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static const void *key_of(const char *word) {
    return (const void *)(uintptr_t)(hash_bytes(0, word, word_length(word)) | 1);
}

// Returns whether one of them is selected.
static bool add_definitions(struct unit *unit, struct source *source) {
    struct named_macros *all = &unit->named_macros;
    const void *key =
        (const void *)(uintptr_t)(hash_bytes(0, source->path, strlen(source->path)) | 1);
    bool has_selected = false;
    if (is_system_header(source) || value_map_get(&all->files, key) != ABSENT)
        return false;
    value_map_put(&all->files, key, 0);
    for (uint32_t line = 1, last; (last = source_next_definition(source, &line)); line = last + 1) {
        const char *name = source_defined_name(source, line);
        struct named_macro macro = {source, line,
                                    last,   choose_lines(unit, source, line, last),
                                    0,      value_map_get(&all->by_name, key_of(name))};
        has_selected |= macro.is_selected;
        value_map_put(&all->by_name, key_of(name), all->count);
        *APPEND(all->items, all->count) = macro;
    }
    return has_selected;
}

// Other files are read only if a macro is selected at all.
static bool find_definitions(struct unit *unit) {
    struct named_macros *all = &unit->named_macros;
    const struct list *list = unit->settings->list;
    if (all->is_ready)
        return all->has_selected;
    all->is_ready = true;
    all->has_selected = add_definitions(unit, choose_main_file(unit));
    for (size_t i = 0; list && i < list_range_count(list); i++) {
        const char *path = list_range(list, i)->path;
        if (!i || strcmp(path, list_range(list, i - 1)->path) != 0)
            all->has_selected |= add_definitions(
                unit, sources_find(&unit->sources, (struct span){0},
                                   (struct span){(const uint8_t *)path, strlen(path)}));
    }
    for (size_t i = 0; i < unit->mapped_file_count && (all->has_selected || !list); i++)
        all->has_selected |= add_definitions(unit, unit->mapped_files[i]);
    return all->has_selected;
}

static bool visit_text(struct unit *unit, const char *at, const char *end,
                       struct macro_search *search);

static bool visit_word(struct unit *unit, const char *word, struct macro_search *search) {
    struct named_macros *all = &unit->named_macros;
    bool leads = false;
    for (ptrdiff_t i = value_map_get(&all->by_name, key_of(word)); i != ABSENT;
         i = all->items[i].namesake) {
        struct named_macro *macro = &all->items[i];
        if (macro->search == all->search_count)
            continue;
        macro->search = all->search_count;
        const char *name = source_defined_name(macro->source, macro->first_line);
        const char *end = source_text_at(macro->source, place_at(macro->last_line, 1));
        *APPEND(search->found, search->count) = macro;
        leads |= visit_text(unit, name, end + strcspn(end, "\r\n"), search) || macro->is_selected;
    }
    return leads;
}

static bool visit_text(struct unit *unit, const char *at, const char *end,
                       struct macro_search *search) {
    bool leads = false;
    while (at < end) {
        size_t length = word_length(at);
        leads |= length && visit_word(unit, at, search);
        at = length ? at + length : source_token_end(at) + 1;
    }
    return leads;
}

bool named_macros_search(struct unit *unit, struct source *source, source_place place,
                         bool is_macro, struct macro_search *search) {
    struct macro_search own = {0};
    if (!mode_has_witnesses(unit->settings->mode) || !(uint32_t)place || !find_definitions(unit))
        return false;
    const char *word = source_text_at(source, place);
    if (!is_macro && value_map_get(&unit->named_macros.by_name, key_of(word)) == ABSENT)
        return false;
    unit->named_macros.search_count++;
    const char *end = source_text_at(source, source_call_end(source, place));
    bool leads = visit_text(unit, word, end + 1, search ? search : &own);
    free(own.found);
    return leads;
}

// Lists the start and the end of each outermost use that leads to a selected macro.
static void find_uses(struct unit *unit, struct source *source) {
    const char *at = source_text_at(source, place_at(1, 1));
    uint32_t line = 1;
    source->has_uses = true;
    for (size_t length; *at; at = length ? at + length : source_token_end(at) + 1) {
        length = word_length(at);
        if (!length || value_map_get(&unit->named_macros.by_name, key_of(at)) == ABSENT)
            continue;
        size_t offset = at - source->text.data;
        while (line < source->line_count && source->line_starts[line] <= offset)
            line++;
        source_place start = place_at(line, offset - source->line_starts[line - 1] + 1);
        if (source_line_is_in_macro(source, line) ||
            !named_macros_search(unit, source, start, true, NULL))
            continue;
        source_place end = source_call_end(source, start);
        *APPEND(source->use_bounds, source->use_bound_count) = start;
        *APPEND(source->use_bounds, source->use_bound_count) = end;
        length = end == start ? length : (size_t)(source_text_at(source, end) - at);
    }
}

static int compare_with_use(const void *key, const void *use) {
    const source_place *place = key, *bounds = use;
    return (*place > bounds[1]) - (*place < bounds[0]);
}

source_place named_macros_use_around(struct unit *unit, struct source *source, source_place place) {
    if (!mode_has_witnesses(unit->settings->mode) || is_system_header(source) ||
        !find_definitions(unit))
        return place;
    if (!source->has_uses)
        find_uses(unit, source);
    const source_place *use = source->use_bounds
                                  ? bsearch(&place, source->use_bounds, source->use_bound_count / 2,
                                            2 * sizeof place, compare_with_use)
                                  : NULL;
    return use ? *use : place;
}

void named_macros_free(struct named_macros *all) {
    free(all->items);
    value_map_free(&all->by_name);
    value_map_free(&all->files);
}
