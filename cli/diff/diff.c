// A line's first characters do not say what it is: in a hunk, "--- count;" removes "-- count;" and
// names no file. So a hunk is read by the counts in its header, and is refused if they do not fit
// its lines.
#include "cli/diff/diff.h"

#include "format/hash.h"
#include "select/quote.h"

#include <ctype.h>

// An editor that trims the end of a file takes at most the context of the last hunk.
enum { TRIMMED_CONTEXT_LIMIT = 16 };

struct reader {
    struct diff *diff;
    struct error *error;
    char *next, *end;
    char line_end;
    char *line; // the current one, with no blanks at its end; NULL after the last
    size_t length;
    unsigned number;
};

struct line_print line_print_of(const char *text, size_t size) {
    size_t mark = byte_order_mark_size(text, size);
    text += mark, size -= mark;
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    struct line_print print = {hash_bytes(0, text, size), 0};
    for (size_t i = 0; i < size; i++)
        if (!isspace((unsigned char)text[i]))
            print.squeezed = hash_word(print.squeezed + 1, (unsigned char)text[i]);
    return print;
}

// git writes colours into files too under color.ui=always.
static void remove_colours(struct buffer *text) {
    char *out = text->data;
    for (const char *at = text->data; at < text->data + text->size; at++) {
        size_t digits = at[0] == '\033' && at[1] == '[' ? strspn(at + 2, "0123456789;") + 2 : 0;
        if (digits && at[digits] == 'm')
            at += digits;
        else
            *out++ = *at;
    }
    *out = 0;
    text->size = out - text->data;
}

static void advance(struct reader *reader) {
    if (reader->next >= reader->end) {
        reader->line = NULL;
        return;
    }
    char *line = reader->next;
    char *end = memchr(line, reader->line_end, reader->end - line);
    end = end ? end : reader->end;
    reader->next = end + 1;
    line += byte_order_mark_size(line, end - line);
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    *end = 0;
    reader->line = line;
    reader->length = end - line;
    reader->number++;
}

static const char *line_after(const struct reader *reader, const char *prefix) {
    return reader->line ? after_prefix(reader->line, prefix) : NULL;
}

static bool next_starts_with(const struct reader *reader, const char *prefix) {
    return reader->next < reader->end && after_prefix(reader->next, prefix);
}

static bool at_file_names(const struct reader *reader) {
    return line_after(reader, "--- ") && next_starts_with(reader, "+++ ");
}

static bool malformed(const struct reader *reader, unsigned line, const char *cause) {
    return fail(reader->error, STATUS_USAGE, "%s:%u: %s", reader->diff->name, line, cause);
}

// A name ends at a tab, or at a date if the tab became spaces.
static size_t plain_name_length(const char *text, bool from_git) {
    size_t length = strcspn(text, "\t");
    for (size_t i = 1; i < length && !text[length] && !from_git; i++) {
        const char *shape = " 0000-00-00 00:00", *at = text + i;
        while (*shape && (*shape == '0' ? isdigit((unsigned char)*at) : *at == *shape))
            shape++, at++;
        if (!*shape) {
            for (length = i; length && text[length - 1] == ' ';)
                length--;
        }
    }
    return length;
}

static bool read_name(const struct reader *reader, const char *text, char **name) {
    bool from_git = reader->diff->patches.items[reader->diff->patches.count - 1].from_git;
    free(*name);
    *name = *text == '"' ? path_unquote(&text) : xstrndup(text, plain_name_length(text, from_git));
    if (!*name)
        return malformed(reader, reader->number, "the quoted file name is damaged");
    if (equal(*name, "/dev/null")) {
        free(*name);
        *name = NULL;
    }
    return true;
}

// "a/NAME b/NAME" with spaces in NAME splits in the middle. Where the names differ, later lines
// give them one at a time.
static void read_name_pair(const char *text, struct patch *patch) {
    if (*text == '"') {
        patch->old_name = path_unquote(&text);
        if (patch->old_name && after_prefix(text++, " \""))
            patch->new_name = path_unquote(&text);
        return;
    }
    const char *middle = text + strlen(text) / 2;
    const char *space = *middle == ' ' ? middle : strchr(text, ' ');
    if (space) {
        patch->old_name = xstrndup(text, space - text);
        patch->new_name = xstrdup(space + 1);
    }
}

static bool read_number(const char **at, uint32_t *number) {
    if (!isdigit((unsigned char)**at))
        return false;
    unsigned long long value = strtoull(*at, (char **)at, 10);
    *number = value;
    return value <= INT32_MAX;
}

static bool read_extent(const char **at, const char *lead, uint32_t *start, uint32_t *count) {
    *count = 1;
    if (!(*at = after_prefix(*at, lead)) || !read_number(at, start))
        return false;
    if (**at == ',') {
        ++*at;
        if (!read_number(at, count))
            return false;
    }
    return *start || !*count;
}

static bool finish_short_hunk(struct reader *reader, struct hunk *hunk, uint32_t old_left,
                              uint32_t new_left) {
    if (old_left != new_left || new_left > TRIMMED_CONTEXT_LIMIT || !hunk->lines.count)
        return malformed(reader, hunk->diff_line, "the hunk has fewer lines than its header says");
    hunk->cut_short = true;
    while (new_left--)
        ARRAY_ADD(&hunk->lines, {' ', line_print_of("", 0), {0}});
    return true;
}

static bool read_hunk(struct reader *reader, struct patch *patch) {
    const char *at = reader->line;
    uint32_t old_start, old_left, new_start, new_left;
    if (!read_extent(&at, "@@ -", &old_start, &old_left) ||
        !read_extent(&at, " +", &new_start, &new_left) || !after_prefix(at, " @@"))
        return malformed(reader, reader->number,
                         "the hunk header is not of the form '@@ -10,3 +10,4 @@'");
    struct hunk *hunk = ARRAY_ADD(
        &patch->hunks, {.diff_line = reader->number, .lines_before = new_start - (new_left > 0)});
    for (advance(reader); old_left || new_left; advance(reader)) {
        if (line_after(reader, "\\"))
            continue;
        // A context line that lost its leading space is empty, or starts with a tab.
        bool has_sign = reader->line && reader->line[0] && strchr(" +-", reader->line[0]);
        if (!reader->line || !(has_sign || !reader->length || reader->line[0] == '\t'))
            return finish_short_hunk(reader, hunk, old_left, new_left);
        char sign = has_sign ? reader->line[0] : ' ';
        if ((sign != '+' && !old_left--) || (sign != '-' && !new_left--))
            return malformed(reader, reader->number,
                             "this line does not agree with the counts in its hunk's header");
        const char *text = reader->line + has_sign;
        size_t size = reader->length - has_sign;
        ARRAY_ADD(&hunk->lines, {sign, line_print_of(text, size), {(const uint8_t *)text, size}});
    }
    return true;
}

// Changed lines beyond a hunk's counts would be lost in silence. A mail's signature is not one.
static bool check_hunk_end(struct reader *reader) {
    while (line_after(reader, "\\") || line_after(reader, " ") || (reader->line && !reader->length))
        advance(reader);
    if (line_after(reader, "+") || (line_after(reader, "-") && !line_after(reader, "--")))
        return malformed(reader, reader->number, "the hunk has more lines than its header says");
    return true;
}

static bool read_names_and_hunks(struct reader *reader, struct patch *patch) {
    if (!read_name(reader, reader->line + 4, &patch->old_name))
        return false;
    advance(reader);
    const char *new_name = line_after(reader, "+++ "); // the blank is gone if no name follows
    if (!read_name(reader, new_name ? new_name : "", &patch->new_name))
        return false;
    advance(reader);
    if (!line_after(reader, "@@"))
        return malformed(reader, reader->number, "a hunk must follow the names of the files");
    while (line_after(reader, "@@"))
        if (!read_hunk(reader, patch) || !check_hunk_end(reader))
            return false;
    return true;
}

static bool at_git_header(const struct reader *reader) {
    static const char *const starts[] = {
        "old mode ",
        "new mode ",
        "new file mode ",
        "deleted file mode ",
        "similarity index ",
        "index ",
        "rename ",
        "copy ",
        "dissimilarity index ",
        "Binary files ",
        "GIT binary patch",
    };
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (line_after(reader, starts[i]))
            return true;
    return false;
}

static bool read_git_header(const struct reader *reader, struct patch *patch) {
    const char *name;
    if ((name = line_after(reader, "rename from ")))
        return read_name(reader, name, &patch->renamed_from);
    patch->is_opaque |=
        line_after(reader, "copy ") || line_after(reader, "Binary ") || line_after(reader, "GIT ");
    if ((name = line_after(reader, "rename to ")) || (name = line_after(reader, "copy to ")))
        return read_name(reader, name, &patch->renamed_to);
    patch->is_submodule |= ends_with(reader->line, " 160000");
    patch->is_link |= ends_with(reader->line, " 120000") || patch->is_submodule;
    if (line_after(reader, "deleted ")) {
        free(patch->new_name);
        patch->new_name = NULL;
    }
    return true;
}

static bool read_git_patch(struct reader *reader, const char *names) {
    struct patch *patch =
        ARRAY_ADD(&reader->diff->patches, {.diff_line = reader->number, .from_git = true});
    read_name_pair(names, patch);
    bool has_header = false, promises_hunks = false, is_empty_or_gone = false;
    for (advance(reader); at_git_header(reader); advance(reader)) {
        has_header = true;
        promises_hunks |= line_after(reader, "index ") != NULL;
        is_empty_or_gone |= line_after(reader, "new file ") || line_after(reader, "deleted ");
        if (!read_git_header(reader, patch))
            return false;
    }
    if (at_file_names(reader))
        return read_names_and_hunks(reader, patch);
    if (!has_header || line_after(reader, "--- ") ||
        (promises_hunks && !is_empty_or_gone && !patch->is_opaque && !reader->line))
        return malformed(reader, patch->diff_line, "the change to this file is cut short");
    return true;
}

static void note_only_named(struct diff *diff, const char *text) {
    const char *colon = strstr(text, ": ");
    if (colon)
        strings_adopt(&diff->only_named,
                      xasprintf("%.*s/%s", (int)(colon - text), text, colon + 2));
}

// "Binary files OLD and NEW differ", from diff -r.
static void note_binary_files(struct reader *reader, const char *names) {
    const char *middle = strstr(names, " and ");
    if (!middle || !ends_with(middle + strlen(" and "), " differ"))
        return;
    const char *second = middle + strlen(" and ");
    ARRAY_ADD(&reader->diff->patches,
              {.diff_line = reader->number,
               .old_name = xstrndup(names, middle - names),
               .new_name = xstrndup(second, strlen(second) - strlen(" differ")),
               .is_opaque = true});
}

// "Submodule NAME OLD..NEW:", from git diff --submodule.
static void note_submodule(struct reader *reader, const char *text) {
    const char *end = strstr(text, "..");
    while (end && end > text && *end != ' ')
        end--;
    if (!end || end == text || !isxdigit((unsigned char)end[1]) || ends_with(text, "deleted)"))
        return;
    const char *patch =
        reader->next < reader->end ? after_prefix(reader->next, "diff --git a/") : NULL;
    if (patch && strncmp(patch, text, end - text) == 0 && patch[end - text] == '/')
        return; // its own changes follow
    ARRAY_ADD(&reader->diff->patches, {.diff_line = reader->number,
                                       .old_name = xstrndup(text, end - text),
                                       .new_name = xstrndup(text, end - text),
                                       .from_git = true,
                                       .is_link = true,
                                       .is_submodule = true});
}

static bool read_item(struct reader *reader, bool *recognized) {
    const char *rest;
    if ((rest = line_after(reader, "diff --git ")))
        return read_git_patch(reader, rest);
    if (at_file_names(reader))
        return read_names_and_hunks(
            reader, ARRAY_ADD(&reader->diff->patches, {.diff_line = reader->number}));
    if (line_after(reader, "diff --cc ") || line_after(reader, "diff --combined "))
        return malformed(reader, reader->number,
                         "this is the combined diff of a merge\ncompare with one parent instead");
    if (line_after(reader, "*** ") && next_starts_with(reader, "--- "))
        return malformed(reader, reader->number, "this is a context diff\nmake it with diff -u");
    if (line_after(reader, "@@ -"))
        return malformed(reader, reader->number, "no '---' and '+++' lines name this hunk's file");
    if ((rest = line_after(reader, "Only in ")))
        note_only_named(reader->diff, rest);
    else if ((rest = line_after(reader, "Binary files ")))
        note_binary_files(reader, rest);
    else if ((rest = line_after(reader, "Submodule ")))
        note_submodule(reader, rest);
    *recognized |= rest != NULL;
    advance(reader);
    return true;
}

bool diff_parse(struct diff *diff, const char *name, struct buffer *text, struct error *error) {
    *diff = (struct diff){.name = name};
    if (!text->size)
        return true;
    if (text->data[0] == '\033' || memmem(text->data, text->size, "\n\033[", 3))
        remove_colours(text);
    struct reader reader = {diff, error, .next = text->data, .end = text->data + text->size,
                            .line_end = memchr(text->data, '\n', text->size) ? '\n' : '\r'};
    size_t line_count = 0;
    for (size_t i = 0; i < text->size; i++)
        line_count += text->data[i] == reader.line_end;
    if (line_count > DIFF_LINE_LIMIT)
        return fail(error, STATUS_USAGE, "%s is longer than the limit of %d lines", name,
                    DIFF_LINE_LIMIT);
    unsigned first_text_line = 0;
    bool recognized = false;
    for (advance(&reader); reader.line;) {
        if (!first_text_line && reader.length)
            first_text_line = reader.number;
        if (!read_item(&reader, &recognized))
            return false;
    }
    if (first_text_line && !diff->patches.count && !recognized)
        return malformed(&reader, first_text_line,
                         "this is not a unified diff\nmake it with git diff or diff -u");
    return true;
}

void diff_free(struct diff *diff) {
    ARRAY_EACH (patch, &diff->patches) {
        ARRAY_EACH (hunk, &patch->hunks)
            ARRAY_FREE(&hunk->lines);
        ARRAY_FREE(&patch->hunks);
        free(patch->old_name);
        free(patch->new_name);
        free(patch->renamed_from);
        free(patch->renamed_to);
    }
    ARRAY_FREE(&diff->patches);
    strings_free(&diff->only_named);
}
