#include "cli/moves/chunks.h"

#include "cli/moves/control.h"
#include "format/hash.h"

// One long name is no rarer than another, once it is common in a project.
enum { TOKEN_WEIGHT_LIMIT = 10 };

static bool is_name(const struct token *token) {
    return token->type == TOKEN_WORD && token_is_code(token) &&
           !token_is(token, "if while for switch case default return break continue goto throw");
}

static uint32_t add_scope(struct side *side, uint64_t name) {
    ARRAY_ADD(&side->scopes,
              {side->sources.count - 1, UNMATCHED, .name = name, .partner = UNMATCHED});
    return side->scopes.count - 1;
}

// The word before the first parenthesis that is no annotation's.
static uint64_t name_of_function(const struct token *token, const struct token *last) {
    while (token < last && !(is_sign(token + 1, '(') && !is_annotation(token)))
        token++;
    return hash_bytes(1, token->text, token->length) | 1;
}

// Returns the scope of each token.
static uint32_t *find_scopes(struct side *side, const struct pieces *pieces) {
    const struct source *source = pieces->source;
    const struct token *tokens = source->tokens.items;
    uint32_t *scopes = xcalloc(source->tokens.count + 1, sizeof *scopes), rest = add_scope(side, 0);
    for (size_t i = 0; i < source->tokens.count; i++)
        scopes[i] = rest;
    for (uint32_t at = 0; at < pieces->count; at++) {
        const struct piece *piece = &pieces->items[at];
        if (piece->kind != PIECE_FUNCTION && piece->kind != PIECE_DEFINITION)
            continue;
        at = piece->end - 1;
        if (piece->kind == PIECE_DEFINITION)
            continue;
        uint32_t scope =
            add_scope(side, name_of_function(tokens + piece->first, tokens + piece->last));
        for (uint32_t i = piece->first; i <= piece->last; i++)
            scopes[i] = scope;
    }
    ARRAY_EACH (macro, &source->macros) {
        const struct token *name = &tokens[macro->name];
        uint32_t scope = add_scope(side, hash_bytes(2, name->text, name->length) | 1);
        for (uint32_t i = macro->name; i < macro->end; i++)
            scopes[i] = scope;
    }
    return scopes;
}

static bool is_brace(const struct token *token) {
    return is_sign(token, '{') || is_sign(token, '}');
}

// `depth` counts the parentheses that are open after the token.
static bool ends_chunk(const struct token *start, const struct token *token, int depth) {
    if (is_brace(token) || (token == start && token_is(token, "else do try")))
        return true;
    if (depth > 0 || token->type != TOKEN_SIGN)
        return false;
    return is_sign(token, ';') ||
           (is_sign(token, ')') && token_is(start, "if while for switch catch")) ||
           (is_sign(token, ':') && (token == start + 1 || token_is(start, "case")));
}

static uint32_t last_token(const struct source *source, const uint32_t *scopes, uint32_t first) {
    const struct token *tokens = source->tokens.items;
    uint32_t macro = source_line(source, tokens[first].first_line)->macro, last = first;
    for (int depth = 0; !source->is_fortran && last + 1 < source->tokens.count; last++) {
        depth += is_sign(&tokens[last], '(') - is_sign(&tokens[last], ')');
        if (ends_chunk(&tokens[first], &tokens[last], depth) || is_brace(&tokens[last + 1]) ||
            scopes[last + 1] != scopes[first] ||
            (macro && source->macros.items[macro - 1].body == last + 1))
            break;
    }
    return last;
}

static bool is_string(const struct token *token) {
    return token->text[0] == '"' && token->length > 1;
}

// A formatter may cut a string in two, so the quotes between two strings do not count.
static uint64_t hash_token(uint64_t hash, const struct token *token, bool follows_string) {
    if (!is_string(token))
        return hash_bytes(hash, token->text, token->length);
    hash = follows_string ? hash : hash_word(hash, '"');
    for (uint32_t i = 1; i + 1 < token->length; i++)
        hash = hash_word(hash + 1, (unsigned char)token->text[i]);
    return hash;
}

static void add_chunk(struct side *side, const struct token *tokens, struct chunk chunk) {
    bool has_code = false;
    for (uint32_t i = chunk.first; i <= chunk.last; i++) {
        const struct token *token = &tokens[i];
        chunk.hash = hash_token(chunk.hash, token, i > chunk.first && is_string(token - 1));
        chunk.weight += token->length < TOKEN_WEIGHT_LIMIT ? token->length : TOKEN_WEIGHT_LIMIT;
        chunk.names += is_name(token);
        has_code |= token_is_code(token);
    }
    chunk.weight *= has_code;
    struct chunk_scope *scope = &side->scopes.items[chunk.scope];
    scope->last = side->chunks.count;
    if (scope->first == UNMATCHED)
        scope->first = scope->last;
    if (scope->name) {
        scope->heading = scope->heading ? scope->heading : chunk.hash | 1;
        scope->text = hash_word(scope->text, chunk.hash) | 1;
    }
    ARRAY_ADD(&side->chunks, chunk);
}

// Code that comes out from under `#if 0` is as new as code that comes out of a comment.
static bool is_switched_off(const struct source *source, uint32_t token) {
    uint32_t group = source_line(source, source->tokens.items[token].first_line)->group;
    while (group && !source->groups.items[group - 1].is_if_0)
        group = source->groups.items[group - 1].parent;
    return group;
}

void side_add_file(struct side *side, const char *path, struct buffer *text) {
    struct source *source = ARRAY_ADD(&side->sources, {0});
    source_scan(source, path, text);
    struct pieces pieces;
    pieces_find(&pieces, source, NULL);
    uint32_t *scopes = find_scopes(side, &pieces);
    struct controller *controllers = controllers_find(&pieces);
    size_t start = side->chunks.count;
    for (uint32_t first = 0; first < source->tokens.count;) {
        struct chunk chunk = {.hash = is_switched_off(source, first),
                              .first = first,
                              .last = last_token(source, scopes, first),
                              .scope = scopes[first],
                              .controller = UNMATCHED,
                              .context = UNMATCHED,
                              .partner = UNMATCHED};
        uint32_t owner = pieces.owners[first];
        struct controller controller = owner == NO_PIECE
                                           ? (struct controller){NO_PIECE, false}
                                           : controllers[piece_statement(&pieces, owner)];
        if (controller.token < first) {
            chunk.controller =
                start + COUNT_LEADING(other, side->chunks.items + start, side->chunks.count - start,
                                      other->last < controller.token);
            chunk.is_else = controller.is_else;
        }
        add_chunk(side, source->tokens.items, chunk);
        first = chunk.last + 1;
    }
    free(controllers);
    free(scopes);
    pieces_free(&pieces);
}

void side_free(struct side *side) {
    ARRAY_EACH (source, &side->sources)
        source_free(source);
    ARRAY_FREE(&side->sources);
    ARRAY_FREE(&side->chunks);
    ARRAY_FREE(&side->scopes);
}
