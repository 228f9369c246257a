// Gives every piece its state, by following control through the source.
//
// A piece with facts of its own has the state that they prove. One with none gets the state of
// what leads to it: the statement before it, or one way out of a condition. That is how an empty
// macro, `while (0)` and a constant operand get theirs, and all that lies in a macro's definition
// when the compiler places only its branches.
#include "cli/reach/form.h"

struct walk {
    struct form *form;
    struct tree *tree;
    enum reach broke, continued; // in the innermost loop or switch, which may be around a macro
    enum reach function;         // how far its entry is known
    unsigned depth;
};

// Macros cannot expand without end, but a damaged record could say so.
enum { FRAME_LIMIT = 200 };

// How far control came out of a condition as true, and as false. REACH_NONE if it has no branch.
struct ways {
    enum reach of[2];
};

static enum reach walk_statement(struct walk *walk, uint32_t at, enum reach in);
static void walk_part(struct walk *walk, uint32_t at, enum reach in);

static enum reach at_most(enum reach a, enum reach b) {
    return a < b ? a : b;
}

static enum reach perhaps(enum reach reach) {
    return at_most(reach, REACH_UNKNOWN);
}

static const struct piece *piece_at(const struct walk *walk, uint32_t at) {
    return piece_of(walk->tree, at);
}

static struct finding *finding_at(const struct walk *walk, uint32_t at) {
    return finding_of(walk->tree, at);
}

static enum reach set_state(const struct walk *walk, uint32_t at, enum reach state) {
    struct finding *finding = finding_at(walk, at);
    finding->best = best(finding->best, state);
    return finding->state = state;
}

static enum reach settle(const struct walk *walk, uint32_t at, enum reach in) {
    struct finding *finding = finding_at(walk, at);
    // A call that was placed by its name may not be the first thing that the piece does.
    const struct use *use = walk->tree->use;
    bool is_surely_reached = in == REACH_YES && use && use->frame && finding->has_call &&
                             piece_at(walk, at)->kind != PIECE_BLOCK;
    return set_state(walk, at, finding->own && !is_surely_reached ? finding->own : in);
}

static enum reach walk_tree(struct walk *walk, struct tree *tree, enum reach in) {
    struct tree *outer = walk->tree;
    walk->tree = tree;
    tree->is_walked = true;
    enum reach out = walk_statement(walk, tree->root, in);
    walk->tree = outer;
    return out;
}

static enum reach walk_parameters(struct walk *walk, struct frame *frame, struct argument tokens,
                                  uint32_t owner, enum reach in);

// Control goes through the statements that an argument has, or has from the macro around it.
static enum reach walk_argument(struct walk *walk, struct frame *frame, uint32_t token,
                                enum reach in) {
    struct argument argument = find_argument(frame, token);
    if (!argument.end)
        return in;
    const struct pieces *pieces = frame->site_file->pieces;
    uint32_t call = frame->site.piece;
    for (uint32_t at = call + 1; call != NO_PIECE && at < pieces->items[call].end;
         at = pieces->items[at].end) {
        const struct piece *piece = &pieces->items[at];
        if (piece->kind != PIECE_ARGUMENT || piece->first < argument.first ||
            piece->first >= argument.end)
            continue;
        struct tree *tree = form_tree(walk->form, frame->parent, frame->site_file, at);
        tree->use = tree->use ? tree->use : frame->use;
        in = walk_tree(walk, tree, in);
    }
    return walk_parameters(walk, frame->parent, argument, NO_PIECE, in);
}

// For the parameters among these tokens of the frame. Those of other pieces than `owner` are passed
// over; so are those among statements, if it is NO_PIECE.
static enum reach walk_parameters(struct walk *walk, struct frame *frame, struct argument tokens,
                                  uint32_t owner, enum reach in) {
    for (uint32_t i = tokens.first; frame->macro && frame->has_statements && i < tokens.end; i++) {
        const struct pieces *pieces = frame->file->pieces;
        uint32_t own = pieces->owners[i];
        if (owner == NO_PIECE
                ? own == NO_PIECE || pieces->items[piece_root(pieces, own)].kind != PIECE_ARGUMENT
                : own == owner)
            in = walk_argument(walk, frame, i, in);
    }
    return in;
}

static bool has_statements(const struct frame *frame) {
    const struct pieces *pieces = frame->site_file->pieces;
    if (frame->site.piece != NO_PIECE)
        EACH_CHILD (child, pieces, frame->site.piece)
            if (pieces->items[child].kind == PIECE_ARGUMENT)
                return true;
    return frame->parent->has_statements;
}

static enum reach walk_frame(struct walk *walk, struct frame *frame, enum reach in) {
    if (walk->depth > FRAME_LIMIT)
        return perhaps(in);
    walk->depth++;
    frame->has_statements = has_statements(frame);
    enum reach out = in;
    // In an argument it may have been skipped, and then its own facts tell.
    if (frame->tree && frame->is_guessed && frame->tree->findings[0].holds_code)
        walk_tree(walk, frame->tree, perhaps(in));
    else if (frame->tree)
        out = walk_tree(walk, frame->tree, in);
    else if (frame->macro && !frame->first_child)
        out = walk_parameters(walk, frame, (struct argument){frame->macro->body, frame->macro->end},
                              NO_PIECE, in);
    for (struct frame *child = frame->first_child; child && !frame->tree; child = child->next_child)
        out = at_most(out, walk_frame(walk, child, in));
    walk->depth--;
    return out;
}

// Returns how far control came out of the piece's macros, and of the statements that its parameters
// stand for. Those that it hands to a macro are left to that one.
static enum reach walk_uses(struct walk *walk, uint32_t at, enum reach in) {
    const struct piece *piece = piece_at(walk, at);
    enum reach out = in;
    bool hands_on = false;
    for (struct frame *frame = finding_at(walk, at)->uses; frame; frame = frame->next_use) {
        out = at_most(out, walk_frame(walk, frame, in));
        hands_on |= piece->kind == PIECE_CALL;
    }
    return hands_on ? out
                    : at_most(out, walk_parameters(walk, walk->tree->frame,
                                                   (struct argument){piece->first, piece->last + 1},
                                                   at, in));
}

// For statements that the walk through the macro did not come to, or that had none.
static void walk_left_argument(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t call = piece_at(walk, at)->parent;
    struct tree *tree = form_tree(walk->form, walk->tree->frame, walk->tree->file, at);
    const struct frame *frame = finding_at(walk, call)->uses;
    if (tree->is_walked)
        return;
    if (!tree->use && !tree->findings[0].holds_code)
        tree->use = walk->tree->use
                        ? walk->tree->use
                        : form_find_use(walk->form, tree->file, piece_at(walk, call)->first);
    // With exact facts and none here, the macro has dropped its argument.
    bool is_known = frame && frame->macro && frame->macro->body > frame->macro->name + 1;
    walk_tree(walk, tree,
              !is_known && (tree->use || tree->findings[0].holds_code) ? perhaps(in)
                                                                       : REACH_ABSENT);
}

// Returns how far control came out of the macros among them.
static enum reach walk_parts(struct walk *walk, uint32_t at, enum reach in) {
    enum reach out = walk_uses(walk, at, in);
    EACH_CHILD (child, walk->tree->file->pieces, at) {
        const struct piece *piece = piece_at(walk, child);
        bool has_own = piece->flags & PIECE_IS_LATE && finding_at(walk, child)->has_call;
        if (piece->kind == PIECE_CALL) {
            set_state(walk, child,
                      has_own ? at_most(finding_at(walk, child)->own,
                                        in == REACH_UNKNOWN ? REACH_YES : best(in, REACH_NO))
                              : in);
            enum reach after = walk_parts(walk, child, finding_at(walk, child)->state);
            out = piece->first == piece_at(walk, at)->first ? at_most(out, after) : out;
        } else if (piece->kind == PIECE_ARGUMENT) {
            walk_left_argument(walk, child, in);
        } else if (piece->kind >= PIECE_TEST) {
            walk_part(walk, child, in);
        } else if (piece->kind == PIECE_BLOCK && piece_at(walk, at)->kind != PIECE_GUARD) {
            walk_statement(walk, child, in);
        }
    }
    return out;
}

// Whether it is among the arguments of a macro, where it goes with the use.
static bool is_in_plain_argument(const struct walk *walk, uint32_t at) {
    if (finding_at(walk, at)->holds_code)
        return false;
    while (at != walk->tree->root && piece_at(walk, at)->kind >= PIECE_TEST)
        if (piece_at(walk, at = piece_at(walk, at)->parent)->kind == PIECE_CALL)
            return true;
    return false;
}

static struct ways walk_test(struct walk *walk, uint32_t at, enum reach in, int known);

// `known` is the outcome of the whole, 0 for true, if it is a constant; else negative.
static struct ways walk_logic(struct walk *walk, uint32_t at, enum reach in, int known) {
    int goes_on = piece_at(walk, at)->kind == PIECE_ANY;
    const struct piece *above = piece_at(walk, piece_at(walk, at)->parent);
    // A value with no branch and no call in it is a constant, or only looks like an expression.
    bool is_whole =
        known == goes_on || is_in_plain_argument(walk, at) ||
        (above->kind != PIECE_TEST && !walk->tree->use && !finding_at(walk, at)->holds_code &&
         !(piece_at(walk, at)->flags & PIECE_HAS_CALL));
    // A compiler may drop a statement that has no effect.
    bool is_dropped =
        is_whole && known < 0 && piece_at(walk, walk->tree->root)->kind == PIECE_FUNCTION &&
        !finding_at(walk, piece_statement(walk->tree->file->pieces, at))->holds_code &&
        !is_in_plain_argument(walk, at);
    struct ways whole = {{REACH_ABSENT, REACH_ABSENT}};
    bool has_branch = false;
    enum reach next = set_state(walk, at, in);
    EACH_CHILD (child, walk->tree->file->pieces, at) {
        struct ways ways = walk_test(walk, child, next, is_whole ? goes_on : -1);
        uint32_t following = piece_at(walk, child)->end;
        has_branch |= ways.of[0] != REACH_NONE;
        next = finding_at(walk, child)->state;
        if (ways.of[0] && following < piece_at(walk, at)->end && ways.of[goes_on] != REACH_UNKNOWN)
            finding_at(walk, following)->own = ways.of[goes_on];
        if (ways.of[0])
            next = ways.of[goes_on];
        else if (is_dropped)
            next = perhaps(next);
        else if (!is_whole && following < piece_at(walk, at)->end &&
                 !finding_at(walk, following)->holds_code)
            next = walk->tree->use ? perhaps(next) : REACH_ABSENT;
        whole.of[!goes_on] =
            best(whole.of[!goes_on],
                 ways.of[0] ? ways.of[!goes_on] : perhaps(finding_at(walk, child)->state));
        whole.of[goes_on] = ways.of[0] ? next : perhaps(next);
    }
    return has_branch ? whole : (struct ways){{REACH_NONE, REACH_NONE}};
}

// Of `1 && n` a compiler may leave only n, with the place of the whole. Returns whether it did.
static bool hand_ways_down(struct walk *walk, uint32_t test, int is_negated) {
    const struct finding *whole = finding_at(walk, test);
    uint32_t left = NO_PIECE;
    if (!whole->ways[0] || finding_at(walk, test + 1)->holds_branch || walk->tree->use)
        return false;
    EACH_CHILD (operand, walk->tree->file->pieces, test + 1)
        if (!(piece_at(walk, operand)->flags & (PIECE_IS_TRUE | PIECE_IS_FALSE)))
            left = operand;
    for (int i = 0; i < 2 && left != NO_PIECE; i++)
        finding_at(walk, left)->ways[i] = whole->ways[i ^ is_negated];
    return true;
}

static struct ways walk_test(struct walk *walk, uint32_t at, enum reach in, int known) {
    const struct piece *piece = piece_at(walk, at);
    const struct finding *finding = finding_at(walk, at);
    // Its first token is reached with what leads to it, even if a call in it never returns.
    in = set_state(walk, at, in == REACH_YES && walk->tree->use ? in : settle(walk, at, in));
    struct ways ways = {{finding->ways[0], finding->ways[1]}};
    if (!(piece->flags & PIECE_IS_COMPOUND)) {
        walk_parts(walk, at, in);
    } else {
        int is_negated = (piece->flags & PIECE_IS_NEGATED) != 0;
        known = known < 0 ? known : known ^ is_negated;
        if (hand_ways_down(walk, at, is_negated))
            known = piece_at(walk, at + 1)->kind == PIECE_ANY;
        struct ways inner = walk_logic(walk, at + 1, in, known);
        if (!ways.of[0])
            ways = (struct ways){{inner.of[is_negated], inner.of[!is_negated]}};
    }
    if (piece->flags & (PIECE_IS_TRUE | PIECE_IS_FALSE)) {
        ways.of[0] = piece->flags & PIECE_IS_TRUE ? in : REACH_ABSENT;
        ways.of[1] = piece->flags & PIECE_IS_TRUE ? REACH_ABSENT : in;
    }
    return ways;
}

// The ways out of a test that is followed by its arms, if it has any. With no branch it is a
// constant, and the arm that has code tells which.
static struct ways walk_choice(struct walk *walk, uint32_t test, uint32_t first, uint32_t second,
                               enum reach in) {
    bool has_first = finding_at(walk, first)->holds_code;
    bool has_second = second != NO_PIECE && finding_at(walk, second)->holds_code;
    bool is_constant = !finding_at(walk, test)->holds_branch && !walk->tree->use;
    struct ways ways = walk_test(walk, test, in, is_constant ? !has_first : -1);
    in = finding_at(walk, test)->state;
    if (ways.of[0])
        return ways;
    bool is_in_frame = walk->tree->frame->macro && !walk->tree->frame->is_guessed &&
                       piece_at(walk, walk->tree->root)->kind != PIECE_ARGUMENT;
    if ((!walk->tree->use || is_in_frame) && !(has_first && has_second))
        return (struct ways){{has_first ? in : REACH_ABSENT, has_first ? REACH_ABSENT : in}};
    return (struct ways){
        {perhaps(in), finding_at(walk, first)->own == REACH_NO ? in : perhaps(in)}};
}

static void walk_part(struct walk *walk, uint32_t at, enum reach in) {
    const struct piece *piece = piece_at(walk, at);
    if (piece->kind == PIECE_ALL || piece->kind == PIECE_ANY) {
        walk_logic(walk, at, in, -1);
        return;
    }
    uint32_t arms[2] = {piece_at(walk, at + 1)->end};
    arms[1] = piece_at(walk, arms[0])->end;
    set_state(walk, at, in);
    struct ways ways = walk_choice(walk, at + 1, arms[0], arms[1], in);
    bool is_lost =
        finding_at(walk, piece_statement(walk->tree->file->pieces, at))->has_stray_branch;
    bool has_facts =
        (!is_lost && (finding_at(walk, arms[0])->own || finding_at(walk, arms[1])->own)) ||
        piece_at(walk, at + 1)->flags & (PIECE_IS_TRUE | PIECE_IS_FALSE) ||
        finding_at(walk, at + 1)->holds_branch;
    for (int i = 0; i < 2; i++) {
        // The compiler may have made a minimum or the like of it.
        if (!has_facts)
            ways.of[i] = !is_lost && is_in_plain_argument(walk, arms[i]) ? in : perhaps(in);
        // A compiler may give what is done with the result a place in the last arm.
        if (finding_at(walk, at + 1)->holds_branch && ways.of[i] != REACH_UNKNOWN)
            finding_at(walk, arms[i])->own = ways.of[i];
        walk_parts(walk, arms[i], settle(walk, arms[i], ways.of[i]));
    }
}

// The state of the first piece with facts that control comes to from here, with no branch between.
static enum reach first_fact(const struct walk *walk, uint32_t at, uint32_t end, uint32_t *found) {
    for (; at < end; at = piece_at(walk, at)->end) {
        const struct piece *piece = piece_at(walk, at);
        const struct finding *finding = finding_at(walk, at);
        *found = at;
        if (piece->flags & PIECE_IS_ROOT)
            continue;
        if (piece->kind == PIECE_LABEL || piece->kind == PIECE_TARGET)
            return REACH_NONE;
        if (finding->own)
            return finding->own;
        uint32_t inner;
        if (piece->kind == PIECE_BLOCK || piece->kind == PIECE_DO || piece->kind == PIECE_TRY)
            return first_fact(walk, at + 1, piece->end, &inner);
        if (piece->kind != PIECE_STATEMENT && piece->kind != PIECE_INERT)
            return REACH_NONE;
    }
    *found = end;
    return REACH_NONE;
}

static enum reach walk_sequence(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t looked_to = at;
    enum reach ahead = REACH_NONE;
    EACH_CHILD (child, walk->tree->file->pieces, at) {
        const struct piece *piece = piece_at(walk, child);
        if (piece->flags & PIECE_IS_ROOT)
            continue;
        bool is_label = piece->kind == PIECE_LABEL || piece->kind == PIECE_TARGET;
        if (is_label && !finding_at(walk, child)->own)
            in = best(in, piece->kind == PIECE_TARGET ? perhaps(walk->function) : REACH_ABSENT);
        if (child + is_label > looked_to)
            ahead = first_fact(walk, is_label ? piece->end : child, piece_at(walk, at)->end,
                               &looked_to);
        // What has no code cannot stop control, so it shares the state of the next that has.
        if (ahead > REACH_ABSENT && (in != REACH_ABSENT || is_label) &&
            (!walk->tree->use || (in == REACH_UNKNOWN && ahead == REACH_YES)))
            in = ahead;
        in = walk_statement(walk, child, in);
    }
    return in;
}

// Walks any initializer of an if, a loop or a switch. Returns its test.
static uint32_t walk_head(struct walk *walk, uint32_t at, enum reach *in) {
    if (piece_at(walk, at + 1)->kind == PIECE_TEST)
        return at + 1;
    *in = walk_statement(walk, at + 1, *in);
    return piece_at(walk, at + 1)->end;
}

static enum reach walk_if(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t test = walk_head(walk, at, &in), first = piece_at(walk, test)->end;
    uint32_t second = piece_at(walk, first)->end < piece_at(walk, at)->end
                          ? piece_at(walk, first)->end
                          : NO_PIECE;
    struct ways ways = walk_choice(walk, test, first, second, in);
    enum reach out = walk_statement(walk, first, ways.of[0]);
    return best(out, second == NO_PIECE ? ways.of[1] : walk_statement(walk, second, ways.of[1]));
}

static enum reach walk_loop(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t test = walk_head(walk, at, &in), step = piece_at(walk, test)->end;
    uint32_t body =
        piece_at(walk, step)->kind == PIECE_STATEMENT ? piece_at(walk, step)->end : step;
    struct ways ways = walk_choice(walk, test, body, NO_PIECE, in);
    enum reach turned = walk_statement(walk, body, ways.of[0]);
    if (step != body)
        walk_statement(walk, step, best(turned, walk->continued));
    return best(ways.of[1], walk->broke);
}

static enum reach walk_do(struct walk *walk, uint32_t at, enum reach in) {
    enum reach turned = walk_statement(walk, at + 1, in);
    uint32_t test = piece_at(walk, at + 1)->end;
    struct ways ways = walk_test(walk, test, best(turned, walk->continued), -1);
    return best(ways.of[0] ? ways.of[1] : finding_at(walk, test)->state, walk->broke);
}

static enum reach walk_switch(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t test = walk_head(walk, at, &in), body = piece_at(walk, test)->end;
    walk_test(walk, test, in, -1);
    enum reach out = walk_statement(walk, body, REACH_ABSENT), jumped = REACH_NONE;
    bool has_default = false;
    for (uint32_t i = body; i < piece_at(walk, at)->end; i++) {
        const struct piece *piece = piece_at(walk, i);
        has_default |= piece->kind == PIECE_LABEL && piece->flags & PIECE_IS_DEFAULT;
        jumped =
            best(jumped, piece->kind == PIECE_LABEL ? finding_at(walk, i)->ways[0] : REACH_NONE);
        if (piece->kind == PIECE_SWITCH)
            i = piece->end - 1;
    }
    return best(best(out, walk->broke), has_default          ? REACH_ABSENT
                                        : jumped == REACH_NO ? in
                                                             : perhaps(in));
}

static enum reach walk_breakable(struct walk *walk, uint32_t at, enum reach in) {
    enum piece_kind kind = piece_at(walk, at)->kind;
    enum reach broke = walk->broke, continued = walk->continued;
    walk->broke = walk->continued = REACH_ABSENT;
    enum reach out = kind == PIECE_SWITCH ? walk_switch(walk, at, in)
                     : kind == PIECE_DO   ? walk_do(walk, at, in)
                                          : walk_loop(walk, at, in);
    walk->broke = broke;
    walk->continued = best(continued, kind == PIECE_SWITCH ? walk->continued : REACH_NONE);
    return out;
}

static uint32_t last_child(const struct walk *walk, uint32_t at) {
    uint32_t last = at;
    EACH_CHILD (child, walk->tree->file->pieces, at)
        last = child;
    return last;
}

// A macro before a statement may be a loop, an `if` or a handler.
static enum reach walk_governed(struct walk *walk, uint32_t at, enum reach in) {
    uint32_t body = last_child(walk, at);
    const struct finding *finding = finding_at(walk, at);
    enum reach entered = finding_at(walk, body)->own;
    if (piece_at(walk, at)->kind == PIECE_HANDLER)
        return walk_statement(walk, body,
                              set_state(walk, at, best(best(finding->own, entered), REACH_ABSENT)));
    in = set_state(walk, at,
                   finding->own                  ? finding->own
                   : entered && !walk->tree->use ? entered
                                                 : in);
    walk_parts(walk, at, in);
    bool may_have_code = finding_at(walk, body)->holds_code || walk->tree->use;
    return best(walk_statement(walk, body, may_have_code ? perhaps(in) : REACH_ABSENT), in);
}

static enum reach walk_function(struct walk *walk, uint32_t at, enum reach in) {
    enum reach out = walk->function = in;
    walk_uses(walk, at, in);
    EACH_CHILD (child, walk->tree->file->pieces, at)
        out =
            walk_statement(walk, child, piece_at(walk, child)->kind == PIECE_STATEMENT ? in : out);
    return out;
}

static enum reach walk_simple(struct walk *walk, uint32_t at, enum reach in) {
    const struct piece *piece = piece_at(walk, at);
    const struct finding *finding = finding_at(walk, at);
    const struct use *use = walk->tree->use;
    enum reach out = walk_parts(walk, at, in);
    if (piece->kind == PIECE_BREAK)
        walk->broke = best(walk->broke, in);
    if (piece->kind == PIECE_CONTINUE)
        walk->continued = best(walk->continued, in);
    if (piece->kind >= PIECE_JUMP && piece->kind <= PIECE_CONTINUE)
        return REACH_ABSENT;
    if (finding->stopped)
        return at_most(out, REACH_NO);
    bool is_unplaced = piece->flags & PIECE_HAS_CALL && !finding->has_call;
    return use && use->may_have_stopped && is_unplaced ? perhaps(out) : out;
}

// Returns how far control came out at its end.
static enum reach walk_statement(struct walk *walk, uint32_t at, enum reach in) {
    enum piece_kind kind = piece_at(walk, at)->kind;
    if (kind == PIECE_HANDLER || kind == PIECE_GUARD)
        return walk_governed(walk, at, in);
    in = settle(walk, at, in);
    switch (kind) {
    case PIECE_INERT:
    case PIECE_TARGET:
    case PIECE_LABEL:
        return in;
    case PIECE_FUNCTION:
        return walk_function(walk, at, in);
    case PIECE_DEFINITION:
    case PIECE_ARGUMENT:
    case PIECE_BLOCK:
        return walk_sequence(walk, at, in);
    case PIECE_IF:
        return walk_if(walk, at, in);
    case PIECE_LOOP:
    case PIECE_DO:
    case PIECE_SWITCH:
        return walk_breakable(walk, at, in);
    case PIECE_TRY: {
        enum reach out = REACH_ABSENT;
        EACH_CHILD (child, walk->tree->file->pieces, at)
            out = best(out, walk_statement(walk, child, in));
        return out;
    }
    default:
        return walk_simple(walk, at, in);
    }
}

// Trees are in the order of their first facts, so that the function comes before its macros.
// Walking one may add others.
void form_walk(struct form *form) {
    struct walk walk = {.form = form, .function = REACH_UNKNOWN};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < form->trees.count; i++) {
            struct tree *tree = form->trees.items[i].value;
            enum piece_kind kind = piece_of(tree, tree->root)->kind;
            if (!tree->is_walked && (pass || (kind != PIECE_DEFINITION && kind != PIECE_ARGUMENT)))
                walk_tree(&walk, tree, REACH_ABSENT);
        }
    }
}
