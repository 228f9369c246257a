// Rebuilds the old texts, has the chunks matched, and turns the matches into lines.
#include "cli/moves/moves.h"

#include "cli/moves/matching.h"
#include "cli/source/pieces.h"

struct line_numbers {
    ARRAY_FIELDS(uint32_t);
};

// Also gives the old number of each of today's lines, from line 0; that of an added one is 0.
static void rebuild_old_text(const struct changed_file *file, const struct buffer *text,
                             struct buffer *old, struct line_numbers *numbers) {
    size_t removal = 0, range = 0, removal_count = file->base ? file->base->removals.count : 0;
    const char *at = text->data, *end = at + text->size;
    uint32_t old_count = 0;
    ARRAY_ADD(numbers, 0);
    for (uint32_t number = 1; at < end || removal < removal_count; number++) {
        const struct removed_lines *removed =
            removal < removal_count ? &file->base->removals.items[removal] : NULL;
        if (removed && (removed->before_line <= number || at >= end)) {
            buffer_add_text(old, removed->text.data);
            old_count += removed->count;
            removal++;
        }
        if (at >= end)
            continue;
        const char *stop = memchr(at, '\n', end - at);
        stop = stop ? stop : end;
        while (range < file->added_count && file->added[range].last < number)
            range++;
        bool is_added = range < file->added_count && file->added[range].first <= number;
        ARRAY_ADD(numbers, is_added ? 0 : ++old_count);
        if (!is_added) {
            buffer_add(old, at, stop - at);
            buffer_add_text(old, "\n");
        }
        at = stop + 1;
    }
}

// Pairs the chunks that start at one place of a line that the change left alone.
static void note_context(struct sides *sides, const struct line_numbers *numbers, uint32_t old,
                         uint32_t new) {
    for (; new < sides->new.chunks.count; new ++) {
        struct chunk *chunk = &sides->new.chunks.items[new];
        const struct token *token = &tokens_of(&sides->new, chunk)[chunk->first];
        uint32_t line = token->first_line < numbers->count ? numbers->items[token->first_line] : 0;
        for (; line && old < sides->old.chunks.count; old++) {
            struct chunk *other = &sides->old.chunks.items[old];
            const struct token *start = &tokens_of(&sides->old, other)[other->first];
            int order = start->first_line == line ? ORDER(start->column, token->column)
                                                  : ORDER(start->first_line, line);
            if (order == 0)
                chunk->context = old, other->context = new;
            if (order >= 0)
                break;
        }
    }
}

static void add_file(struct sides *sides, const struct changed_file *file,
                     struct line_numbers *numbers) {
    struct buffer text = {0}, old = {0};
    if ((file->base && file->base->is_deleted) || !source_text_read(file->path, &text))
        buffer_add_text(&text, "");
    rebuild_old_text(file, &text, &old, numbers);
    uint32_t first_old = sides->old.chunks.count, first_new = sides->new.chunks.count;
    side_add_file(&sides->old, file->path, &old);
    side_add_file(&sides->new, file->path, &text);
    note_context(sides, numbers, first_old, first_new);
}

// The old chunk that an unmatched one is an edit of, or NULL. `previous` is what the one before it
// was, or was made from.
static const struct chunk *edited_from(const struct sides *sides, uint32_t at,
                                       const struct chunk *previous) {
    const struct chunk *olds = sides->old.chunks.items, *new = &sides->new.chunks.items[at],
                       *old = NULL;
    const struct chunk_scope *scope = &sides->new.scopes.items[new->scope];
    uint32_t first =
        scope->partner == UNMATCHED ? UNMATCHED : sides->old.scopes.items[scope->partner].first;
    if (scope->first == at && first != UNMATCHED)
        old = &olds[first];
    else if (previous && new[-1].scope == new->scope &&
             previous + 1 < olds + sides->old.chunks.count &&previous[1].scope == previous->scope)
        old = previous + 1;
    return old && old->partner == UNMATCHED ? old : NULL;
}

// The tokens at both ends of a chunk that are as they were.
struct kept_ends {
    uint32_t head, tail;
};

// What lies between them has code, so that a line shows the edit even if it only removed tokens.
static struct kept_ends compare_ends(const struct sides *sides, const struct chunk *old,
                                     const struct chunk *new) {
    const struct token *before = tokens_of(&sides->old, old), *after = tokens_of(&sides->new, new);
    uint32_t old_size = old->last - old->first + 1, size = new->last - new->first + 1;
    uint32_t shorter = old_size < size ? old_size : size;
    struct kept_ends kept = {0};
    while (kept.head < shorter &&
           same_text(&before[old->first + kept.head], &after[new->first + kept.head]))
        kept.head++;
    while (kept.head + kept.tail < shorter &&
           same_text(&before[old->last - kept.tail], &after[new->last - kept.tail]))
        kept.tail++;
    for (uint32_t i = kept.head; i < size - kept.tail; i++)
        if (token_is_code(&after[new->first + i]))
            return kept;
    for (bool has_code = false; kept.head && !has_code; kept.head--)
        has_code = token_is_code(&after[new->first + kept.head - 1]);
    for (bool has_code = false; kept.tail && !has_code; kept.tail--)
        has_code = token_is_code(&after[new->last - kept.tail + 1]);
    return kept;
}

static const struct old_place edited = {.line = UINT32_MAX};

static void mark_token(struct changed_file *file, const struct token *token,
                       struct old_place origin) {
    for (uint32_t line = token->first_line; line <= token->last_line && line < file->origins.count;
         line++)
        if (origin.line == edited.line || !file->origins.items[line].line)
            file->origins.items[line] = origin;
}

// Looks for the tokens among the next few of the old chunk, and moves past them if they are there.
static bool find_tokens(const struct token *tokens, uint32_t count, const struct token **old,
                        const struct token *end) {
    enum { SEARCH_LIMIT = 64 };
    for (const struct token *start = *old; start < *old + SEARCH_LIMIT && end - start >= count;
         start++) {
        uint32_t same = 0;
        while (same < count && same_text(&start[same], &tokens[same]))
            same++;
        if (same == count) {
            *old = start + count;
            return true;
        }
    }
    return false;
}

// In a statement with edits at both ends, the lines between those may still be as they were.
static void mark_edit(const struct sides *sides, const struct chunk *old, const struct chunk *new,
                      struct changed_file *file, struct old_place origin) {
    const struct token *tokens = tokens_of(&sides->new, new), *before = tokens_of(&sides->old, old);
    struct kept_ends kept = compare_ends(sides, old, new);
    const struct token *first = &tokens[new->first + kept.head],
                       *end = &tokens[new->last + 1 - kept.tail];
    const struct token *cursor = &before[old->first + kept.head];
    bool shows_edit = false;
    for (const struct token *token = &tokens[new->first], *next; token <= &tokens[new->last];
         token = next) {
        for (next = token + 1; next <= &tokens[new->last] && next->first_line == token->first_line;)
            next++;
        bool is_kept = next <= first || token >= end ||
                       (shows_edit && next < end &&
                        find_tokens(token, next - token, &cursor, &before[old->last + 1]));
        for (; token < next; token++) {
            mark_token(file, token, is_kept ? origin : edited);
            shows_edit |= !is_kept && token_is_code(token);
        }
    }
}

// Returns the old chunk that this one was, or was made from; else NULL.
static const struct chunk *mark_chunk(const struct sides *sides, uint32_t at,
                                      const struct chunk *previous, struct changed_file *files) {
    const struct chunk *new = &sides->new.chunks.items[at];
    struct changed_file *file = &files[sides->new.scopes.items[new->scope].file];
    const struct token *tokens = tokens_of(&sides->new, new);
    bool is_same = new->partner != UNMATCHED;
    // What a brace changes shows in the controllers of other chunks.
    if (!is_same && (is_sign(&tokens[new->first], '{') || is_sign(&tokens[new->first], '}')))
        return previous;
    const struct chunk *old =
        is_same ? &sides->old.chunks.items[new->partner] : edited_from(sides, at, previous);
    struct old_place origin = edited;
    if (old)
        origin = (struct old_place){sides->old.scopes.items[old->scope].file,
                                    tokens_of(&sides->old, old)[old->first].first_line, false};
    if (old && !is_same && old->hash != new->hash) {
        mark_edit(sides, old, new, file, origin);
        return old;
    }
    for (uint32_t i = new->first; i <= new->last; i++)
        mark_token(file, &tokens[i], is_same ? origin : edited);
    return is_same ? old : NULL;
}

static void mark_edited(const struct sides *sides, uint32_t at, struct changed_file *files) {
    const struct chunk *new = at == UNMATCHED ? NULL : &sides->new.chunks.items[at];
    for (uint32_t i = new ? new->first : 0; new && i <= new->last; i++)
        mark_token(&files[sides->new.scopes.items[new->scope].file],
                   &tokens_of(&sides->new, new)[i], edited);
}

// A statement that left one `if`, arm or loop for another was edited, though no token of it was.
// Where either controller is new, edited or gone, that one is the edit. The statement's own line
// may not be in the change, as when only braces were added, so the controllers count too.
static void mark_new_controller(const struct sides *sides, uint32_t at,
                                struct changed_file *files) {
    const struct chunk *olds = sides->old.chunks.items, *news = sides->new.chunks.items,
                       *new = &news[at];
    if (new->partner == UNMATCHED || !new->weight ||
        (new->controller != UNMATCHED &&news[new->controller].partner == UNMATCHED))
        return;
    const struct chunk *old = &olds[new->partner];
    uint32_t before = old->controller == UNMATCHED ? UNMATCHED : olds[old->controller].partner;
    bool is_comparable = old->controller == UNMATCHED
                             ? sides->old.scopes.items[old->scope].partner == new->scope
                             : before != UNMATCHED &&news[before].scope == new->scope;
    if (!is_comparable || (before == new->controller && old->is_else == new->is_else))
        return;
    mark_edited(sides, at, files);
    if (new->context != UNMATCHED) {
        mark_edited(sides, before, files);
        mark_edited(sides, new->controller, files);
    }
}

// A line is in place if it is from between the same two lines that the change left alone.
static void finish_origins(struct changed_file *file, uint32_t index,
                           const struct line_numbers *numbers) {
    uint32_t before = 0, next = 0;
    for (uint32_t line = 1; line < file->origins.count && line < numbers->count; line++) {
        struct old_place *origin = &file->origins.items[line];
        before = numbers->items[line] ? numbers->items[line] : before;
        while (next < numbers->count && (next < line || !numbers->items[next]))
            next++;
        origin->line *= origin->line != edited.line;
        origin->is_moved = origin->file != index || origin->line < before ||
                           (next < numbers->count && origin->line > numbers->items[next]);
    }
}

void moves_find(struct changed_file *files, size_t count) {
    struct sides sides = {0};
    struct line_numbers *numbers = xcalloc(count + 1, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        add_file(&sides, &files[i], &numbers[i]);
        files[i].origins.count = sides.new.sources.items[i].lines.count + 1;
        files[i].origins.items = xcalloc(files[i].origins.count, sizeof(struct old_place));
    }
    match_scopes(&sides);
    match_chunks(&sides);
    const struct chunk *previous = NULL;
    for (uint32_t at = 0; at < sides.new.chunks.count; at++) {
        previous = mark_chunk(&sides, at, previous, files);
        mark_new_controller(&sides, at, files);
    }
    for (size_t i = 0; i < count; i++) {
        finish_origins(&files[i], i, &numbers[i]);
        ARRAY_FREE(&numbers[i]);
    }
    free(numbers);
    side_free(&sides.old);
    side_free(&sides.new);
}
