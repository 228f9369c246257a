// clang's slot and its ordinary profile: the common part inside a raw profile.
#include "runtime/llvm/records.h"
#include "runtime/values.h"

SECTION_BOUNDS(records, "__llvm_prf_data", "aw", 8);
SECTION_BOUNDS(names, "__llvm_prf_names", "a", 1);

// Units with IR instrumentation define their own.
__attribute__((weak)) uint64_t raw_version = RAW_VERSION;

OUT_OF_LINE const struct profraw_record *next_record(const struct profraw_record *record) {
    const char *at = record ? (const char *)(record + 1) : records_begin;
    for (; at + sizeof *record <= records_end; at += 8)
        if (*(const uint64_t *)at)
            return (const struct profraw_record *)at;
    return NULL;
}

void llvm_survey(struct module *found) {
    size_t records_size = (size_t)(records_end - records_begin);
    found->has_counters = records_size != 0;
    found->byte_counters = raw_version & PROFRAW_BYTE_COUNTERS;
    found->identity += (raw_version + records_size) * 31 + (size_t)(names_end - names_begin);
}

size_t image_front_size(void) {
    // A build id has its size before it, and is padded.
    return sizeof(struct profraw_head) + 8 + module.build_id_size + 7 +
           (size_t)(records_end - records_begin);
}

// Unless there are values to write, each site gets a count of none.
static void write_values(struct sink *sink, const struct image *image,
                         const struct profraw_record *record) {
    uint32_t head[2] = {sizeof head, 0}; // the size, and the number of kinds
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        if (record->value_sites[kind]) {
            head[0] += (8 + record->value_sites[kind] + 7U) & ~7U;
            head[1]++;
        }
    }
    if (!head[1])
        return;
    // A buffer was sized earlier, and like compiler-rt's has no values.
    if (image->mark && image->mark->process && module.values->write_record) {
        module.values->write_record(sink, record);
        return;
    }
    emit(sink, head, sizeof head);
    for (unsigned kind = 0; kind < VALUE_KINDS; kind++) {
        head[0] = kind;
        if ((head[1] = record->value_sites[kind])) {
            emit(sink, head, sizeof head);
            emit(sink, NULL, (head[1] + 7) & ~7U);
        }
    }
}

// Its pointers are made relative to the profile, in which the counters have no gaps.
static void write_record(struct sink *sink, const struct profraw_record *record, size_t delta) {
    size_t pointers[1 + HAS_BITMAP];
    pointers[0] = delta + live_offset((const char *)record + record->counters);
#if HAS_BITMAP
    pointers[1] = delta + live_offset((const char *)record + record->bitmap) - module.counters_size;
#endif
    emit(sink, record, offsetof(struct profraw_record, counters));
    emit(sink, pointers, sizeof pointers);
    emit(sink, &record->function, sizeof *record - offsetof(struct profraw_record, function));
}

OUT_OF_LINE static void write_padded(struct sink *sink, const void *data, size_t size) {
    emit(sink, data, size);
    emit(sink, NULL, -size & 7);
}

void image_write(struct sink *sink, struct image *image) {
    struct profraw_head *head = IN_REGISTER(image->head);
    head->magic = sizeof(void *) == 8 ? PROFRAW_MAGIC_64 : PROFRAW_MAGIC_32;
    head->last_value_kind = VALUE_KINDS - 1;
    const struct module *own = IN_REGISTER(module);
    head->version = raw_version;
    head->counter_count = own->byte_counters ? own->counters_size : own->counters_size / 8;
    head->names_size = (size_t)(names_end - names_begin);
    // This keeps every pointer positive, which readers of 32-bit profiles need.
    size_t delta = (size_t)(records_end - records_begin);
    head->counters_delta = delta;
#if HAS_BITMAP
    head->bitmap_delta = delta;
    head->bitmap_size = own->live_size - own->counters_size;
#endif
    emit(sink, head, sizeof *head);
    const uint64_t id_size = own->build_id_size;
    if (id_size) {
        emit(sink, &id_size, sizeof id_size);
        write_padded(sink, own->build_id, own->build_id_size);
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
