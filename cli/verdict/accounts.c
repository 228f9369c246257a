#include "cli/verdict/accounts.h"

#include "cli/base/file.h"
#include "cli/source/code_look.h"
#include "cli/source/language.h"
#include "cli/verdict/excluded_paths.h"

static void add_files_of(struct step *step, struct map *files) {
    ARRAY_EACH (path, &step->files)
        *map_place_text(files, *path) = step;
}

void adopt_compiled_files(struct evidence *evidence) {
    if (!evidence->selection.others.count)
        return;
    struct map compiled = {0};
    ARRAY_EACH (step, &evidence->results.steps)
        if (!step->is_configure_check)
            add_files_of(step, &compiled);
    selection_adopt(&evidence->selection, &compiled);
    map_free(&compiled, NULL);
}

void leave_out_file(struct verdict *verdict, const char *path, enum omission omission) {
    const char *name = name_in_report(path, verdict->root);
    ARRAY_ADD(&verdict->left_out, {xstrdup(name), omission});
    verdict->excluded_files += omission == OMISSION_EXCLUDED;
    char *message = omission_message(omission, name);
    if (message)
        verdict_add_problem(verdict,
                            omission_is_refusal(omission) ? SEVERITY_ERROR : SEVERITY_WARNING,
                            omission_keys[omission], name, "%s", message);
    free(message);
}

bool exclude_file(struct verdict *verdict, const char *path, const struct strings *excluded,
                  const struct selection *selection) {
    const char *pattern = excluding_pattern(path, excluded, selection->root);
    if (pattern)
        ARRAY_ADD(&verdict->waivers, {WAIVER_PATH, xstrdup(name_in_report(path, verdict->root)),
                                      .reason = xstrdup(pattern)});
    return pattern;
}

static int compare_left_out(const void *left, const void *right) {
    return strcmp(((const struct left_out_file *)left)->name,
                  ((const struct left_out_file *)right)->name);
}

void leave_out_other_files(const struct selection *selection, const struct strings *excluded,
                           struct verdict *verdict) {
    ARRAY_EACH (file, &selection->others) {
        bool is_excluded = file->omission >= OMISSION_SUBMODULE &&
                           exclude_file(verdict, file->path, excluded, selection);
        leave_out_file(verdict, file->path, is_excluded ? OMISSION_EXCLUDED : file->omission);
    }
    ARRAY_SORT(&verdict->left_out, compare_left_out);
}

static void mark_lines(struct verdict_file *file, const struct buffer *text, bool is_grammar) {
    struct line_looks looks = {.at = text->data, .end = text->data + text->size};
    uint32_t number = 0;
    ARRAY_EACH (line, &file->lines) {
        enum line_look look = LOOK_EMPTY;
        for (; number < line->number; number++)
            look = next_line_look(&looks);
        if (line->state == LINE_NO_CODE &&
            (is_grammar ? look != LOOK_EMPTY : look >= LOOK_ASSIGNMENT))
            line->state = LINE_NEVER_COMPILED;
    }
}

void mark_unread_code(const struct file_evidence *evidence, struct verdict_file *file) {
    struct buffer text = {0};
    if (!evidence->compiled && !file->stale && names_fragment(file->path) &&
        file_read(file->path, SOURCE_TEXT_LIMIT, &text, NULL)) {
        bool is_grammar = looks_like_grammar(&text);
        if (is_grammar || looks_like_code(&text))
            mark_lines(file, &text, is_grammar);
        for (size_t i = 0; is_script(&text) && i < file->lines.count; i++)
            file->lines.items[i].state = LINE_NO_CODE;
    }
    buffer_free(&text);
}

// What a failed call was given or was to make. NULL for a configure check, whose source is gone.
static const char *subject_of(const struct step *failure, const char *root) {
    if (!failure->sources.count)
        return name_in_report(failure->output, root);
    const char *source = failure->sources.items[0];
    return file_is_regular(source) ? name_in_report(source, root) : NULL;
}

static void explain_failure(struct verdict *verdict, struct verdict_file *file,
                            const struct step *failure) {
    ARRAY_EACH (line, &file->lines)
        if (line->state == LINE_NEVER_COMPILED)
            line->state = LINE_NOT_COMPILED;
    const char *subject = subject_of(failure, verdict->root);
    bool is_itself = strings_contain(&failure->sources, file->path);
    verdict_add_problem(verdict, SEVERITY_ERROR, "compile_failed", file->name,
                        "%s was not built: the compiler failed on %s%s\n"
                        "its errors are in the output of the build",
                        file->name, is_itself ? "it" : subject,
                        is_itself ? "" : ", which reads it");
}

void explain_unread_files(const struct evidence *evidence, int command_status,
                          struct verdict *verdict) {
    struct map failed = {0};
    char *advice = NULL;
    ARRAY_EACH (failure, &evidence->results.failures) {
        const char *subject = subject_of(failure, verdict->root);
        if (subject)
            add_files_of(failure, &failed);
        if (subject && !advice)
            advice = xasprintf("the build may have stopped first, when the %s of %s failed",
                               failure->sources.count ? "compile" : "link", subject);
    }
    if (command_status && !advice)
        advice = xasprintf("the build may have stopped first: the command failed with status %d",
                           command_status);
    ARRAY_EACH (file, &verdict->files) {
        file->is_unbuilt = file_has_state(file, LINE_NEVER_COMPILED);
        const struct step *failure = map_get_text(&failed, file->path);
        if (file->is_unbuilt && failure)
            explain_failure(verdict, file, failure);
        else if (file->is_unbuilt)
            verdict_add_problem(verdict, SEVERITY_ERROR, "never_compiled", file->name,
                                "%s %s, but no compiler that profctl saw compiled it\n%s",
                                file->name,
                                verdict->origin == SELECTION_CHANGE ? "changed" : "is selected",
                                advice ? advice
                                       : "have the command build it (see 'profctl help build'), "
                                         "or leave it out with --exclude or --skip-unbuilt");
    }
    free(advice);
    map_free(&failed, NULL);
}
