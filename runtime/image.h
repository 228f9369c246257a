// The bytes of a slot, or of an ordinary .profraw, written through a sink.
#ifndef PROFCTL_RUNTIME_IMAGE_H
#define PROFCTL_RUNTIME_IMAGE_H

#include "runtime/module.h"

struct image {
    uint64_t id;
    struct slot_state state;
    const char *module_path;
    size_t module_path_size;
    size_t live_offset;   // where the regions start in the file
    bool blank;           // the counts are written as zeros
    const uint64_t *base; // a snapshot that is taken off the counts
    // For clang's ordinary profile, where `id` stands for the process:
    const char *copy_magic; // written in place of the slot's header; NULL for a slot
    const uint64_t *merged; // counts to merge with, laid out like a snapshot
};

// Sets live_offset, to a multiple of `alignment`, with room for a module path of this size.
void image_place(struct image *image, size_t path_size, size_t alignment) INTERNAL(image_place);

// Written by each family. image_front_size is the most that it puts before the slot's header.
void image_write(struct sink *sink, const struct image *image) INTERNAL(image_write);
size_t image_front_size(void) INTERNAL(image_front_size);

// The families' common part: from the slot's header to the end of the regions.
void image_write_live(struct sink *sink, const struct image *image) INTERNAL(image_write_live);

// A slot states its own size, so this must come before it is written.
static inline void image_measure(struct image *image) {
    struct sink meter = {0};
    image_write(&meter, image);
    image->state.file_size = meter.size;
}

#endif
