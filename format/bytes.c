#include "format/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *resize_array(void *items, size_t count, size_t item_size) {
    void *resized = reallocarray(items, count ? count : 1, item_size);
    if (!resized) {
        fputs("profctl: out of memory\n", stderr);
        _Exit(3);
    }
    return resized;
}

static void reserve(struct buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + 1;
    if (buffer->data && needed <= buffer->capacity)
        return;
    buffer->capacity = needed + buffer->capacity / 2 + 32;
    buffer->data = resize_array(buffer->data, buffer->capacity, 1);
}

void buffer_add(struct buffer *buffer, const void *data, size_t size) {
    reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = 0;
}

void buffer_add_byte(struct buffer *buffer, uint8_t value) {
    buffer_add(buffer, &value, 1);
}

void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_string(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text) + 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    reserve(buffer, length);
    va_start(arguments, format);
    vsnprintf(buffer->data + buffer->size, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->size += length;
}

void buffer_add_u32(struct buffer *buffer, uint32_t value) {
    const uint8_t bytes[] = {value, value >> 8, value >> 16, value >> 24};
    buffer_add(buffer, bytes, sizeof bytes);
}

void buffer_add_u64(struct buffer *buffer, uint64_t value) {
    buffer_add_u32(buffer, value);
    buffer_add_u32(buffer, value >> 32);
}

void buffer_add_uleb(struct buffer *buffer, uint64_t value) {
    for (; value > 127; value >>= 7)
        buffer_add_byte(buffer, (value & 127) | 128);
    buffer_add_byte(buffer, value);
}

struct span buffer_span(const struct buffer *buffer) {
    return (struct span){(const uint8_t *)(buffer->data ? buffer->data : ""), buffer->size};
}

char *buffer_take(struct buffer *buffer) {
    buffer_add(buffer, "", 0);
    char *data = buffer->data;
    *buffer = (struct buffer){0};
    return data;
}

void buffer_free(struct buffer *buffer) {
    free(buffer->data);
    *buffer = (struct buffer){0};
}

struct cursor cursor_over(struct span bytes) {
    const uint8_t *start = bytes.data ? bytes.data : (const uint8_t *)"";
    return (struct cursor){.at = start, .end = start + bytes.size};
}

size_t cursor_left(const struct cursor *cursor) {
    return cursor->end - cursor->at;
}

struct span cursor_span(struct cursor *cursor, uint64_t size) {
    if (size > cursor_left(cursor)) {
        cursor->failed = true;
        cursor->at = cursor->end;
        size = 0;
    }
    cursor->at += size;
    return (struct span){cursor->at - size, size};
}

uint64_t cursor_integer(struct cursor *cursor, size_t size) {
    struct span bytes = cursor_span(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | bytes.data[cursor->big_endian ? i : bytes.size - 1 - i];
    return value;
}

uint32_t cursor_u32(struct cursor *cursor) {
    return cursor_integer(cursor, 4);
}

uint64_t cursor_u64(struct cursor *cursor) {
    return cursor_integer(cursor, 8);
}

uint64_t cursor_uleb(struct cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = cursor_integer(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (!(byte & 0x80))
            return value;
    }
    cursor->failed = true;
    return 0;
}

const char *cursor_string(struct cursor *cursor) {
    size_t length = strnlen((const char *)cursor->at, cursor_left(cursor));
    struct span bytes = cursor_span(cursor, length + 1);
    return bytes.size ? (const char *)bytes.data : "";
}
