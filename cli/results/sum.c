#include "cli/results/sum.h"

#include "cli/base/parallel.h"
#include "cli/profile/fault.h"
#include "cli/results/counter_map.h"

#include <pthread.h>

enum { CHUNK_LENGTH = 512 };

struct summing {
    struct profile_index *profile_index;
    const struct build_index *build_index;
    bool journals_only;
    struct tally totals[WORKER_LIMIT];
    pthread_mutex_t lock; // for what follows
    struct map labels;    // to struct tally
    struct strings problems;
};

static void read_cells(struct stream *in, enum cell cell, uint64_t *values, size_t count) {
    if (cell == CELL_BYTE || cell == CELL_INVERTED_BYTE) {
        uint8_t bytes[CHUNK_LENGTH];
        stream_read(in, bytes, count);
        for (size_t i = 0; i < count; i++)
            values[i] = cell == CELL_BYTE ? bytes[i] : bytes[i] == 0;
        return;
    }
    stream_read(in, values, count * sizeof *values);
    if (in->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        for (size_t i = 0; i < count; i++)
            values[i] = __builtin_bswap64(values[i]);
    if (cell == CELL_WORD_PAIR && in->big_endian)
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] << 32 | values[i] >> 32;
}

// Returns the largest value. `labelled` may be NULL.
static uint64_t add_array(struct stream *in, const struct counter_array *array, struct tally *total,
                          struct tally *labelled) {
    uint64_t largest = 0, values[CHUNK_LENGTH];
    enum tally_merge merge = tally_merge_of_kind(array->key.kind);
    stream_seek(in, array->offset);
    for (uint64_t first = 0; first < array->count && !in->failed; first += CHUNK_LENGTH) {
        size_t count = array->count - first < CHUNK_LENGTH ? array->count - first : CHUNK_LENGTH;
        read_cells(in, array->cell, values, count);
        if (in->failed || is_all_zeros(values, count * sizeof *values))
            continue;
        tally_add(total, array->key, first, values, count, merge);
        if (labelled)
            tally_add(labelled, array->key, first, values, count, merge);
        for (size_t i = 0; i < count; i++)
            largest = values[i] > largest ? values[i] : largest;
    }
    return largest;
}

// One test leaves most of a profile as zeros. `zeros_end` remembers how far they were seen to go,
// so the arrays have to come in order.
static bool is_untouched(struct stream *in, const struct counter_array *array,
                         uint64_t *zeros_end) {
    if (array->cell == CELL_INVERTED_BYTE)
        return false;
    if (array->offset >= *zeros_end) {
        stream_seek(in, array->offset);
        stream_skip_zeros(in);
        *zeros_end = in->position;
    }
    uint64_t size = array->count * (array->cell == CELL_BYTE ? 1 : sizeof(uint64_t));
    return array->offset + size <= *zeros_end;
}

static void add_to_label(struct summing *summing, const char *label, struct tally *part) {
    pthread_mutex_lock(&summing->lock);
    void **tally = map_place_text(&summing->labels, label);
    if (!*tally)
        *tally = xcalloc(1, sizeof(struct tally));
    tally_absorb(*tally, part);
    pthread_mutex_unlock(&summing->lock);
}

static bool add_profile(struct summing *summing, struct module *module,
                        const struct profile *profile, const struct counter_map *map,
                        struct tally *total, struct error *error) {
    struct window file;
    if (!window_open(&file, profile->path, error))
        return false;
    const char *label =
        summing->journals_only ? NULL : session_label_of(profile->session, profile->path);
    struct tally labelled = {0};
    struct stream in;
    stream_start(&in, file, map->big_endian);
    uint64_t hottest = 0, zeros_end = 0;
    ARRAY_EACH (array, map) {
        if (is_untouched(&in, array, &zeros_end))
            continue;
        uint64_t largest = add_array(&in, array, total, label ? &labelled : NULL);
        hottest = array->key.kind == TALLY_COUNTERS && largest > hottest ? largest : hottest;
    }
    module->sum_max += hottest;
    if (label)
        add_to_label(summing, label, &labelled);
    window_close(&file);
    return !in.failed || fail_in_stream(&in, NULL, error);
}

static void sum_module(size_t index, size_t worker, void *context) {
    struct summing *summing = context;
    struct module *module = &summing->profile_index->modules.items[index];
    if (!module->units.count ||
        (summing->journals_only && !(module->kind == PROFILE_SLOT && module->is_gcov)))
        return;
    struct counter_map map = {0};
    struct error error = {0};
    module->sum_max = 0;
    bool ok = counter_map_make(module, summing->build_index, &map, &error);
    for (size_t i = 0; ok && i < module->profiles.count; i++)
        ok = add_profile(summing, module, &module->profiles.items[i], &map,
                         &summing->totals[worker], &error);
    if (!ok) {
        pthread_mutex_lock(&summing->lock);
        strings_adopt(&summing->problems, error.message);
        pthread_mutex_unlock(&summing->lock);
    }
    ARRAY_FREE(&map);
}

static void sum(struct summing *summing, struct tally *tally, struct strings *problems) {
    pthread_mutex_init(&summing->lock, NULL);
    parallel_for(summing->profile_index->modules.count, sum_module, summing, "adding up counts");
    for (size_t i = 0; i < WORKER_LIMIT; i++)
        tally_absorb(tally, &summing->totals[i]);
    strings_sort_unique(&summing->problems);
    ARRAY_EACH (problem, &summing->problems)
        strings_add(problems, *problem);
    strings_free(&summing->problems);
    pthread_mutex_destroy(&summing->lock);
}

static int compare_labels(const void *a, const void *b) {
    const struct labelled_tally *left = a, *right = b;
    return strcmp(left->label, right->label);
}

void sum_all(struct profile_index *profile_index, const struct build_index *build_index,
             struct results *results) {
    struct summing summing = {.profile_index = profile_index, .build_index = build_index};
    sum(&summing, &results->tally, &results->problems);
    ARRAY_EACH (entry, &summing.labels)
        ARRAY_ADD(&results->labels, {xstrdup(entry->key), *(struct tally *)entry->value});
    ARRAY_SORT(&results->labels, compare_labels);
    map_free(&summing.labels, free);
}

void sum_journals(struct profile_index *profile_index, struct tally *tally,
                  struct strings *problems) {
    sum(&(struct summing){.profile_index = profile_index, .journals_only = true}, tally, problems);
}
