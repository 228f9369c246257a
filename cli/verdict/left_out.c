#include "cli/verdict/left_out.h"

#include "cli/verdict/line_shapes.h"

struct search {
    const struct file_evidence *evidence;
    const struct source *source;
    const struct file_text *text;
    bool *left_out;
};

static void mark(const struct search *search, uint32_t first, uint32_t last) {
    for (uint32_t number = first; number <= last && number <= search->source->lines.count; number++)
        search->left_out[number] = true;
}

static bool acts(const struct search *search, uint32_t number) {
    return source_line(search->source, number)->acts &&
           !is_assertion(file_text_line(search->text, number));
}

static bool holds_action(const struct search *search, const struct source_group *group) {
    for (uint32_t number = group->first_line; number <= group->last_line; number++)
        if (acts(search, number))
            return true;
    return false;
}

// Whether the #else or #elif before or after the group leads to a count.
static bool neighbour_has_count(const struct search *search, const struct source_group *group) {
    const uint32_t neighbours[] = {group->first_line - 2, group->last_line + 2};
    for (size_t i = 0; i < LENGTH(neighbours); i++) {
        uint32_t place = source_line(search->source, neighbours[i])->group;
        const struct source_group *other = place ? &search->source->groups.items[place - 1] : NULL;
        if (other && other->parent == group->parent &&
            evidence_has_count(search->evidence, other->first_line, other->last_line))
            return true;
    }
    return false;
}

static void mark_disabled_groups(const struct search *search) {
    ARRAY_EACH (group, &search->source->groups)
        if (!evidence_has_count(search->evidence, group->first_line, group->last_line) &&
            (search->evidence->has_clang_mapping || neighbour_has_count(search, group) ||
             holds_action(search, group)))
            mark(search, group->first_line, group->last_line);
}

// The first and last line of a nested function may have counts of the function around it.
static void mark_unused_functions(const struct search *search) {
    ARRAY_EACH (range, &search->evidence->unused_functions)
        if (range->last > range->first &&
            !evidence_has_count(search->evidence, range->first + 1, range->last - 1))
            mark(search, range->first + 1, range->last - 1);
}

// A whole statement with no count, straight after the start of a block that may have been dropped.
static void mark_dropped_blocks(const struct search *search,
                                const struct source_function *function) {
    bool has_constexpr_if = false;
    uint32_t block = 0;
    for (uint32_t number = function->body_line; number <= function->last_line; number++) {
        const char *text = file_text_line(search->text, number);
        bool is_counted = evidence_has_count(search->evidence, number, number);
        if (!is_counted && block && ends_statement(text) && acts(search, number)) {
            mark(search, block, number);
            block = number;
        } else if (is_counted || (strchr(text, '}') && !strchr(text, '{'))) {
            block = 0;
        }
        has_constexpr_if |= is_constexpr_if(text);
        if (source_line(search->source, number)->opens_lambda || is_constexpr_if(text) ||
            (has_constexpr_if && is_else(text)))
            block = number + 1;
    }
}

bool *find_left_out_lines(const struct file_evidence *evidence, const struct source *source,
                          const struct file_text *text) {
    struct search search = {evidence, source, text, xcalloc(source->lines.count + 1, sizeof(bool))};
    mark_disabled_groups(&search);
    mark_unused_functions(&search);
    ARRAY_EACH (function, &source->functions)
        mark_dropped_blocks(&search, function);
    return search.left_out;
}
