// The comments with which lcov and gcovr exclude lines and branches.
#include "cli/source/scan.h"

#include <ctype.h>

enum reach { REACH_LINE, REACH_FUNCTION, REACH_START, REACH_STOP };

struct marker_kind {
    const char *lcov_name, *gcovr_name;
    enum reach reach;
    bool only_branches;
};

#define NAMES(ending) "LCOV_EXCL_" ending, "GCOVR_EXCL_" ending
static const struct marker_kind kinds[] = {
    {NAMES("LINE"), REACH_LINE, false},         {NAMES("BR_LINE"), REACH_LINE, true},
    {NAMES("START"), REACH_START, false},       {NAMES("BR_START"), REACH_START, true},
    {NAMES("STOP"), REACH_STOP, false},         {NAMES("BR_STOP"), REACH_STOP, true},
    {NAMES("FUNCTION"), REACH_FUNCTION, false},
};

static bool is_at(const char *at, const char *end, const char *name) {
    size_t length = strlen(name), left = end - at;
    return left >= length && memcmp(at, name, length) == 0 &&
           (left == length || !(isalnum((unsigned char)at[length]) || at[length] == '_'));
}

static const struct marker_kind *marker_at(const char *at, const char *end) {
    for (const struct marker_kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++)
        if (is_at(at, end, kind->lcov_name) || is_at(at, end, kind->gcovr_name))
            return kind;
    return NULL;
}

// Leaves out markers and comment signs at both ends, and what sets a reason off.
static struct span trim_reason(const char *at, const char *end) {
    static const char filler[] = " \t\r/*!:;,-";
    for (;;) {
        const struct marker_kind *kind = at < end ? marker_at(at, end) : NULL;
        if (kind)
            at += strlen(*at == 'L' ? kind->lcov_name : kind->gcovr_name);
        else if (at < end && strchr(filler, *at))
            at++;
        else
            break;
    }
    for (const char *next = at; next < end; next++)
        end = marker_at(next, end) ? next : end;
    while (at < end && strchr(filler, end[-1]))
        end--;
    bool is_enclosed = end - at > 1 && *at == '(' && end[-1] == ')';
    return (struct span){(const uint8_t *)at + is_enclosed, end - at - 2 * is_enclosed};
}

void scan_comment(struct scan *scan, const struct token *comment) {
    if (!memmem(comment->text, comment->length, "_EXCL_", 6))
        return;
    uint32_t line = comment->first_line;
    for (const char *start = comment->text, *last = start + comment->length, *end; start < last;
         start = end + 1, line++) {
        end = memchr(start, '\n', last - start);
        end = end ? end : last;
        struct span reason = trim_reason(start, end);
        for (const char *at = start; at < end; at++) {
            const struct marker_kind *kind = marker_at(at, end);
            if (kind)
                ARRAY_ADD(&scan->markers, {line, kind, *at == 'L', reason});
        }
    }
}

// `stop` is NULL for a single line or a function.
static void exclude(struct source *source, const struct marker *marker, const struct marker *stop) {
    const struct marker_kind *kind = marker->kind;
    uint32_t last = stop ? stop->line - 1 : marker->line;
    ARRAY_ADD(&source->exclusions,
              {marker->line, stop ? stop->line : 0, marker->line, last,
               kind->reach == REACH_FUNCTION, kind->only_branches, marker->reason});
    for (uint32_t number = marker->line; number <= last && kind->reach != REACH_FUNCTION;
         number++) {
        source->lines.items[number - 1].excluded |= !kind->only_branches;
        source->lines.items[number - 1].branches_excluded = true;
    }
}

static void add_stray(struct source *source, const struct marker *marker) {
    const struct marker_kind *kind = marker->kind;
    ARRAY_ADD(&source->stray_markers,
              {marker->line, marker->from_lcov ? kind->lcov_name : kind->gcovr_name});
}

// As in both tools, a START line is excluded and a STOP line is not. Code may carry both tools'
// markers around the same lines, so a STOP looks for its own tool's START first.
static void apply_ranges(struct scan *scan, bool only_branches) {
    const struct marker *open[2] = {NULL, NULL};
    ARRAY_EACH (marker, &scan->markers) {
        if (marker->kind->only_branches != only_branches || marker->kind->reach < REACH_START)
            continue;
        const struct marker **start = &open[marker->from_lcov];
        if (marker->kind->reach == REACH_START) {
            *start = *start ? *start : marker;
            continue;
        }
        start = *start ? start : &open[!marker->from_lcov];
        if (*start)
            exclude(scan->source, *start, marker);
        else
            add_stray(scan->source, marker);
        *start = NULL;
    }
    for (size_t i = 0; i < LENGTH(open); i++)
        if (open[i])
            add_stray(scan->source, open[i]);
}

void apply_markers(struct scan *scan) {
    ARRAY_EACH (marker, &scan->markers)
        if (marker->kind->reach < REACH_START)
            exclude(scan->source, marker, NULL);
    apply_ranges(scan, false);
    apply_ranges(scan, true);
}
