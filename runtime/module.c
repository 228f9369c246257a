#include "runtime/module.h"
#include "format/gcda.h"
#include "runtime/hash.h"

SECTION_BOUNDS(descriptors, DESCRIPTOR_SECTION, "a", 4);
SECTION_BOUNDS(counters, COUNTER_SECTION, "aw", 8);
#if HAS_BITMAP
SECTION_BOUNDS(bitmap, BITMAP_SECTION, "aw", 8);
#endif

struct module module;

OUT_OF_LINE const struct descriptor *next_descriptor(const struct descriptor *unit) {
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

OUT_OF_LINE bool next_region(struct region *region) {
    char *end = counters_end;
    if (!region->begin) {
        region->begin = counters_begin;
        region->offset = region->size = 0;
        region->last_unit = NULL;
#if HAS_BITMAP
        region->is_bitmap = false;
#endif
    } else if (!(end = next_run(region))) {
#if HAS_BITMAP
        end = bitmap_end;
        if (region->is_bitmap || end - bitmap_begin == 0)
            return false;
        region->is_bitmap = true;
        region->begin = bitmap_begin;
#else
        return false;
#endif
    }
    region->offset += region->size;
    region->size = (size_t)(end - region->begin + 7) & ~(size_t)7;
    return true;
}

size_t live_offset(const void *address) {
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        size_t offset = (uintptr_t)address - (uintptr_t)region.begin;
        if (offset < region.size)
            return region.offset + offset;
    }
    return SIZE_MAX;
}

void module_survey(void) {
    struct module *found = IN_REGISTER(module);
    if (found->identity)
        return;
    found->descriptors = descriptors_begin;
    found->descriptors_size = (size_t)(descriptors_end - descriptors_begin);
    // A descriptor's head has the unit's id and, in its pointers, the link's layout.
    uint64_t identity = hash_memory(0, found->build_id, found->build_id_size);
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        identity = hash_memory(identity, unit, sizeof *unit);
        if (unit->live_begin)
            found->has_named_sections = true;
        if (unit->results_dir && !found->results_dir)
            found->results_dir = (const char *)unit + unit->results_dir;
#if !FOR_CLANG
        found->has_counters = true;
        if (((const struct gcov_descriptor *)unit)->counter_kinds != 1U << GCDA_ARCS)
            found->has_bits = true;
#endif
    }
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        identity = (identity + (uintptr_t)(region.begin - found->descriptors)) * 31 + region.size;
        found->region_count++;
        found->region_bits |= (uintptr_t)region.begin | region.size;
        found->live_size += region.size;
    }
    found->identity = identity;
#if FOR_CLANG
    found->counters_size = found->live_size;
    if (HAS_BITMAP && region.is_bitmap) {
        found->counters_size = region.offset;
        found->has_bits = true;
    }
    llvm_survey(found);
#endif
    found->identity |= 1;
}
