// clang's slot and its ordinary profile: the common part inside a raw profile.
#include "runtime/llvm/records.h"
#include "runtime/values.h"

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

void family_survey(void) {
    size_t records_size = (size_t)(records_end - records_begin);
    module.has_counters = records_size != 0;
    module.byte_counters = raw_version & PROFRAW_BYTE_COUNTERS;
    module.identity += (raw_version + records_size) * 31 + (size_t)(names_end - names_begin);
}

size_t image_front_size(void) {
    return profraw_header_size(RAW_VERSION) + profraw_binary_id_size(module.build_id_size) +
           (size_t)(records_end - records_begin);
}

static void write_empty_values(struct sink *sink, const struct profraw_record *record) {
    uint32_t head[2] = {sizeof head, 0}; // the size, and the number of kinds
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        if (record->value_sites[kind]) {
            head[0] += 8 + ((record->value_sites[kind] + 7U) & ~7U);
            head[1]++;
        }
    }
    sink_bytes(sink, head, sizeof head);
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        const uint32_t sites[2] = {kind, record->value_sites[kind]};
        if (sites[1]) {
            sink_bytes(sink, sites, sizeof sites);
            sink_bytes(sink, NULL, (sites[1] + 7) & ~7U);
        }
    }
}

static void write_values(struct sink *sink, const struct image *image) {
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        unsigned sites = 0;
        for (unsigned kind = 0; kind < VALUE_KINDS; kind++)
            sites |= record->value_sites[kind];
        // Only a file has an id. A buffer was sized earlier, and like compiler-rt's has no values.
        if (sites && image->copy_magic && image->id && module.values->write_record)
            module.values->write_record(sink, record);
        else if (sites)
            write_empty_values(sink, record);
    }
}

void image_write(struct sink *sink, const struct image *image) {
    size_t records_size = 0, counters_size = module.live_size;
    for (const struct profraw_record *record = NULL; (record = next_record(record));)
        records_size += sizeof *record;
    for (struct region region = {0}; HAS_BITMAP && next_region(&region);)
        if (region.is_bitmap)
            counters_size = region.offset;
    size_t gaps = (size_t)(records_end - records_begin) - records_size;
    size_t names_size = (size_t)(names_end - names_begin);

    // Static, since clearing it on the stack could call memset.
    static uint64_t fields[PROFRAW_FIELD_COUNT];
    fields[PROFRAW_MAGIC] = sizeof(void *) == 8 ? PROFRAW_MAGIC_64 : PROFRAW_MAGIC_32;
    fields[PROFRAW_VERSION] = raw_version;
    fields[PROFRAW_BINARY_IDS_SIZE] = profraw_binary_id_size(module.build_id_size);
    fields[PROFRAW_RECORD_COUNT] = records_size / sizeof(struct profraw_record);
    fields[PROFRAW_PADDING_BEFORE_COUNTERS] = image->live_offset - image_front_size() + gaps;
    fields[PROFRAW_COUNTER_COUNT] = module.byte_counters ? counters_size : counters_size / 8;
    fields[PROFRAW_BITMAP_SIZE] = module.live_size - counters_size;
    fields[PROFRAW_NAMES_SIZE] = names_size;
    // These keep every pointer positive, which readers of 32-bit profiles need.
    fields[PROFRAW_COUNTERS_DELTA] = fields[PROFRAW_BITMAP_DELTA] = records_size;
    fields[PROFRAW_LAST_VALUE_KIND] = VALUE_KINDS - 1;
    profraw_write_header(sink, fields);
    profraw_write_binary_id(sink, module.build_id, module.build_id_size);

    size_t delta = records_size;
    for (const struct profraw_record *record = NULL; (record = next_record(record));) {
        size_t pointers[1 + HAS_BITMAP];
        pointers[0] = delta + live_offset((const char *)record + record->counters);
#if HAS_BITMAP
        pointers[1] = delta - counters_size + live_offset((const char *)record + record->bitmap);
#endif
        sink_bytes(sink, record, offsetof(struct profraw_record, counters));
        sink_bytes(sink, pointers, sizeof pointers);
        sink_bytes(sink, &record->function,
                   sizeof *record - offsetof(struct profraw_record, function));
        delta -= sizeof *record;
    }
    image_write_live(sink, image);
    sink_bytes(sink, names_begin, names_size);
    sink_align(sink, 8);
    write_values(sink, image);
}
