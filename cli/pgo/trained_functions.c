#include "cli/pgo/trained_functions.h"

#include "cli/base/demangle.h"
#include "cli/results/findings.h"
#include "cli/results/sum.h"
#include "cli/store/pgo.h"
#include "format/hash.h"
#include "select/path.h"

enum { SHOWN_NAME_SIZE = 120 };

struct counts {
    double weight;
    uint64_t fingerprint;
};

// A function as the first unit that defines it has it, with the counts of all.
struct definition {
    const struct record *unit;
    const struct record_function *function;
    struct counts counts;
};

const char *short_path(const char *path, const char *root) {
    const char *below = root && *root ? path_below(path, root) : NULL;
    return below ? below : path;
}

// GCC's records have no hash of the control flow, so functions are found by unit and key.
static void weigh_functions(const struct tally *tally, struct map *weights) {
    ARRAY_EACH (entry, &tally->values) {
        struct tally_key key;
        memcpy(&key, entry->key, sizeof key);
        if (key.kind != TALLY_COUNTERS)
            continue;
        const uint64_t name[] = {key.unit, key.function};
        struct counts **counts = (struct counts **)map_place(weights, name, sizeof name);
        if (!*counts)
            *counts = xcalloc(1, sizeof **counts);
        const struct tally_values *counters = entry->value;
        for (size_t i = 0; i < counters->count; i++) {
            (*counts)->weight += (double)counters->values[i];
            // A sum, so that the order in which profiles were read does not matter.
            if (counters->values[i])
                (*counts)->fingerprint += hash_word(hash_word(entry->hash, i), counters->values[i]);
        }
    }
}

static void add_unit(const struct record *unit, const struct map *weights,
                     struct map *definitions) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *function = &unit->functions[i];
        if (!function->key || function->flags & RECORD_FUNCTION_PART)
            continue;
        char *key = concat(function->name, " ", unit->files[function->file].path, NULL);
        struct definition **definition = (struct definition **)map_place_text(definitions, key);
        free(key);
        if (!*definition)
            *definition = xmemdup(&(struct definition){.unit = unit, .function = function},
                                  sizeof **definition, sizeof **definition);
        const uint64_t name[] = {unit->id, function->key};
        const struct counts *counts = map_get(weights, name, sizeof name);
        if (counts) {
            (*definition)->counts.weight += counts->weight;
            (*definition)->counts.fingerprint += counts->fingerprint;
        }
    }
}

static char *title_of(const struct definition *definition) {
    const struct record_function *function = definition->function;
    char *demangled = symbol_demangle(function->name);
    const char *name = demangled ? demangled : function->name;
    char *title = xasprintf(
        "%.*s%s  %s:%u", SHOWN_NAME_SIZE, name, strlen(name) > SHOWN_NAME_SIZE ? "..." : "",
        short_path(definition->unit->files[function->file].path, definition->unit->root),
        function->first_line);
    free(demangled);
    return title;
}

static int hottest_first(const void *a, const void *b) {
    const struct trained_function *left = a, *right = b;
    int order = ORDER(right->weight, left->weight);
    return order ? order : strcmp(left->key, right->key);
}

static void list_functions(const struct map *definitions, struct trained_functions *functions) {
    const struct definition *hottest = NULL;
    ARRAY_EACH (entry, definitions) {
        const struct definition *definition = entry->value;
        struct counts counts = definition->counts;
        ARRAY_ADD(functions,
                  {xstrdup(entry->key), title_of(definition), counts.weight, counts.fingerprint});
        functions->reached += counts.weight > 0;
        functions->weight += counts.weight;
        if (!hottest || counts.weight > hottest->counts.weight)
            hottest = definition;
    }
    functions->root = hottest && hottest->unit->root ? xstrdup(hottest->unit->root) : NULL;
    ARRAY_SORT(functions, hottest_first);
}

static void find_functions(const struct build_index *build_index, const struct tally *tally,
                           struct trained_functions *functions) {
    struct map weights = {0}, definitions = {0};
    weigh_functions(tally, &weights);
    ARRAY_EACH (entry, &build_index->units) {
        const struct indexed_unit *unit = entry->value;
        if (unit->bytes && !unit->in_configure_check && equal(unit->record.mode, "pgo") &&
            !equal(unit->record.kind, "cs-ir") &&
            (unit->ours || !unit_is_superseded(build_index->dir, unit->id)))
            add_unit(&unit->record, &weights, &definitions);
    }
    list_functions(&definitions, functions);
    map_free(&definitions, free);
    map_free(&weights, free);
}

bool trained_functions_find(struct profile_index *profile_index, struct build_index *build_index,
                            struct trained_functions *functions, struct error *error) {
    if (!build_index_list_stored(build_index, error))
        return false;
    build_index_read_records(build_index);
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (id, &module->units)
            build_index_unit(build_index, *id)->ours = true;
    struct results results = {0};
    sum_all(profile_index, build_index, &results);
    find_functions(build_index, &results.tally, functions);
    bool is_whole = fail_with_problems(&results.problems, error);
    results_free(&results);
    return is_whole;
}

void trained_functions_free(struct trained_functions *functions) {
    ARRAY_EACH (function, functions) {
        free(function->key);
        free(function->title);
    }
    ARRAY_FREE(functions);
    free(functions->root);
}
