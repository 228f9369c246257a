#include "cli/results/stock.h"

#include "cli/profile/gcda_reader.h"
#include "cli/store/paths.h"

void stock_environment(const struct session *session, bool gcda_too, struct strings *environment) {
    char *folder = store_path(session->folder, STORE_SESSION_STOCK);
    // A file for each process, since compiler-rt's merging loses counts when processes overlap.
    strings_adopt(environment, concat("LLVM_PROFILE_FILE=", folder, "/%p-%m.profraw", NULL));
    strings_add(environment, "GCOV_PREFIX_STRIP");
    strings_adopt(environment,
                  gcda_too ? concat("GCOV_PREFIX=", folder, NULL) : xstrdup("GCOV_PREFIX"));
    free(folder);
}

void stock_gcda_paths(const struct build_index *build_index, struct strings *paths) {
    ARRAY_EACH (entry, &build_index->units) {
        const struct indexed_unit *unit = entry->value;
        if (unit->bytes && !unit->in_configure_check && ends_with(unit->record.gcda_path, ".gcda"))
            strings_add(paths, unit->record.gcda_path);
    }
}

struct unit_list {
    ARRAY_FIELDS(const struct indexed_unit *);
};

struct matcher {
    const struct build_index *build_index;
    struct map by_stamp;    // GCC's units, to struct unit_list
    struct map by_function; // clang's units, by the key and hash of their first function
    struct map in_slots;    // the set of the ids of units that have slots
};

static void index_unit(struct map *index, const void *key, size_t size,
                       const struct indexed_unit *unit) {
    void **list = map_place(index, key, size);
    if (!*list)
        *list = xcalloc(1, sizeof(struct unit_list));
    ARRAY_ADD((struct unit_list *)*list, unit);
}

static void free_list(void *list) {
    ARRAY_FREE((struct unit_list *)list);
    free(list);
}

static bool has_counters(const struct record_function *function) {
    return !(function->flags & RECORD_FUNCTION_UNUSED);
}

static void index_units(struct matcher *matcher) {
    ARRAY_EACH (entry, &matcher->build_index->units) {
        const struct indexed_unit *unit = entry->value;
        const struct record *record = &unit->record;
        struct gcov_header notes;
        if (unit->bytes && gcov_header_parse(record->notes, &notes)) {
            index_unit(&matcher->by_stamp, &notes.stamp, sizeof notes.stamp, unit);
            continue;
        }
        size_t i = 0;
        while (i < record->function_count && !has_counters(&record->functions[i]))
            i++;
        if (i < record->function_count) {
            const uint64_t name[] = {record->functions[i].key, record->functions[i].hash};
            index_unit(&matcher->by_function, name, sizeof name, unit);
        }
    }
}

static size_t common_ending(const char *a, const char *b) {
    size_t a_size = strlen(a), b_size = strlen(b), size = 0;
    while (size < a_size && size < b_size && a[a_size - size - 1] == b[b_size - size - 1])
        size++;
    return size;
}

// Stamps can repeat, and GCOV_PREFIX changes how a path starts.
static bool match_gcda(const struct matcher *matcher, struct module *module) {
    const struct unit_list *units =
        map_get(&matcher->by_stamp, &module->stamp, sizeof module->stamp);
    const char *path = module->paths.items[0];
    const struct indexed_unit *best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; units && i < units->count; i++) {
        size_t ending = common_ending(path, units->items[i]->record.gcda_path);
        size_t score = ending * 2 + units->items[i]->in_step;
        if (ending >= strlen(lbasename(path)) && score > best_score) {
            best = units->items[i];
            best_score = score;
        }
    }
    const struct session *session = module->profiles.items[0].session;
    if (best && (session || !map_get(&matcher->in_slots, &best->id, sizeof best->id)))
        ARRAY_ADD(&module->units, best->id);
    return best;
}

static void note_function(const struct profraw_function *function, void *functions) {
    const uint64_t name[] = {function->key, function->hash};
    *map_place(functions, name, sizeof name) = functions;
}

static bool holds_unit(const struct map *functions, const struct record *unit) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const uint64_t name[] = {unit->functions[i].key, unit->functions[i].hash};
        if (has_counters(&unit->functions[i]) && !map_get(functions, name, sizeof name))
            return false;
    }
    return true;
}

// With no build id to go by, a profile is that of the units whose functions it has all of.
static void match_by_functions(const struct matcher *matcher, struct module *module) {
    const struct profile *first = &module->profiles.items[0];
    struct map functions = {0};
    struct window file;
    struct profraw raw;
    if (window_open(&file, first->path, NULL) && profraw_open(file, first->offset, &raw, NULL))
        profraw_visit(&raw, note_function, &functions, NULL);
    ARRAY_EACH (entry, &functions) {
        const struct unit_list *units = map_get(&matcher->by_function, entry->key, entry->key_size);
        for (size_t i = 0; units && i < units->count; i++)
            if ((units->items[i]->in_step || matcher->build_index->by_hand) &&
                holds_unit(&functions, &units->items[i]->record))
                ARRAY_ADD(&module->units, units->items[i]->id);
    }
    map_free(&functions, NULL);
    window_close(&file);
}

static bool match_raw(const struct matcher *matcher, struct module *module) {
    const struct map *modules = &matcher->build_index->modules;
    const struct indexed_module *known =
        module->build_id ? map_get_text(modules, module->build_id) : NULL;
    if (known)
        ARRAY_EACH (id, &known->units)
            ARRAY_ADD(&module->units, *id);
    else if (!module->build_id || !modules->count)
        match_by_functions(matcher, module);
    return module->units.count;
}

void stock_match(struct profile_index *profile_index, const struct build_index *build_index,
                 struct strings *unmatched) {
    struct matcher matcher = {.build_index = build_index};
    bool any = false;
    ARRAY_EACH (module, &profile_index->modules)
        any |= module->kind != PROFILE_SLOT;
    if (!any)
        return;
    index_units(&matcher);
    ARRAY_EACH (module, &profile_index->modules)
        if (module->kind == PROFILE_SLOT)
            ARRAY_EACH (id, &module->units)
                *map_place(&matcher.in_slots, id, sizeof *id) = module;
    ARRAY_EACH (module, &profile_index->modules)
        if (module->kind != PROFILE_SLOT &&
            !(module->is_gcov ? match_gcda : match_raw)(&matcher, module))
            strings_add(unmatched, module->paths.items[0]);
    map_free(&matcher.by_stamp, free_list);
    map_free(&matcher.by_function, free_list);
    map_free(&matcher.in_slots, NULL);
}
