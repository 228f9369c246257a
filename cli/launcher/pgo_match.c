#include "cli/launcher/pgo_match.h"

#include "cli/store/pgo.h"
#include "cli/store/training_profile.h"
#include "select/path.h"

enum { NAMED_DIFFERENCE_LIMIT = 4 };

static bool same_contents(const struct input *a, const struct input *b) {
    return a->hash == b->hash || a->portable_hash == b->portable_hash;
}

static bool same_options(const struct provenance *then, const struct provenance *now) {
    bool same = then->options.count == now->options.count;
    for (size_t i = 0; same && i < now->options.count; i++)
        same = provenance_same_text(then, then->options.items[i], now, now->options.items[i]);
    return same;
}

// By contents alone: where a header was found does not matter.
static bool same_inputs(const struct provenance *then, const struct provenance *now) {
    bool same = then->inputs.count == now->inputs.count;
    for (size_t i = 0; same && i < now->inputs.count; i++)
        same = same_contents(&then->inputs.items[i], &now->inputs.items[i]);
    return same;
}

static bool fits(const struct provenance *then, const struct provenance *now) {
    return equal(then->compiler, now->compiler) && same_options(then, now) &&
           same_inputs(then, now);
}

static bool same_file(const struct provenance *then, size_t old_input, const struct provenance *now,
                      size_t new_input) {
    char *old_path = provenance_input_path(then, old_input);
    char *new_path = provenance_input_path(now, new_input);
    const char *old_name = path_below(old_path, then->root);
    const char *new_name = path_below(new_path, now->root);
    bool same = provenance_same_text(then, old_path, now, new_path) ||
                (old_name && new_name && equal(old_name, new_name));
    free(new_path);
    free(old_path);
    return same;
}

static bool same_source(const struct provenance *then, const struct provenance *now) {
    return same_file(then, 0, now, 0) ||
           (equal(then->inputs.items[0].spelling, now->inputs.items[0].spelling) &&
            provenance_same_text(then, then->directory, now, now->directory) &&
            !equal(then->root, now->root) &&
            provenance_same_text(then, then->output, now, now->output) &&
            same_contents(then->inputs.items, now->inputs.items));
}

static void name_extra_options(const struct provenance *one, const struct provenance *other,
                               const char *verb, struct strings *clauses) {
    ARRAY_EACH (option, &one->options) {
        bool is_shared = false;
        ARRAY_EACH (candidate, &other->options)
            is_shared = is_shared || provenance_same_text(one, *option, other, *candidate);
        if (!is_shared)
            strings_adopt(clauses, xasprintf("the flag %s was %s", *option, verb));
    }
}

// Names the inputs of `one` whose contents `other` did not read. One that both have is named only
// if `names_changes`.
static void name_extra_inputs(const struct provenance *one, const struct provenance *other,
                              bool names_changes, struct strings *clauses) {
    for (size_t i = 1; i < one->inputs.count; i++) {
        bool is_shared = false;
        ARRAY_EACH (candidate, &other->inputs)
            is_shared = is_shared || same_contents(&one->inputs.items[i], candidate);
        bool is_changed = false;
        for (size_t j = 1; !is_shared && !is_changed && j < other->inputs.count; j++)
            is_changed = equal(lbasename(one->inputs.items[i].spelling),
                               lbasename(other->inputs.items[j].spelling));
        if (is_shared || (is_changed && !names_changes))
            continue;
        char *name = provenance_input_name(one, i);
        strings_adopt(clauses, xasprintf("the header %s %s", name,
                                         is_changed      ? "changed"
                                         : names_changes ? "is newly included"
                                                         : "is no longer included"));
        free(name);
    }
}

static void name_differences(const struct provenance *then, const struct provenance *now,
                             struct strings *clauses) {
    bool has_same_compiler = equal(then->compiler, now->compiler);
    if (!has_same_compiler)
        strings_adopt(clauses, xasprintf("the compiler changed from %s to %s", then->compiler,
                                         now->compiler));
    if (!same_contents(then->inputs.items, now->inputs.items))
        strings_add(clauses, "the source changed");
    size_t named = clauses->count;
    name_extra_options(now, then, "added", clauses);
    name_extra_options(then, now, "removed", clauses);
    if (clauses->count == named && !same_options(then, now))
        strings_add(clauses, "its flags are repeated or in another order");
    // Another compiler brings its own headers.
    if (has_same_compiler) {
        name_extra_inputs(now, then, true, clauses);
        name_extra_inputs(then, now, false, clauses);
    }
    if (!clauses->count)
        strings_add(clauses, "its headers are included in another order");
}

static char *describe_difference(const struct provenance *then, const struct provenance *now) {
    struct strings clauses = {0};
    struct buffer text = {0};
    name_differences(then, now, &clauses);
    for (size_t i = 0; i < clauses.count && i < NAMED_DIFFERENCE_LIMIT; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "", clauses.items[i]);
    if (clauses.count > NAMED_DIFFERENCE_LIMIT)
        buffer_printf(&text, ", and %zu more", clauses.count - NAMED_DIFFERENCE_LIMIT);
    strings_free(&clauses);
    return buffer_take(&text);
}

// What a candidate has in common with the compile. Higher bits decide first.
enum {
    IS_LATEST = 1,
    SAME_OPTIONS = 2,
    SAME_OUTPUT = 4,
    SAME_SOURCE = 8,
    WAS_LOADED = 16,
    FITS = 32,
};

static unsigned kinship(const char *dir, const struct provenance *then,
                        const struct provenance *now) {
    return (fits(then, now) ? FITS : 0) | (same_source(then, now) ? SAME_SOURCE : 0) |
           (then->unit && training_has_unit(dir, then->unit) ? WAS_LOADED : 0) |
           (provenance_same_text(then, then->output, now, now->output) ? SAME_OUTPUT : 0) |
           (same_options(then, now) ? SAME_OPTIONS : 0) |
           (unit_is_superseded(dir, then->unit) ? 0 : IS_LATEST);
}

struct candidate {
    const struct provenance *provenance;
    unsigned kinship;
};

static void prefer(struct candidate *best, const struct provenance *provenance, unsigned kinship) {
    if (!best->provenance || kinship > best->kinship)
        *best = (struct candidate){provenance, kinship};
}

struct match match_source(const char *dir, const struct provenance *now,
                          const struct provenances *candidates) {
    struct candidate fitting = {0};
    struct candidate differing = {0};
    struct candidate outdated = {0}; // this very output, as it was when it was trained
    ARRAY_EACH (then, candidates) {
        unsigned shared = kinship(dir, then, now);
        if (shared & FITS)
            prefer(&fitting, then, shared);
        else if (shared & SAME_SOURCE && then->unit)
            prefer(&differing, then, shared & ~WAS_LOADED);
        if ((shared & ~(IS_LATEST | SAME_OPTIONS)) == (SAME_SOURCE | SAME_OUTPUT | WAS_LOADED))
            prefer(&outdated, then, shared);
    }
    if (fitting.kinship & WAS_LOADED)
        return (struct match){FIT_TRAINED, fitting.provenance, NULL};
    if (fitting.provenance && !outdated.provenance)
        return (struct match){FIT_UNTRAINED, fitting.provenance, NULL};
    const struct provenance *stale =
        outdated.provenance ? outdated.provenance : differing.provenance;
    if (!stale)
        return (struct match){FIT_UNKNOWN, NULL, NULL};
    return (struct match){FIT_STALE, stale, describe_difference(stale, now)};
}
