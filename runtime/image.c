#include "runtime/image.h"
#include "runtime/counts.h"
#include "runtime/values.h"

static size_t regions_size(void) {
    size_t size = 0;
    for (struct region region = {0}; next_region(&region);)
        size += sizeof(struct slot_region);
    return size;
}

void image_place(struct image *image, size_t path_size, size_t alignment) {
    size_t block = sizeof(struct slot_header) + sizeof(struct slot_state) + regions_size() +
                   module.descriptors_size + module.build_id_size + path_size +
                   module.value_area_size;
    image->live_offset = (image_front_size() + block + alignment - 1) & -alignment;
}

static void write_slot_block(struct sink *sink, const struct image *image) {
    struct slot_header header;
    __builtin_memcpy(header.magic, SLOT_MAGIC, sizeof header.magic);
    header.version = SLOT_VERSION;
    header.family = SLOT_FAMILY;
    header.id = image->id;
    header.identity = module.identity;
    header.file_size = image->state.file_size;
    // The state follows the header, but only a copy among the counters can be mapped with them.
    uint64_t at = sink->size + sizeof header;
    header.state_offset = module.state ? image->live_offset + live_offset(module.state) : at;
    header.regions.offset = at += sizeof image->state;
    header.descriptors.offset = at += header.regions.size = regions_size();
    header.build_id.offset = at += header.descriptors.size = module.descriptors_size;
    header.module_path.offset = at + (header.build_id.size = module.build_id_size);
    header.module_path.size = image->module_path_size;
    header.values.offset = image->live_offset - (header.values.size = module.value_area_size);
    sink_bytes(sink, &header, sizeof header);
    sink_bytes(sink, &image->state, sizeof image->state);
    for (struct region region = {0}; next_region(&region);) {
        struct slot_region entry = {region.begin - module.descriptors,
                                    image->live_offset + region.offset, region.size};
        sink_bytes(sink, &entry, sizeof entry);
    }
    sink_bytes(sink, module.descriptors, module.descriptors_size);
    sink_bytes(sink, module.build_id, module.build_id_size);
    sink_bytes(sink, image->module_path, image->module_path_size);
    sink_bytes(sink, NULL, header.values.offset - sink->size);
    if (header.values.size)
        module.values->write_area(sink, image->blank);
}

static uint64_t count_to_write(const struct image *image, uint64_t live, size_t i, bool is_bitmap) {
    const uint64_t *merged = FOR_CLANG ? image->merged : NULL;
    if (FOR_CLANG && module.byte_counters && !is_bitmap)
        return merged ? live & merged[i] : live;
    if (image->blank)
        return 0;
    uint64_t other = merged ? merged[i] : 0;
    if (HAS_BITMAP && is_bitmap)
        return live | other;
    return live - (image->base ? image->base[i] : 0) + other;
}

void image_write_live(struct sink *sink, const struct image *image) {
    if (FOR_CLANG && image->copy_magic) {
        sink_bytes(sink, image->copy_magic, 8);
        sink_bytes(sink, &image->id, sizeof image->id);
        sink_bytes(sink, NULL, image->live_offset - sink->size);
    } else {
        write_slot_block(sink, image);
    }
    for (struct region region = {0}; next_region(&region);) {
        for (size_t at = 0; at < region.size; at += 8) {
            const char *live = region.begin + at;
            uint64_t word = count_to_write(image, *(const uint64_t *)live, (region.offset + at) / 8,
                                           region.is_bitmap);
            if (is_slot_state(live))
                word = ((const uint64_t *)&image->state)[(live - (char *)module.state) / 8];
            sink_bytes(sink, &word, sizeof word);
        }
    }
}
