#include "cli/verdict/line_classifier.h"

#include "cli/verdict/left_out.h"
#include "cli/verdict/line_shapes.h"
#include "cli/verdict/overcounted.h"
#include "cli/verdict/renumbering.h"

enum { NAMED_MACRO_LIMIT = 3 };

struct line_classifier {
    const struct file_evidence *evidence;
    struct source source;
    bool *overcounted; // only under clang
    // The rest is there only if the selection names lines of the file.
    struct file_text text;
    bool *left_out, *renumbered;
};

uint32_t classifier_line_count(const struct line_classifier *classifier) {
    return classifier->source.lines.count;
}

static bool holds(const struct buffer *bytes, const char *text) {
    return memmem(bytes->data, bytes->size, text, strlen(text));
}

struct line_classifier *classifier_open(const struct file_evidence *evidence, enum mode mode) {
    struct line_classifier *classifier = xcalloc(1, sizeof *classifier);
    classifier->evidence = evidence;
    // With no lines named, every line to report has a count, and the text matters only for
    // exclusions and for clang's false counts.
    bool may_overcount = evidence->has_clang_mapping && mode == MODE_HIT;
    struct buffer bytes = {0};
    if (source_text_read(evidence->path, &bytes) &&
        (evidence->selected || may_overcount || holds(&bytes, "_EXCL_")))
        source_scan(&classifier->source, evidence->path, buffer_span(&bytes));
    buffer_free(&bytes);
    if (may_overcount)
        classifier->overcounted = find_overcounted_lines(evidence, &classifier->source);
    if (evidence->selected) {
        file_text_read(&classifier->text, evidence->path);
        classifier->left_out =
            find_left_out_lines(evidence, &classifier->source, &classifier->text);
        if (!evidence->has_clang_mapping)
            classifier->renumbered =
                find_renumbered_lines(evidence->path, &classifier->source, &classifier->text);
    }
    return classifier;
}

void classifier_close(struct line_classifier *classifier) {
    source_free(&classifier->source);
    file_text_free(&classifier->text);
    free(classifier->left_out);
    free(classifier->renumbered);
    free(classifier->overcounted);
    free(classifier);
}

bool classifier_is_blank(const struct line_classifier *classifier, uint32_t number) {
    return number <= classifier_line_count(classifier) &&
           source_line(&classifier->source, number)->kind <= SOURCE_COMMENT;
}

bool classifier_is_dead_end(const struct line_classifier *classifier, uint32_t number) {
    if (number > classifier_line_count(classifier))
        return false;
    for (; number; number--) {
        const char *text = file_text_line(&classifier->text, number);
        const struct covered_line *measured = evidence_line(classifier->evidence, number);
        if (is_unreachable_mark(text) || (measured && measured->count))
            return true;
        if (measured && !only_closes(text) && !classifier_is_blank(classifier, number))
            return false;
        if (classifier_excludes(classifier, number - 1))
            return true;
    }
    return false;
}

bool classifier_is_macro_call(const struct line_classifier *classifier, uint32_t number) {
    const struct source_line *line = source_line(&classifier->source, number);
    return !line->function && line->kind == SOURCE_DECLARATION &&
           is_macro_call(file_text_line(&classifier->text, number));
}

bool classifier_distrusts(const struct line_classifier *classifier, uint32_t number) {
    return classifier->renumbered && number <= classifier_line_count(classifier) &&
           classifier->renumbered[number];
}

enum line_state classifier_state_if_reached(const struct line_classifier *classifier,
                                            uint32_t number) {
    if (!classifier->overcounted || number > classifier_line_count(classifier) ||
        !classifier->overcounted[number])
        return LINE_RAN;
    const struct source_line *line = source_line(&classifier->source, number);
    return line->hidden_in_macro       ? LINE_NOT_MEASURED
           : line->kind == SOURCE_CODE ? LINE_NOT_COMPILED
                                       : LINE_NO_CODE;
}

static bool was_emitted(const struct line_classifier *classifier, uint32_t number) {
    ARRAY_EACH (range, &classifier->evidence->emitted_functions)
        if (range->first <= number && number <= range->last)
            return true;
    return false;
}

static bool opts_out(const struct line_classifier *classifier,
                     const struct source_function *function) {
    for (uint32_t number = function->first_line; number <= function->body_line; number++)
        if (refuses_instrumentation(file_text_line(&classifier->text, number)))
            return true;
    return false;
}

static enum line_state state_in_function(const struct line_classifier *classifier,
                                         uint32_t number) {
    const struct source_line *line = source_line(&classifier->source, number);
    const struct source_function *function =
        &classifier->source.functions.items[line->function - 1];
    bool is_code = line->kind == SOURCE_CODE, distrusted = classifier_distrusts(classifier, number);
    if (function->is_immediate)
        return LINE_NO_CODE;
    if (!distrusted &&
        evidence_has_count(classifier->evidence, function->first_line, function->last_line)) {
        if (is_code && classifier->left_out[number])
            return LINE_NOT_COMPILED;
        if (line->hidden_in_macro)
            return LINE_NOT_MEASURED;
        return line->acts && classifier->evidence->has_clang_mapping && number > function->body_line
                   ? LINE_NOT_MEASURED
                   : LINE_NO_CODE;
    }
    bool in_heading = number <= function->body_line && line->kind >= SOURCE_DECLARATION &&
                      !is_lone_brace(file_text_line(&classifier->text, number));
    if (!is_code && !in_heading)
        return LINE_NO_CODE;
    return distrusted || opts_out(classifier, function) || was_emitted(classifier, number)
               ? LINE_NOT_MEASURED
               : LINE_NOT_COMPILED;
}

static const struct source_macro *uncounted_macro(const struct line_classifier *classifier,
                                                  uint32_t number) {
    const struct source_line *line = source_line(&classifier->source, number);
    const struct source_macro *macro = line->kind == SOURCE_MACRO && line->macro
                                           ? &classifier->source.macros.items[line->macro - 1]
                                           : NULL;
    return macro && !evidence_has_count(classifier->evidence, macro->first_line, macro->last_line)
               ? macro
               : NULL;
}

// Outside functions, code is a macro's body, a fragment that some function includes, or the use of
// a macro that defines a function, or may.
static bool is_loose_code(const struct line_classifier *classifier, uint32_t number) {
    const struct file_evidence *evidence = classifier->evidence;
    const struct source_line *line = source_line(&classifier->source, number);
    const struct source_macro *macro = uncounted_macro(classifier, number);
    if (macro)
        return macro->has_code;
    if (line->kind == SOURCE_CODE)
        return !line->function && !evidence->covered;
    return classifier_is_macro_call(classifier, number) &&
           (!evidence->compiled || evidence->escaped || was_emitted(classifier, number));
}

// Only a macro of the same file is known to do so.
static bool defines_function(const struct line_classifier *classifier, uint32_t number) {
    if (!classifier_is_macro_call(classifier, number))
        return false;
    ARRAY_EACH (macro, &classifier->source.macros)
        if (macro->defines_function &&
            starts_with_word(file_text_line(&classifier->text, number), macro->name))
            return true;
    return false;
}

enum line_state classifier_state(const struct line_classifier *classifier, uint32_t number) {
    enum line_state state = LINE_NO_CODE;
    if (is_loose_code(classifier, number))
        state = LINE_NOT_MEASURED;
    else if (defines_function(classifier, number))
        state = LINE_NOT_COMPILED;
    else if (source_line(&classifier->source, number)->function)
        state = state_in_function(classifier, number);
    if (state == LINE_NO_CODE)
        return state;
    if (!classifier->evidence->compiled)
        return LINE_NEVER_COMPILED;
    return classifier->evidence->escaped ? LINE_NOT_MEASURED : state;
}

bool classifier_excludes(const struct line_classifier *classifier, uint32_t number) {
    return source_line(&classifier->source, number)->excluded;
}

bool classifier_excludes_branches(const struct line_classifier *classifier, uint32_t number) {
    return source_line(&classifier->source, number)->branches_excluded;
}

// A constant is no code, but changing one changes the code that uses it.
static void note_constants(const struct line_classifier *classifier,
                           const struct verdict_file *file, struct verdict *verdict) {
    const struct source_macro *previous = NULL;
    struct buffer names = {0};
    size_t count = 0;
    uint32_t first = 0;
    ARRAY_EACH (line, &file->lines) {
        const struct source_macro *macro = uncounted_macro(classifier, line->number);
        if (line->state != LINE_NO_CODE || !macro ||
            (previous && equal(macro->name, previous->name)) ||
            classifier_excludes(classifier, line->number) ||
            is_empty_definition(file_text_line(&classifier->text, macro->first_line)))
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

void classifier_add_problems(const struct line_classifier *classifier,
                             const struct verdict_file *file, struct verdict *verdict) {
    ARRAY_EACH (marker, &classifier->source.stray_markers)
        verdict_add_problem(verdict, SEVERITY_WARNING, "exclusion", file->name,
                            "%s:%u: %s has no partner, so it excludes nothing", file->name,
                            marker->line, marker->name);
    if (classifier->evidence->selected)
        note_constants(classifier, file, verdict);
}
