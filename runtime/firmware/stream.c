// The whole runtime of a bare-metal target: profctl_stream, which writes a journal, and
// profctl_reset.
//
// The command compiles it with the firmware's own options for the processor. It has no variables,
// and calls nothing, not even memset or a helper for 64-bit arithmetic: firmware may link neither.
#include "format/firmware.h"
#include "format/slot.h"
#include "runtime/include/profctl.h"

#include <stdbool.h>

// profctl.ld defines both. The first has the name that helps most in a linker's error.
extern const uint32_t units_begin[] __asm__("__profctl_units_need_INCLUDE_profctl_ld");
extern const uint32_t units_end[] __asm__("__profctl_units_end");

struct stream {
    profctl_write_function *write;
    void *context;
    int status;
    uint32_t checksum;
};

// An interrupt, or `write` itself, may count meanwhile. So a copy is what is summed and sent.
static void put(struct stream *stream, const void *data, size_t size) {
    const volatile uint8_t *bytes = data;
    while (size && !stream->status) {
        uint8_t copy[64];
        size_t length = 0;
        for (; size && length < sizeof copy; length++, size--) {
            copy[length] = *bytes++;
            stream->checksum = firmware_checksum(stream->checksum, copy[length]);
        }
        stream->status = stream->write(copy, length, stream->context);
    }
}

static void put_number(struct stream *stream, uint64_t number) {
    put(stream, &number, sizeof number);
}

static void put_pair(struct stream *stream, size_t first, size_t second) {
    put_number(stream, first);
    put_number(stream, second);
}

// Goes through the blocks of all units.
struct walk {
    const uint32_t *next_unit;
    const struct firmware_block *block;
    uint32_t blocks_left;
};

static void start_walk(struct walk *walk) {
    walk->next_unit = units_begin;
    walk->blocks_left = 0;
}

static bool next_block(struct walk *walk) {
    if (walk->blocks_left) {
        walk->blocks_left--;
        walk->block++;
        return true;
    }
    if (walk->next_unit >= units_end)
        return false;
    walk->next_unit += ((const struct descriptor *)walk->next_unit)->size / sizeof(uint32_t);
    const struct firmware_trailer *trailer = (const struct firmware_trailer *)walk->next_unit - 1;
    walk->block = (const struct firmware_block *)trailer - trailer->block_count;
    walk->blocks_left = trailer->block_count - 1;
    return true;
}

static uintptr_t address_of(const struct firmware_block *block) {
    return (uintptr_t)&block->begin + (uintptr_t)(intptr_t)block->begin;
}

// On a Cortex-M, exceptions 3 to 7 are the faults.
static bool is_handling_fault(void) {
    uint32_t exception = 0;
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
#endif
    return exception >= 3 && exception <= 7;
}

void profctl_reset(void) {
    struct walk walk;
    for (start_walk(&walk); next_block(&walk);)
        for (uint32_t i = 0; i < walk.block->size; i++)
            ((volatile uint8_t *)address_of(walk.block))[i] = 0;
}

int profctl_stream(profctl_write_function *write, void *context, uint64_t run) {
    size_t units_size = (uintptr_t)units_end - (uintptr_t)units_begin;
    size_t regions_size = 0, live_size = 0;
    struct walk walk;
    for (start_walk(&walk); next_block(&walk);) {
        regions_size += sizeof(struct slot_region);
        live_size += walk.block->size;
    }
    size_t regions = sizeof(struct slot_header) + sizeof(struct slot_state);
    size_t live = regions + regions_size + units_size;
    size_t file_size = live + live_size + sizeof(uint32_t);

    // The fields of a slot_header, in order.
    struct stream stream = {write, context, 0, 0};
    static const uint32_t kind[] = {SLOT_VERSION, SLOT_FAMILY_FIRMWARE};
    put(&stream, SLOT_MAGIC, sizeof SLOT_MAGIC - 1);
    put(&stream, kind, sizeof kind);
    put_number(&stream, run);
    put_number(&stream, 0);
    put_pair(&stream, file_size, sizeof(struct slot_header));
    put_pair(&stream, regions, regions_size);
    put_pair(&stream, regions + regions_size, units_size);
    // No build id, path or values. Then a slot_state with no owner, and one run.
    for (int i = 0; i < 5; i++)
        put_pair(&stream, 0, 0);
    put_pair(&stream, 1, !is_handling_fault());
    put_pair(&stream, 0, file_size);

    for (start_walk(&walk); next_block(&walk); live += walk.block->size) {
        put_number(&stream, (uint64_t)(intptr_t)(address_of(walk.block) - (uintptr_t)units_begin));
        put_pair(&stream, live, walk.block->size);
    }
    put(&stream, units_begin, units_size);
    for (start_walk(&walk); next_block(&walk);)
        put(&stream, (const void *)address_of(walk.block), walk.block->size);
    uint32_t checksum = stream.checksum;
    put(&stream, &checksum, sizeof checksum);
    return stream.status;
}
