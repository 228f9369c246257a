// A module's ordinary raw profile is its first slot without profctl's block, and with the counters
// of all its slots.
//
//     a slot:       header | data records | profctl's block | counters | names
//     the profile:  header | data records | sums of the counters | names
//
// Counters are combined a chunk at a time, so that a large profile needs little memory.
#include "cli/base/parallel.h"
#include "cli/collect/collect_values.h"
#include "cli/collect/collection.h"
#include "cli/store/collected.h"
#include "cli/store/derived_file.h"

enum { CHUNK_SIZE = 1 << 20 };

enum combination { ADD_WORDS, AND_BYTES, OR_BYTES };

struct merging {
    const struct module *module;
    const struct slot *first;
};

static void add_words(uint8_t *total, const uint8_t *part, size_t size, bool swap) {
    for (size_t at = 0; at + 8 <= size; at += 8) {
        uint64_t sum, value;
        memcpy(&sum, total + at, 8);
        memcpy(&value, part + at, 8);
        if (__builtin_add_overflow(swap ? __builtin_bswap64(sum) : sum,
                                   swap ? __builtin_bswap64(value) : value, &sum))
            sum = UINT64_MAX;
        sum = swap ? __builtin_bswap64(sum) : sum;
        memcpy(total + at, &sum, 8);
    }
}

static void combine(uint8_t *total, const uint8_t *part, size_t size, enum combination how,
                    bool swap) {
    if (how == ADD_WORDS)
        add_words(total, part, size, swap);
    else
        for (size_t i = 0; i < size; i++)
            total[i] = how == AND_BYTES ? total[i] & part[i] : total[i] | part[i];
}

static bool read_from(const char *path, uint64_t offset, void *out, size_t size,
                      struct error *error) {
    struct window file;
    bool ok = window_open(&file, path, error) && window_read(file, offset, out, size, error);
    window_close(&file);
    return ok;
}

// The slot's state lies among the counters, where no function refers to it.
static void clear_state(const struct slot *slot, uint8_t *chunk, uint64_t offset, size_t size) {
    for (uint64_t i = 0; i < sizeof(struct slot_state); i++) {
        uint64_t at = slot->header.state_offset + i - offset;
        if (at < size)
            chunk[at] = 0;
    }
}

static bool write_combined(struct sink *sink, const struct merging *merging,
                           struct slot_extent extent, enum combination how, struct error *error) {
    size_t room = extent.size < CHUNK_SIZE ? extent.size : CHUNK_SIZE;
    uint8_t *total = xmalloc(room), *part = xmalloc(room);
    bool ok = true;
    for (uint64_t done = 0; ok && done < extent.size; done += room) {
        uint64_t offset = extent.offset + done;
        size_t size = extent.size - done < room ? extent.size - done : room;
        ok = window_read(merging->first->file, offset, total, size, error);
        for (size_t i = 1; ok && i < merging->module->profiles.count; i++) {
            ok = read_from(merging->module->profiles.items[i].path, offset, part, size, error);
            combine(total, part, ok ? size : 0, how, sink->swap);
        }
        clear_state(merging->first, total, offset, size);
        sink_bytes(sink, total, ok ? size : 0);
    }
    free(total);
    free(part);
    return ok;
}

static uint64_t end_of(struct slot_extent extent) {
    return extent.offset + extent.size;
}

static bool copy_range(struct sink *sink, const struct profraw *raw, uint64_t start, uint64_t end,
                       struct error *error) {
    return sink_window(sink, window_part(raw->file, start, end - start), error);
}

static bool produce(struct sink *sink, const void *context, struct error *error) {
    const struct merging *merging = context;
    const struct profraw *raw = &merging->first->profile;
    uint64_t fields[PROFRAW_FIELD_COUNT];
    memcpy(fields, raw->fields, sizeof fields);
    fields[PROFRAW_PADDING_BEFORE_COUNTERS] = 0;
    fields[PROFRAW_PADDING_AFTER_COUNTERS] = -raw->counters.size % 8;
    uint64_t names = end_of(raw->bitmap) + fields[PROFRAW_PADDING_AFTER_BITMAP];
    if (profraw_has_field(raw->version, PROFRAW_BITMAP_SIZE))
        fields[PROFRAW_PADDING_AFTER_BITMAP] = -raw->bitmap.size % 8;
    sink_set_big_endian(sink, raw->big_endian);
    profraw_write_header(sink, fields);
    if (!copy_range(sink, raw, raw->binary_ids.offset, end_of(raw->records), error) ||
        !write_combined(sink, merging, raw->counters,
                        profraw_counter_size(raw) == 1 ? AND_BYTES : ADD_WORDS, error))
        return false;
    sink_align(sink, 8);
    if (!write_combined(sink, merging, raw->bitmap, OR_BYTES, error))
        return false;
    sink_align(sink, 8);
    return copy_range(sink, raw, names, raw->values.offset, error) &&
           llvm_values_write(sink, merging->module, merging->first, error);
}

char *collected_profraw_name(const struct module *module) {
    return collected_name(module->paths.items[0], module->layout, ".profraw");
}

static void collect_module(size_t index, size_t worker, void *context) {
    (void)worker;
    struct collection *collection = context;
    const struct module *module = &collection->profile_index.modules.items[index];
    if (module->kind != PROFILE_SLOT || module->is_gcov)
        return;
    char *name = collected_profraw_name(module), *path = collection_claim(collection, name);
    struct window file;
    struct slot first = {0};
    struct error error = {0};
    if (window_open(&file, module->profiles.items[0].path, &error) &&
        slot_open(file, &first, &error))
        output_write(path, produce, &(struct merging){module, &first}, &error);
    collection_add_failure(collection, &error);
    slot_free(&first);
    window_close(&file);
    free(path);
    free(name);
}

void collect_profraw(struct collection *collection) {
    parallel_for(collection->profile_index.modules.count, collect_module, collection,
                 "writing raw profiles");
}
