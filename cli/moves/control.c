#include "cli/moves/control.h"

static bool ends_in_jump(const struct pieces *pieces, uint32_t at) {
    while (pieces->items[at].kind == PIECE_BLOCK && pieces->items[at].end > at + 1) {
        uint32_t last = at;
        EACH_CHILD (child, pieces, at)
            last = child;
        at = last;
    }
    enum piece_kind kind = pieces->items[at].kind;
    return kind == PIECE_JUMP || kind == PIECE_BREAK || kind == PIECE_CONTINUE;
}

static void control_children(const struct pieces *pieces, uint32_t at,
                             struct controller *controllers) {
    const struct piece *piece = &pieces->items[at];
    bool decides = piece->kind == PIECE_IF || piece->kind == PIECE_LOOP ||
                   piece->kind == PIECE_DO || piece->kind == PIECE_SWITCH ||
                   piece->kind == PIECE_HANDLER;
    uint32_t first_arm = NO_PIECE;
    bool is_past_test = false;
    EACH_CHILD (child, pieces, at) {
        bool is_else = first_arm != NO_PIECE;
        // After an arm that leaves, `else` changes nothing.
        controllers[child] = decides && !(is_else && ends_in_jump(pieces, first_arm))
                                 ? (struct controller){piece->first, is_else}
                                 : controllers[at];
        if (piece->kind == PIECE_IF && is_past_test && !is_else)
            first_arm = child;
        is_past_test |= pieces->items[child].kind == PIECE_TEST;
    }
}

struct controller *controllers_find(const struct pieces *pieces) {
    struct controller *controllers = xcalloc(pieces->count + 1, sizeof *controllers);
    for (uint32_t at = 0; at < pieces->count; at++) {
        if (pieces->items[at].flags & PIECE_IS_ROOT || pieces->items[at].parent == NO_PIECE)
            controllers[at] = (struct controller){NO_PIECE, false};
        control_children(pieces, at, controllers);
    }
    return controllers;
}
