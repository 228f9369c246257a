#include "select/memory.h"

#include <stdarg.h>

void *select_allocated(void *memory) {
    if (memory)
        return memory;
    fputs("profctl: out of memory\n", stderr);
    abort();
}

char *select_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return select_allocated(size < 0 ? NULL : text);
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
void *select_grow(void *items, size_t count, size_t item_size) {
    if (count & (count - 1))
        return items;
    return select_allocated(reallocarray(items, count ? 2 * count : 1, item_size));
}

FILE *text_stream_open(struct text_stream *stream) {
    return stream->out = select_allocated(open_memstream(&stream->text, &stream->size));
}

char *text_stream_close(struct text_stream *stream) {
    return select_allocated(fclose(stream->out) == 0 ? stream->text : NULL);
}
