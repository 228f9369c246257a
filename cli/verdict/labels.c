#include "cli/verdict/labels.h"

struct sighting {
    struct verdict_file *file;
    struct verdict_line *line;
    uint32_t label;
};

struct search {
    struct reach_reader reader;
    struct map units; // id to struct record
    struct map files; // path to struct verdict_file
    ARRAY(struct sighting) sightings;
};

static void add_sighting(struct search *search, struct verdict_file *file,
                         const struct covered_line *reached, uint32_t label) {
    struct verdict_line *line = file ? line_at_or_after(file, reached->line) : NULL;
    if (line && reached->count && line != file->lines.items + file->lines.count &&
        line->number == reached->line && line->state == LINE_RAN)
        ARRAY_ADD(&search->sightings, {file, line, label});
}

static void add_sightings(struct search *search, const struct coverage *coverage, uint32_t label) {
    ARRAY_EACH (entry, &coverage->files) {
        const struct covered_file *covered = entry->value;
        struct verdict_file *file = map_get_text(&search->files, covered->path);
        ARRAY_EACH (reached, &covered->lines)
            add_sighting(search, file, reached, label);
    }
    ARRAY_EACH (site, &coverage->sites)
        add_sighting(search, map_get_text(&search->files, site->path), &site->entry, label);
}

static void add_reached(struct search *search, const struct map *reached, uint32_t label) {
    ARRAY_EACH (entry, reached) {
        struct verdict_file *file = map_get_text(&search->files, entry->key);
        for (size_t i = 0; file && i < file->lines.count; i++)
            if (file->lines.items[i].state == LINE_RAN &&
                reach_of_line(entry->value, file->lines.items[i].number) == REACH_YES)
                ARRAY_ADD(&search->sightings, {file, &file->lines.items[i], label});
    }
}

// Evaluates only the units that the label has counts for, so that many small tests stay cheap.
static bool search_label(struct search *search, const struct tally *tally, uint32_t label,
                         struct error *error) {
    ARRAY(struct record) counted = {0}, witnessed = {0};
    struct map taken = {0};
    ARRAY_EACH (entry, &tally->values) {
        const struct tally_key *key = (const void *)entry->key;
        struct record *unit = map_get(&search->units, &key->unit, sizeof key->unit);
        void **place = map_place(&taken, &key->unit, sizeof key->unit);
        if (unit && !*place && unit->facts.size)
            ARRAY_ADD(&witnessed, *unit);
        else if (unit && !*place)
            ARRAY_ADD(&counted, *unit);
        *place = unit;
    }
    struct coverage coverage = {0};
    struct map reached = {0};
    bool ok =
        coverage_evaluate(counted.items, counted.count, tally, &coverage, error) &&
        reach_evaluate(&search->reader, witnessed.items, witnessed.count, tally, &reached, error);
    add_reached(search, &reached, label);
    reached_files_free(&reached);
    add_sightings(search, &coverage, label);
    coverage_free(&coverage);
    map_free(&taken, NULL);
    ARRAY_FREE(&counted);
    ARRAY_FREE(&witnessed);
    return ok;
}

static int compare_sightings(const void *left, const void *right) {
    const struct sighting *a = left, *b = right;
    int order = ORDER(a->file, b->file);
    order = order ? order : ORDER(a->line->number, b->line->number);
    return order ? order : ORDER(a->label, b->label);
}

bool labels_add(const struct evidence *evidence, struct verdict *verdict, struct error *error) {
    const struct results *results = &evidence->results;
    struct search search = {.reader = evidence_reader(evidence)};
    search.reader.keeps_sources = true;
    ARRAY_EACH (unit, &results->units)
        *map_place(&search.units, &unit->id, sizeof unit->id) = unit;
    ARRAY_EACH (file, &verdict->files)
        *map_place_text(&search.files, file->path) = file;
    // Units know a moved file by its old path.
    ARRAY_EACH (entry, &evidence->files) {
        const char *moved = ((const struct file_evidence *)entry->value)->moved_path;
        struct verdict_file *file = moved ? map_get_text(&search.files, moved) : NULL;
        if (file)
            *map_place_text(&search.files, entry->key) = file;
    }

    bool ok = true;
    ARRAY_EACH (labelled, &results->labels) {
        ok = ok && search_label(&search, &labelled->tally, verdict->labels.count, error);
        strings_add(&verdict->labels, labelled->label);
    }

    ARRAY_SORT(&search.sightings, compare_sightings);
    ARRAY_EACH (sighting, &search.sightings) {
        if (sighting > search.sightings.items && compare_sightings(sighting - 1, sighting) == 0)
            continue;
        if (!sighting->line->label_count++)
            sighting->line->first_label = sighting->file->line_labels.count;
        ARRAY_ADD(&sighting->file->line_labels, sighting->label);
    }
    reach_reader_free(&search.reader);
    ARRAY_FREE(&search.sightings);
    map_free(&search.files, NULL);
    map_free(&search.units, NULL);
    return ok;
}
