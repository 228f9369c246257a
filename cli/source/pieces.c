// Chooses the tokens to read, pairs their brackets, and has the file and each macro parsed.
#include "cli/base/map.h"
#include "cli/source/parser.h"

const struct token *token_at(const struct parser *parser, uint32_t at) {
    static const struct token none = {.text = ""};
    return at < parser->tokens.count
               ? &parser->pieces->source->tokens.items[parser->tokens.items[at]]
               : &none;
}

uint32_t find_outside_groups(const struct parser *parser, uint32_t at, uint32_t end,
                             const char *words) {
    while (at < end && !one_of_at(parser, at, words))
        at = past(parser, at);
    return at < end ? at : end;
}

uint32_t past_attributes(const struct parser *parser, uint32_t at, uint32_t end) {
    while (at < end) {
        if (sign_at(parser, at, '[') && sign_at(parser, at + 1, '['))
            at = past(parser, at);
        else if (one_of_at(parser, at, "__attribute__ __attribute _Pragma __pragma"))
            at = past(parser, at + 1);
        else if (one_of_at(parser, at, "__extension__"))
            at++;
        else
            return at;
    }
    return end;
}

// Until it is closed, a piece's `first` is a position. Closing leaves the end's in `last`.
uint32_t piece_open(struct parser *parser, enum piece_kind kind, uint32_t flags, uint32_t at) {
    ARRAY_ADD(parser->pieces, {kind, flags, at, at, parser->open, 0});
    parser->depth++;
    return parser->open = parser->pieces->count - 1;
}

uint32_t piece_close(struct parser *parser, uint32_t end) {
    struct pieces *pieces = parser->pieces;
    struct piece *piece = &pieces->items[parser->open];
    piece->end = pieces->count;
    piece->last = end;
    uint32_t child = parser->open + 1;
    for (uint32_t at = piece->first; at < end && at < parser->tokens.count;) {
        if (child < piece->end && pieces->items[child].first <= at) {
            at = pieces->items[child].last > at ? pieces->items[child].last : at;
            child = pieces->items[child].end;
        } else {
            pieces->owners[parser->tokens.items[at++]] = parser->open;
        }
    }
    if (piece->parent != NO_PIECE && !(piece->flags & PIECE_IS_ROOT))
        pieces->items[piece->parent].flags |= piece->flags & PIECE_HAS_CALL;
    parser->open = piece->parent;
    parser->depth--;
    return end;
}

uint32_t piece_add(struct parser *parser, enum piece_kind kind, uint32_t at, uint32_t end) {
    piece_open(parser, kind, 0, at);
    return piece_close(parser, end);
}

struct opener {
    uint32_t at;
    bool has_logic; // a `<` with && or the like after it, which is then probably a comparison
};

// Whether the `>` can close the arguments of a template.
static bool closes_angle(const struct parser *parser, const struct opener *opener, uint32_t at) {
    return !opener->has_logic || one_of_at(parser, opener->at - 1, "template") ||
           one_of_at(parser, at + 1, ":: { } , ; > ) && ||") ||
           (sign_at(parser, at + 1, '(') && sign_at(parser, at + 2, ')'));
}

static void pair_brackets(struct parser *parser) {
    ARRAY(struct opener) open = {0};
    parser->partners = resize_array(parser->partners, parser->tokens.count + 1, sizeof(uint32_t));
    for (uint32_t at = 0; at < parser->tokens.count; at++) {
        const struct token *token = token_at(parser, at);
        parser->partners[at] = at;
        if (token->type != TOKEN_SIGN)
            continue;
        while (open.count && sign_at(parser, open.items[open.count - 1].at, '<') &&
               (closes_bracket(token) || is_sign(token, ';')))
            open.count--;
        struct opener *top = open.count ? &open.items[open.count - 1] : NULL;
        if (opens_bracket(token) || (is_sign(token, '<') && word_at(parser, at - 1) &&
                                     !one_of_at(parser, at - 1, "operator"))) {
            ARRAY_ADD(&open, {at, false});
        } else if (top && is_sign(token, '>') && sign_at(parser, top->at, '<')) {
            parser->partners[top->at] = closes_angle(parser, top, at) ? at : top->at;
            open.count--;
        } else if (top && closes_bracket(token)) {
            parser->partners[top->at] = at;
            open.count--;
        } else if (top && token_is(token, "&& || ?") && !one_of_at(parser, at + 1, "> , .")) {
            top->has_logic = true;
        }
    }
    ARRAY_FREE(&open);
}

// Turns the positions in the pieces from this one on into numbers of tokens.
static void number_tokens(const struct parser *parser, size_t first_piece) {
    uint32_t most = parser->tokens.count - 1;
    for (size_t i = first_piece; i < parser->pieces->count; i++) {
        struct piece *piece = &parser->pieces->items[i];
        uint32_t last = piece->last > piece->first ? piece->last - 1 : piece->first;
        piece->first = parser->tokens.items[piece->first < most ? piece->first : most];
        piece->last = parser->tokens.items[last < most ? last : most];
    }
}

// Of the choices of a conditional that do not fit together, only one is read.
static bool *choose_groups(const struct source *source, const uint8_t *known) {
    size_t count = source->groups.count;
    bool *is_read = xcalloc(count + 1, sizeof *is_read), *is_decided = xcalloc(count + 1, 1);
    bool *has_lopsided = xcalloc(count + 1, 1);
    for (size_t i = 1; known && i <= count; i++)
        is_decided[source->groups.items[i - 1].first_choice] |= known[i] == GROUP_READ;
    is_read[0] = true;
    for (size_t i = 1; i <= count; i++) {
        const struct source_group *group = &source->groups.items[i - 1];
        bool fits = !group->is_lopsided || (!group->is_if_0 && !has_lopsided[group->first_choice]);
        is_read[i] =
            is_read[group->parent] &&
            (known && known[i] ? known[i] == GROUP_READ : fits && !is_decided[group->first_choice]);
        has_lopsided[group->first_choice] |= is_read[i] && group->is_lopsided;
    }
    free(is_decided);
    free(has_lopsided);
    return is_read;
}

// Whether the macro has a statement, a call, or an operand that can be skipped. What looks like a
// call may be a row of a table, as in `X(red) X(green)`, or another macro that is data.
static bool is_code(const struct parser *parser, size_t first_piece, const struct map *data) {
    const struct pieces *pieces = parser->pieces;
    size_t rows = 0;
    for (size_t i = first_piece; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        const struct token *token = token_at(parser, piece->first);
        if (piece->kind == PIECE_CALL) {
            bool is_row = is_parameter_at(parser, piece->first);
            rows += is_row;
            if (!is_row && !map_get(data, token->text, token->length))
                return true;
        } else if (piece->kind == PIECE_STATEMENT) {
            if (!(piece->flags & PIECE_MAY_BE_IDLE) && sign_at(parser, piece->last - 1, ';'))
                return true;
        } else if (piece->kind != PIECE_INERT && piece->kind != PIECE_BLOCK &&
                   piece->kind != PIECE_GUARD) {
            return true;
        }
    }
    return rows == 1;
}

static bool is_lone_call(const struct parser *parser, uint32_t root) {
    for (size_t i = root + 2; i < parser->pieces->count; i++)
        if (parser->pieces->items[i].kind != PIECE_CALL)
            return false;
    return parser->pieces->items[root + 1].kind == PIECE_STATEMENT &&
           !sign_at(parser, parser->tokens.count - 1, ';');
}

static void parse_macros(struct parser *parser) {
    struct pieces *pieces = parser->pieces;
    const struct source *source = pieces->source;
    struct map data = {0};
    ARRAY_EACH (macro, &source->macros) {
        parser->tokens.count = 0;
        parser->macro = macro;
        for (uint32_t i = macro->body; i < macro->end; i++)
            ARRAY_ADD(&parser->tokens, i);
        uint32_t root = NO_PIECE;
        if (parser->tokens.count) {
            pair_brackets(parser);
            root = piece_open(parser, PIECE_DEFINITION, PIECE_IS_ROOT, 0);
            parse_statements(parser, 0, parser->tokens.count);
            piece_close(parser, parser->tokens.count);
        }
        if (root != NO_PIECE && is_code(parser, root + 1, &data)) {
            // With no parameters, a lone call may be a constant that another macro makes.
            struct piece *first = &pieces->items[root + 1];
            if (macro->body == macro->name + 1 && is_lone_call(parser, root))
                first->flags |= PIECE_MAY_BE_IDLE, first[-1].flags |= PIECE_MAY_BE_IDLE;
            number_tokens(parser, root);
        } else {
            const struct token *name = &source->tokens.items[macro->name];
            *map_place(&data, name->text, name->length) = (void *)macro;
            memset(pieces->owners + macro->body, 0xff, parser->tokens.count * sizeof(uint32_t));
            pieces->count = root == NO_PIECE ? pieces->count : root;
            root = NO_PIECE;
        }
        pieces->definitions[macro - source->macros.items] = root;
    }
    map_free(&data, NULL);
}

// With no more structure than this, each statement stands for itself.
static void parse_fortran(struct parser *parser) {
    for (uint32_t at = 0, end; at < parser->tokens.count; at = end) {
        for (end = at + 1; token_at(parser, end)->column == 2;)
            end++;
        piece_open(parser, word_at(parser, at) ? PIECE_STATEMENT : PIECE_INERT, PIECE_IS_ROOT, at);
        piece_close(parser, end);
    }
}

void pieces_find(struct pieces *pieces, const struct source *source, const uint8_t *groups) {
    *pieces = (struct pieces){
        .source = source,
        .owners = resize_array(NULL, source->tokens.count + 1, sizeof(uint32_t)),
        .definitions = resize_array(NULL, source->macros.count + 1, sizeof(uint32_t)),
        .is_read = choose_groups(source, groups),
    };
    memset(pieces->owners, 0xff, source->tokens.count * sizeof(uint32_t));
    struct parser parser = {.pieces = pieces, .open = NO_PIECE};
    ARRAY_EACH (token, &source->tokens) {
        const struct source_line *line = source_line(source, token->first_line);
        if (!line->macro && pieces->is_read[line->group])
            ARRAY_ADD(&parser.tokens, token - source->tokens.items);
    }
    if (source->is_fortran) {
        parse_fortran(&parser);
    } else {
        pair_brackets(&parser);
        for (uint32_t at = 0; at < parser.tokens.count;)
            at = parse_declaration(&parser, at, parser.tokens.count, SCOPE_FILE);
    }
    number_tokens(&parser, 0);
    parse_macros(&parser);
    ARRAY_FREE(&parser.tokens);
    free(parser.partners);
}

void pieces_free(struct pieces *pieces) {
    free(pieces->items);
    free(pieces->owners);
    free(pieces->definitions);
    free(pieces->is_read);
    *pieces = (struct pieces){0};
}

bool token_is_code(const struct token *token) {
    return token->type == TOKEN_LITERAL ||
           (token->type == TOKEN_WORD && !token_is(token, "else do try and or not"));
}

uint32_t piece_root(const struct pieces *pieces, uint32_t piece) {
    while (!(pieces->items[piece].flags & PIECE_IS_ROOT) && pieces->items[piece].parent != NO_PIECE)
        piece = pieces->items[piece].parent;
    return piece;
}

uint32_t piece_statement(const struct pieces *pieces, uint32_t piece) {
    while (pieces->items[piece].kind >= PIECE_TEST)
        piece = pieces->items[piece].parent;
    return piece;
}
