// clang's slot and its ordinary profile: the common part inside a raw profile.
#include "runtime/llvm/records.h"
#include "runtime/values.h"

NAME_MEMBER(RAW_PROFILE_MEMBER);

SECTION_BOUNDS(records, "__llvm_prf_data", "aw", 8);
SECTION_BOUNDS(names, "__llvm_prf_names", "a", 1);

// Units with IR instrumentation define their own.
__attribute__((weak)) uint64_t raw_version = RAW_VERSION;

const struct profraw_record *next_record(const struct profraw_record *record) {
    const char *at = record ? (const char *)(record + 1) : records_begin;
    for (; at + sizeof *record <= records_end; at += 8)
        if (*(const uint64_t *)at)
            return (const struct profraw_record *)at;
    return NULL;
}

void llvm_describe_module(void) {
    size_t records_size = (size_t)(records_end - records_begin);
    module.has_counters = records_size != 0;
    module.byte_counters = raw_version & PROFRAW_BYTE_COUNTERS;
    module.identity = hash_word(module.identity, raw_version);
    module.identity = hash_word(module.identity, records_size);
    module.identity = hash_word(module.identity, (size_t)(names_end - names_begin));
}

void llvm_clear_byte_counters(void) {
    for (const struct profraw_record *record = NULL; (record = next_record(record));)
        for (uint32_t i = 0; i < record->counter_count; i++)
            ((uint8_t *)record + record->counters)[i] = 0xff;
}

size_t llvm_front_size(void) {
    // A build id has its size before it, and is padded.
    return sizeof(struct profraw_head) + 8 + module.build_id_size + 7 +
           (size_t)(records_end - records_begin);
}

// A site has a byte for the number of its values, and each kind's bytes are padded.
static uint32_t site_table_size(const struct profraw_record *record, unsigned kind) {
    return (record->value_sites[kind] + 7U) & ~7U;
}

// Unless there are values to write, each site gets a count of none.
static void write_values(struct sink *sink, const struct image *image,
                         const struct profraw_record *record) {
    uint32_t size = 8, kinds = 0;
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        if (record->value_sites[kind]) {
            size += 8 + site_table_size(record, kind);
            kinds++;
        }
    }
    if (!kinds)
        return;
    // A buffer was sized earlier, and like compiler-rt's has no values.
    if (image->mark && image->mark->process && module.values->write_record &&
        module.values->write_record(sink, record))
        return;
    sink_u32(sink, size);
    sink_u32(sink, kinds);
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        if (record->value_sites[kind]) {
            sink_u32(sink, kind);
            sink_u32(sink, record->value_sites[kind]);
            sink_bytes(sink, NULL, site_table_size(record, kind));
        }
    }
}

// Its pointers are made relative to the profile, in which the counters have no gaps.
static void write_record(struct sink *sink, const struct profraw_record *record, size_t delta) {
    size_t pointers[1 + HAS_UNIFORM_COUNTERS + HAS_BITMAP];
    pointers[0] = delta + live_offset((const char *)record + record->counters);
#if HAS_UNIFORM_COUNTERS
    pointers[1] = 0;
#endif
#if HAS_BITMAP
    pointers[1 + HAS_UNIFORM_COUNTERS] =
        delta + live_offset((const char *)record + record->bitmap) - module.counters_size;
#endif
    sink_bytes(sink, record, offsetof(struct profraw_record, counters));
    sink_bytes(sink, pointers, sizeof pointers);
    sink_bytes(sink, &record->function, sizeof *record - offsetof(struct profraw_record, function));
}

static void write_padded(struct sink *sink, const void *data, size_t size) {
    sink_bytes(sink, data, size);
    sink_bytes(sink, NULL, -size & 7);
}

void llvm_write_profile(struct sink *sink, struct image *image) {
    struct profraw_head *head = &image->head;
    head->magic = sizeof(void *) == 8 ? PROFRAW_MAGIC_64 : PROFRAW_MAGIC_32;
    head->last_value_kind = VALUE_KINDS - 1;
    head->version = raw_version;
    head->counter_count = module.byte_counters ? module.counters_size : module.counters_size / 8;
    head->names_size = (size_t)(names_end - names_begin);
    // This keeps every pointer positive, which readers of 32-bit profiles need.
    size_t delta = (size_t)(records_end - records_begin);
    head->counters_delta = delta;
#if HAS_BITMAP
    head->bitmap_delta = delta;
    head->bitmap_size = module.live_size - module.counters_size;
#endif
    sink_bytes(sink, head, sizeof *head);
    const uint64_t id_size = module.build_id_size;
    if (id_size) {
        sink_bytes(sink, &id_size, sizeof id_size);
        write_padded(sink, module.build_id, module.build_id_size);
    }
    head->binary_ids_size = sink->size - sizeof *head;

    head->record_count = 0;
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        write_record(sink, record, delta);
        delta -= sizeof *record;
        head->record_count++;
    }
    if (image->mark)
        image->live_offset = sink->size + sizeof *image->mark;
    head->padding_before_counters = image->live_offset - sink->size;
    image_write_live(sink, image);
    write_padded(sink, names_begin, head->names_size);
    for (const struct profraw_record *record = NULL; (record = next_record(record));)
        write_values(sink, image, record);
}
