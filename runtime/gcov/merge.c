#include "runtime/gcov/merge.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/system.h"
#include "runtime/values.h"

// A module may have only units that kept GCC's constructors, and so no run.
__attribute__((weak)) struct value_hooks value_hooks;

uint32_t merge_read(struct gcda_merge *merge) {
    if (!merge->has_old)
        return 0;
    if (merge->old < merge->old_end)
        return *merge->old++;
    merge->mismatch = true;
    return 0;
}

// A sink that checks the old file against the words that it is given, and passes them on.
struct echo {
    struct sink sink;
    struct gcda_merge *merge;
};

static void echo_word(struct sink *sink, const void *word, size_t size) {
    struct gcda_merge *merge = ((struct echo *)sink)->merge;
    merge->mismatch |= merge_read(merge) != *(const uint32_t *)word && merge->has_old;
    sink_bytes(merge->sink, word, size);
}

void merge_function(struct gcda_merge *merge, const struct gcov_function *function) {
    // libgcov leaves an empty record for a function that the linker took from another unit.
    bool is_empty = merge->old_end - merge->old >= 2 && merge->old[0] && !merge->old[1];
    merge->has_old = merge->old && !is_empty;
    if (is_empty)
        merge->old += 2;
    struct echo echo = {{echo_word, 0, false}, merge};
    gcda_write_function(&echo.sink, merge->version, function->ident, function->line_checksum,
                        function->cfg_checksum);
}

void merge_counters(struct gcda_merge *merge, unsigned kind, const uint64_t *values,
                    const uint64_t *base, uint32_t count) {
    if (value_hooks.merge_counters && value_hooks.merge_counters(merge, kind, values, count))
        return;
    uint32_t length = gcda_length(merge->version, 2 * count);
    uint32_t old_tag = merge_read(merge), old_length = merge_read(merge);
    if (merge->has_old && (old_tag != GCDA_TAG_COUNTERS + kind * GCDA_TAG_KIND_STEP ||
                           (old_length != length && old_length != -length)))
        merge->mismatch = true;
    gcda_write_counters(merge->sink, merge->version, kind, (int32_t)count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t old = 0;
        if (old_length == length) {
            old = merge_read(merge);
            old |= (uint64_t)merge_read(merge) << 32;
        }
        gcda_write_counter(merge->sink, gcda_kind_is_bits(kind)
                                            ? old | values[i]
                                            : old + values[i] - (base ? base[i] : 0));
    }
}

// Returns whether the old file, if any, is of this very unit.
static bool merge_unit(struct sink *sink, const uint32_t *old, size_t old_size,
                       const struct gcda_unit *unit) {
    struct gcda_merge merge = {sink, unit->version, old, old + old_size / 4, old != NULL, false};
    struct echo echo = {{echo_word, 0, false}, &merge};
    gcda_write_header(&echo.sink, GCDA_MAGIC, unit->version, unit->stamp, unit->checksum);
    sink_u32(&echo.sink, GCDA_TAG_SUMMARY);
    sink_u32(&echo.sink, gcda_length(unit->version, 2));
    sink_u32(sink, merge_read(&merge) + unit->runs);
    sink_u32(sink, merge_read(&merge) + unit->largest_arc);
    unit->walk(&merge, unit->source);
    gcda_write_end(sink);
    return !merge.mismatch;
}

static void write_unit(struct sink *sink, const void *old, size_t old_size, const void *unit) {
    struct sink trial = {0};
    bool fits = old && merge_unit(&trial, old, old_size, unit);
    merge_unit(sink, fits ? old : NULL, fits ? old_size : 0, unit);
}

static void relocate(const char *path) {
    const char *prefix = environment_value("GCOV_PREFIX=");
    const char *digits = environment_value("GCOV_PREFIX_STRIP=");
    unsigned strip = 0;
    while (digits && *digits >= '0' && *digits <= '9')
        strip = strip * 10 + (unsigned)(*digits++ - '0');
    // Stripping with no prefix makes the path relative.
    path_set(&ordinary_path, prefix ? prefix : strip ? "." : "");
    for (const char *at = path + 1; strip && *at; at++) {
        if (*at == '/') {
            path = at;
            strip--;
        }
    }
    if (ordinary_path.size && *path != '/')
        path_add_byte(&ordinary_path, '/');
    path_add(&ordinary_path, path);
}

int gcda_update(const struct gcda_unit *unit, bool loud) {
    relocate(unit->path);
    int error = ordinary_update(write_unit, unit);
    if (error && loud)
        report_failure(&ordinary_path, error, false);
    return error;
}
