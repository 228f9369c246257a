#include "cli/profile/value_reader.h"

#include "cli/base/text.h"
#include "cli/profile/fault.h"

struct site_values *site_in(struct map *map, const void *key, size_t key_size) {
    void **place = map_place(map, key, key_size);
    if (!*place)
        *place = xcalloc(1, sizeof(struct site_values));
    return *place;
}

static void site_add(unsigned family, struct site_values *site, uint64_t value, uint64_t count) {
    uint32_t limit = family == SLOT_FAMILY_GCOV ? GCOV_VALUE_LIMIT : LLVM_VALUE_LIMIT;
    if (site->size == site->capacity) {
        site->capacity = site->capacity * 2 + 1;
        site->nodes = resize_array(site->nodes, site->capacity, sizeof *site->nodes);
    }
    site->merge_was_full |= !value_merge(family, site->nodes, &site->size, limit, value, count);
}

void site_merge(unsigned family, struct site_values *into, const struct site_values *from) {
    into->merge_was_full |= from->merge_was_full;
    for (uint32_t i = 0; i < from->size; i++)
        site_add(family, into, from->nodes[i].value, from->nodes[i].count);
}

static void free_site(void *value) {
    struct site_values *site = value;
    free(site->nodes);
    free(site);
}

void sites_free(struct map *map) {
    map_free(map, free_site);
}

static bool read_shape(struct stream *in, struct value_area *area, struct error *error) {
    area->version = stream_integer(in, 4);
    if (area->version > VALUE_AREA_VERSION)
        return fail(error, STATUS_DATA,
                    "%s has value profiles of version %u, and this profctl reads version %d",
                    in->window.name, area->version, VALUE_AREA_VERSION);
    area->capacity = stream_integer(in, 4);
    area->bucket_count = stream_integer(in, 4);
    area->time_count = stream_integer(in, 4);
    area->origin = stream_integer(in, 8);
    area->largest_arcs = stream_integer(in, 8);
    area->used[0] = stream_integer(in, 4);
    area->used[1] = stream_integer(in, 4);
    area->current = stream_integer(in, 4);
    return (!in->failed && area->version && area->capacity <= VALUE_NODE_LIMIT &&
            value_area_size(area) <= in->window.size) ||
           fail_in_stream(in, "its value profiles are malformed", error);
}

static void read_pool(struct stream *in, unsigned family, unsigned pool,
                      struct slot_values *values) {
    const struct value_area *area = &values->area;
    stream_seek(in, value_pool_offset(area, pool));
    for (uint32_t i = 0; i < area->used[pool] && i < area->capacity && !in->failed; i++) {
        struct value_node node = {.site = stream_integer(in, 8)};
        node.value = stream_integer(in, 8);
        node.count = stream_integer(in, 8);
        node.next = stream_integer(in, 4);
        node.merge_was_full = stream_integer(in, 4);
        if (!node.count)
            continue;
        struct site_values *site = site_in(&values->sites, &node.site, sizeof node.site);
        site->merge_was_full |= node.merge_was_full != 0;
        site_add(family, site, node.value, node.count);
    }
}

bool slot_values_read(const struct slot *slot, struct slot_values *values, struct error *error) {
    *values = (struct slot_values){0};
    struct slot_extent extent = slot->header.values;
    if (!extent.size)
        return true;
    struct stream in;
    stream_start(&in, window_part(slot->file, extent.offset, extent.size), slot->big_endian);
    if (!read_shape(&in, &values->area, error))
        return false;
    // A run that was cut short has not merged the earlier ones into its own yet.
    unsigned current = values->area.current & 1;
    read_pool(&in, slot->header.family, current, values);
    read_pool(&in, slot->header.family, !current, values);
    values->times = xcalloc(values->area.time_count, sizeof *values->times);
    stream_seek(&in, value_times_offset(&values->area));
    for (uint32_t i = 0; i < values->area.time_count; i++)
        values->times[i] = stream_integer(&in, 8);
    return !in.failed || fail_in_stream(&in, NULL, error);
}

void slot_values_free(struct slot_values *values) {
    sites_free(&values->sites);
    free(values->times);
    values->times = NULL;
}
