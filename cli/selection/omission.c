#include "cli/selection/omission.h"

#include "cli/base/file.h"
#include "format/hash.h"

#include <errno.h>

const char *const omission_keys[] = {
    "none",      "not_code",  "binary",          "deleted",    "no_new_lines", "not_a_file",
    "excluded",  "submodule", "not_checked_out", "unreadable", "not_text",     "lone_cr",
    "too_large", NULL};

char *omission_message(enum omission omission, const char *name) {
    switch (omission) {
    case OMISSION_SUBMODULE:
        return xasprintf("the submodule %s changed, but its files are not there to compare\n"
                         "to judge them, run 'git submodule update --init' and use --base",
                         name);
    case OMISSION_NOT_CHECKED_OUT:
        return xasprintf("%s changed, but is not checked out\n"
                         "add it with 'git sparse-checkout add', or leave it out with --exclude",
                         name);
    case OMISSION_UNREADABLE:
        return xasprintf("%s changed, but cannot be read\ncheck its permissions", name);
    case OMISSION_NOT_TEXT:
        return xasprintf("%s changed, but is binary to git: it has a NUL byte, or is in UTF-16\n"
                         "save it as UTF-8 text, or leave it out with --exclude",
                         name);
    case OMISSION_LONE_CR:
        return xasprintf("%s has a carriage return (CR) with no line feed, so git and the compiler "
                         "number its lines differently\nend its lines with LF or CRLF",
                         name);
    case OMISSION_TOO_LARGE:
        return xasprintf("%s is larger than the limit of %d MiB or %d lines for a source\n"
                         "leave it out with --exclude",
                         name, SOURCE_TEXT_LIMIT >> 20, SOURCE_LINE_LIMIT);
    default:
        return NULL;
    }
}

bool text_is_binary(const struct buffer *text) {
    enum { GIT_TEST_SIZE = 8000 };
    return text->size &&
           (memchr(text->data, 0, text->size < GIT_TEST_SIZE ? text->size : GIT_TEST_SIZE) ||
            starts_with(text->data, "\xff\xfe") || starts_with(text->data, "\xfe\xff"));
}

// One at the very end moves no line.
static bool has_lone_carriage_return(const struct buffer *text) {
    const char *end = text->data + text->size;
    for (const char *at = text->data; (at = memchr(at, '\r', end - at)); at++)
        if (at[1] != '\n')
            return at + strspn(at, " \t\r\n") < end;
    return false;
}

static uint32_t count_lines(const struct buffer *text) {
    uint32_t count = text->size && text->data[text->size - 1] != '\n';
    for (size_t i = 0; i < text->size; i++)
        count += text->data[i] == '\n';
    return count;
}

struct source_facts source_facts_of(const char *path) {
    struct source_facts facts = {0};
    struct buffer text = {0};
    errno = 0;
    if (!file_is_regular(path)) {
        facts.refusal = errno == EACCES ? OMISSION_UNREADABLE : OMISSION_NOT_CHECKED_OUT;
    } else if (!file_read(path, SOURCE_TEXT_LIMIT, &text, NULL)) {
        facts.refusal = errno == EFBIG ? OMISSION_TOO_LARGE : OMISSION_UNREADABLE;
    } else {
        facts.line_count = count_lines(&text);
        facts.hash = hash_bytes(0, text.data, text.size);
        facts.refusal = text_is_binary(&text)                  ? OMISSION_NOT_TEXT
                        : facts.line_count > SOURCE_LINE_LIMIT ? OMISSION_TOO_LARGE
                        : has_lone_carriage_return(&text)      ? OMISSION_LONE_CR
                                                               : OMISSION_NONE;
    }
    buffer_free(&text);
    return facts;
}
