#include "cli/profile/descriptor_reader.h"

#include "cli/base/text.h"
#include "cli/profile/fault.h"

static struct cursor cursor_at(const struct unit_descriptor *unit, size_t offset) {
    struct cursor in = cursor_over(unit->bytes);
    in.big_endian = unit->big_endian;
    cursor_span(&in, offset);
    return in;
}

#define FIELD(unit, type, name) word_at(unit, offsetof(struct type, name))
static uint32_t word_at(const struct unit_descriptor *unit, size_t offset) {
    struct cursor in = cursor_at(unit, offset);
    return cursor_u32(&in);
}

// NULL for none, or for one that does not end inside the descriptor.
static const char *string_at(const struct unit_descriptor *unit, uint32_t offset) {
    struct cursor in = cursor_at(unit, offset);
    const char *text = cursor_string(&in);
    return offset && !in.failed ? text : NULL;
}

static int64_t read_pointer(const struct unit_descriptor *unit, struct cursor *in) {
    uint64_t field = (uint64_t)unit->position + (in->at - unit->bytes.data);
    return (int64_t)(field + (uint64_t)(int32_t)cursor_u32(in));
}

static void parse_fields(struct unit_descriptor *unit) {
    unit->id = (uint64_t)FIELD(unit, descriptor, id_high) << 32 | FIELD(unit, descriptor, id_low);
    unit->flags = FIELD(unit, descriptor, flags);
    unit->has_hook = FIELD(unit, descriptor, hook);
    unit->witness_count = FIELD(unit, descriptor, witness_count);
    unit->results_dir = string_at(unit, FIELD(unit, descriptor, results_dir));
    struct cursor in = cursor_at(unit, offsetof(struct descriptor, witnesses));
    unit->witnesses = read_pointer(unit, &in);
}

static bool check_start(struct stream *in, uint64_t size, struct error *error) {
    uint32_t version = stream_integer(in, 4);
    if (in->failed || size < sizeof(struct descriptor) || size % 4 || size - 8 > stream_left(in))
        return fail_in_stream(in, "a unit descriptor has an impossible size", error);
    if (version != DESCRIPTOR_VERSION)
        return fail(error, STATUS_DATA,
                    "%s has a unit descriptor of version %u, and this profctl reads version %d",
                    in->window.name, version, DESCRIPTOR_VERSION);
    return size <= DESCRIPTOR_SIZE_LIMIT ||
           fail(error, STATUS_DATA, "%s has a unit descriptor larger than the limit of %d MiB",
                in->window.name, DESCRIPTOR_SIZE_LIMIT >> 20);
}

// Leaves the stream after the descriptor.
static bool visit_one(struct stream *in, uint64_t start, int64_t base, descriptor_visitor *visit,
                      void *context, struct error *error) {
    stream_seek(in, start);
    uint64_t size = stream_integer(in, 4);
    if (!check_start(in, size, error))
        return false;
    uint8_t *bytes = xmalloc(size);
    stream_seek(in, start);
    stream_read(in, bytes, size);
    struct unit_descriptor unit = {.bytes = {bytes, size},
                                   .big_endian = in->big_endian,
                                   .position = (int64_t)((uint64_t)base + start)};
    parse_fields(&unit);
    bool ok = in->failed ? fail_in_stream(in, NULL, error) : visit(&unit, context, error);
    free(bytes);
    return ok;
}

bool descriptor_visit_at(struct window section, bool big_endian, uint64_t offset, int64_t base,
                         descriptor_visitor *visit, void *context, struct error *error) {
    struct stream in;
    stream_start(&in, section, big_endian);
    return visit_one(&in, offset, base, visit, context, error);
}

bool descriptors_visit(struct window section, bool big_endian, descriptor_visitor *visit,
                       void *context, struct error *error) {
    struct stream in;
    stream_start(&in, section, big_endian);
    for (stream_skip_zeros(&in); stream_left(&in); stream_skip_zeros(&in))
        if (!visit_one(&in, in.position & ~UINT64_C(3), 0, visit, context, error))
            return false;
    return !in.failed || fail_in_stream(&in, NULL, error);
}

bool gcov_unit_open(const struct unit_descriptor *descriptor, struct gcov_unit *unit) {
    if (descriptor->flags & DESCRIPTOR_PROBE) {
        *unit = (struct gcov_unit){.descriptor = descriptor};
        return false;
    }
    *unit = (struct gcov_unit){
        .gcda_path = string_at(descriptor, FIELD(descriptor, gcov_descriptor, gcda_path)),
        .version = FIELD(descriptor, gcov_descriptor, gcov_version),
        .stamp = FIELD(descriptor, gcov_descriptor, stamp),
        .checksum = FIELD(descriptor, gcov_descriptor, checksum),
        .counter_kinds = FIELD(descriptor, gcov_descriptor, counter_kinds),
        .function_count = FIELD(descriptor, gcov_descriptor, function_count),
        .descriptor = descriptor,
    };
    uint64_t function_size =
        sizeof(struct gcov_function) +
        __builtin_popcount(unit->counter_kinds) * sizeof(struct gcov_counter_array);
    struct cursor in = cursor_at(descriptor, sizeof(struct gcov_descriptor));
    unit->functions = cursor_over(cursor_span(&in, function_size * unit->function_count));
    unit->functions.big_endian = descriptor->big_endian;
    return !in.failed && unit->gcda_path && !(unit->counter_kinds >> GCDA_KIND_COUNT);
}

bool gcov_unit_next(struct gcov_unit *unit, struct gcov_unit_function *function) {
    struct cursor *in = &unit->functions;
    if (!cursor_left(in))
        return false;
    *function = (struct gcov_unit_function){.ident = cursor_u32(in)};
    function->line_checksum = cursor_u32(in);
    function->cfg_checksum = cursor_u32(in);
    for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++)
        if (unit->counter_kinds >> kind & 1) {
            function->counters[kind].position = read_pointer(unit->descriptor, in);
            function->counters[kind].count = cursor_u32(in);
        }
    return true;
}

bool llvm_unit_function(const struct unit_descriptor *descriptor, size_t index,
                        struct llvm_unit_function *function) {
    uint32_t count = FIELD(descriptor, llvm_descriptor, function_count);
    struct cursor in = cursor_at(descriptor, sizeof(struct llvm_descriptor) +
                                                 index * sizeof(struct llvm_function));
    function->key = cursor_u32(&in);
    function->key |= (uint64_t)cursor_u32(&in) << 32;
    function->counters = read_pointer(descriptor, &in);
    return index < count && !in.failed && !(descriptor->flags & DESCRIPTOR_PROBE);
}

static size_t trailer_offset(const struct unit_descriptor *descriptor) {
    return descriptor->bytes.size - sizeof(struct firmware_trailer);
}

bool firmware_unit_block(const struct unit_descriptor *descriptor, size_t index,
                         struct live_range *block) {
    size_t end = trailer_offset(descriptor), count = word_at(descriptor, end);
    if (index >= count || count > end / sizeof(struct firmware_block))
        return false;
    struct cursor in = cursor_at(descriptor, end - (count - index) * sizeof(struct firmware_block));
    block->position = read_pointer(descriptor, &in);
    block->size = cursor_u32(&in);
    return true;
}

bool firmware_unit_function(const struct unit_descriptor *descriptor, size_t index,
                            struct firmware_function *function) {
    struct llvm_unit_function named;
    if (!(descriptor->flags & DESCRIPTOR_CLANG) || !llvm_unit_function(descriptor, index, &named))
        return false;
    size_t count = FIELD(descriptor, llvm_descriptor, function_count);
    struct cursor in = cursor_at(descriptor, sizeof(struct llvm_descriptor) +
                                                 count * sizeof(struct llvm_function) +
                                                 index * sizeof(struct firmware_llvm_function));
    *function = (struct firmware_function){named.key, cursor_u32(&in), {named.counters, 0}, {0}};
    function->hash |= (uint64_t)cursor_u32(&in) << 32;
    function->counters.size = cursor_u32(&in) * sizeof(uint64_t);
    function->bitmap.position = read_pointer(descriptor, &in);
    function->bitmap.size = cursor_u32(&in);
    return !in.failed;
}

int64_t firmware_unit_stamp(const struct unit_descriptor *descriptor) {
    struct cursor in = cursor_at(descriptor, trailer_offset(descriptor) +
                                                 offsetof(struct firmware_trailer, stamp));
    return read_pointer(descriptor, &in);
}
