#include "runtime/image.h"
#include "runtime/counts.h"
#include "runtime/values.h"

static void write_part(struct sink *sink, const void *data, size_t size,
                       struct slot_extent *extent) {
    extent->offset = sink->size;
    extent->size = size;
    sink_bytes(sink, data, size);
}

static void write_slot_block(struct sink *sink, struct image *image) {
    struct slot_header *header = &image->header;
    header->family = slot_is_raw_profile() ? SLOT_FAMILY_LLVM : SLOT_FAMILY_GCOV;
    header->identity = image->state.identity = module.identity;
    sink_bytes(sink, header, sizeof *header);
    // Only a copy of the state among the counters can be mapped with them. It takes over below.
    header->state_offset = sink->size;
    sink_bytes(sink, &image->state, sizeof image->state);
    header->regions.offset = sink->size;
    header->regions.size = module.region_count * sizeof(struct slot_region);
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        struct slot_region entry = {region.begin - module.descriptors,
                                    image->live_offset + region.offset, region.size};
        sink_bytes(sink, &entry, sizeof entry);
    }
    write_part(sink, module.descriptors, module.descriptors_size, &header->descriptors);
    write_part(sink, module.build_id, module.build_id_size, &header->build_id);
    write_part(sink, image->module_path, header->module_path.size, &header->module_path);
    header->values.size = module.value_area_size;
    header->values.offset = image->live_offset - module.value_area_size;
    sink_bytes(sink, NULL, header->values.offset - sink->size);
    if (header->values.size)
        module.values->write_area(sink, image->blank);
}

// `i` is the word's place in a snapshot.
static uint64_t count_to_write(const struct image *image, uint64_t count, size_t i) {
#if FOR_CLANG
    bool is_bitmap = HAS_BITMAP && i * 8 >= module.counters_size;
    if (image->frozen)
        count = image->frozen[i];
    if (module.byte_counters && !is_bitmap)
        return image->merged ? count & image->merged[i] : count;
    if (is_bitmap && !image->blank)
        return image->merged ? count | image->merged[i] : count;
    if (image->merged)
        count += image->merged[i];
#endif
    if (image->base)
        count -= image->base[i];
    return image->blank ? 0 : count;
}

void image_write_live(struct sink *sink, struct image *image) {
#if FOR_CLANG
    if (image->mark)
        sink_bytes(sink, image->mark, sizeof *image->mark);
    else
#endif
        write_slot_block(sink, image);
    size_t i = 0;
    struct region region;
    for (region.begin = NULL; next_region(&region);) {
        for (size_t at = 0; at < region.size; at += 8) {
            const char *live = region.begin + at;
            uint64_t word = count_to_write(image, *(const uint64_t *)live, i++);
            if (is_slot_state(live)) {
                size_t within = (size_t)(live - (char *)module.state);
                image->header.state_offset = sink->size - within;
                word = *(const uint64_t *)((const char *)&image->state + within);
            }
            sink_bytes(sink, &word, sizeof word);
        }
    }
}

#if FOR_CLANG
STAND_IN void llvm_write_profile(struct sink *sink, struct image *image) {
    image_write_live(sink, image);
}

STAND_IN size_t llvm_front_size(void) {
    return 0;
}
#endif

void image_write(struct sink *sink, struct image *image) {
#if FOR_CLANG
    if (image->mark || slot_is_raw_profile())
        llvm_write_profile(sink, image);
    else
#endif
        image_write_live(sink, image);
}

size_t image_front_size(void) {
#if FOR_CLANG
    if (slot_is_raw_profile())
        return llvm_front_size();
#endif
    return 0;
}

void image_measure(struct image *image) {
    struct sink meter = {0};
    image_write(&meter, image);
    image->header.file_size = image->state.file_size = meter.size;
}
