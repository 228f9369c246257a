// Finds the pieces for facts that only lie somewhere in the use of a macro, or in an initializer.
//
//     LOCKED(if (n) puts("a"); else puts("b"););
//
// A compiler may give all of this one place. So the use is read as the preprocessor would expand
// it. The second call of `puts` is then the second that is written, and the only branch is the only
// condition. If the numbers differ, nothing is placed.
#include "cli/reach/form.h"

// Of the tokens of one expansion, and of macros within macros.
enum { TOKEN_LIMIT = 1 << 20, DEPTH_LIMIT = 200 };

struct spots {
    ARRAY_FIELDS(struct spot);
};

struct expander {
    struct form *form;
    struct use *use;
    struct map calls; // from a name to its struct spots
    struct spots tests, labels;
    struct spot parameter; // the innermost one whose argument is being read
    size_t token_count;
    unsigned depth;
    bool ended_in_logic; // the last macro or parameter was made of && or ||
};

// A function in the use has facts of its own.
static bool is_elsewhere(const struct use *use, const struct frame *frame,
                         const struct pieces *pieces, uint32_t piece) {
    uint32_t root = piece_root(pieces, piece);
    while (pieces->items[root].kind == PIECE_ARGUMENT)
        root = piece_root(pieces, pieces->items[root].parent);
    bool is_inner =
        pieces->items[root].kind == PIECE_FUNCTION && (frame->macro || root > use->piece);
    if (!use->function)
        return is_inner;
    return !is_inner ? !frame->macro && use->function->frame == frame
                     : root != use->function->root || frame != use->function->frame;
}

static bool is_given_to_macro(const struct form *form, const struct frame *frame,
                              const struct form_file *file, uint32_t at) {
    const struct piece *pieces = file->pieces->items;
    while (pieces[at].kind >= PIECE_TEST)
        if (pieces[at = pieces[at].parent].kind == PIECE_CALL &&
            form_frame_at(form, frame, file, pieces[at].first))
            return true;
    return false;
}

// An expression among a macro's arguments goes with the use. Its facts are only counted.
static struct spot spot_at(struct expander *expander, struct frame *frame,
                           const struct form_file *file, uint32_t piece, uint32_t token,
                           bool in_argument) {
    uint32_t root = piece_root(file->pieces, piece);
    enum piece_kind kind = file->pieces->items[root].kind;
    bool has_own_state =
        kind == PIECE_ARGUMENT ||
        (frame->is_guessed && !is_given_to_macro(expander->form, frame, file, piece)) ||
        (frame->macro ? !in_argument : root > expander->use->piece || !in_argument);
    struct tree *tree = has_own_state ? form_tree(expander->form, frame, file, piece) : NULL;
    if (tree && (frame->macro || root > expander->use->piece))
        tree->use = expander->use;
    return (struct spot){tree, piece, token, false};
}

// Then a conditional has left the definition out.
static bool is_called_instead(const struct use *use, const struct source *source,
                              const struct source_macro *macro) {
    const struct token *name = &source->tokens.items[macro->name];
    for (uint32_t i = macro->body; i < macro->end; i++)
        if (same_text(name, &source->tokens.items[i]))
            return false;
    ARRAY_EACH (fact, &use->facts)
        if (*(*fact)->name && token_is(name, (*fact)->name))
            return true;
    return false;
}

// A compiler may say nothing of a macro in an initializer, or in the arguments of another.
static struct frame *guess_frame(struct expander *expander, struct frame *frame,
                                 const struct form_file *file, uint32_t token) {
    const struct token *name = &file->pieces->source->tokens.items[token];
    for (const struct frame *outer = frame; outer; outer = outer->parent)
        if (outer->macro &&
            same_text(name, &outer->file->pieces->source->tokens.items[outer->macro->name]))
            return NULL;
    for (size_t i = 0; name->type == TOKEN_WORD && i < expander->form->file_count; i++) {
        const struct form_file *other = &expander->form->files[i];
        const struct source_macro *macro =
            other->pieces ? map_get(other->macros, name->text, name->length) : NULL;
        if (!macro || is_called_instead(expander->use, other->pieces->source, macro) ||
            (macro->body > macro->name + 1 &&
             (token + 1 == file->pieces->source->tokens.count || !is_sign(name + 1, '('))))
            continue;
        uint32_t piece = file->pieces->owners[token];
        struct spot site = {piece == NO_PIECE ? NULL
                                              : form_tree(expander->form, frame, file, piece),
                            piece, token, false};
        struct frame *guessed = form_add_frame(expander->form, frame, file, site, other, macro);
        guessed->is_guessed = true;
        return guessed;
    }
    return NULL;
}

static bool expand(struct expander *expander, struct frame *frame, const struct form_file *file,
                   struct argument tokens, bool in_argument);

// Returns the last token of the use.
static uint32_t expand_frame(struct expander *expander, struct frame *frame, uint32_t end,
                             bool in_argument) {
    const struct source *source = frame->site_file->pieces->source;
    frame->use = expander->use;
    if (frame->tree)
        frame->tree->use = expander->use;
    if (!frame->macro)
        return frame->site.token;
    expander->ended_in_logic = expand(expander, frame, frame->file,
                                      (struct argument){frame->macro->body, frame->macro->end},
                                      in_argument && frame->is_guessed);
    uint32_t last = frame->site.token;
    int depth = 0;
    while (frame->macro->body > frame->macro->name + 1 && last + 1 < end) {
        const struct token *token = &source->tokens.items[++last];
        depth += is_sign(token, '(') - is_sign(token, ')');
        if (depth <= 0)
            break;
    }
    return last;
}

static void expand_argument(struct expander *expander, struct frame *frame, uint32_t token,
                            struct argument argument, bool in_argument) {
    struct spot outer = expander->parameter;
    uint32_t owner = frame->file->pieces->owners[token];
    struct spot own = owner == NO_PIECE
                          ? outer
                          : spot_at(expander, frame, frame->file, owner, token, in_argument);
    expander->parameter = own.tree ? own : outer;
    expander->ended_in_logic = expand(expander, frame->parent, frame->site_file, argument, true);
    expander->parameter = outer;
}

// One in an expression among the arguments tells of the piece that has the parameter, if it was
// made.
static void add_call(struct expander *expander, struct spot spot, const struct token *name) {
    void **place = map_place(&expander->calls, name->text, name->length);
    if (!*place)
        *place = xcalloc(1, sizeof(struct spots));
    ARRAY_ADD((struct spots *)*place, spot.tree ? spot : expander->parameter)->is_partial =
        !spot.tree;
}

struct open_call {
    struct spot spot;
    const struct token *name;
    int depth;
};

struct open_calls {
    ARRAY_FIELDS(struct open_call);
    int depth; // of parentheses
};

// A call is made after those in its arguments. A NULL token ends them all.
static void close_calls(struct expander *expander, struct open_calls *open,
                        const struct token *token) {
    open->depth += token ? is_sign(token, '(') - is_sign(token, ')') : 0;
    while (open->count &&
           (!token || (is_sign(token, ')') && open->items[open->count - 1].depth >= open->depth))) {
        const struct open_call *call = &open->items[--open->count];
        add_call(expander, call->spot, call->name);
    }
}

// Whether only brackets and `!` lie between the piece's ends and these tokens.
static bool is_all_of(const struct pieces *pieces, const struct piece *piece,
                      struct argument tokens) {
    for (uint32_t i = piece->first; i <= piece->last;
         i = i + 1 == tokens.first ? tokens.end : i + 1)
        if ((i < tokens.first || i >= tokens.end) &&
            !token_is(&pieces->source->tokens.items[i], "( ) ! while"))
            return false;
    return true;
}

// A condition is decided at its last token, after those inside it. `inner` was a macro or a
// parameter.
static void add_tests(struct expander *expander, struct frame *frame, const struct form_file *file,
                      uint32_t token, struct argument tokens, struct argument logic) {
    const struct pieces *pieces = file->pieces;
    for (uint32_t at = pieces->owners[token]; at != NO_PIECE && pieces->items[at].last == token &&
                                              pieces->items[at].first >= tokens.first;
         at = pieces->items[at].parent) {
        const struct piece *piece = &pieces->items[at];
        if (piece->kind == PIECE_LABEL)
            ARRAY_ADD(&expander->labels, spot_at(expander, frame, file, at, token, true));
        if (piece->kind == PIECE_TEST && pieces->items[piece->parent].kind != PIECE_SWITCH &&
            !(piece->flags & (PIECE_IS_COMPOUND | PIECE_IS_TRUE | PIECE_IS_FALSE)) &&
            !(logic.end && is_all_of(pieces, piece, logic)))
            ARRAY_ADD(
                &expander->tests,
                spot_at(expander, frame, file, at, token,
                        pieces->items[expander->use->piece].kind == PIECE_CALL || frame->macro));
    }
}

// Whether the tokens are one expression that is made of && or ||.
static bool is_logic(const struct pieces *pieces, struct argument tokens, struct argument logic) {
    const struct piece whole = {.first = tokens.first, .last = tokens.end - 1};
    if (logic.end && is_all_of(pieces, &whole, logic))
        return true;
    for (uint32_t i = tokens.first; i < tokens.end; i++) {
        const struct piece *piece =
            pieces->owners[i] == NO_PIECE ? NULL : &pieces->items[pieces->owners[i]];
        if (piece && (piece->kind == PIECE_ALL || piece->kind == PIECE_ANY) &&
            is_all_of(pieces, &whole, (struct argument){piece->first, piece->last + 1}))
            return true;
    }
    return false;
}

// The compiler has placed the branches of a definition itself, so only those `in_argument` are
// left. Returns whether the tokens are made of && or ||.
static bool expand(struct expander *expander, struct frame *frame, const struct form_file *file,
                   struct argument tokens, bool in_argument) {
    const struct pieces *pieces = file->pieces;
    struct argument logic = {0, 0};
    struct open_calls open = {0};
    expander->depth++;
    for (uint32_t i = tokens.first;
         i < tokens.end && expander->token_count++ < TOKEN_LIMIT && expander->depth < DEPTH_LIMIT;
         i++) {
        const struct token *token = &pieces->source->tokens.items[i];
        uint32_t owner = pieces->owners[i], first = i;
        if (owner != NO_PIECE && pieces->items[owner].flags & PIECE_IS_DEAD)
            continue;
        struct argument argument = find_argument(frame, i);
        struct frame *child = form_frame_at(expander->form, frame, file, i);
        if (!child && !argument.end && in_argument && expander->use->frame)
            child = guess_frame(expander, frame, file, i);
        bool is_own = owner != NO_PIECE && !is_elsewhere(expander->use, frame, pieces, owner);
        expander->ended_in_logic = false;
        if (argument.end && (is_own || owner == NO_PIECE))
            expand_argument(expander, frame, i, argument, in_argument);
        else if (child)
            i = expand_frame(expander, child, tokens.end, in_argument);
        else if (is_own && token->type == TOKEN_WORD &&
                 (token_is(token, "throw") || (pieces->items[owner].kind == PIECE_CALL &&
                                               i + 1 < tokens.end && token_is(token + 1, "( <"))))
            ARRAY_ADD(&open,
                      {spot_at(expander, frame, file, owner, i, in_argument), token, open.depth});
        close_calls(expander, &open, token);
        if (expander->ended_in_logic)
            logic = (struct argument){first, i + 1};
        if (in_argument && is_own)
            add_tests(expander, frame, file, i, tokens, logic);
    }
    close_calls(expander, &open, NULL);
    ARRAY_FREE(&open);
    expander->depth--;
    return tokens.end > tokens.first && is_logic(pieces, tokens, logic);
}

struct fact_list {
    ARRAY_FIELDS(const struct fact *);
};

// A macro whose definition is not known may use its argument more than once.
static bool place_in_order(struct form *form, const struct use *use, const struct fact_list *facts,
                           const struct spots *spots) {
    if (!spots || !spots->count ||
        (use->frame ? facts->count != spots->count : facts->count % spots->count))
        return false;
    for (size_t i = 0; i < facts->count; i++)
        if (spots->items[i % spots->count].tree &&
            (!spots->items[i % spots->count].is_partial ||
             form_proves(form, facts->items[i]->proofs[0]) == REACH_YES))
            attach_at(form, facts->items[i], spots->items[i % spots->count]);
    return true;
}

static void free_list(void *list) {
    free(((struct fact_list *)list)->items);
    free(list);
}

static void place_calls(struct form *form, struct use *use, const struct map *calls) {
    struct map by_name = {0};
    ARRAY_EACH (fact, &use->facts) {
        void **place = (*fact)->kind == FACT_CALL ? map_place_text(&by_name, (*fact)->name) : NULL;
        if (place && !*place)
            *place = xcalloc(1, sizeof(struct fact_list));
        if (place)
            ARRAY_ADD((struct fact_list *)*place, *fact);
    }
    ARRAY_EACH (entry, &by_name) {
        const struct fact_list *facts = entry->value;
        const struct spots *spots = map_get_text(calls, entry->key);
        bool is_placed = place_in_order(form, use, facts, spots);
        for (size_t i = 0; i < facts->count; i++)
            use->may_have_stopped |= !(is_placed && spots->items[i % spots->count].tree) &&
                                     form_proves(form, facts->items[i]->proofs[0]) == REACH_YES &&
                                     form_proves(form, facts->items[i]->proofs[1]) != REACH_YES;
    }
    map_free(&by_name, free_list);
}

static void place_ways(struct form *form, const struct use *use, enum fact_kind kind,
                       const struct spots *spots) {
    struct fact_list facts = {0};
    ARRAY_EACH (fact, &use->facts)
        if ((*fact)->kind == kind)
            ARRAY_ADD(&facts, *fact);
    // The last may be that of the condition which the use stands in.
    if (use->frame && use->frame->is_guessed && facts.count == spots->count + 1)
        facts.count--;
    place_in_order(form, use, &facts, spots);
    ARRAY_FREE(&facts);
}

// The function is one of those in the arguments, unless the macro's definition has it.
static void place_entry(struct form *form, struct use *use, const struct fact *entry) {
    const struct pieces *pieces = use->file->pieces;
    ARRAY_EACH (each, &form->trees) {
        struct tree *tree = each->value;
        if (tree->frame != &form->own && piece_of(tree, tree->root)->kind == PIECE_FUNCTION &&
            tree->findings[0].own)
            use->function = tree;
    }
    size_t count = 0;
    for (uint32_t at = use->piece + 1; !use->function && at < pieces->items[use->piece].end; at++)
        count += pieces->items[at].kind == PIECE_FUNCTION;
    enum reach entered = form_proves(form, entry->proofs[0]);
    for (uint32_t at = use->piece + 1; count && at < pieces->items[use->piece].end; at++) {
        if (pieces->items[at].kind != PIECE_FUNCTION)
            continue;
        struct tree *tree = form_tree(form, &form->own, use->file, at);
        tree->findings[0].own = count > 1 && entered == REACH_YES ? REACH_UNKNOWN : entered;
        tree->use = use;
        use->function = count == 1 ? tree : NULL;
    }
}

void use_place_facts(struct form *form, struct use *use) {
    const struct piece *piece = &use->file->pieces->items[use->piece];
    struct expander expander = {.form = form, .use = use};
    if (use->facts.items[0]->kind == FACT_ENTRY)
        place_entry(form, use, use->facts.items[0]);
    // With the entry alone, its other facts have exact places.
    if (use->facts.count == 1 && use->facts.items[0]->kind == FACT_ENTRY)
        return;
    if (!use->frame && form->selected_macros.count)
        use->frame = guess_frame(&expander, &form->own, use->file, use->token);
    if (use->frame)
        expand_frame(&expander, use->frame, piece->last + 1, use->frame->is_guessed);
    else
        expand(&expander, &form->own, use->file,
               (struct argument){piece->first + (piece->kind == PIECE_CALL), piece->last + 1},
               true);
    place_calls(form, use, &expander.calls);
    place_ways(form, use, FACT_BRANCH, &expander.tests);
    place_ways(form, use, FACT_LABEL, &expander.labels);
    map_free(&expander.calls, free_list);
    ARRAY_FREE(&expander.tests);
    ARRAY_FREE(&expander.labels);
}
