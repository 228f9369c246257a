// Matching old and new text. The input's first half was deleted, and all of it was added elsewhere.
#include "cli/moves/matching.h"
#include "fuzz.h"

static void add_text(struct side *side, const uint8_t *data, size_t size) {
    struct buffer text = {0};
    buffer_add(&text, data, size);
    side_add_file(side, "a.cpp", &text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct sides sides = {0};
    add_text(&sides.old, data, size / 2);
    add_text(&sides.new, data, size);
    match_scopes(&sides);
    match_chunks(&sides);
    ARRAY_EACH (new, &sides.new.chunks) {
        const struct chunk *old =
            new->partner == UNMATCHED ? NULL : &sides.old.chunks.items[new->partner];
        if (old && (old->hash != new->hash || old->partner != new - sides.new.chunks.items))
            abort();
    }
    side_free(&sides.old);
    side_free(&sides.new);
    return 0;
}
