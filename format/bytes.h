// Growable output and bounds-checked input for binary formats. Not for the runtime, which has no
// heap. Running out of memory ends the process with a message.
#ifndef PROFCTL_FORMAT_BYTES_H
#define PROFCTL_FORMAT_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    const uint8_t *data;
    size_t size;
};

// Starts as all zeros. Once anything was added, data[size] is 0, so it also serves as a string.
struct buffer {
    char *data;
    size_t size, capacity;
};

// realloc for `count` items that never returns NULL.
void *resize_array(void *items, size_t count, size_t item_size);

void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_byte(struct buffer *buffer, uint8_t value);
void buffer_add_text(struct buffer *buffer, const char *text);
// Like buffer_add_text, with the terminating NUL.
void buffer_add_string(struct buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
                                                         ...);
// Little-endian.
void buffer_add_u32(struct buffer *buffer, uint32_t value);
void buffer_add_u64(struct buffer *buffer, uint64_t value);
void buffer_add_uleb(struct buffer *buffer, uint64_t value);
struct span buffer_span(const struct buffer *buffer);
// Hands the contents to the caller, never NULL, and leaves the buffer empty.
char *buffer_take(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

// A read past the end sets `failed` and yields zeros or "", so a parser checks once per item.
struct cursor {
    const uint8_t *at, *end;
    bool big_endian, failed;
};

struct cursor cursor_over(struct span bytes);
size_t cursor_left(const struct cursor *cursor);
struct span cursor_span(struct cursor *cursor, uint64_t size);
// An unsigned integer of 1 to 8 bytes.
uint64_t cursor_integer(struct cursor *cursor, size_t size);
uint32_t cursor_u32(struct cursor *cursor);
uint64_t cursor_u64(struct cursor *cursor);
uint64_t cursor_uleb(struct cursor *cursor);
// A NUL-terminated string, in place.
const char *cursor_string(struct cursor *cursor);

#endif
