#include "cli/profile/firmware_checks.h"

#include "cli/profile/fault.h"

bool check_firmware_journal(struct slot *slot, struct error *error) {
    struct stream in;
    stream_start(&in, slot->file, slot->big_endian);
    if (slot->file.size != slot->header.file_size)
        return fail_in_stream(&in,
                              "it is longer than the stream that it starts with\n"
                              "save each stream in a file of its own, with no text and no "
                              "translation of line ends",
                              error);
    uint32_t checksum = 0;
    uint64_t id = 0;
    while (stream_left(&in) > sizeof checksum && !in.failed) {
        uint8_t byte = stream_integer(&in, 1);
        checksum = firmware_checksum(checksum, byte);
        id = hash_word(id + 1, byte);
    }
    slot->header.id = id;
    return (stream_integer(&in, sizeof checksum) == checksum && !in.failed) ||
           fail_in_stream(&in, "its checksum is wrong, so bytes changed on the way from the target",
                          error);
}

static bool is_inside(const struct slot *slot, struct live_range range) {
    uint64_t offset;
    return !range.size || slot_locate(slot, range.position, range.size, &offset);
}

bool firmware_counters_are_inside(const struct slot *slot, const struct unit_descriptor *unit) {
    struct live_range first;
    bool inside = firmware_unit_block(unit, 0, &first) && first.size >= FIRMWARE_GUARD_SIZE &&
                  is_inside(slot, first);
    struct firmware_function function;
    for (size_t i = 0; inside && firmware_unit_function(unit, i, &function); i++)
        inside = is_inside(slot, function.counters) && is_inside(slot, function.bitmap);
    return inside;
}

static bool has_byte_above(struct stream *in, const struct slot *slot, struct live_range range,
                           uint8_t limit) {
    uint64_t offset;
    if (!range.size || !slot_locate(slot, range.position, range.size, &offset))
        return false;
    stream_seek(in, offset);
    for (uint32_t i = 0; i < range.size; i++)
        if (stream_integer(in, 1) > limit)
            return true;
    return false;
}

bool check_memory_was_cleared(const struct slot *slot, const struct unit_descriptor *unit,
                              struct error *error) {
    struct live_range guard = {0}, witnesses = {unit->witnesses, unit->witness_count};
    if (unit->flags & DESCRIPTOR_FIRMWARE && firmware_unit_block(unit, 0, &guard))
        guard.size = FIRMWARE_GUARD_SIZE;
    struct stream in;
    stream_start(&in, slot->file, slot->big_endian);
    // Except in firmware, a witness may hold seals (witness/guards.h) in all bits but the top one.
    uint8_t largest = unit->flags & DESCRIPTOR_FIRMWARE ? 1 : INT8_MAX;
    bool is_dirty =
        has_byte_above(&in, slot, guard, 0) || has_byte_above(&in, slot, witnesses, largest);
    return !(is_dirty || in.failed) ||
           fail_in_stream(&in,
                          "its counters are in memory that was never initialised, or was "
                          "overwritten\nthe start-up code must zero them, as it does all of .bss",
                          error);
}
