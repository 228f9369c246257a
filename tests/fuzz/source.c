// The scanner and the parser that tell code from comments and declarations.
#include "cli/source/pieces.h"
#include "fuzz.h"

static bool is_sound(const struct pieces *pieces) {
    const struct source *source = pieces->source;
    ARRAY_EACH (line, &source->lines)
        if (line->macro > source->macros.count || line->group > source->groups.count)
            return false;
    for (size_t i = 0; i < source->tokens.count; i++)
        if (pieces->owners[i] != NO_PIECE && pieces->owners[i] >= pieces->count)
            return false;
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        if (piece->end <= i || piece->end > pieces->count || piece->first >= source->tokens.count ||
            piece->last >= source->tokens.count ||
            (piece->parent != NO_PIECE && piece->parent >= i))
            return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.c", "a.cpp", "a.f90", "a.f"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct source source;
        struct pieces pieces;
        struct buffer text = {0};
        buffer_add(&text, data, size);
        source_scan(&source, names[i], &text);
        pieces_find(&pieces, &source, NULL);
        if (!is_sound(&pieces))
            abort();
        pieces_free(&pieces);
        source_free(&source);
    }
    return 0;
}
