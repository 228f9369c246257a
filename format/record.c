#include "format/record.h"

#include "format/hash.h"

#include <stdlib.h>
#include <string.h>

static const char magic[8] = {'P', 'C', 'T', 'L', 'U', 'N', 'I', 'T'};

enum tag { TAG_PROPERTY = 1, TAG_FILE, TAG_FUNCTION, TAG_WITNESSES, TAG_NOTES, TAG_FACTS };

#define PROPERTY(name) {#name, offsetof(struct record, name)}
static const struct {
    const char *name;
    size_t offset;
} properties[] = {PROPERTY(family),    PROPERTY(compiler), PROPERTY(kind),   PROPERTY(mode),
                  PROPERTY(source),    PROPERTY(root),     PROPERTY(digest), PROPERTY(options),
                  PROPERTY(gcda_path), PROPERTY(stem)};
enum { PROPERTY_COUNT = sizeof properties / sizeof *properties };

static const char **property(struct record *record, size_t index) {
    return (const char **)((char *)record + properties[index].offset);
}

static void add_string(struct buffer *chunk, const char *text) {
    buffer_add_string(chunk, text ? text : "");
}

static void end_chunk(struct buffer *body, enum tag tag, struct buffer *chunk) {
    buffer_add_u32(body, tag);
    buffer_add_u32(body, chunk->size);
    buffer_add(body, chunk->data, chunk->size);
    chunk->size = 0;
}

static void add_function(struct buffer *chunk, const struct record_function *function) {
    buffer_add_u32(chunk, function->file);
    buffer_add_u32(chunk, function->first_line);
    buffer_add_u32(chunk, function->last_line);
    buffer_add_u32(chunk, function->flags);
    buffer_add_u64(chunk, function->key);
    buffer_add_u64(chunk, function->hash);
    add_string(chunk, function->name);
    buffer_add_u32(chunk, function->mapping.size);
    buffer_add(chunk, function->mapping.data, function->mapping.size);
}

void record_encode(struct record *record, struct buffer *out) {
    struct buffer body = {0}, chunk = {0};
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        add_string(&chunk, properties[i].name);
        add_string(&chunk, *property(record, i));
        end_chunk(&body, TAG_PROPERTY, &chunk);
    }
    for (size_t i = 0; i < record->file_count; i++) {
        buffer_add_u64(&chunk, record->files[i].hash);
        add_string(&chunk, record->files[i].path);
        add_string(&chunk, record->files[i].spelling);
        end_chunk(&body, TAG_FILE, &chunk);
    }
    for (size_t i = 0; i < record->function_count; i++) {
        add_function(&chunk, &record->functions[i]);
        end_chunk(&body, TAG_FUNCTION, &chunk);
    }
    buffer_add(&chunk, record->facts.data, record->facts.size);
    end_chunk(&body, TAG_FACTS, &chunk);
    buffer_add(&chunk, record->notes.data, record->notes.size);
    end_chunk(&body, TAG_NOTES, &chunk);

    record->id = hash_bytes(0, body.data, body.size);
    buffer_add(out, magic, sizeof magic);
    buffer_add_u32(out, RECORD_VERSION);
    buffer_add_u32(out, RECORD_HEADER_SIZE + body.size);
    buffer_add_u64(out, record->id);
    buffer_add(out, body.data, body.size);
    buffer_free(&chunk);
    buffer_free(&body);
}

const char *record_peek(struct span header, size_t *size, uint64_t *id) {
    if (header.size < RECORD_HEADER_SIZE || memcmp(header.data, magic, sizeof magic) != 0)
        return "not a unit record";
    struct cursor in = cursor_over(header);
    cursor_span(&in, sizeof magic);
    uint32_t version = cursor_u32(&in);
    if (!version || version > RECORD_VERSION)
        return "a unit record from a newer profctl";
    *size = cursor_u32(&in);
    *id = cursor_u64(&in);
    if (*size < RECORD_HEADER_SIZE || *size > RECORD_SIZE_LIMIT)
        return "a unit record whose size is impossible or over the limit of 1 GiB";
    return NULL;
}

// Makes room for one more item. The capacity is the next power of two, so it need not be kept.
static void *grow(void *items, size_t count, size_t item_size) {
    return count & (count - 1) ? items : resize_array(items, count * 2, item_size);
}

static void read_property(struct cursor *in, struct record *record) {
    const char *name = cursor_string(in), *value = cursor_string(in);
    for (size_t i = 0; i < PROPERTY_COUNT; i++)
        if (strcmp(name, properties[i].name) == 0)
            *property(record, i) = value;
}

static void read_file(struct cursor *in, struct record *record) {
    record->files = grow(record->files, record->file_count, sizeof *record->files);
    struct record_file *file = &record->files[record->file_count++];
    file->hash = cursor_u64(in);
    file->path = cursor_string(in);
    file->spelling = cursor_string(in);
}

static uint32_t read_file_number(struct cursor *in, const struct record *record) {
    uint32_t file = cursor_u32(in);
    in->failed |= file >= record->file_count;
    return file;
}

static void read_function(struct cursor *in, struct record *record) {
    record->functions = grow(record->functions, record->function_count, sizeof *record->functions);
    struct record_function *function = &record->functions[record->function_count++];
    function->file = read_file_number(in, record);
    function->first_line = cursor_u32(in);
    function->last_line = cursor_u32(in);
    function->flags = cursor_u32(in);
    function->key = cursor_u64(in);
    function->hash = cursor_u64(in);
    function->name = cursor_string(in);
    function->mapping = cursor_span(in, cursor_u32(in));
}

static void read_witnesses(struct cursor *in, struct record *record) {
    while (cursor_left(in)) {
        record->witnesses =
            grow(record->witnesses, record->witness_count, sizeof *record->witnesses);
        struct record_witness *witness = &record->witnesses[record->witness_count++];
        witness->index = cursor_u32(in);
        witness->file = read_file_number(in, record);
        witness->line = cursor_u32(in);
        witness->column = cursor_u32(in);
    }
}

const char *record_decode(struct span bytes, struct record *record) {
    *record = (struct record){0};
    size_t size;
    const char *problem = record_peek(bytes, &size, &record->id);
    if (problem)
        return problem;
    if (size > bytes.size)
        return "a truncated unit record";
    struct span body = {bytes.data + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE};
    if (hash_bytes(0, body.data, body.size) != record->id)
        return "a damaged unit record";
    for (size_t i = 0; i < PROPERTY_COUNT; i++)
        *property(record, i) = "";

    for (struct cursor in = cursor_over(body); cursor_left(&in);) {
        uint32_t tag = cursor_u32(&in);
        struct span payload = cursor_span(&in, cursor_u32(&in));
        struct cursor chunk = cursor_over(payload);
        if (tag == TAG_PROPERTY)
            read_property(&chunk, record);
        else if (tag == TAG_FILE)
            read_file(&chunk, record);
        else if (tag == TAG_FUNCTION)
            read_function(&chunk, record);
        else if (tag == TAG_WITNESSES)
            read_witnesses(&chunk, record);
        else if (tag == TAG_NOTES)
            record->notes = payload;
        else if (tag == TAG_FACTS)
            record->facts = payload;
        if (in.failed || chunk.failed) {
            record_free(record);
            return "a malformed unit record";
        }
    }
    return NULL;
}

void record_free(struct record *record) {
    free(record->files);
    free(record->functions);
    free(record->witnesses);
    *record = (struct record){0};
}

void record_to_assembly(struct span encoded, struct buffer *out) {
    buffer_add_text(out, "\t.pushsection " RECORD_SECTION ",\"\",%progbits");
    for (size_t i = 0; i < encoded.size; i++) {
        if (i % 256 == 0)
            buffer_add_text(out, i ? "\"\n\t.ascii \"" : "\n\t.ascii \"");
        uint8_t byte = encoded.data[i];
        const char octal[] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')
            buffer_add_byte(out, byte);
        else
            buffer_add(out, octal, sizeof octal);
    }
    buffer_add_text(out, "\"\n\t.popsection\n");
}
