#include "select/quote.h"

#include "select/glob.h"
#include "select/memory.h"

#include <stdbool.h>

static const char escaped_bytes[] = "\a\b\t\n\v\f\r\"\\";
static const char escape_letters[] = "abtnvfr\"\\";

static bool is_control(unsigned char byte) {
    return byte < ' ' || byte == 0x7f;
}

char *path_quote(const char *path) {
    bool needs_quotes = path[0] == '"' || path[0] == ' ' || strpbrk(path, GLOB_SIGNS);
    for (const char *at = path; *at; at++)
        needs_quotes |= is_control(*at);
    if (!needs_quotes)
        return select_allocated(strdup(path));

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fputc('"', out);
    for (; *path; path++) {
        const char *named = strchr(escaped_bytes, *path);
        if (named)
            fprintf(out, "\\%c", escape_letters[named - escaped_bytes]);
        else
            fprintf(out, is_control(*path) ? "\\%03o" : "%c", *path);
    }
    fputc('"', out);
    return text_stream_close(&stream);
}

// Reads what follows a backslash. Returns 0 if it stands for no byte that a path can have.
static char read_escape(const char **at) {
    const char *named = **at ? strchr(escape_letters, **at) : NULL;
    if (named) {
        ++*at;
        return escaped_bytes[named - escape_letters];
    }
    unsigned value = 0;
    for (int digits = 0; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        value = value * 8 + *(*at)++ - '0';
    return value > 255 ? 0 : value;
}

char *path_unquote(const char **text) {
    char *path = select_allocated(malloc(strlen(*text)));
    char *out = path;
    const char *at = *text + 1;
    while (*at != '"') {
        char byte = *at++;
        if (byte == '\\')
            byte = read_escape(&at);
        if (!byte) {
            free(path);
            return NULL;
        }
        *out++ = byte;
    }
    *out = 0;
    *text = at + 1;
    return path;
}
