#include "cli/report/reading.h"

#include "cli/report/file_text.h"
#include "cli/report/line_shapes.h"
#include "cli/source/source.h"

enum { NAMED_MACRO_LIMIT = 3 };

struct reading {
    const struct file_evidence *evidence;
    struct source source;
    // The rest is there only if the selection names lines of the file.
    struct file_text text;
    uint32_t *counted_before; // for each line, how many earlier ones have a count
    bool *is_disabled;        // for each #if group inside a function
    bool *is_unemitted;       // for each line: in a nested function that has no count at all
    uint32_t renumbered_from; // the first #line directive, or UINT32_MAX
};

uint32_t reading_line_count(const struct reading *reading) {
    return reading->source.lines.count;
}

static bool has_count(const struct reading *reading, uint32_t first, uint32_t last) {
    last = last < reading_line_count(reading) ? last : reading_line_count(reading);
    return first <= last && reading->counted_before[last + 1] > reading->counted_before[first];
}

static void index_counts(struct reading *reading) {
    size_t size = (size_t)reading_line_count(reading) + 2;
    uint32_t *before = reading->counted_before = xcalloc(size, sizeof *before);
    if (reading->evidence->covered)
        ARRAY_EACH (line, &reading->evidence->covered->lines)
            if ((size_t)line->line + 1 < size)
                before[line->line + 1] = 1;
    for (size_t i = 1; i < size; i++)
        before[i] += before[i - 1];
}

static bool any_line_is(const struct reading *reading, uint32_t first, uint32_t last,
                        enum source_kind kind, bool (*has_shape)(const char *text)) {
    for (uint32_t number = first; number <= last; number++)
        if (source_line(&reading->source, number)->kind == kind &&
            has_shape(file_text_line(&reading->text, number)))
            return true;
    return false;
}

// Whether the #else or #elif before or after the group leads to a count.
static bool neighbour_has_count(const struct reading *reading, const struct source_group *group) {
    const uint32_t neighbours[] = {group->first_line - 2, group->last_line + 2};
    for (size_t i = 0; i < LENGTH(neighbours); i++) {
        uint32_t place = source_line(&reading->source, neighbours[i])->group;
        const struct source_group *other = place ? &reading->source.groups.items[place - 1] : NULL;
        if (other && other->parent == group->parent &&
            has_count(reading, other->first_line, other->last_line))
            return true;
    }
    return false;
}

static bool holds_action(const struct reading *reading, const struct source_group *group) {
    for (uint32_t number = group->first_line; number <= group->last_line; number++)
        if (source_line(&reading->source, number)->acts &&
            !is_assertion(file_text_line(&reading->text, number)))
            return true;
    return false;
}

// GCC gives no count to a mere declaration either, so the lack of one is not proof enough.
static void find_disabled_groups(struct reading *reading) {
    const struct source *source = &reading->source;
    reading->is_disabled = xcalloc(source->groups.count + 1, sizeof *reading->is_disabled);
    for (size_t i = 0; i < source->groups.count; i++) {
        const struct source_group *group = &source->groups.items[i];
        reading->is_disabled[i + 1] =
            !has_count(reading, group->first_line, group->last_line) &&
            (reading->is_disabled[group->parent] || neighbour_has_count(reading, group) ||
             holds_action(reading, group));
    }
}

// The first and last line of a lambda may have counts that belong to the function around it.
static void find_unemitted_lines(struct reading *reading) {
    uint32_t count = reading_line_count(reading);
    reading->is_unemitted = xcalloc((size_t)count + 1, sizeof *reading->is_unemitted);
    ARRAY_EACH (range, &reading->evidence->unused_functions)
        if (range->last > range->first && !has_count(reading, range->first + 1, range->last - 1))
            for (uint32_t number = range->first + 1; number < range->last && number <= count;
                 number++)
                reading->is_unemitted[number] = true;
}

static uint32_t first_line_directive(const struct reading *reading) {
    for (uint32_t number = 1; number <= reading_line_count(reading); number++)
        if (any_line_is(reading, number, number, SOURCE_DIRECTIVE, is_line_directive))
            return number;
    return UINT32_MAX;
}

struct reading *reading_open(const struct file_evidence *evidence) {
    struct reading *reading = xcalloc(1, sizeof *reading);
    reading->evidence = evidence;
    source_read(&reading->source, evidence->path);
    if (evidence->selected) {
        file_text_read(&reading->text, evidence->path);
        index_counts(reading);
        find_disabled_groups(reading);
        find_unemitted_lines(reading);
        reading->renumbered_from = first_line_directive(reading);
    }
    return reading;
}

void reading_close(struct reading *reading) {
    source_free(&reading->source);
    file_text_free(&reading->text);
    free(reading->counted_before);
    free(reading->is_disabled);
    free(reading->is_unemitted);
    free(reading);
}

bool reading_is_blank(const struct reading *reading, uint32_t number) {
    return number <= reading_line_count(reading) &&
           source_line(&reading->source, number)->kind <= SOURCE_COMMENT;
}

static bool was_emitted(const struct reading *reading, uint32_t number) {
    ARRAY_EACH (range, &reading->evidence->emitted_functions)
        if (range->first <= number && number <= range->last)
            return true;
    return false;
}

static enum line_state state_in_function(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_function *function = &reading->source.functions.items[line->function - 1];
    if (has_count(reading, function->first_line, function->last_line)) {
        bool left_out = reading->is_disabled[line->group] || reading->is_unemitted[number];
        if (line->kind != SOURCE_CODE || (!left_out && number < reading->renumbered_from))
            return LINE_NO_CODE;
        if (left_out && number < reading->renumbered_from)
            return LINE_NOT_COMPILED;
        return reading->renumbered_from > function->first_line ? LINE_NOT_MEASURED : LINE_NO_CODE;
    }
    bool in_heading = number <= function->body_line && line->kind >= SOURCE_DECLARATION;
    if (line->kind != SOURCE_CODE && !in_heading)
        return LINE_NO_CODE;
    bool opts_out = any_line_is(reading, function->first_line, function->body_line,
                                SOURCE_DECLARATION, refuses_instrumentation) ||
                    refuses_instrumentation(file_text_line(&reading->text, function->body_line));
    return opts_out || number > reading->renumbered_from || was_emitted(reading, number)
               ? LINE_NOT_MEASURED
               : LINE_NOT_COMPILED;
}

static const struct source_macro *uncounted_macro(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_macro *macro =
        line->kind == SOURCE_MACRO && line->macro ? &reading->source.macros.items[line->macro - 1]
                                                  : NULL;
    return macro && !has_count(reading, macro->first_line, macro->last_line) ? macro : NULL;
}

enum line_state reading_state(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_macro *macro = uncounted_macro(reading, number);
    bool unseen = !reading->evidence->compiled;
    enum line_state state = LINE_NO_CODE;
    if (macro && macro->has_code)
        state = LINE_NOT_MEASURED;
    else if (line->function)
        state = state_in_function(reading, number);
    else if (line->kind == SOURCE_CODE && !reading->evidence->covered)
        state = LINE_NOT_MEASURED; // a fragment that is included in a function's body
    else if (unseen && any_line_is(reading, number, number, SOURCE_DECLARATION, is_macro_call))
        state = LINE_NEVER_COMPILED;
    if (state == LINE_NO_CODE)
        return state;
    return unseen ? LINE_NEVER_COMPILED : reading->evidence->escaped ? LINE_NOT_MEASURED : state;
}

bool reading_excludes(const struct reading *reading, uint32_t number) {
    return source_line(&reading->source, number)->excluded;
}

bool reading_excludes_branches(const struct reading *reading, uint32_t number) {
    return source_line(&reading->source, number)->branches_excluded;
}

// A constant is no code, but changing one changes the code that uses it.
static void note_constants(const struct reading *reading, const struct verdict_file *file,
                           struct verdict *verdict) {
    const struct source_macro *previous = NULL;
    struct buffer names = {0};
    size_t count = 0;
    uint32_t first = 0;
    ARRAY_EACH (line, &file->lines) {
        const struct source_macro *macro = uncounted_macro(reading, line->number);
        if (line->state != LINE_NO_CODE || !macro || macro == previous ||
            reading_excludes(reading, line->number) ||
            is_empty_definition(file_text_line(&reading->text, macro->first_line)))
            continue;
        previous = macro;
        first = first ? first : line->number;
        if (count++ < NAMED_MACRO_LIMIT)
            buffer_printf(&names, "%s%s", names.size ? ", " : "", macro->name);
    }
    if (count > NAMED_MACRO_LIMIT)
        buffer_printf(&names, " and %zu more", count - NAMED_MACRO_LIMIT);
    if (count)
        verdict_add_problem(verdict, SEVERITY_NOTE, "macro", file->name,
                            "%s:%u: the uses of the changed macro%s %s were not measured",
                            file->name, first, count == 1 ? "" : "s", names.data);
    buffer_free(&names);
}

void reading_add_problems(const struct reading *reading, const struct verdict_file *file,
                          struct verdict *verdict) {
    ARRAY_EACH (marker, &reading->source.stray_markers)
        verdict_add_problem(verdict, SEVERITY_WARNING, "exclusion", file->name,
                            "%s:%u: %s has no partner, so it excludes nothing", file->name,
                            marker->line, marker->name);
    if (reading->evidence->selected)
        note_constants(reading, file, verdict);
}
