#include "cli/verdict/file_text.h"

#include "cli/source/source.h"

void file_text_read(struct file_text *text, const char *path) {
    struct buffer contents = {0};
    size_t size = source_text_read(path, &contents) ? contents.size : 0;
    *text = (struct file_text){.bytes = buffer_take(&contents)};

    char *end = text->bytes + size;
    char *line = text->bytes + byte_order_mark_size(text->bytes, size);
    while (line < end) {
        char *stop = line;
        for (; stop < end && *stop != '\n'; stop++)
            if (!*stop)
                *stop = ' ';
        stop[stop > line && stop[-1] == '\r' ? -1 : 0] = '\0';
        ARRAY_ADD(&text->lines, line);
        line = stop + 1;
    }
}

const char *file_text_line(const struct file_text *text, uint32_t number) {
    return number && number <= text->lines.count ? text->lines.items[number - 1] : "";
}

void file_text_free(struct file_text *text) {
    free(text->bytes);
    ARRAY_FREE(&text->lines);
}
