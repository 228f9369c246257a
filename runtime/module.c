#include "runtime/module.h"
#include "runtime/hash.h"

SECTION_BOUNDS(descriptors, DESCRIPTOR_SECTION, "a", 4);
SECTION_BOUNDS(counters, COUNTER_SECTION, "aw", 8);
#if HAS_BITMAP
SECTION_BOUNDS(bitmap, BITMAP_SECTION, "aw", 8);
#endif

struct module module;

const struct descriptor *next_descriptor(const struct descriptor *unit) {
    const char *at = unit ? (const char *)unit + unit->size : descriptors_begin;
    for (; at < descriptors_end; at += sizeof(uint32_t))
        if (*(const uint32_t *)at)
            return (const struct descriptor *)at;
    return NULL;
}

// Extends an empty range over the next units whose parts of a named section touch.
static char *next_run(struct region *region) {
    char *end = NULL;
    for (const struct descriptor *unit = region->last_unit;
         module.has_named_sections && (unit = next_descriptor(unit)); region->last_unit = unit) {
        char *begin = follow(&unit->live_begin);
        if (!unit->live_begin || (begin >= counters_begin && begin < counters_end))
            continue;
        if (end && begin != end)
            break;
        if (!end)
            region->begin = begin;
        end = follow(&unit->live_end);
    }
    return end;
}

bool next_region(struct region *region) {
    char *end = counters_end;
    region->offset += region->size;
    if (!region->begin) {
        region->begin = counters_begin;
    } else if (!(end = next_run(region))) {
#if HAS_BITMAP
        end = bitmap_end;
        region->begin = bitmap_begin;
        if (region->is_bitmap || end == region->begin)
            return false;
        region->is_bitmap = true;
#else
        return false;
#endif
    }
    region->size = (size_t)(end - region->begin + 7) & ~(size_t)7;
    return true;
}

size_t live_offset(const void *address) {
    for (struct region region = {0}; next_region(&region);) {
        size_t offset = (uintptr_t)address - (uintptr_t)region.begin;
        if (offset < region.size)
            return region.offset + offset;
    }
    return SIZE_MAX;
}

void module_survey(void) {
    if (module.identity)
        return;
    module.descriptors = descriptors_begin;
    module.descriptors_size = (size_t)(descriptors_end - descriptors_begin);
    // A descriptor's head has the unit's id and, in its pointers, the link's layout.
    uint64_t identity = hash_memory(0, module.build_id, module.build_id_size);
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        identity = hash_memory(identity, unit, sizeof *unit);
        module.has_counters = true;
        module.has_named_sections |= unit->live_begin != 0;
        if (unit->results_dir && !module.results_dir)
            module.results_dir = (const char *)unit + unit->results_dir;
    }
    for (struct region region = {0}; next_region(&region);) {
        identity = (identity + (uintptr_t)(region.begin - descriptors_begin)) * 31 + region.size;
        module.live_size += region.size;
        module.has_bits |= region.is_bitmap;
    }
    module.identity = identity;
    family_survey();
    module.identity |= 1;
}
