// Many tests run the same function in the same way. So each compiled function is evaluated once for
// each different set of its witnesses, however many labels have that set, and never for a label
// that set none. Without witnesses, the same is done for each unit and its counts.
#include "cli/verdict/labels.h"

#include "format/facts.h"
#include "format/hash.h"

struct sighting {
    struct verdict_file *file;
    struct verdict_line *line;
};

// What one evaluation found.
struct sightings {
    ARRAY_FIELDS(struct sighting);
};

// One compiled form of a function.
struct unit_part {
    struct buffer facts;
    ARRAY(uint32_t) witnesses; // that its facts mention
    struct map outcomes;       // from a byte for each of those to struct sightings
};

struct searched_unit {
    const struct record *record;
    ARRAY(struct unit_part) parts; // made when a label first needs them
    struct map outcomes;           // without facts: from a hash of counts to struct sightings
};

struct labelled_sightings {
    uint32_t label;
    const struct sightings *sightings;
};

struct search {
    struct reach_reader reader;
    struct map units;                       // id to struct searched_unit
    struct map files;                       // path to struct verdict_file
    ARRAY(struct labelled_sightings) found; // sorted by label
};

static void add_counted(struct sightings *sightings, struct verdict_file *file,
                        const struct covered_line *counted) {
    struct verdict_line *line = file ? line_at_or_after(file, counted->line) : NULL;
    if (line && counted->count && line != file->lines.items + file->lines.count &&
        line->number == counted->line && line->state == LINE_RAN)
        ARRAY_ADD(sightings, {file, line});
}

static bool evaluate_counts(const struct search *search, const struct record *unit,
                            const struct tally *tally, struct sightings *sightings,
                            struct error *error) {
    struct coverage coverage = {0};
    bool ok = coverage_evaluate(unit, 1, tally, &coverage, error);
    ARRAY_EACH (entry, &coverage.files) {
        const struct covered_file *covered = entry->value;
        struct verdict_file *file = map_get_text(&search->files, covered->path);
        ARRAY_EACH (counted, &covered->lines)
            add_counted(sightings, file, counted);
    }
    ARRAY_EACH (site, &coverage.sites)
        add_counted(sightings, map_get_text(&search->files, site->path), &site->entry);
    coverage_free(&coverage);
    return ok;
}

static void add_reached(struct sightings *sightings, struct verdict_file *file,
                        const struct reached_file *reached) {
    const uint8_t *states = reached->lines.items, *end = states + reached->lines.count;
    for (const uint8_t *at = states; (at = memchr(at, REACH_YES, end - at)); at++)
        add_counted(sightings, file, &(struct covered_line){at - states, 1});
}

static bool evaluate_facts(struct search *search, const struct record *unit,
                           const struct tally *tally, struct sightings *sightings,
                           struct error *error) {
    struct map reached = {0};
    bool ok = reach_evaluate(&search->reader, unit, 1, tally, &reached, error);
    ARRAY_EACH (entry, &reached)
        add_reached(sightings, map_get_text(&search->files, entry->key), entry->value);
    reached_files_free(&reached);
    return ok;
}

static void add_to_part(struct unit_part *part, const struct facts *table, const struct fact *fact,
                        struct map *mentioned) {
    fact_encode(fact, table->witnesses, &part->facts);
    for (const struct proof *proof = fact->proofs; proof < fact->proofs + 2; proof++)
        for (uint32_t i = 0; i < proof->count; i++) {
            uint32_t witness = table->witnesses[proof->first + i];
            size_t known = mentioned->count;
            map_place(mentioned, &witness, sizeof witness);
            if (mentioned->count > known)
                ARRAY_ADD(&part->witnesses, witness);
        }
}

// The reader first gets all of the unit, so that it parses each file once and not for each part.
static bool split_unit(struct search *search, struct searched_unit *unit, struct error *error) {
    struct sightings none = {0};
    struct facts table = {0};
    struct map mentioned = {0};
    bool ok = evaluate_facts(search, unit->record, &(struct tally){0}, &none, error) &&
              facts_decode(unit->record->facts, unit->record->file_count, &table);
    ARRAY_EACH (fact, &table) {
        if (!unit->parts.count || (fact->kind == FACT_ENTRY && !fact->frame)) {
            ARRAY_ADD(&unit->parts, {0});
            map_free(&mentioned, NULL);
        }
        add_to_part(&unit->parts.items[unit->parts.count - 1], &table, fact, &mentioned);
    }
    map_free(&mentioned, NULL);
    facts_free(&table);
    ARRAY_FREE(&none);
    return ok;
}

// Whether the outcome is new, and so has yet to be filled in.
static bool take_outcome(struct search *search, struct map *outcomes, struct span key,
                         uint32_t label, struct sightings **sightings) {
    void **place = map_place(outcomes, key.data, key.size);
    bool is_new = !*place;
    if (is_new)
        *place = xcalloc(1, sizeof **sightings);
    *sightings = *place;
    ARRAY_ADD(&search->found, {label, *sightings});
    return is_new;
}

static bool search_witnesses(struct search *search, struct searched_unit *unit,
                             const struct tally *tally, const struct tally_values *witnesses,
                             uint32_t label, struct error *error) {
    bool ok = unit->parts.count || split_unit(search, unit, error);
    ARRAY(uint8_t) pattern = {0};
    ARRAY_EACH (part, &unit->parts) {
        pattern.count = 0;
        ARRAY_EACH (witness, &part->witnesses)
            ARRAY_ADD(&pattern, *witness < witnesses->count && witnesses->values[*witness]);
        struct sightings *sightings;
        if (!ok || is_all_zeros(pattern.items, pattern.count) ||
            !take_outcome(search, &part->outcomes, (struct span){pattern.items, pattern.count},
                          label, &sightings))
            continue;
        struct record alone = *unit->record;
        alone.facts = buffer_span(&part->facts);
        ok = evaluate_facts(search, &alone, tally, sightings, error);
    }
    ARRAY_FREE(&pattern);
    return ok;
}

static bool search_label(struct search *search, const struct tally *tally, uint32_t label,
                         struct error *error) {
    struct map hashes = {0}; // from a unit without facts to the hash of its counts
    bool ok = true;
    ARRAY_EACH (entry, &tally->values) {
        const struct tally_key *key = (const void *)entry->key;
        const struct tally_values *values = entry->value;
        struct searched_unit *unit = map_get(&search->units, &key->unit, sizeof key->unit);
        if (unit && unit->record->facts.size && key->kind == TALLY_WITNESSES)
            ok = ok && search_witnesses(search, unit, tally, values, label, error);
        if (!unit || unit->record->facts.size)
            continue;
        void **hash = map_place(&hashes, &key->unit, sizeof key->unit);
        *hash = *hash ? *hash : xcalloc(1, sizeof(uint64_t));
        *(uint64_t *)*hash +=
            hash_bytes(entry->hash, values->values, values->count * sizeof *values->values);
    }
    ARRAY_EACH (entry, &hashes) {
        struct searched_unit *unit = map_get(&search->units, entry->key, entry->key_size);
        struct sightings *sightings;
        if (ok && take_outcome(search, &unit->outcomes,
                               (struct span){entry->value, sizeof(uint64_t)}, label, &sightings))
            ok = evaluate_counts(search, unit->record, tally, sightings, error);
    }
    map_free(&hashes, free);
    return ok;
}

// Until the labels have their places, a line's first_label is the last label that was counted.
static void make_room_for_labels(const struct search *search, struct verdict *verdict) {
    ARRAY_EACH (found, &search->found)
        ARRAY_EACH (sighting, found->sightings) {
            struct verdict_line *line = sighting->line;
            line->label_count += !line->label_count || line->first_label != found->label;
            line->first_label = found->label;
        }
    ARRAY_EACH (file, &verdict->files)
        ARRAY_EACH (line, &file->lines) {
            line->first_label = file->line_labels.count;
            for (; line->label_count; line->label_count--)
                ARRAY_ADD(&file->line_labels, 0);
        }
}

static void place_labels(const struct search *search) {
    ARRAY_EACH (found, &search->found)
        ARRAY_EACH (sighting, found->sightings) {
            struct verdict_line *line = sighting->line;
            uint32_t *labels = sighting->file->line_labels.items + line->first_label;
            if (!line->label_count || labels[line->label_count - 1] != found->label)
                labels[line->label_count++] = found->label;
        }
}

static void free_sightings(void *sightings) {
    ARRAY_FREE((struct sightings *)sightings);
    free(sightings);
}

static void free_unit(void *value) {
    struct searched_unit *unit = value;
    ARRAY_EACH (part, &unit->parts) {
        buffer_free(&part->facts);
        ARRAY_FREE(&part->witnesses);
        map_free(&part->outcomes, free_sightings);
    }
    ARRAY_FREE(&unit->parts);
    map_free(&unit->outcomes, free_sightings);
    free(unit);
}

static void search_start(struct search *search, const struct evidence *evidence,
                         const struct verdict *verdict) {
    *search = (struct search){.reader = evidence_reader(evidence)};
    search->reader.keeps_sources = true;
    ARRAY_EACH (record, &evidence->results.units) {
        struct searched_unit unit = {.record = record};
        *map_place(&search->units, &record->id, sizeof record->id) =
            xmemdup(&unit, sizeof unit, sizeof unit);
    }
    ARRAY_EACH (file, &verdict->files)
        *map_place_text(&search->files, file->path) = file;
    // Units know a moved file by its old path.
    ARRAY_EACH (entry, &evidence->files) {
        const char *moved = ((const struct file_evidence *)entry->value)->moved_path;
        struct verdict_file *file = moved ? map_get_text(&search->files, moved) : NULL;
        if (file)
            *map_place_text(&search->files, entry->key) = file;
    }
}

bool labels_add(const struct evidence *evidence, struct verdict *verdict, struct error *error) {
    struct search search;
    search_start(&search, evidence, verdict);
    bool ok = true;
    ARRAY_EACH (labelled, &evidence->results.labels) {
        ok = ok && search_label(&search, &labelled->tally, verdict->labels.count, error);
        strings_add(&verdict->labels, labelled->label);
    }
    make_room_for_labels(&search, verdict);
    place_labels(&search);
    reach_reader_free(&search.reader);
    ARRAY_FREE(&search.found);
    map_free(&search.files, NULL);
    map_free(&search.units, free_unit);
    return ok;
}
