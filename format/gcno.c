#include "format/gcno.h"

#include "format/gcda.h"

static struct span read_sized(const struct gcno *notes, struct cursor *in) {
    uint64_t length = cursor_u32(in);
    return cursor_span(in, length * 4 / gcda_length(notes->version, 1));
}

static const char *read_string(const struct gcno *notes, struct cursor *in) {
    struct span text = read_sized(notes, in);
    if (text.size && text.data[text.size - 1])
        in->failed = true;
    return text.size && !in->failed ? (const char *)text.data : "";
}

enum gcno_status gcno_open(struct gcno *notes, struct span bytes) {
    *notes = (struct gcno){.in = cursor_over(bytes)};
    struct cursor *in = &notes->in;
    in->big_endian = bytes.size && bytes.data[0] == GCNO_MAGIC >> 24;
    uint32_t magic = cursor_u32(in);
    notes->version = cursor_u32(in);
    notes->stamp = cursor_u32(in);
    if (magic != GCNO_MAGIC || in->failed)
        return GCNO_MALFORMED;
    unsigned major = gcda_major(notes->version);
    if (major < OLDEST_GCC_NOTES || major > NEWEST_GCC)
        return GCNO_UNKNOWN_VERSION;
    if (major >= 12)
        cursor_u32(in); // a checksum
    if (major >= 9)
        read_string(notes, in); // the compiler's working directory
    cursor_u32(in);             // whether it can tell which blocks did not run
    return in->failed ? GCNO_MALFORMED : GCNO_OK;
}

bool gcno_next(struct gcno *notes, struct gcno_entry *entry) {
    notes->in.failed |= entry->body.failed;
    if (notes->in.failed || !cursor_left(&notes->in))
        return false;
    entry->tag = cursor_u32(&notes->in);
    if (!entry->tag)
        return false;
    entry->body = cursor_over(read_sized(notes, &notes->in));
    entry->body.big_endian = notes->in.big_endian;
    return !notes->in.failed;
}

struct gcno_function gcno_read_function(const struct gcno *notes, struct cursor *body) {
    struct gcno_function function;
    function.ident = cursor_u32(body);
    cursor_u32(body); // the checksum of its name and place
    function.cfg_checksum = cursor_u32(body);
    function.name = read_string(notes, body);
    function.name += function.name[0] == '*'; // marks a name that was given by asm("name")
    function.artificial = cursor_u32(body);
    function.file = read_string(notes, body);
    function.first_line = cursor_u32(body);
    cursor_u32(body); // the column
    function.last_line = cursor_u32(body);
    return function;
}

bool gcno_next_line(const struct gcno *notes, struct cursor *body, uint32_t *line,
                    const char **file) {
    *line = cursor_u32(body);
    if (*line)
        return true;
    *file = read_string(notes, body);
    return **file;
}
