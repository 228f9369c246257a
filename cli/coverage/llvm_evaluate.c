// Gathers the functions of clang's units into instances, and has each evaluated.
//
// Every unit that uses an inline function has a mapping for it, but the linker keeps one set of
// counters. If a.cpp and b.cpp both use max() from util.h, its counts may be under a.cpp alone.
// Judged by itself, b.cpp would say that max() never ran. So copies with the same mapping become
// one instance, and their counts are summed before any line is worked out.
#include "cli/base/text.h"
#include "cli/coverage/llvm_instance.h"

struct gathering {
    const struct tally *tally;
    struct map instances; // an identity to its struct llvm_instance
    struct map forms;     // a file and a name to a struct forms
};

// The different mappings that one function has.
struct forms {
    ARRAY(struct span) bodies;
};

static bool is_proof(const struct note *note) {
    return note->kind != NOTE_SHOW && note->kind != NOTE_HIDE;
}

static bool proof_is_set(const struct llvm_instance *instance, const struct llvm_copy *copy,
                         const struct note *proof) {
    if (proof->kind == NOTE_COUNTER)
        return proof->value < instance->counters.count && instance->counters.items[proof->value];
    return proof->kind == NOTE_WITNESS && copy->witnesses &&
           proof->value < copy->witnesses->count && copy->witnesses->values[proof->value];
}

// The last proof that starts no later than that line of the region, or else the region's first.
static const struct note *find_proof(const struct llvm_copy *copy, uint32_t region, uint32_t line) {
    size_t low =
        COUNT_LEADING(proof, copy->proofs, copy->proof_count,
                      proof->subject < region || (proof->subject == region && proof->line <= line));
    if (low && copy->proofs[low - 1].subject == region)
        return &copy->proofs[low - 1];
    return low < copy->proof_count && copy->proofs[low].subject == region ? &copy->proofs[low]
                                                                          : NULL;
}

bool llvm_reached(const struct llvm_instance *instance, const struct region *region,
                  uint32_t line) {
    uint32_t index = region - instance->mapping.regions;
    bool lacks_proof = false;
    ARRAY_EACH (copy, &instance->copies) {
        const struct note *last = find_proof(copy, index, line);
        lacks_proof |= !last;
        for (size_t i = last ? last - copy->proofs + 1 : 0; i-- > 0;) {
            const struct note *proof = &copy->proofs[i];
            if (proof->subject != index || proof->line != last->line)
                break;
            if (proof_is_set(instance, copy, proof))
                return true;
        }
    }
    return lacks_proof && llvm_count(instance, region->count);
}

static struct forms *forms_of(struct gathering *gathering, const struct record *unit,
                              const struct record_function *function) {
    struct buffer key = {0};
    buffer_add_string(&key, unit->files[function->file].path);
    buffer_add_string(&key, function->name);
    void **place = map_place(&gathering->forms, key.data, key.size);
    buffer_free(&key);
    return *place ? *place : (*place = xcalloc(1, sizeof(struct forms)));
}

static unsigned form_number(struct forms *forms, struct span body) {
    ARRAY_EACH (known, &forms->bodies)
        if (known->size == body.size && memcmp(known->data, body.data, body.size) == 0)
            return known - forms->bodies.items;
    ARRAY_ADD(&forms->bodies, body);
    return forms->bodies.count - 1;
}

// Takes over the mapping.
static struct llvm_instance *find_instance(struct gathering *gathering, const struct record *unit,
                                           const struct record_function *function,
                                           struct mapping *mapping, unsigned form) {
    struct buffer key = {0};
    buffer_add_u64(&key, function->key);
    buffer_add_u64(&key, function->hash);
    buffer_add_u32(&key, form);
    for (size_t i = 0; i < mapping->view_count; i++)
        buffer_add_string(&key, unit->files[mapping->views[i].file].path);
    void **place = map_place(&gathering->instances, key.data, key.size);
    buffer_free(&key);
    if (*place) {
        mapping_free(mapping);
        return *place;
    }
    struct llvm_instance *instance = *place = xcalloc(1, sizeof *instance);
    *instance = (struct llvm_instance){unit, function, *mapping,
                                       .major = strtoul(unit->compiler, NULL, 10), .layer = form};
    return instance;
}

static void add_counts(struct llvm_instance *instance, const struct tally *tally, uint64_t unit) {
    struct tally_key key = {unit, instance->function->key, instance->function->hash,
                            TALLY_COUNTERS};
    const struct tally_values *counters = tally_find(tally, key);
    for (size_t i = 0; counters && i < counters->count; i++) {
        uint64_t *sum = i < instance->counters.count ? &instance->counters.items[i]
                                                     : ARRAY_ADD(&instance->counters, 0);
        *sum = saturating_sum(*sum, counters->values[i]);
    }
    key.kind = TALLY_BITMAP;
    const struct tally_values *bitmap = tally_find(tally, key);
    for (size_t i = 0; bitmap && i < bitmap->count; i++)
        *(i < instance->bitmap.count ? &instance->bitmap.items[i]
                                     : ARRAY_ADD(&instance->bitmap, 0)) |= bitmap->values[i];
}

// Takes the function's notes from position *next on.
static struct llvm_copy take_notes(const struct mapping_notes *notes, size_t *next,
                                   size_t function) {
    while (*next < notes->count && notes->items[*next].function < function)
        ++*next;
    struct llvm_copy copy = {.ranges = notes->items + *next};
    for (; *next < notes->count && notes->items[*next].function == function; ++*next) {
        if (copy.proof_count || is_proof(&notes->items[*next]))
            copy.proof_count++;
        else
            copy.range_count++;
    }
    copy.proofs = copy.ranges + copy.range_count;
    return copy;
}

// A lambda must lie in the layer of the function around it, so a unit has one layer for each file.
static void level_layers(struct gathering *gathering, size_t first_new, const struct record *unit) {
    unsigned *layers = xcalloc(unit->file_count + 1, sizeof *layers);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = first_new; i < gathering->instances.count; i++) {
            struct llvm_instance *instance = gathering->instances.items[i].value;
            unsigned *layer = &layers[instance->function->file];
            *layer = instance->layer = *layer > instance->layer ? *layer : instance->layer;
        }
    }
    free(layers);
}

// Takes the functions that have code, or else those that have none here and nowhere else.
static bool gather(struct gathering *gathering, const struct record *unit,
                   const struct mapping_notes *notes, bool unused, struct error *error) {
    size_t next_note = 0, first_new = gathering->instances.count;
    const struct tally_values *witnesses =
        tally_find(gathering->tally, (struct tally_key){unit->id, 0, 0, TALLY_WITNESSES});
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *function = &unit->functions[i];
        if (!function->mapping.size || !(function->flags & RECORD_FUNCTION_UNUSED) == unused)
            continue;
        struct forms *forms = forms_of(gathering, unit, function);
        if (unused && forms->bodies.count)
            continue;
        struct mapping mapping;
        const char *problem = mapping_decode(function->mapping, unit->file_count, &mapping);
        if (problem)
            return fail(error, STATUS_DATA, "the record of %s has %s for %s", unit->source, problem,
                        function->name);
        unsigned form = form_number(forms, mapping.body);
        struct llvm_instance *instance = find_instance(gathering, unit, function, &mapping, form);
        add_counts(instance, gathering->tally, unit->id);
        struct llvm_copy *copy = ARRAY_ADD(&instance->copies, take_notes(notes, &next_note, i));
        copy->unit = unit;
        copy->witnesses = witnesses;
    }
    level_layers(gathering, first_new, unit);
    return true;
}

static bool has_mapping(const struct record *unit) {
    return equal(unit->family, "clang") && unit->notes.size;
}

static bool read_notes(const struct record *unit, struct mapping_notes *notes,
                       struct error *error) {
    const char *problem = mapping_notes_decode(unit->notes, notes);
    if (problem)
        return fail(error, STATUS_DATA, "the record of %s has %s", unit->source, problem);
    if (notes->mapping_version < MAPPING_OLDEST_VERSION ||
        notes->mapping_version > MAPPING_NEWEST_VERSION)
        return fail(error, STATUS_DATA,
                    "%s has coverage mapping version %u, from clang %s\n"
                    "this profctl reads versions %d to %d",
                    unit->source, notes->mapping_version, unit->compiler, MAPPING_OLDEST_VERSION,
                    MAPPING_NEWEST_VERSION);
    return true;
}

static void evaluate(struct gathering *gathering, struct coverage *coverage) {
    ARRAY(struct llvm_instance *) all = {0};
    ARRAY_EACH (entry, &gathering->instances) {
        struct llvm_instance *instance = *ARRAY_ADD(&all, entry->value);
        const struct record_function *function = instance->function;
        instance->values = mapping_evaluate(&instance->mapping, instance->counters.items,
                                            instance->counters.count);
        struct covered_file *file =
            coverage_file(coverage, instance->unit->files[function->file].path);
        // Counter 0 is the entry's, but a body that is one `try` block has only that block's.
        uint64_t entries = llvm_count(instance, TERM_COUNTER);
        if (!entries && instance->mapping.views[0].region_count)
            entries = llvm_count(instance, instance->mapping.regions[0].count);
        ARRAY_ADD(&file->functions,
                  {function->name, function->first_line, function->last_line, entries});
        llvm_add_outcomes(instance, file);
    }
    llvm_add_lines(all.items, all.count, coverage);
    ARRAY_FREE(&all);
}

// The mapping of such a function lies in the macro, and an entry for its site follows. If the macro
// is in a system header, the function has no mapping and is itself at the site.
static void add_sites(const struct record *unit, const struct tally *tally,
                      struct coverage *coverage) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *site = &unit->functions[i];
        const struct record_function *function =
            i && site->flags & RECORD_FUNCTION_PART ? site - 1 : site;
        if (site->mapping.size || site->flags & RECORD_FUNCTION_UNUSED)
            continue;
        const struct tally_values *counters = tally_find(
            tally, (struct tally_key){unit->id, function->key, function->hash, TALLY_COUNTERS});
        uint64_t entries = counters && counters->count ? counters->values[0] : 0;
        ARRAY_ADD(&coverage->sites, {unit->files[site->file].path, {site->first_line, entries}});
    }
}

static void free_instance(void *value) {
    struct llvm_instance *instance = value;
    mapping_free(&instance->mapping);
    ARRAY_FREE(&instance->counters);
    ARRAY_FREE(&instance->bitmap);
    ARRAY_FREE(&instance->copies);
    free(instance->values.operands);
    free(instance);
}

static void free_forms(void *value) {
    ARRAY_FREE(&((struct forms *)value)->bodies);
    free(value);
}

bool llvm_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                   struct coverage *coverage, struct error *error) {
    struct gathering gathering = {.tally = tally};
    struct mapping_notes *notes = xcalloc(unit_count + 1, sizeof *notes);
    bool fine = true;
    for (size_t i = 0; i < unit_count && fine; i++)
        fine = !has_mapping(&units[i]) || (read_notes(&units[i], &notes[i], error) &&
                                           gather(&gathering, &units[i], &notes[i], false, error));
    for (size_t i = 0; i < unit_count && fine; i++)
        fine = !has_mapping(&units[i]) || gather(&gathering, &units[i], &notes[i], true, error);
    if (fine)
        evaluate(&gathering, coverage);
    for (size_t i = 0; i < unit_count && fine; i++)
        if (has_mapping(&units[i]) && equal(units[i].mode, "hit") && !units[i].facts.size)
            add_sites(&units[i], tally, coverage);
    map_free(&gathering.instances, free_instance);
    map_free(&gathering.forms, free_forms);
    for (size_t i = 0; i < unit_count; i++)
        free(notes[i].items);
    free(notes);
    return fine;
}
