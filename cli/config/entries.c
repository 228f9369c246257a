#include "cli/config/entries.h"

#include <ctype.h>

static const char blanks[] = " \t";

static void trim_end(char *text) {
    for (size_t length = strlen(text); length && strchr(blanks, text[length - 1]);)
        text[--length] = '\0';
}

// Cuts the next line off `*rest`, without its end and the blanks around it.
static char *next_line(char **rest) {
    char *line = *rest + strspn(*rest, blanks), *end = line + strcspn(line, "\r\n");
    *rest = end + (after_prefix(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
    trim_end(line);
    return line;
}

// Takes off the quotes around a whole value, and a comment after it. A command's own quotes and
// comments are left for the shell.
static void clean_value(char *value, bool is_command) {
    char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    const char *after = close ? close + 1 + strspn(close + 1, blanks) : NULL;
    if (after && (!*after || *after == '#')) {
        *close = '\0';
        memmove(value, value + 1, close - value);
        return;
    }
    for (char *at = value; *at && !is_command; at++) {
        if (*at == '#' && (at == value || strchr(blanks, at[-1]))) {
            *at = '\0';
            trim_end(value);
            return;
        }
    }
}

static bool parse_entry(char *text, struct config_entry *entry, struct error *error) {
    const char *start = text + (after_prefix(text, "--") ? 2 : 0);
    size_t length = 0;
    while (isalnum((uint8_t)start[length]) || start[length] == '-' || start[length] == '_')
        length++;
    const char *rest = start + length + strspn(start + length, blanks);
    if (!length || (*rest && *rest != '=' && *rest != '#'))
        return fail(error, STATUS_USAGE, "expected 'OPTION = VALUE', or a comment after '#'");

    entry->key = xstrndup(start, length);
    for (char *at = entry->key; *at; at++)
        *at = *at == '_' ? '-' : tolower((uint8_t)*at);
    if (*rest == '=') {
        entry->value = xstrdup(rest + 1 + strspn(rest + 1, blanks));
        clean_value(entry->value, equal(entry->key, "command"));
    }
    return true;
}

bool config_entries_parse(struct span text, struct config_entries *entries, unsigned *line,
                          struct error *error) {
    *line = 1;
    if (memchr(text.data, '\0', text.size))
        return fail(error, STATUS_USAGE, "this is not UTF-8 text; save it as that, not as UTF-16");
    char *copy = xstrndup((const char *)text.data, text.size);
    char *rest = copy + byte_order_mark_size(copy, text.size);
    bool ok = true;
    for (unsigned number = 1; ok && *rest; number++) {
        *line = number;
        char *part = next_line(&rest);
        if (!*part || *part == '#')
            continue;
        struct buffer whole = {0};
        for (; ends_with(part, "\\"); number++) {
            buffer_add(&whole, part, strlen(part) - 1);
            part = next_line(&rest);
        }
        buffer_add_text(&whole, part);
        trim_end(whole.data);
        ok = parse_entry(whole.data, ARRAY_ADD(entries, {.line = *line, .last_line = number}),
                         error);
        buffer_free(&whole);
    }
    free(copy);
    return ok;
}

void config_entries_free(struct config_entries *entries) {
    ARRAY_EACH (entry, entries) {
        free(entry->key);
        free(entry->value);
    }
    ARRAY_FREE(entries);
}
