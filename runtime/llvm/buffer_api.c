// compiler-rt's functions that need no C library. They concern this process's counts alone.
#include "runtime/counts.h"
#include "runtime/llvm/api.h"
#include "runtime/llvm/records.h"

NOTE(NOTE_USES_API, "0");

struct buffer_sink {
    struct sink sink;
    char *bytes;
};

static void store(struct sink *sink, const void *data, size_t size) {
    char *to = ((struct buffer_sink *)sink)->bytes + sink->size;
    for (size_t i = 0; i < size; i++)
        to[i] = data ? ((const char *)data)[i] : 0;
}

static struct image *own_profile(void) {
    static const struct copy_mark copy = {PROFRAW_COPY_MAGIC, 0}, original;
    static struct image image;
    module_describe();
    // With no slot, the buffer holds the only copy of these counts.
    image.mark = module.state ? &copy : &original;
    image.base = counts.origin;
    image_measure(&image);
    return &image;
}

uint64_t __llvm_profile_get_size_for_buffer(void) {
    return own_profile()->state.file_size;
}

int __llvm_profile_write_buffer(char *buffer) {
    struct buffer_sink sink = {{store, 0, false}, buffer};
    image_write(&sink.sink, own_profile());
    return 0;
}

void __llvm_profile_reset_counters(void) {
    module_describe();
    counts_reset();
}

uint64_t __llvm_profile_get_magic(void) {
    return sizeof(void *) == 8 ? PROFRAW_MAGIC_64 : PROFRAW_MAGIC_32;
}

uint64_t __llvm_profile_get_version(void) {
    return raw_version;
}

// The buffer may have any alignment.
static uint64_t word_at(const char *bytes, size_t offset) {
    uint64_t word;
    __builtin_memcpy(&word, bytes + offset, sizeof word);
    return word;
}

// Returns 0 if the profile is one that this module's __llvm_profile_write_buffer could have made.
int __llvm_profile_check_compatibility(const char *profile, uint64_t size) {
    const struct image *own = own_profile();
    if (size < own->live_offset + module.live_size ||
        word_at(profile, 8 * PROFRAW_MAGIC) != __llvm_profile_get_magic() ||
        word_at(profile, 8 * PROFRAW_VERSION) != raw_version)
        return 1;
    size_t at = profraw_header_size(RAW_VERSION) + profraw_binary_id_size(module.build_id_size);
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        if (word_at(profile, at) != record->name_hash ||
            word_at(profile, at + 8) != record->structure_hash)
            return 1;
        at += sizeof *record;
    }
    return at + word_at(profile, 8 * PROFRAW_PADDING_BEFORE_COUNTERS) != own->live_offset;
}

int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size) {
    if (__llvm_profile_check_compatibility(profile, size))
        return 1;
    const char *other = profile + own_profile()->live_offset;
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        char *counters = (char *)record + record->counters;
        size_t offset = live_offset(counters);
        for (size_t i = 0; i < record->counter_count; i++) {
            if (module.byte_counters)
                counters[i] &= other[offset + i];
            else
                ((uint64_t *)counters)[i] += word_at(other, offset + 8 * i);
        }
#if HAS_BITMAP
        char *bitmap = (char *)record + record->bitmap;
        for (size_t i = 0; i < record->bitmap_size; i++)
            bitmap[i] |= other[live_offset(bitmap) + i];
#endif
    }
    return 0;
}
