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

void scan_comment(struct scan *scan, const struct token *comment) {
    if (!memmem(comment->text, comment->length, "_EXCL_", 6))
        return;
    uint32_t line = comment->first_line;
    for (const char *at = comment->text, *end = at + comment->length; at < end; at++) {
        line += *at == '\n';
        for (const struct marker_kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++)
            if (is_at(at, end, kind->lcov_name) || is_at(at, end, kind->gcovr_name))
                ARRAY_ADD(&scan->markers, {line, kind, *at == 'L'});
    }
}

static void exclude(struct source *source, uint32_t first, uint32_t last, bool only_branches) {
    for (uint32_t number = first; number <= last; number++) {
        source->lines.items[number - 1].excluded |= !only_branches;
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
            exclude(scan->source, (*start)->line, marker->line - 1, only_branches);
        else
            add_stray(scan->source, marker);
        *start = NULL;
    }
    for (size_t i = 0; i < LENGTH(open); i++)
        if (open[i])
            add_stray(scan->source, open[i]);
}

void apply_markers(struct scan *scan) {
    ARRAY_EACH (marker, &scan->markers) {
        if (marker->kind->reach == REACH_LINE)
            exclude(scan->source, marker->line, marker->line, marker->kind->only_branches);
        else if (marker->kind->reach == REACH_FUNCTION)
            ARRAY_ADD(&scan->source->function_markers, marker->line);
    }
    apply_ranges(scan, false);
    apply_ranges(scan, true);
}
