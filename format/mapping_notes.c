#include "format/mapping_notes.h"

#include <stdlib.h>

enum { NOTE_SIZE = 20 };

void mapping_notes_encode(const struct mapping_notes *notes, struct buffer *out) {
    buffer_add_u32(out, MAPPING_NOTES_VERSION);
    buffer_add_u32(out, notes->mapping_version);
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        const uint32_t words[] = {note->function, note->kind, note->subject, note->line,
                                  note->value};
        for (size_t word = 0; word < sizeof words / sizeof *words; word++)
            buffer_add_u32(out, words[word]);
    }
}

const char *mapping_notes_decode(struct span bytes, struct mapping_notes *notes) {
    *notes = (struct mapping_notes){0};
    struct cursor in = cursor_over(bytes);
    if (cursor_u32(&in) > MAPPING_NOTES_VERSION)
        return "notes from a newer profctl";
    notes->mapping_version = cursor_u32(&in);
    notes->count = cursor_left(&in) / NOTE_SIZE;
    notes->items = resize_array(NULL, notes->count, sizeof *notes->items);
    for (size_t i = 0; i < notes->count; i++) {
        struct note *note = &notes->items[i];
        note->function = cursor_u32(&in);
        note->kind = cursor_u32(&in);
        note->subject = cursor_u32(&in);
        note->line = cursor_u32(&in);
        note->value = cursor_u32(&in);
        in.failed |= note->kind >= NOTE_KIND_COUNT || (i && note[-1].function > note->function);
    }
    if (!in.failed && !cursor_left(&in))
        return NULL;
    free(notes->items);
    *notes = (struct mapping_notes){0};
    return "malformed notes";
}
