#include "select/glob.h"

#include "select/memory.h"

enum { ALTERNATIVE_LIMIT = 1024 };

// The first byte of a set never closes it, even when that byte is the ! or ^.
static const char *set_end(const char *open) {
    return open[1] ? strchr(open + 2, ']') : NULL;
}

static bool set_is_inverted(const char *open) {
    return open[1] == '!' || open[1] == '^';
}

// Reads one byte or range of a set, and returns what follows it.
static const char *set_member(const char *at, const char *end, unsigned char *low,
                              unsigned char *high) {
    bool is_range = end - at >= 3 && at[1] == '-';
    *low = at[0];
    *high = at[is_range ? 2 : 0];
    return at + (is_range ? 3 : 1);
}

static bool set_contains(const char *open, unsigned char byte) {
    const char *end = set_end(open);
    bool inverted = set_is_inverted(open);
    for (const char *at = open + 1 + inverted; at < end;) {
        unsigned char low, high;
        at = set_member(at, end, &low, &high);
        if (low <= byte && byte <= high)
            return !inverted;
    }
    return inverted;
}

static const char *check_set(const char *open) {
    const char *end = set_end(open);
    if (!end)
        return "'[' is never closed";
    for (const char *at = open + 1 + set_is_inverted(open); at < end;) {
        unsigned char low, high;
        at = set_member(at, end, &low, &high);
        if (low > high)
            return "a range in '[...]' runs backwards";
    }
    return NULL;
}

static const char *next_element(const char *at) {
    return *at == '[' ? set_end(at) + 1 : at + (*at == '\\' ? 2 : 1);
}

const char *glob_check(const char *glob, unsigned *alternative_count) {
    unsigned terms = 0; // of the open braces, if there are any
    *alternative_count = 1;
    for (const char *at = glob; *at; at = next_element(at)) {
        const char *fault = *at == '[' ? check_set(at) : NULL;
        if (fault)
            return fault;
        if (*at == '\\' && !at[1])
            return "it ends in a backslash";
        if (*at == '{' && terms)
            return "braces cannot be nested";
        if (*at == '{' || (*at == ',' && terms))
            terms++;
        if (*alternative_count * terms > ALTERNATIVE_LIMIT)
            return "its braces give more than 1024 alternatives";
        if (*at == '}' && terms == 1)
            return "braces need two or more alternatives";
        if (*at == '}' && terms) {
            *alternative_count *= terms;
            terms = 0;
        }
    }
    return terms ? "'{' is never closed" : NULL;
}

static const char *term_end(const char *at) {
    while (*at != ',' && *at != '}')
        at = next_element(at);
    return at;
}

char *glob_alternative(const char *glob, unsigned number) {
    char *result = select_allocated(malloc(strlen(glob) + 1));
    char *out = result;
    for (const char *at = glob; *at;) {
        const char *start = at, *end = next_element(at);
        if (*at == '{') {
            unsigned terms = 0;
            for (; *at != '}'; at = term_end(at + 1))
                terms++;
            for (unsigned skipped = 0; skipped < number % terms; skipped++)
                start = term_end(start + 1);
            end = term_end(++start);
            number /= terms;
            at++;
        } else {
            at = end;
        }
        out = mempcpy(out, start, end - start);
    }
    *out = 0;
    return result;
}

static bool element_matches(const char *at, char byte) {
    if (*at == '[')
        return set_contains(at, byte);
    return *at == '?' || at[*at == '\\'] == byte;
}

// Only the last star is ever retried: what an earlier one could take, it can take as well.
bool glob_match(const char *glob, const char *text) {
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*glob == '*') {
            after_star = ++glob;
            star_end = text;
            if (!*glob)
                return true;
        } else if (element_matches(glob, *text)) {
            glob = next_element(glob);
            text++;
        } else if (after_star) {
            glob = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return !glob[strspn(glob, "*")];
}

const char *glob_take_plain(const char *glob, char *plain) {
    for (; *glob && *glob != '*' && *glob != '?' && *glob != '['; glob = next_element(glob))
        *plain++ = glob[*glob == '\\'];
    *plain = 0;
    return glob;
}

const char *glob_skip_wildcard(const char *glob) {
    return *glob ? next_element(glob) : glob;
}

char *glob_escape(const char *text) {
    char *glob = select_allocated(malloc(2 * strlen(text) + 1));
    char *out = glob;
    for (; *text; text++) {
        if (strchr(GLOB_SIGNS, *text))
            *out++ = '\\';
        *out++ = *text;
    }
    *out = 0;
    return glob;
}
