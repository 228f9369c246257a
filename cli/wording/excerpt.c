#include "cli/wording/excerpt.h"

#include "cli/wording/wording.h"

enum { AROUND_MISS = 2, AROUND_CHANGE = 3 };
enum { IS_SHOWN = 1, IS_NEAR_MISS = 2 };

// Flags for the lines of the text, from 1.
struct marks {
    uint8_t *flags;
    int64_t count;
};

static void mark(struct marks *marks, int64_t first, int64_t last, uint8_t flags) {
    for (int64_t number = first < 1 ? 1 : first; number <= last && number <= marks->count; number++)
        marks->flags[number] |= flags;
}

static void mark_lines(struct marks *marks, const struct verdict *verdict,
                       const struct verdict_file *file, enum excerpt_scope scope) {
    ARRAY_EACH (line, &file->lines) {
        int64_t number = line->number;
        if (scope != EXCERPT_MISSES && *finding_of(verdict, file, line).text)
            mark(marks, number - AROUND_MISS, number + AROUND_MISS, IS_SHOWN | IS_NEAR_MISS);
        if (scope != EXCERPT_ALL)
            continue;
        if (verdict->origin == SELECTION_CHANGE)
            mark(marks, number - AROUND_CHANGE, number + AROUND_CHANGE, IS_SHOWN);
        else if (line > file->lines.items && line_follows(verdict, line))
            mark(marks, line[-1].number, number, IS_SHOWN);
    }
    for (size_t i = 0; scope == EXCERPT_ALL && i < file->removals.count; i++) {
        int64_t number = file->removals.items[i].before_line;
        mark(marks, number - AROUND_CHANGE, number + AROUND_CHANGE - 1, IS_SHOWN);
    }
}

static void add_row(struct excerpt *excerpt, struct row row) {
    const struct row *last = excerpt->count ? &excerpt->items[excerpt->count - 1] : NULL;
    row.follows_gap = !last || last->number + !last->removal != row.number;
    ARRAY_ADD(excerpt, row);
}

// A selected line may lie past the end of the text, if that cannot be read.
static void add_rows(struct excerpt *excerpt, const struct marks *marks,
                     const struct verdict *verdict, const struct verdict_file *file,
                     enum excerpt_scope scope) {
    size_t next_line = 0, next_removal = scope == EXCERPT_ALL ? 0 : file->removals.count;
    for (int64_t number = 1; number <= marks->count || next_line < file->lines.count; number++) {
        const struct verdict_line *line =
            next_line < file->lines.count ? &file->lines.items[next_line] : NULL;
        number = line && number > marks->count ? line->number : number;
        uint8_t flags = number <= marks->count ? marks->flags[number] : 0;
        for (; next_removal < file->removals.count &&
               file->removals.items[next_removal].before_line <= number;
             next_removal++)
            add_row(excerpt,
                    (struct row){.number = number, .removal = &file->removals.items[next_removal]});
        struct row row = {.number = number, .line = line && line->number == number ? line : NULL};
        next_line += row.line != NULL;
        row.is_missed = row.line && *finding_of(verdict, file, row.line).text;
        row.is_near_miss = row.is_missed || flags & IS_NEAR_MISS;
        if (row.is_missed || flags & IS_SHOWN || (row.line && scope == EXCERPT_ALL))
            add_row(excerpt, row);
    }
    for (; next_removal < file->removals.count; next_removal++) {
        const struct removal *removal = &file->removals.items[next_removal];
        add_row(excerpt, (struct row){.number = removal->before_line, .removal = removal});
    }
}

void excerpt_make(struct excerpt *excerpt, const struct verdict *verdict,
                  const struct verdict_file *file, enum excerpt_scope scope) {
    *excerpt = (struct excerpt){0};
    if (file->stale)
        return;
    file_text_read(&excerpt->text, file->path);
    struct marks marks = {xcalloc(excerpt->text.lines.count + 1, 1), excerpt->text.lines.count};
    mark_lines(&marks, verdict, file, scope);
    add_rows(excerpt, &marks, verdict, file, scope);
    free(marks.flags);
}

void excerpt_free(struct excerpt *excerpt) {
    file_text_free(&excerpt->text);
    ARRAY_FREE(excerpt);
}

const struct verdict_function *function_of_row(const struct verdict_file *file,
                                               const struct row *row) {
    return row->line && row->line->function ? &file->functions.items[row->line->function - 1]
                                            : NULL;
}
