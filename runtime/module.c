#include "runtime/module.h"
#include "format/gcda.h"

SECTION_BOUNDS(counters, COUNTER_SECTION, "aw", 8);
#if HAS_BITMAP
SECTION_BOUNDS(bitmap, BITMAP_SECTION, "aw", 8);
#endif

struct module module;

#if FOR_CLANG
STAND_IN void llvm_describe_module(void) {}
#endif

// Extends an empty range over the next units whose parts of a named section touch.
static char *next_named_part(struct region *region) {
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

// Sets the start of the next region, and returns its end, or NULL if there is none.
static char *find_region(struct region *region) {
    if (!region->begin) {
        region->begin = counters_begin;
        region->offset = region->size = 0;
        region->last_unit = NULL;
        region->is_bitmap = false;
        return counters_end;
    }
    char *end = next_named_part(region);
#if HAS_BITMAP
    if (!end && !region->is_bitmap && bitmap_end - bitmap_begin != 0) {
        region->is_bitmap = true;
        region->begin = bitmap_begin;
        return bitmap_end;
    }
#endif
    return end;
}

bool next_region(struct region *region) {
    char *end = find_region(region);
    if (!end)
        return false;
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

void module_describe(void) {
    if (module.identity)
        return;
    module.descriptors = descriptor_section(&module.descriptors_size);
    // A descriptor's head has the unit's id and, in its pointers, the link's layout.
    uint64_t identity = hash_bytes(0, module.build_id, module.build_id_size);
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        identity = hash_bytes(identity, unit, sizeof *unit);
        if (unit->live_begin)
            module.has_named_sections = true;
        if (unit->results_dir && !module.results_dir)
            module.results_dir = (const char *)unit + unit->results_dir;
        if (unit->flags & DESCRIPTOR_PROBE) {
            module.has_only_witnesses = true;
            continue;
        }
#if !FOR_CLANG
        module.has_counters = true;
        if (((const struct gcov_descriptor *)unit)->counter_kinds != 1U << GCDA_ARCS)
            module.has_bits = true;
#endif
    }
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        identity = hash_word(identity, (uintptr_t)(region.begin - module.descriptors));
        identity = hash_word(identity, region.size);
        module.region_count++;
        module.region_bits |= (uintptr_t)region.begin | region.size;
        module.live_size += region.size;
    }
    module.identity = identity;
#if FOR_CLANG
    module.counters_size = module.live_size;
    if (region.is_bitmap) {
        module.counters_size = region.offset;
        module.has_bits = true;
    }
    llvm_describe_module();
#endif
    module.has_only_witnesses &= !module.has_counters;
    module.identity |= 1;
}
