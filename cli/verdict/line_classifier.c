#include "cli/verdict/line_classifier.h"

#include "cli/verdict/left_out.h"
#include "cli/verdict/line_shapes.h"
#include "cli/verdict/overcounted.h"
#include "cli/verdict/renumbering.h"

enum { NAMED_MACRO_LIMIT = 3 };

struct reading {
    const struct file_evidence *evidence;
    struct source source;
    bool *overcounted; // only under clang
    // The rest is there only if the selection names lines of the file.
    struct file_text text;
    bool *left_out, *renumbered;
};

uint32_t reading_line_count(const struct reading *reading) {
    return reading->source.lines.count;
}

static bool holds(const struct buffer *bytes, const char *text) {
    return memmem(bytes->data, bytes->size, text, strlen(text));
}

struct reading *reading_open(const struct file_evidence *evidence, enum mode mode) {
    struct reading *reading = xcalloc(1, sizeof *reading);
    reading->evidence = evidence;
    // With no lines named, every line to report has a count, and the text matters only for
    // exclusions and for clang's false counts.
    bool may_overcount = evidence->has_clang_mapping && mode == MODE_HIT;
    struct buffer bytes = {0};
    if (source_text_read(evidence->path, &bytes) &&
        (evidence->selected || may_overcount || holds(&bytes, "_EXCL_")))
        source_scan(&reading->source, evidence->path, buffer_span(&bytes));
    buffer_free(&bytes);
    if (may_overcount)
        reading->overcounted = find_overcounted_lines(evidence, &reading->source);
    if (evidence->selected) {
        file_text_read(&reading->text, evidence->path);
        reading->left_out = find_left_out_lines(evidence, &reading->source, &reading->text);
        if (!evidence->has_clang_mapping)
            reading->renumbered =
                find_renumbered_lines(evidence->path, &reading->source, &reading->text);
    }
    return reading;
}

void reading_close(struct reading *reading) {
    source_free(&reading->source);
    file_text_free(&reading->text);
    free(reading->left_out);
    free(reading->renumbered);
    free(reading->overcounted);
    free(reading);
}

bool reading_is_blank(const struct reading *reading, uint32_t number) {
    return number <= reading_line_count(reading) &&
           source_line(&reading->source, number)->kind <= SOURCE_COMMENT;
}

bool reading_is_dead_end(const struct reading *reading, uint32_t number) {
    if (number > reading_line_count(reading))
        return false;
    for (; number; number--) {
        const char *text = file_text_line(&reading->text, number);
        const struct covered_line *measured = evidence_line(reading->evidence, number);
        if (is_unreachable_mark(text) || (measured && measured->count))
            return true;
        if (measured && !only_closes(text) && !reading_is_blank(reading, number))
            return false;
        if (reading_excludes(reading, number - 1))
            return true;
    }
    return false;
}

bool reading_is_macro_call(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    return !line->function && line->kind == SOURCE_DECLARATION &&
           is_macro_call(file_text_line(&reading->text, number));
}

bool reading_distrusts(const struct reading *reading, uint32_t number) {
    return reading->renumbered && number <= reading_line_count(reading) &&
           reading->renumbered[number];
}

enum line_state reading_state_if_reached(const struct reading *reading, uint32_t number) {
    if (!reading->overcounted || number > reading_line_count(reading) ||
        !reading->overcounted[number])
        return LINE_RAN;
    const struct source_line *line = source_line(&reading->source, number);
    return line->hidden_in_macro       ? LINE_NOT_MEASURED
           : line->kind == SOURCE_CODE ? LINE_NOT_COMPILED
                                       : LINE_NO_CODE;
}

static bool was_emitted(const struct reading *reading, uint32_t number) {
    ARRAY_EACH (range, &reading->evidence->emitted_functions)
        if (range->first <= number && number <= range->last)
            return true;
    return false;
}

static bool opts_out(const struct reading *reading, const struct source_function *function) {
    for (uint32_t number = function->first_line; number <= function->body_line; number++)
        if (refuses_instrumentation(file_text_line(&reading->text, number)))
            return true;
    return false;
}

static enum line_state state_in_function(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_function *function = &reading->source.functions.items[line->function - 1];
    bool is_code = line->kind == SOURCE_CODE, distrusted = reading_distrusts(reading, number);
    if (function->is_immediate)
        return LINE_NO_CODE;
    if (!distrusted &&
        evidence_has_count(reading->evidence, function->first_line, function->last_line)) {
        if (is_code && reading->left_out[number])
            return LINE_NOT_COMPILED;
        if (line->hidden_in_macro)
            return LINE_NOT_MEASURED;
        return line->acts && reading->evidence->has_clang_mapping && number > function->body_line
                   ? LINE_NOT_MEASURED
                   : LINE_NO_CODE;
    }
    bool in_heading = number <= function->body_line && line->kind >= SOURCE_DECLARATION &&
                      !is_lone_brace(file_text_line(&reading->text, number));
    if (!is_code && !in_heading)
        return LINE_NO_CODE;
    return distrusted || opts_out(reading, function) || was_emitted(reading, number)
               ? LINE_NOT_MEASURED
               : LINE_NOT_COMPILED;
}

static const struct source_macro *uncounted_macro(const struct reading *reading, uint32_t number) {
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_macro *macro = line->kind == SOURCE_MACRO && line->macro
                                           ? &reading->source.macros.items[line->macro - 1]
                                           : NULL;
    return macro && !evidence_has_count(reading->evidence, macro->first_line, macro->last_line)
               ? macro
               : NULL;
}

// Outside functions, code is a macro's body, a fragment that some function includes, or the use of
// a macro that defines a function, or may.
static bool is_loose_code(const struct reading *reading, uint32_t number) {
    const struct file_evidence *evidence = reading->evidence;
    const struct source_line *line = source_line(&reading->source, number);
    const struct source_macro *macro = uncounted_macro(reading, number);
    if (macro)
        return macro->has_code;
    if (line->kind == SOURCE_CODE)
        return !line->function && !evidence->covered;
    return reading_is_macro_call(reading, number) &&
           (!evidence->compiled || evidence->escaped || was_emitted(reading, number));
}

// Only a macro of the same file is known to do so.
static bool defines_function(const struct reading *reading, uint32_t number) {
    if (!reading_is_macro_call(reading, number))
        return false;
    ARRAY_EACH (macro, &reading->source.macros)
        if (macro->defines_function &&
            starts_with_word(file_text_line(&reading->text, number), macro->name))
            return true;
    return false;
}

enum line_state reading_state(const struct reading *reading, uint32_t number) {
    enum line_state state = LINE_NO_CODE;
    if (is_loose_code(reading, number))
        state = LINE_NOT_MEASURED;
    else if (defines_function(reading, number))
        state = LINE_NOT_COMPILED;
    else if (source_line(&reading->source, number)->function)
        state = state_in_function(reading, number);
    if (state == LINE_NO_CODE)
        return state;
    if (!reading->evidence->compiled)
        return LINE_NEVER_COMPILED;
    return reading->evidence->escaped ? LINE_NOT_MEASURED : state;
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
        if (line->state != LINE_NO_CODE || !macro ||
            (previous && equal(macro->name, previous->name)) ||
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
