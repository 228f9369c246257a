#include "cli/profile/slot_reader.h"

#include "cli/base/text.h"
#include "cli/profile/fault.h"
#include "cli/profile/firmware_checks.h"
#include "cli/profile/gcda_reader.h"
#include "cli/profile/slot_memo.h"

#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_SIZE = 8 };

// Where a raw profile's padding starts, or 0 if it has none.
static uint64_t padding_offset(struct stream *in) {
    stream_seek(in, 0);
    in->big_endian = stream_integer(in, 1) == 0xff;
    stream_seek(in, 0);
    unsigned word_size = stream_integer(in, 8) == PROFRAW_MAGIC_64 ? 8 : 4;
    uint32_t version = stream_integer(in, 8);
    uint64_t offset = profraw_header_size(version) + stream_integer(in, 8);
    offset += stream_integer(in, 8) * profraw_record_size(version, word_size);
    return stream_integer(in, 8) >= MAGIC_SIZE ? offset : 0;
}

bool profile_kind_of(struct window file, enum profile_kind *kind, struct error *error) {
    struct stream in;
    stream_start(&in, file, false);
    uint8_t magic[MAGIC_SIZE];
    stream_read(&in, magic, sizeof magic);
    *kind = PROFILE_UNKNOWN;
    if (memcmp(magic, "gcda", 4) == 0 || memcmp(magic, "adcg", 4) == 0)
        *kind = PROFILE_GCDA;
    if (profraw_has_magic((struct span){magic, sizeof magic})) {
        stream_seek(&in, padding_offset(&in));
        stream_read(&in, magic, sizeof magic);
        *kind = memcmp(magic, PROFRAW_COPY_MAGIC, MAGIC_SIZE) ? PROFILE_RAW : PROFILE_RAW_COPY;
    }
    if (memcmp(magic, SLOT_MAGIC, MAGIC_SIZE) == 0)
        *kind = PROFILE_SLOT;
    return !in.cause || fail_in_stream(&in, NULL, error);
}

static struct slot_extent read_extent(struct stream *in) {
    struct slot_extent extent = {.offset = stream_integer(in, 8)};
    extent.size = stream_integer(in, 8);
    in->failed |= !window_holds(in->window, extent.offset, extent.size);
    return extent;
}

static bool read_header(struct stream *in, struct slot *slot, struct error *error) {
    struct slot_header *header = &slot->header;
    stream_read(in, header->magic, MAGIC_SIZE);
    if (memcmp(header->magic, SLOT_MAGIC, MAGIC_SIZE) != 0)
        return fail_in_stream(in, "it is not a slot", error);
    header->version = stream_integer(in, 4);
    if (!(header->version & 0xffff)) {
        header->version = __builtin_bswap32(header->version);
        in->big_endian = !in->big_endian;
    }
    if (!header->version)
        return fail_in_stream(in, "it has no version", error);
    if (header->version != SLOT_VERSION)
        return fail(error, STATUS_DATA, "%s has slot version %u, and this profctl reads version %d",
                    in->window.name, header->version, SLOT_VERSION);
    slot->big_endian = in->big_endian;
    header->family = stream_integer(in, 4);
    header->id = stream_integer(in, 8);
    header->identity = stream_integer(in, 8);
    header->file_size = stream_integer(in, 8);
    header->state_offset = stream_integer(in, 8);
    header->regions = read_extent(in);
    header->descriptors = read_extent(in);
    header->build_id = read_extent(in);
    header->module_path = read_extent(in);
    header->values = read_extent(in);
    in->failed |= header->file_size > in->window.size;
    bool is_journal = header->family == SLOT_FAMILY_GCOV || header->family == SLOT_FAMILY_FIRMWARE;
    bool sound =
        !in->failed && (slot->profile.version ? header->family == SLOT_FAMILY_LLVM : is_journal) &&
        header->regions.size / sizeof(struct slot_region) <= SLOT_REGION_LIMIT &&
        header->build_id.size <= SLOT_TEXT_LIMIT && header->module_path.size <= SLOT_TEXT_LIMIT;
    return sound || fail_in_stream(in, "its header is malformed", error);
}

static bool read_state(struct stream *in, const struct slot *slot, struct slot_state *state) {
    stream_seek(in, slot->header.state_offset);
    state->identity = stream_integer(in, 8);
    state->lock_device = stream_integer(in, 8);
    state->pid_namespace = stream_integer(in, 8);
    state->owner_image = stream_integer(in, 8);
    state->started = stream_integer(in, 8);
    state->finished = stream_integer(in, 8);
    state->owner_pid = stream_integer(in, 4);
    state->flags = stream_integer(in, 4);
    return !in->failed && state->identity == slot->header.identity;
}

static char *read_text(struct stream *in, struct slot_extent extent) {
    char *text = xcalloc(extent.size + 1, 1);
    stream_seek(in, extent.offset);
    stream_read(in, text, extent.size);
    return text;
}

static int compare_regions(const void *a, const void *b) {
    const struct slot_region *left = a, *right = b;
    return ORDER(left->position, right->position);
}

static void read_regions(struct stream *in, struct slot *slot) {
    stream_seek(in, slot->header.regions.offset);
    for (size_t i = 0; i < slot->header.regions.size / sizeof(struct slot_region); i++) {
        struct slot_region region = {.position = (int64_t)stream_integer(in, 8)};
        struct slot_extent extent = read_extent(in);
        region.offset = extent.offset;
        region.size = extent.size;
        if (region.size)
            ARRAY_ADD(&slot->regions, region);
        slot->layout = hash_word(hash_word(slot->layout, region.position), region.offset);
    }
    ARRAY_SORT(&slot->regions, compare_regions);
}

bool slot_locate(const struct slot *slot, int64_t position, uint64_t size, uint64_t *offset) {
    size_t low = COUNT_LEADING(region, slot->regions.items, slot->regions.count,
                               region->position <= position);
    if (!low)
        return false;
    const struct slot_region *region = &slot->regions.items[low - 1];
    uint64_t inside = (uint64_t)position - (uint64_t)region->position;
    *offset = region->offset + inside;
    return inside <= region->size && size <= region->size - inside;
}

static bool gcov_counters_are_inside(const struct slot *slot,
                                     const struct unit_descriptor *descriptor) {
    struct gcov_unit unit;
    if (!gcov_unit_open(descriptor, &unit))
        return false;
    uint64_t offset;
    for (struct gcov_unit_function function; gcov_unit_next(&unit, &function);)
        for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++)
            if (function.counters[kind].count &&
                !slot_locate(slot, function.counters[kind].position,
                             function.counters[kind].count * UINT64_C(8), &offset))
                return false;
    return true;
}

static bool check_unit(const struct unit_descriptor *unit, void *context, struct error *error) {
    struct slot *slot = context;
    ARRAY_ADD(&slot->units, unit->id);
    slot->unit_flags |= unit->flags;
    slot->layout =
        hash_bytes(hash_word(slot->layout, unit->position), unit->bytes.data, unit->bytes.size);
    uint64_t offset;
    if ((unit->witness_count &&
         !slot_locate(slot, unit->witnesses, unit->witness_count, &offset)) ||
        (slot_unit_is_gcov(slot, unit) && !gcov_counters_are_inside(slot, unit)) ||
        (unit->flags & DESCRIPTOR_FIRMWARE && !firmware_counters_are_inside(slot, unit)))
        return fail_damaged(slot->file, "a unit's counters lie outside it", error);
    bool may_be_stream = slot->header.family == SLOT_FAMILY_FIRMWARE ||
                         (!unit->has_hook && slot->state.flags & SLOT_WRITTEN_AT_EXIT);
    return !may_be_stream || check_memory_was_cleared(slot, unit, error);
}

bool slot_visit_units(const struct slot *slot, descriptor_visitor *visit, void *context,
                      struct error *error) {
    struct slot_extent section = slot->header.descriptors;
    return descriptors_visit(window_part(slot->file, section.offset, section.size),
                             slot->big_endian, visit, context, error);
}

static bool check_units(struct slot *slot, struct slot_memo *memo, struct error *error) {
    uint64_t key = memo ? slot_memo_key(slot) : 0;
    if (key && slot_memo_recall(memo, key, slot))
        return true;
    bool ok = slot_visit_units(slot, check_unit, slot, error);
    if (ok && key)
        slot_memo_add(memo, key, slot);
    return ok;
}

bool slot_open(struct window file, struct slot *slot, struct error *error) {
    return slot_open_among(NULL, file, slot, error);
}

bool slot_open_among(struct slot_memo *memo, struct window file, struct slot *slot,
                     struct error *error) {
    *slot = (struct slot){.file = file};
    if (file.size > SLOT_SIZE_LIMIT)
        return fail(error, STATUS_DATA, "%s is larger than the limit of %" PRIu64 " GiB", file.name,
                    SLOT_SIZE_LIMIT >> 30);
    struct stream in;
    stream_start(&in, file, false);
    uint8_t magic[MAGIC_SIZE];
    stream_read(&in, magic, sizeof magic);
    if (profraw_has_magic((struct span){magic, sizeof magic}) &&
        !profraw_open(file, 0, &slot->profile, error))
        return false;
    stream_seek(&in, slot->profile.padding.offset);
    if (!read_header(&in, slot, error) ||
        (slot->header.family == SLOT_FAMILY_FIRMWARE && !check_firmware_journal(slot, error)))
        return false;
    slot->layout = hash_word(slot->header.identity, slot->profile.layout + slot->big_endian);
    read_regions(&in, slot);
    slot->module_path = read_text(&in, slot->header.module_path);
    char *id = read_text(&in, slot->header.build_id);
    if (slot->header.build_id.size)
        slot->build_id = hex_text((struct span){(uint8_t *)id, slot->header.build_id.size});
    free(id);
    if (!read_state(&in, slot, &slot->state))
        return fail_in_stream(&in, "its counters were overwritten", error);
    return check_units(slot, memo, error);
}

void slot_free(struct slot *slot) {
    ARRAY_FREE(&slot->regions);
    ARRAY_FREE(&slot->units);
    free(slot->module_path);
    free(slot->build_id);
    slot->module_path = slot->build_id = NULL;
}

static bool owner_is_alive(const struct slot *slot) {
    struct stat status;
    if (slot->state.lock_device) {
        if (fstat(slot->file.fd, &status) != 0 || status.st_dev != slot->state.lock_device)
            return false;
        bool is_free = flock(slot->file.fd, LOCK_SH | LOCK_NB) == 0;
        if (is_free)
            flock(slot->file.fd, LOCK_UN);
        return !is_free;
    }
    uint64_t pid_namespace = stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
    return slot->state.pid_namespace == pid_namespace && slot->state.owner_pid &&
           getpgid((pid_t)slot->state.owner_pid) >= 0;
}

// An owner that ends while we look is not to be taken for one that died.
static bool changed_meanwhile(const struct slot *slot) {
    struct stat status;
    if (fstat(slot->file.fd, &status) == 0 && status.st_nlink == 0)
        return true;
    struct stream in;
    stream_start(&in, slot->file, slot->big_endian);
    struct slot_state now;
    return read_state(&in, slot, &now) && now.finished != slot->state.finished;
}

struct runs slot_runs(const struct slot *slot, bool is_copy) {
    const struct slot_state *state = &slot->state;
    struct runs runs = {.clean = state->finished};
    uint64_t unfinished = state->started > state->finished ? state->started - state->finished : 0;
    runs.running = unfinished && !is_copy && state->owner_image &&
                   (owner_is_alive(slot) || changed_meanwhile(slot));
    if (state->flags & SLOT_WRITTEN_AT_EXIT && !state->finished)
        runs.lost = !runs.running;
    else
        runs.cut_short = unfinished - runs.running;
    return runs;
}
