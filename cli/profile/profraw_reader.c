#include "cli/profile/profraw_reader.h"

#include "cli/profile/fault.h"

#include <inttypes.h>

static uint64_t aligned(uint64_t size) {
    return (size + 7) & ~UINT64_C(7);
}

// 0 if this is not the magic number in the cursor's byte order.
static unsigned word_size_of(struct span start, bool big_endian) {
    struct cursor in = cursor_over(start);
    in.big_endian = big_endian;
    uint64_t magic = cursor_u64(&in);
    if (magic == PROFRAW_MAGIC_64)
        return 8;
    return magic == PROFRAW_MAGIC_32 ? 4 : 0;
}

bool profraw_has_magic(struct span start) {
    return word_size_of(start, false) || word_size_of(start, true);
}

unsigned profraw_counter_size(const struct profraw *profile) {
    return profile->fields[PROFRAW_VERSION] & PROFRAW_BYTE_COUNTERS ? 1 : 8;
}

bool profraw_is_marker(const struct profraw *profile) {
    return !profile->records.size && !profile->counters.size;
}

static bool read_header(struct stream *in, struct profraw *profile, struct error *error) {
    uint8_t magic[8];
    stream_read(in, magic, sizeof magic);
    struct span start = {magic, sizeof magic};
    in->big_endian = profile->big_endian = word_size_of(start, true);
    profile->word_size = word_size_of(start, in->big_endian);
    profile->fields[PROFRAW_MAGIC] = profile->word_size == 8 ? PROFRAW_MAGIC_64 : PROFRAW_MAGIC_32;
    profile->fields[PROFRAW_VERSION] = stream_integer(in, 8);
    profile->version = (uint32_t)profile->fields[PROFRAW_VERSION];
    if (in->failed || !profile->word_size)
        return fail_in_stream(in,
                              profile->whole.offset ? "other bytes follow its profile"
                                                    : "it does not start like a raw profile",
                              error);
    if (profile->version < PROFRAW_OLDEST || profile->version > PROFRAW_NEWEST)
        return fail(error, STATUS_DATA,
                    "%s has raw profile version %u, and profctl reads versions %d to %d",
                    in->window.name, profile->version, PROFRAW_OLDEST, PROFRAW_NEWEST);
    for (unsigned field = PROFRAW_VERSION + 1; field < PROFRAW_FIELD_COUNT; field++)
        if (profraw_has_field(profile->version, field))
            profile->fields[field] = stream_integer(in, 8);
    return !in->failed || fail_in_stream(in, NULL, error);
}

static struct slot_extent take(struct stream *in, uint64_t count, uint64_t item_size) {
    in->failed |= count > stream_left(in) / item_size;
    struct slot_extent extent = {in->position, in->failed ? 0 : count * item_size};
    stream_skip(in, extent.size);
    return extent;
}

static bool read_binary_ids(struct stream *in, struct profraw *profile) {
    uint64_t end = profile->binary_ids.offset + profile->binary_ids.size;
    stream_seek(in, profile->binary_ids.offset);
    while (in->position < end) {
        uint64_t size = stream_integer(in, 8), next = in->position + aligned(size);
        if (!size || size > end || next > end)
            return false;
        if (!profile->binary_id_size && size <= sizeof profile->binary_id)
            stream_read(in, profile->binary_id, profile->binary_id_size = size);
        stream_seek(in, next);
    }
    return true;
}

static uint64_t read_uleb(struct stream *in) {
    uint64_t value = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 64; shift += 7) {
        byte = stream_integer(in, 1);
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

// Each unit's names are their size, their compressed size or 0, and the text. Zeros may follow.
static bool check_names(struct stream *in, struct slot_extent names) {
    struct window file = in->window;
    stream_start(in, window_part(file, names.offset, names.size), in->big_endian);
    for (stream_skip_zeros(in); stream_left(in); stream_skip_zeros(in)) {
        uint64_t size = read_uleb(in);
        uint64_t compressed_size = read_uleb(in);
        stream_skip(in, compressed_size ? compressed_size : size);
    }
    bool well_formed = !in->failed;
    if (!in->cause)
        stream_start(in, file, in->big_endian);
    return well_formed;
}

// A record's pointer is relative to the record itself.
static bool locate(const struct profraw *profile, uint64_t pointer, uint64_t delta, uint64_t index,
                   struct slot_extent section, struct slot_extent *extent) {
    uint64_t offset =
        pointer - delta + index * profraw_record_size(profile->version, profile->word_size);
    offset = profile->word_size == 4 ? (uint32_t)offset : offset;
    extent->offset = section.offset + offset;
    return offset <= section.size && extent->size <= section.size - offset;
}

static bool read_function(struct stream *in, const struct profraw *profile, uint64_t index,
                          struct profraw_function *function) {
    uint8_t bytes[PROFRAW_LARGEST_RECORD];
    size_t size = profraw_record_size(profile->version, profile->word_size);
    stream_read(in, bytes, size);
    struct cursor record = cursor_over((struct span){bytes, size});
    record.big_endian = profile->big_endian;
    bool has_bitmap = profraw_has_field(profile->version, PROFRAW_BITMAP_SIZE);
    *function = (struct profraw_function){.key = cursor_u64(&record)};
    function->hash = cursor_u64(&record);
    uint64_t counters = cursor_integer(&record, profile->word_size);
    if (profraw_has_field(profile->version, PROFRAW_UNIFORM_COUNT))
        cursor_span(&record, profile->word_size);
    uint64_t bitmap = has_bitmap ? cursor_integer(&record, profile->word_size) : 0;
    function->address = cursor_integer(&record, profile->word_size);
    cursor_span(&record, profile->word_size);
    function->counters.size = (uint64_t)cursor_u32(&record) * profraw_counter_size(profile);
    for (unsigned kind = 0; kind < profraw_value_kinds(profile->version); kind++)
        function->has_values |= (function->value_sites[kind] = cursor_integer(&record, 2)) != 0;
    if (has_bitmap) {
        cursor_span(&record, profraw_value_kinds(profile->version) % 2 ? 2 : 0);
        function->bitmap.size = cursor_u32(&record);
    }
    return function->counters.size &&
           locate(profile, counters, profile->fields[PROFRAW_COUNTERS_DELTA], index,
                  profile->counters, &function->counters) &&
           (!function->bitmap.size || locate(profile, bitmap, profile->fields[PROFRAW_BITMAP_DELTA],
                                             index, profile->bitmap, &function->bitmap));
}

bool profraw_visit(const struct profraw *profile, profraw_visitor *visit, void *context,
                   struct error *error) {
    struct stream in;
    stream_start(&in, window_part(profile->file, profile->records.offset, profile->records.size),
                 profile->big_endian);
    for (uint64_t index = 0; index < profile->fields[PROFRAW_RECORD_COUNT]; index++) {
        struct profraw_function function;
        if (!read_function(&in, profile, index, &function))
            return fail_in_stream(&in, "a function's counters lie outside the profile", error);
        visit(&function, context);
    }
    return true;
}

struct census {
    uint64_t layout, functions_with_values;
};

static void take_census(const struct profraw_function *function, void *context) {
    struct census *census = context;
    const uint64_t words[] = {
        function->key,           function->hash,          function->counters.offset,
        function->counters.size, function->bitmap.offset, function->bitmap.size};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        census->layout = hash_word(census->layout, words[i]);
    census->functions_with_values += function->has_values;
}

// Each function's value data starts with its own size.
static bool skip_values(struct stream *in, uint64_t functions) {
    for (; functions; functions--) {
        uint64_t size = stream_integer(in, 4);
        if (size < 8 || size % 8)
            return false;
        stream_skip(in, size - 4);
    }
    return !in->failed;
}

bool profraw_open(struct window file, uint64_t offset, struct profraw *profile,
                  struct error *error) {
    *profile = (struct profraw){.file = file, .whole.offset = offset};
    if (file.size > PROFRAW_SIZE_LIMIT)
        return fail(error, STATUS_DATA, "%s is larger than the limit of %" PRIu64 " GiB", file.name,
                    PROFRAW_SIZE_LIMIT >> 30);
    struct stream in;
    stream_start(&in, file, false);
    stream_seek(&in, offset);
    if (!read_header(&in, profile, error))
        return false;

    const uint64_t *fields = profile->fields;
    profile->binary_ids = take(&in, fields[PROFRAW_BINARY_IDS_SIZE], 1);
    profile->records = take(&in, fields[PROFRAW_RECORD_COUNT],
                            profraw_record_size(profile->version, profile->word_size));
    profile->padding = take(&in, fields[PROFRAW_PADDING_BEFORE_COUNTERS], 1);
    profile->counters = take(&in, fields[PROFRAW_COUNTER_COUNT], profraw_counter_size(profile));
    stream_skip(&in, fields[PROFRAW_PADDING_AFTER_COUNTERS]);
    profile->bitmap = take(&in, fields[PROFRAW_BITMAP_SIZE], 1);
    stream_skip(&in, fields[PROFRAW_PADDING_AFTER_BITMAP]);
    take(&in, fields[PROFRAW_UNIFORM_COUNT], 8);
    stream_skip(&in, fields[PROFRAW_PADDING_AFTER_UNIFORM]);
    struct slot_extent names = take(&in, fields[PROFRAW_NAMES_SIZE], 1);
    stream_skip(&in, aligned(names.size) - names.size);
    take(&in, fields[PROFRAW_VTABLE_COUNT], aligned(12 + profile->word_size));
    uint64_t vtable_names_size = take(&in, fields[PROFRAW_VTABLE_NAMES_SIZE], 1).size;
    stream_skip(&in, aligned(vtable_names_size) - vtable_names_size);
    uint64_t values = in.position;
    if (in.failed || !read_binary_ids(&in, profile))
        return fail_in_stream(&in, "its binary id is malformed", error);
    if (!check_names(&in, names))
        return fail_in_stream(&in, "its names are malformed", error);

    struct census census = {.layout = hash_word(fields[PROFRAW_VERSION], profile->big_endian)};
    if (!profraw_visit(profile, take_census, &census, error))
        return false;
    profile->layout = hash_word(hash_word(census.layout, profile->counters.size), values);
    profile->has_values = census.functions_with_values;
    stream_seek(&in, values);
    if (!skip_values(&in, census.functions_with_values))
        return fail_in_stream(&in, "its value profiles are malformed", error);
    profile->values = (struct slot_extent){values, in.position - values};
    profile->whole.size = in.position - offset;
    stream_skip_zeros(&in);
    profile->next = in.position;
    return !in.failed || fail_in_stream(&in, NULL, error);
}
