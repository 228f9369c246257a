#include "runtime/gcov/merge.h"
#include "runtime/ordinary.h"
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

// Writes a word that the old file must have too.
static void echo(struct gcda_merge *merge, uint32_t word) {
    if (merge_read(merge) != word && merge->has_old)
        merge->mismatch = true;
    sink_u32(merge->sink, word);
}

void merge_function(struct gcda_merge *merge, const struct gcov_function *function) {
    const uint32_t *old = merge->old;
    merge->has_old = old;
    // libgcov leaves an empty record for a function that the linker took from another unit.
    if ((uintptr_t)old + 2 * sizeof *old <= (uintptr_t)merge->old_end && old[0] && !old[1]) {
        merge->has_old = false;
        merge->old += 2;
    }
    echo(merge, GCDA_TAG_FUNCTION);
    echo(merge, 3 * merge->word_length);
    echo(merge, function->ident);
    echo(merge, function->line_checksum);
    echo(merge, function->cfg_checksum);
}

void merge_counters(struct gcda_merge *merge, unsigned kind, const uint64_t *live, uint32_t count,
                    const uint64_t *values, const uint64_t *base) {
    if (value_hooks.merge_counters && value_hooks.merge_counters(merge, kind, live, count))
        return;
    echo(merge, GCDA_TAG_COUNTERS + kind * GCDA_TAG_KIND_STEP);
    uint32_t length = 2 * count * merge->word_length;
    // A negative length stands for zeros, with nothing following.
    uint32_t old_length = merge_read(merge);
    if (merge->has_old && old_length != length && old_length != -length)
        merge->mismatch = true;
    sink_u32(merge->sink, length);
    for (; count; count--) {
        uint64_t sum = 0;
        if (old_length == length) {
            sum = merge_read(merge);
            sum |= (uint64_t)merge_read(merge) << 32;
        }
        if (gcda_kind_is_bits(kind))
            sum |= *values++;
        else
            sum += *values++ - (base ? *base++ : 0);
        gcda_write_counter(merge->sink, sum);
    }
}

static bool write_contents(struct sink *sink, const void *old, size_t old_size, void *context) {
    struct gcda_merge *merge = context;
    merge->sink = sink;
    merge->word_length = gcda_length(merge->version, 1);
    merge->has_old = old_size;
    merge->old = old_size ? old : NULL;
    merge->old_end = merge->old + old_size / 4;
    merge->mismatch = false;
    echo(merge, GCDA_MAGIC);
    echo(merge, merge->version);
    echo(merge, merge->stamp);
    if (gcda_major(merge->version) >= 12)
        echo(merge, merge->checksum);
    echo(merge, GCDA_TAG_SUMMARY);
    echo(merge, 2 * merge->word_length);
    sink_u32(merge->sink, merge_read(merge) + merge->runs);
    sink_u32(merge->sink, merge_read(merge) + merge->largest_arc);
    merge->walk(merge, merge->unit);
    gcda_write_end(sink);
    return !merge->mismatch;
}

const char *gcda_prefix(void) {
    return environment_value("GCOV_PREFIX");
}

const char *gcda_prefix_strip(void) {
    return environment_value("GCOV_PREFIX_STRIP");
}

int gcda_update(struct gcda_merge *merge, const char *path, bool loud) {
    unsigned strip = 0;
    for (const char *digit = gcda_prefix_strip(); digit && *digit >= '0' && *digit <= '9'; digit++)
        strip = strip * 10 + (unsigned)(*digit - '0');
    const char *prefix = gcda_prefix();
    // Stripping with no prefix makes the path relative.
    struct path relocated;
    path_init(&relocated);
    path_add(&relocated, prefix ? prefix : strip ? "." : "");
    for (const char *at = path + 1; strip && *at; at++) {
        if (*at == '/') {
            path = at;
            strip--;
        }
    }
    if (relocated.size && *path != '/')
        path_add_byte(&relocated, '/');
    path_add(&relocated, path);
    int error = ordinary_update(&relocated, write_contents, merge, loud);
    path_release(&relocated);
    return error;
}
