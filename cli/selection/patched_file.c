#include "cli/selection/patched_file.h"

#include "cli/source/source.h"

struct patched_file *patched_file_read(const char *path) {
    struct buffer text = {0};
    if (!source_text_read(path, &text))
        return NULL;
    struct patched_file *patched = xcalloc(1, sizeof *patched);
    patched->path = xstrdup(path);
    for (const char *line = text.data, *stop = line + text.size, *end; line < stop;
         line = end + 1) {
        end = memchr(line, '\n', stop - line);
        end = end ? end : stop;
        ARRAY_ADD(&patched->lines,
                  {line_print_of(line, end - line), patched->lines.count + 1, {0}});
    }
    buffer_free(&text);
    return patched;
}

void patched_file_free(struct patched_file *patched) {
    if (!patched)
        return;
    ARRAY_FREE(&patched->lines);
    free(patched->path);
    free(patched);
}

// The part of a hunk that has to be found, and where it was.
struct placement {
    const struct hunk_line *first, *end;
    size_t position;
};

// Like patch, fuzz drops the outermost context, but never the last line of it.
static struct placement trim_context(const struct hunk *hunk, enum tolerance tolerance) {
    struct placement part = {hunk->lines.items, hunk->lines.items + hunk->lines.count, 0};
    for (enum tolerance fuzz = FIT_FUZZ_1; fuzz <= tolerance && !hunk->cut_short; fuzz++) {
        if (part.end - part.first > 2 && part.first[0].sign == ' ' && part.first[1].sign == ' ')
            part.first++;
        if (part.end - part.first > 2 && part.end[-1].sign == ' ' && part.end[-2].sign == ' ')
            part.end--;
    }
    return part;
}

// `absent` is the sign of the lines that the file should not have.
static bool fits_at(const struct patched_file *patched, const struct placement *part,
                    size_t position, char absent, enum tolerance tolerance) {
    for (const struct hunk_line *line = part->first; line < part->end; line++) {
        if (line->sign == absent)
            continue;
        if (position >= patched->lines.count)
            return false;
        const struct line_print *found = &patched->lines.items[position++].print;
        if (tolerance == FIT_EXACTLY ? found->trimmed != line->print.trimmed
                                     : found->squeezed != line->print.squeezed)
            return false;
    }
    return true;
}

// Finds the fit nearest to `expected` that starts at or after `lowest`.
static bool place(const struct patched_file *patched, struct placement *part, int64_t expected,
                  int64_t lowest, enum tolerance tolerance) {
    int64_t highest = patched->lines.count;
    expected = expected < lowest ? lowest : expected > highest ? highest : expected;
    for (int64_t away = 0; expected + away <= highest || expected - away >= lowest; away++) {
        for (int direction = 1; direction >= -1; direction -= 2) {
            int64_t position = expected + direction * away;
            if (position >= lowest && position <= highest &&
                fits_at(patched, part, position, '-', tolerance)) {
                part->position = position;
                return true;
            }
        }
    }
    return false;
}

static size_t new_length(const struct placement *part) {
    size_t length = 0;
    for (const struct hunk_line *line = part->first; line < part->end; line++)
        length += line->sign != '-';
    return length;
}

// A hunk from the start or the end of its file fits exactly only there. Otherwise it could be
// undone before a later patch that added lines next to it.
static bool keeps_its_edges(const struct patched_file *patched, const struct hunk *hunk,
                            const struct placement *part) {
    size_t length = part->end - part->first, leading = 0, trailing = 0;
    while (leading < length && part->first[leading].sign == ' ')
        leading++;
    while (trailing < length && (part->end - trailing - 1)->sign == ' ')
        trailing++;
    bool at_start = hunk->lines_before == 0;
    bool at_end = trailing < leading || (at_start && trailing == 0);
    return (!at_start || part->position == 0) &&
           (!at_end || part->position + new_length(part) == patched->lines.count);
}

static const struct hunk *place_hunks(const struct patched_file *patched, const struct patch *patch,
                                      enum tolerance limit, struct placement *parts) {
    int64_t offset = 0, lowest = 0;
    ARRAY_EACH (hunk, &patch->hunks) {
        int64_t stated = 0;
        bool placed = false;
        for (enum tolerance tolerance = FIT_EXACTLY; tolerance <= limit && !placed; tolerance++) {
            *parts = trim_context(hunk, tolerance);
            stated = hunk->lines_before + (parts->first - hunk->lines.items);
            placed = place(patched, parts, stated + offset, lowest, tolerance) &&
                     (tolerance > FIT_EXACTLY || keeps_its_edges(patched, hunk, parts));
        }
        if (!placed)
            return hunk;
        offset = (int64_t)parts->position - stated;
        lowest = parts->position + new_length(parts);
        parts++;
    }
    return NULL;
}

static void note(const struct patched_file *patched, const struct patched_file_line *line,
                 struct change *change) {
    if (line->number)
        change_add(change, patched->path, line->number, line->number);
}

static void rewrite(struct patched_file *patched, const struct placement *parts, size_t part_count,
                    struct change *change) {
    __typeof__(patched->lines) before = {0};
    size_t next = 0;
    for (const struct placement *part = parts; part < parts + part_count; part++) {
        while (next < part->position)
            ARRAY_ADD(&before, patched->lines.items[next++]);
        for (const struct hunk_line *line = part->first; line < part->end; line++) {
            if (line->sign == '+')
                note(patched, &patched->lines.items[next++], change);
            else if (line->sign == '-')
                ARRAY_ADD(&before, {line->print, 0, line->text});
            else
                ARRAY_ADD(&before, patched->lines.items[next++]);
        }
    }
    while (next < patched->lines.count)
        ARRAY_ADD(&before, patched->lines.items[next++]);
    ARRAY_FREE(&patched->lines);
    patched->lines = before;
}

const struct hunk *patched_file_undo(struct patched_file *patched, const struct patch *patch,
                                     enum tolerance tolerance, struct change *change) {
    struct placement *parts = xcalloc(patch->hunks.count + 1, sizeof *parts);
    const struct hunk *misfit = place_hunks(patched, patch, tolerance, parts);
    if (!misfit)
        rewrite(patched, parts, patch->hunks.count, change);
    free(parts);
    return misfit;
}

bool patched_file_precedes(const struct patched_file *patched, const struct hunk *hunk) {
    struct placement whole = trim_context(hunk, FIT_EXACTLY);
    bool has_old_lines = false;
    ARRAY_EACH (line, &hunk->lines)
        has_old_lines |= line->sign != '+';
    for (size_t position = 0; has_old_lines && position < patched->lines.count; position++)
        if (fits_at(patched, &whole, position, '+', FIT_EXACTLY))
            return true;
    return false;
}

bool patched_file_has_added_lines(const struct patched_file *patched, const struct patch *patch) {
    ARRAY_EACH (hunk, &patch->hunks) {
        struct placement whole = trim_context(hunk, FIT_ANY_BLANKS);
        if (!fits_at(patched, &whole, hunk->lines_before, '-', FIT_ANY_BLANKS))
            return false;
    }
    return true;
}

void patched_file_note_all(struct patched_file *patched, struct change *change) {
    patched->is_all_new = true;
    ARRAY_EACH (line, &patched->lines)
        note(patched, line, change);
}

void patched_file_note_removals(const struct patched_file *patched, const char *old_path,
                                struct change *change) {
    struct base_file *base = patched->is_all_new || !map_get_text(&change->files, patched->path)
                                 ? NULL
                                 : change_base_file(change, patched->path);
    if (!base || base->is_deleted)
        return;
    uint32_t number = 0;
    ARRAY_EACH (line, &patched->lines)
        if (line->number)
            number = line->number;
        else
            base_file_add_line(base, number + 1, line->text);
    if (!base->old_path && !equal(old_path, patched->path))
        base->old_path = xstrdup(old_path);
}
