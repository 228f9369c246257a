#include "select/list_text.h"

#include "format/affix.h"
#include "select/list.h"
#include "select/memory.h"

#include <errno.h>

// Stops soon after the limit, so that an endless file is refused too. Returns errno, or 0.
static int copy_file(const char *path, FILE *out) {
    FILE *in = fopen(path, "re");
    if (!in)
        return errno;
    char block[16384];
    for (size_t total = 0, size; total <= LIST_SIZE_LIMIT && !feof(in) && !ferror(in);
         total += size)
        fwrite(block, 1, size = fread(block, 1, sizeof block, in), out);
    int cause = ferror(in) ? errno : 0;
    fclose(in);
    return cause;
}

char *list_text_read(const char *what, const char *path, size_t *size, char **message) {
    struct text_stream stream;
    int cause = copy_file(path, text_stream_open(&stream));
    char *text = text_stream_close(&stream);
    *size = stream.size;
    if (!cause)
        return text;
    *message = select_format("cannot read the %s %s: %s", what, path, strerror(cause));
    free(text);
    return NULL;
}

static bool is_blank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static char *trim(char *line, char *end) {
    // Lists that were joined with cat have a byte order mark in the middle.
    line += byte_order_mark_size(line, end - line);
    while (line < end && is_blank(*line))
        line++;
    while (line < end && is_blank(end[-1]))
        end--;
    *end = 0;
    return line;
}

char *list_text_visit(const char *name, const char *text, size_t size, char **copy,
                      line_visitor *visit, void *context) {
    if (size > LIST_SIZE_LIMIT)
        return select_format("%s is larger than the limit of %d MiB", name, LIST_SIZE_LIMIT >> 20);
    char *start = *copy = select_allocated(calloc(size + 1, 1));
    if (size)
        memcpy(start, text, size);
    char line_end = memchr(start, '\n', size) ? '\n' : '\r';
    unsigned number = 1;
    for (char *line = start, *end; line < start + size; line = end + 1, number++) {
        end = memchr(line, line_end, start + size - line);
        end = end ? end : start + size;
        char *cause = memchr(line, 0, end - line)
                          ? select_format("this is not a text file in UTF-8: it has a NUL byte")
                          : visit(trim(line, end), number, context);
        if (cause) {
            char *fault = select_format("%s:%u: %s", name, number, cause);
            free(cause);
            return fault;
        }
    }
    return NULL;
}
