// The bytes of a slot, or of an ordinary .profraw, written through a sink.
#ifndef PROFCTL_RUNTIME_IMAGE_H
#define PROFCTL_RUNTIME_IMAGE_H

#include "runtime/llvm/head.h"
#include "runtime/module.h"

struct image {
    const char *module_path; // header.module_path has its size
    size_t live_offset;      // where the regions start in the file
    const uint64_t *base;    // a snapshot that is taken off the counts
    bool blank;              // the counts are written as zeros
#if FOR_CLANG
    // For an ordinary profile, written in place of the slot's header; NULL for a slot.
    const struct copy_mark *mark;
    const uint64_t *frozen; // a snapshot to write in place of the live counts
    const uint64_t *merged; // counts to merge with, laid out like a snapshot
#endif
    struct slot_state state;
    struct slot_header header;
#if FOR_CLANG
    struct profraw_head head;
#endif
};

#define SLOT_HEADER_START .magic = SLOT_MAGIC, .version = SLOT_VERSION

// Writing an image notes where each part falls, and its first parts state just that. So
// image_measure, which writes it to nowhere, must come before image_write.
void image_measure(struct image *image) INTERNAL(image_measure);
void image_write(struct sink *sink, struct image *image) INTERNAL(image_write);
// All of a journal: from the slot's header to the end of the regions.
void image_write_live(struct sink *sink, struct image *image) INTERNAL(image_write_live);

// The most that comes before the slot's header.
size_t image_front_size(void) INTERNAL(image_front_size);

// llvm/profile.c has these two, which put a raw profile around that.
void llvm_write_profile(struct sink *sink, struct image *image) INTERNAL(llvm_write_profile);
size_t llvm_front_size(void) INTERNAL(llvm_front_size);

// Sets live_offset, to a multiple of `alignment`, with room for a module path of this size.
static inline void image_place(struct image *image, size_t path_size, size_t alignment) {
    size_t front = image_front_size();
    size_t block = sizeof(struct slot_header) + sizeof(struct slot_state) +
                   module.region_count * sizeof(struct slot_region) + module.descriptors_size +
                   module.build_id_size + path_size + module.value_area_size;
    image->live_offset = (front + block + alignment - 1) & -alignment;
}

#endif
