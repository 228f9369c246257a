// Puts each fact on the piece that it lies in.
#include "cli/reach/form.h"

enum reach form_proves(const struct form *form, struct proof proof) {
    for (uint32_t i = 0; form->witnesses && i < proof.count; i++) {
        uint32_t index = form->table->witnesses[proof.first + i];
        if (index < form->witnesses->count && form->witnesses->values[index])
            return REACH_YES;
    }
    return proof.count ? REACH_NO : REACH_ABSENT;
}

struct tree *form_tree(struct form *form, struct frame *frame, const struct form_file *file,
                       uint32_t piece) {
    uint32_t root = piece_root(file->pieces, piece);
    const uintptr_t key[] = {(uintptr_t)frame, (uintptr_t)file->pieces, root};
    void **place = map_place(&form->trees, key, sizeof key);
    if (!*place) {
        size_t count = file->pieces->items[root].end - root;
        struct tree *tree = *place = xcalloc(1, sizeof *tree + count * sizeof(struct finding));
        *tree = (struct tree){.frame = frame, .file = file, .root = root};
    }
    return *place;
}

struct use *form_find_use(const struct form *form, const struct form_file *file, uint32_t token) {
    const uintptr_t key[] = {(uintptr_t)file->pieces, token};
    return map_get(&form->uses, key, sizeof key);
}

static struct use *add_use(struct form *form, const struct form_file *file, uint32_t piece,
                           uint32_t token) {
    const uintptr_t key[] = {(uintptr_t)file->pieces, token};
    void **place = map_place(&form->uses, key, sizeof key);
    if (!*place)
        *place = xmemdup(&(struct use){.file = file, .piece = piece, .token = token},
                         sizeof(struct use), sizeof(struct use));
    return *place;
}

static struct frame *frame_of(struct form *form, const struct fact *fact) {
    return fact->frame ? map_get(&form->numbered_frames, &fact->frame, sizeof fact->frame)
                       : &form->own;
}

// With only a line to go by, the fact is taken for the first piece that has code there.
static uint32_t find_token(const struct form *form, const struct fact *fact) {
    const struct pieces *pieces = form->files[fact->file].pieces;
    const struct source *source = pieces ? pieces->source : NULL;
    const struct token *token = source ? source_token_at(source, fact->line, fact->column) : NULL;
    if (!token || source_line(source, fact->line)->is_renumbered)
        return NO_PIECE;
    const struct token *end = source->tokens.items + source->tokens.count;
    for (const struct token *at = token; !fact->column && at < end && at->first_line == fact->line;
         at++) {
        uint32_t owner = pieces->owners[at - source->tokens.items];
        if (owner != NO_PIECE && token_is_code(at) &&
            (pieces->items[owner].kind != PIECE_FUNCTION || fact->kind == FACT_ENTRY))
            return at - source->tokens.items;
    }
    return token - source->tokens.items;
}

// The function that the compiler was in decides whose a fact is. Others get some too: the one that
// makes a lambda, for one, has facts in the lambda's heading.
static bool is_foreign(const struct form *form, const struct fact *fact, uint32_t piece) {
    const struct form_file *file = &form->files[fact->file];
    const struct piece *root = &file->pieces->items[piece_root(file->pieces, piece)];
    if (root->kind == PIECE_DEFINITION)
        return !fact->frame;
    if (root->kind != PIECE_FUNCTION || fact->frame || !fact->column)
        return false;
    const struct tree *function = form->function;
    if (!function || function->file->pieces != file->pieces)
        return true;
    // What the parser took for a function inside this one may be a block after a macro.
    const struct piece *own = piece_of(function, function->root);
    return root != own && (root->flags & PIECE_IS_LAMBDA || root < own || root->end > own->end);
}

static struct spot find_spot(struct form *form, const struct fact *fact) {
    const struct form_file *file = &form->files[fact->file];
    struct frame *frame = frame_of(form, fact);
    struct spot spot = {NULL, NO_PIECE, find_token(form, fact), false};
    if (!frame || spot.token == NO_PIECE ||
        (spot.piece = file->pieces->owners[spot.token]) == NO_PIECE)
        return spot;
    const struct piece *pieces = file->pieces->items;
    while (is_foreign(form, fact, spot.piece)) {
        const struct piece *root = &pieces[piece_root(file->pieces, spot.piece)];
        if (!(root->flags & PIECE_IS_LAMBDA) || root->parent == NO_PIECE)
            return spot;
        spot.piece = root->parent;
    }
    spot.tree = form_tree(form, frame, file, spot.piece);
    return spot;
}

// An expression among a macro's arguments goes with the use. Statements there have a root of their
// own, as a lambda has.
static bool goes_with_use(struct spot spot) {
    const struct piece *piece = piece_of(spot.tree, spot.piece);
    const struct piece *root = piece_of(spot.tree, spot.tree->root);
    if (root->kind == PIECE_ARGUMENT)
        return false;
    for (; piece != root && piece->kind >= PIECE_TEST; piece = piece_of(spot.tree, piece->parent))
        if (piece->kind == PIECE_CALL && piece != piece_of(spot.tree, spot.piece))
            return true;
    return false;
}

// What proves a part of a statement proves the statement.
static void add_proof(struct spot spot, enum reach reach, const struct fact *fact, bool stopped) {
    for (uint32_t at = spot.piece;; at = piece_of(spot.tree, at)->parent) {
        const struct piece *piece = piece_of(spot.tree, at);
        struct finding *finding = finding_of(spot.tree, at);
        finding->own = best(finding->own, reach);
        finding->has_code |= reach != REACH_ABSENT && !(fact->flags & FACT_JUMP);
        finding->has_call |= fact->kind == FACT_CALL;
        finding->stopped |= stopped;
        if (at == spot.tree->root)
            break;
        enum piece_kind above = piece_of(spot.tree, piece->parent)->kind;
        bool is_in_head = piece->kind == PIECE_STATEMENT &&
                          (above == PIECE_IF || above == PIECE_LOOP || above == PIECE_SWITCH);
        bool is_skipped_part = reach == REACH_ABSENT && !(fact->flags & FACT_IS_STATEMENT) &&
                               piece->first != piece_of(spot.tree, piece->parent)->first;
        // A macro may skip its arguments.
        is_skipped_part |=
            reach != REACH_YES && above == PIECE_CALL && finding_of(spot.tree, piece->parent)->uses;
        if ((piece->kind < PIECE_TEST && !is_in_head) || above == PIECE_DO || is_skipped_part)
            break;
    }
    for (uint32_t at = spot.piece;
         reach != REACH_ABSENT && !finding_of(spot.tree, at)->holds_code;) {
        finding_of(spot.tree, at)->holds_code = true;
        at = at == spot.tree->root ? at : piece_of(spot.tree, at)->parent;
    }
}

// The operand on one side of the operator at `token`; that is the last one if `token` is before it.
static uint32_t find_operand(const struct pieces *pieces, uint32_t logic, uint32_t token,
                             bool is_second) {
    uint32_t before = NO_PIECE, last = NO_PIECE;
    EACH_CHILD (child, pieces, logic) {
        before = last;
        last = child;
        if (before != NO_PIECE && pieces->items[before].last < token &&
            token < pieces->items[child].first)
            break;
    }
    return is_second ? last : before == logic + 1 ? before : NO_PIECE;
}

static uint32_t find_test(struct spot spot, const struct fact *fact) {
    const struct pieces *pieces = spot.tree->file->pieces;
    uint32_t at = spot.piece;
    if (fact->flags & FACT_IN_ARM) {
        while (at != spot.tree->root && pieces->items[at].kind != PIECE_ARM)
            at = pieces->items[at].parent;
        return at == spot.tree->root ? NO_PIECE : pieces->items[at].parent + 1;
    }
    // The `?` may stand for the condition before it.
    enum piece_kind own = pieces->items[at].kind;
    if (own == PIECE_CHOICE && fact->flags & FACT_MAY_BE_INSIDE)
        return at + 1;
    if (own != PIECE_CHOICE && fact->flags & FACT_IF_CHOICE)
        return NO_PIECE;
    if (fact->flags & (FACT_TESTS_FIRST | FACT_TESTS_SECOND) &&
        (!(fact->flags & FACT_IN_OPERAND) || own == PIECE_ALL || own == PIECE_ANY)) {
        // A compiler may have moved the `!` of `!(a && b)` inwards, and left only its place.
        if (token_is(&pieces->source->tokens.items[spot.token], "! not"))
            while (at < pieces->items[spot.piece].end - 1 &&
                   (pieces->items[at].first <= spot.token ||
                    (pieces->items[at].kind != PIECE_ALL && pieces->items[at].kind != PIECE_ANY)))
                at++;
        enum piece_kind kind = pieces->items[at].kind;
        if (kind == PIECE_ALL || kind == PIECE_ANY)
            return find_operand(pieces, at, spot.token, fact->flags & FACT_TESTS_SECOND);
        if (kind == PIECE_IF || kind == PIECE_LOOP || kind == PIECE_DO || kind == PIECE_CHOICE)
            EACH_CHILD (child, pieces, at)
                if (pieces->items[child].kind == PIECE_TEST)
                    return child;
        if (!(fact->flags & FACT_MAY_BE_INSIDE))
            return NO_PIECE;
        at = spot.piece;
    }
    while (at != spot.tree->root && pieces->items[at].kind > PIECE_TEST)
        at = pieces->items[at].parent;
    if (pieces->items[at].kind != PIECE_TEST)
        return NO_PIECE;
    enum piece_kind above = pieces->items[pieces->items[at].parent].kind;
    return fact->flags & FACT_IN_OPERAND && above != PIECE_ALL && above != PIECE_ANY ? NO_PIECE
                                                                                     : at;
}

// With no column, a branch is placed only if the line starts just one condition.
static uint32_t find_only_test(struct spot spot, uint32_t line) {
    const struct token *tokens = spot.tree->file->pieces->source->tokens.items;
    uint32_t found = NO_PIECE;
    for (uint32_t at = spot.piece; at < piece_of(spot.tree, spot.tree->root)->end &&
                                   tokens[piece_of(spot.tree, at)->first].first_line <= line;
         at++) {
        if (piece_of(spot.tree, at)->kind != PIECE_TEST ||
            tokens[piece_of(spot.tree, at)->first].first_line < line)
            continue;
        if (found != NO_PIECE || piece_of(spot.tree, at)->flags & PIECE_IS_COMPOUND)
            return NO_PIECE;
        found = at;
    }
    return found;
}

// Whether control goes on to the code that is written next if the test is true.
static bool leads_onward(const struct tree *tree, uint32_t test) {
    for (bool if_true = true;;) {
        const struct piece *above = piece_of(tree, piece_of(tree, test)->parent);
        if (above->kind != PIECE_ALL && above->kind != PIECE_ANY)
            return if_true;
        if (piece_of(tree, test)->end < above->end)
            return if_true == (above->kind == PIECE_ALL);
        test = above->parent;
        if (!(piece_of(tree, test)->flags & PIECE_IS_COMPOUND))
            return if_true;
        if_true ^= (piece_of(tree, test)->flags & PIECE_IS_NEGATED) != 0;
    }
}

// Whether the fact's first proof is of the test being false.
static bool is_swapped(const struct tree *tree, uint32_t test, const struct fact *fact,
                       uint32_t token) {
    const struct piece *arm = piece_of(tree, piece_of(tree, test)->end);
    if (fact->flags & FACT_ONWARD)
        return !leads_onward(tree, test);
    if (fact->flags & FACT_IS_BARE)
        return is_negation(
            tree->frame, tree->file,
            (struct argument){piece_of(tree, test)->first, piece_of(tree, test)->last + 1});
    enum piece_kind above = piece_of(tree, piece_of(tree, test)->parent)->kind;
    bool is_at_operator = fact->flags & (FACT_TESTS_FIRST | FACT_TESTS_SECOND | FACT_IN_OPERAND) &&
                          !(fact->flags & FACT_MAY_BE_INSIDE);
    if (above != PIECE_CHOICE)
        return is_at_operator && (above == PIECE_ANY) != ((fact->flags & FACT_IN_ANY) != 0);
    if (fact->flags & FACT_IN_ARM)
        return token > arm->last;
    return *fact->name && !has_name(tree->frame, tree->file,
                                    (struct argument){arm->first, arm->last + 1}, fact->name);
}

static void attach_branch(struct form *form, const struct fact *fact, struct spot spot) {
    enum reach ways[] = {form_proves(form, fact->proofs[0]), form_proves(form, fact->proofs[1])};
    uint32_t statement = piece_statement(spot.tree->file->pieces, spot.piece);
    if (!(fact->flags & FACT_VAGUE))
        spot.piece = fact->column ? find_test(spot, fact) : find_only_test(spot, fact->line);
    finding_of(spot.tree, statement)->has_stray_branch |=
        spot.piece == NO_PIECE && fact->flags == FACT_TESTS_FIRST &&
        !token_is(&spot.tree->file->pieces->source->tokens.items[spot.token], "&& || and or ! not");
    if (spot.piece == NO_PIECE && !fact->column && spot.tree->file->result)
        spot.tree->file->result->lacks_branches = true;
    if (spot.piece == NO_PIECE || piece_of(spot.tree, spot.piece)->kind != PIECE_TEST)
        return;
    struct finding *finding = finding_of(spot.tree, spot.piece);
    bool is_keyed = fact->flags & (FACT_TESTS_FIRST | FACT_TESTS_SECOND | FACT_VAGUE | FACT_IN_ARM |
                                   FACT_IN_OPERAND);
    if (!is_keyed && fact->flags & FACT_MAY_BE_INSIDE && finding->ways[0])
        return;
    add_proof(spot, best(ways[0], ways[1]), fact, false);
    // Of the branches that lie in a condition, the last one ends it. The others are a macro's.
    bool swaps = is_swapped(spot.tree, spot.piece, fact, spot.token);
    for (int i = 0; i < 2; i++)
        finding->ways[i] = best(is_keyed ? finding->ways[i] : REACH_NONE, ways[i ^ swaps]);
    for (uint32_t at = spot.piece;
         at != spot.tree->root && piece_of(spot.tree, at)->kind >= PIECE_TEST;
         at = piece_of(spot.tree, at)->parent)
        finding_of(spot.tree, at)->holds_branch = true;
}

// A compiler puts code that has no place of its own at the end of something else: the clean-ups of
// every way out of a block, the jump out of a loop, and the constructor of a base class.
static bool is_at_end(struct spot spot, const struct fact *fact) {
    const struct pieces *pieces = spot.tree->file->pieces;
    const struct token *token = &pieces->source->tokens.items[spot.token];
    const struct piece *statement = &pieces->items[piece_statement(pieces, spot.piece)];
    if (!fact->column)
        return false;
    if (!token_is(token, ") }"))
        return is_sign(token, ';') || (fact->flags & FACT_JUMP && spot.token > statement->first &&
                                       spot.token < statement->last && is_sign(token + 1, ';'));
    if (spot.token == statement->last && statement->parent != NO_PIECE &&
        pieces->items[statement->parent].kind == PIECE_FUNCTION)
        return true;
    return !(fact->kind == FACT_CALL && is_sign(token, ')')) &&
           !(fact->flags & FACT_IS_STATEMENT && statement->kind == PIECE_STATEMENT);
}

void attach_at(struct form *form, const struct fact *fact, struct spot spot) {
    const struct piece *piece = piece_of(spot.tree, spot.piece);
    const struct token *token = &spot.tree->file->pieces->source->tokens.items[spot.token];
    enum reach first = form_proves(form, fact->proofs[0]),
               second = form_proves(form, fact->proofs[1]);
    if (fact->kind == FACT_BRANCH) {
        attach_branch(form, fact, spot);
        return;
    }
    // A compiler may put what starts anywhere in an argument at the parameter.
    if (fact->flags & FACT_JUMP && first != REACH_YES &&
        find_argument(spot.tree->frame, spot.token).end)
        return;
    // In `if (CONSTANT) ;` nothing else shows which arm is there.
    if (fact->flags & FACT_JUMP && is_sign(token, ';') && piece->parent != NO_PIECE &&
        piece_of(spot.tree, piece->parent)->kind == PIECE_BLOCK &&
        piece_of(spot.tree, piece->parent)->first == spot.token) {
        spot.piece = piece->parent;
        add_proof(spot, first, fact, false);
        return;
    }
    if (is_at_end(spot, fact) || piece->kind == PIECE_INERT || piece->kind == PIECE_FUNCTION ||
        piece->kind == PIECE_DEFINITION || (piece->kind == PIECE_BLOCK && !is_sign(token, '{')))
        return;
    // At its first token, the piece may be a macro that holds the statement.
    if (fact->flags & FACT_IS_STATEMENT && spot.token != piece->first)
        spot.piece = piece_statement(spot.tree->file->pieces, spot.piece);
    add_proof(spot, first, fact,
              fact->kind == FACT_CALL && !(fact->flags & FACT_OPEN) && first == REACH_YES &&
                  second != REACH_YES);
    struct finding *finding = finding_of(spot.tree, spot.piece);
    if (fact->kind == FACT_LABEL && piece->kind == PIECE_LABEL && fact->column)
        finding->ways[0] = best(finding->ways[0], second);
}

// Returns false if no function ends there, as when a macro made it.
static bool attach_entry(struct form *form, const struct fact *fact) {
    const struct form_file *file = &form->files[fact->file];
    uint32_t token = find_token(form, fact);
    uint32_t piece = token == NO_PIECE ? NO_PIECE : file->pieces->owners[token];
    struct frame *frame = frame_of(form, fact);
    if (piece == NO_PIECE || !frame || fact->flags & FACT_VAGUE || !(fact->flags & FACT_IS_WRITTEN))
        return false;
    const struct piece *root = &file->pieces->items[piece_root(file->pieces, piece)];
    // A macro in a heading, such as TEST, may make other functions too.
    if (fact->column && file->pieces->items[piece].kind == PIECE_FUNCTION &&
        !(root->flags & PIECE_IS_LAMBDA) && !(fact->flags & FACT_IS_START))
        return false;
    // One that is all on the line of `= default`, or of Fortran's heading, has no body to walk.
    if (root->kind != PIECE_FUNCTION && root->kind != PIECE_STATEMENT)
        return false;
    struct tree *tree = form_tree(form, frame, file, piece);
    tree->findings[0].own = best(tree->findings[0].own, form_proves(form, fact->proofs[0]));
    tree->findings[0].has_code = true;
    if (!fact->frame && root->kind == PIECE_FUNCTION)
        form->function = tree;
    return true;
}

struct frame *form_frame_at(const struct form *form, const struct frame *parent,
                            const struct form_file *file, uint32_t token) {
    const uintptr_t key[] = {(uintptr_t)parent, (uintptr_t)file->pieces, token, 0};
    return map_get(&form->frames, key, sizeof key);
}

struct frame *form_add_frame(struct form *form, struct frame *parent,
                             const struct form_file *site_file, struct spot site,
                             const struct form_file *file, const struct source_macro *macro) {
    // One token may be expanded twice, as when it names a macro that only names another.
    const uintptr_t key[] = {(uintptr_t)parent, (uintptr_t)site_file->pieces, site.token,
                             form_frame_at(form, parent, site_file, site.token) ? form->frames.count
                                                                                : 0};
    struct frame *frame = *map_place(&form->frames, key, sizeof key) = xcalloc(1, sizeof *frame);
    *frame = (struct frame){file,         macro,
                            parent,       .next_child = parent->first_child,
                            .site = site, .site_file = site_file};
    parent->first_child = frame;
    if (site.tree) {
        frame->next_use = finding_of(site.tree, site.piece)->uses;
        finding_of(site.tree, site.piece)->uses = frame;
    }
    uint32_t root =
        macro ? file->pieces->definitions[macro - file->pieces->source->macros.items] : NO_PIECE;
    frame->tree = root == NO_PIECE ? NULL : form_tree(form, frame, file, root);
    return frame;
}

static const struct source_macro *macro_at(const struct form *form, const struct fact *definition) {
    const struct pieces *pieces = form->files[definition->file].pieces;
    uint32_t number = pieces ? source_line(pieces->source, definition->line)->macro : 0;
    return number ? &pieces->source->macros.items[number - 1] : NULL;
}

static void add_selected_macro(struct form *form, const struct fact *definition) {
    uintptr_t macro = (uintptr_t)macro_at(form, definition);
    *map_place(&form->selected_macros, &macro, sizeof macro) = form;
}

static void add_frame(struct form *form, const struct fact *expansion) {
    const struct fact *definition = expansion + 1;
    struct frame *parent = frame_of(form, expansion);
    if (!parent || definition->kind != FACT_DEFINITION || frame_of(form, definition) ||
        !form->files[expansion->file].pieces)
        return;
    const struct form_file *file = &form->files[definition->file];
    const struct source_macro *macro = macro_at(form, definition);
    const struct form_file *site_file = &form->files[expansion->file];
    struct spot site = find_spot(form, expansion);
    // One in a lambda is no part of the statement that makes the lambda.
    if (site.tree && site.piece != site_file->pieces->owners[site.token])
        site.tree = NULL;
    // A file that is included in a body is the function's own text.
    struct frame *frame = file->pieces && !macro
                              ? parent
                              : form_add_frame(form, parent, site_file, site, file, macro);
    *map_place(&form->numbered_frames, &definition->frame, sizeof definition->frame) = frame;
}

static void attach_fact(struct form *form, const struct fact *fact) {
    if (fact->kind == FACT_ENTRY && (attach_entry(form, fact) || !(fact->flags & FACT_IS_WRITTEN)))
        return;
    if (fact->flags & FACT_IS_START)
        return;
    struct spot spot = find_spot(form, fact);
    if (fact->flags & FACT_VAGUE && spot.piece != NO_PIECE)
        ARRAY_ADD(&add_use(form, &form->files[fact->file], spot.piece, spot.token)->facts, fact);
    // With only lines to go by, a piece with no fact may still have code.
    static const struct use by_lines;
    if (spot.tree && !fact->column)
        spot.tree->use = &by_lines;
    if (!spot.tree || (fact->flags & FACT_IN_ARGUMENT && goes_with_use(spot)))
        return;
    if (fact->flags & FACT_VAGUE ? fact->kind == FACT_ENTRY || fact->kind == FACT_REACH
                                 : fact->kind != FACT_ENTRY)
        attach_at(form, fact, spot);
}

void form_attach(struct form *form, const struct fact *first, const struct fact *end) {
    for (const struct fact *fact = first; fact < end; fact++)
        if (fact->kind == FACT_EXPANSION && fact + 1 < end)
            add_frame(form, fact);
        else if (fact->kind == FACT_DEFINITION && fact->flags & FACT_SELECTED)
            add_selected_macro(form, fact);
        else if (fact->kind < FACT_EXPANSION)
            attach_fact(form, fact);
    for (struct frame *frame = form->own.first_child; frame; frame = frame->next_child) {
        struct use *use = form_find_use(form, frame->site_file, frame->site.token);
        if (use)
            use->frame = frame;
    }
    ARRAY_EACH (entry, &form->uses)
        use_place_facts(form, entry->value);
}

static void free_use(void *use) {
    ARRAY_FREE(&((struct use *)use)->facts);
    free(use);
}

void form_free(struct form *form) {
    map_free(&form->frames, free);
    map_free(&form->numbered_frames, NULL);
    map_free(&form->selected_macros, NULL);
    map_free(&form->trees, free);
    map_free(&form->uses, free_use);
}
