// The module's descriptor section. The marker hook needs it too, and nothing else of module.c.
#include "runtime/module.h"

SECTION_BOUNDS(descriptors, DESCRIPTOR_SECTION, "a", 4);

const char *descriptor_section(size_t *size) {
    *size = (size_t)(descriptors_end - descriptors_begin);
    return descriptors_begin;
}

const struct descriptor *next_descriptor(const struct descriptor *unit) {
    const char *at = unit ? (const char *)unit + unit->size : descriptors_begin;
    for (; at < descriptors_end; at += sizeof(uint32_t))
        if (*(const uint32_t *)at)
            return (const struct descriptor *)at;
    return NULL;
}
