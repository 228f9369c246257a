// GitHub Actions workflow commands. GitHub shows ten annotations of each level for a step and drops
// the rest without a word. So neighbouring missed lines share one, the weightiest go first when
// there are too many, and the tenth then names the others.
#include "cli/base/shortened.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "cli/wording/conditions.h"
#include "cli/wording/remarks.h"
#include "cli/wording/wording.h"

#include <inttypes.h>

enum { SHOWN_OF_LEVEL = 10, NAMED_IN_LIST = 20, REMARK_LIMIT = 5, LONGEST_ITEM = 150 };
// A miss weighs its number of lines. Only the first few problems of a level outweigh the misses.
enum { WEIGHT_OF_PROBLEM = INT32_MAX - 1, WEIGHT_OF_CONCLUSION, WEIGHTY_PROBLEMS = 3 };

struct annotation {
    enum severity level;
    uint32_t weight;
    char *message;
    const char *file; // or NULL
    uint32_t first_line, last_line;
    bool is_shown;
};

struct annotations {
    ARRAY_FIELDS(struct annotation);
};

// Takes over the words, which may be NULL.
static void add_conclusion(struct annotations *all, enum severity level, char *words) {
    if (words)
        ARRAY_ADD(all, {.level = level, .weight = WEIGHT_OF_CONCLUSION, .message = words});
}

static void add_item(struct buffer *list, const char *text) {
    char *start = shortened(text, LONGEST_ITEM);
    buffer_printf(list, "%s%s", list->size ? "\n" : "", start);
    free(start);
}

// What is only good to know shares one notice.
static void add_asides(struct annotations *all, const struct verdict *verdict) {
    struct buffer list = {0};
    char *asides[] = {deletion_summary(verdict), unchanged_summary(verdict),
                      commits_summary(verdict)};
    for (size_t i = 0; i < LENGTH(asides); i++) {
        if (asides[i])
            add_item(&list, asides[i]);
        free(asides[i]);
    }
    for (enum remark_topic topic = REMARKS_LEFT_OUT; topic <= REMARKS_JOBS; topic++) {
        struct remarks remarks = remarks_on(verdict, topic, REMARK_LIMIT);
        if (remarks.count)
            buffer_printf(&list, "%s%s:", list.size ? "\n" : "", remarks.heading);
        ARRAY_EACH (remark, &remarks) {
            char *text = remark_text(remark);
            add_item(&list, text);
            free(text);
        }
        remarks_free(&remarks);
    }
    if (list.size)
        add_conclusion(all, SEVERITY_NOTE, buffer_take(&list));
}

// As notices at their own lines, so that they take no room from the misses.
static void add_new_remarks(struct annotations *all, const struct verdict *verdict) {
    struct remarks remarks = remarks_on(verdict, REMARKS_NEW, SIZE_MAX);
    ARRAY_EACH (remark, &remarks)
        ARRAY_ADD(all, {.level = SEVERITY_NOTE,
                        .weight = remark->first_line ? remark->last_line - remark->first_line + 1
                                                     : WEIGHT_OF_PROBLEM,
                        .message = xasprintf("New in this change: %s%s%s", remark->words,
                                             remark->quote ? ": " : "",
                                             remark->quote ? remark->quote : ""),
                        .file = remark->file,
                        .first_line = remark->first_line,
                        .last_line = remark->last_line});
    remarks_free(&remarks);
}

static void add_problems(struct annotations *all, const struct verdict *verdict) {
    size_t counts[SEVERITY_ERROR + 1] = {0};
    ARRAY_EACH (problem, &verdict->problems)
        ARRAY_ADD(all,
                  {.level = problem->severity,
                   .weight = ++counts[problem->severity] > WEIGHTY_PROBLEMS ? 0 : WEIGHT_OF_PROBLEM,
                   .message = xstrdup(problem->message),
                   .file = problem->file});
}

// The last of the consecutive missed lines that have the state of `first`.
static const struct verdict_line *end_of_run(const struct verdict_file *file,
                                             const struct verdict_line *first) {
    const struct verdict_line *last = first, *end = file->lines.items + file->lines.count;
    for (const struct verdict_line *next = first + 1;
         line_is_missed(first->state) && next < end && next->number == next[-1].number + 1;
         next++) {
        if (next->state == first->state)
            last = next;
        else if (next->state != LINE_NO_CODE)
            break;
    }
    return last;
}

static char *describe_run(struct condition_reader *reader, const struct verdict_line *first,
                          const struct verdict_line *last) {
    struct buffer message = {0};
    buffer_printf(&message, "Line%s %" PRIu32, last == first ? "" : "s", first->number);
    if (last != first)
        buffer_printf(&message, "-%" PRIu32, last->number);
    buffer_printf(&message, ": %s", finding_of(reader->verdict, reader->file, first).text);
    if (reader->file->note)
        buffer_printf(&message, " (%s)", reader->file->note);
    struct untaken_branches untaken = untaken_branches_of(reader, first);
    for (size_t i = 0; i < untaken.count && i < NAMED_IN_LIST; i++)
        buffer_printf(&message, "\n'%s' %s", untaken.items[i].source, untaken.items[i].words);
    untaken_branches_free(&untaken);
    return buffer_take(&message);
}

static void add_findings(struct annotations *all, const struct verdict *verdict,
                         const struct verdict_file *file) {
    struct condition_reader reader = {.verdict = verdict, .file = file};
    ARRAY_EACH (first, &file->lines) {
        if (!*finding_of(verdict, file, first).text)
            continue;
        const struct verdict_line *last = end_of_run(file, first);
        uint32_t weight = 1;
        for (const struct verdict_line *line = first; line <= last; line++)
            weight += line_is_missed(line->state);
        ARRAY_ADD(all, {.level = SEVERITY_WARNING,
                        .weight = weight,
                        .message = describe_run(&reader, first, last),
                        .file = file->name,
                        .first_line = first->number,
                        .last_line = last->number});
        first += last - first;
    }
    branch_names_free(&reader.names);
}

static struct annotation *weightiest_unshown(struct annotations *all, enum severity level) {
    struct annotation *best = NULL;
    ARRAY_EACH (each, all)
        if (each->level == level && !each->is_shown && (!best || each->weight > best->weight))
            best = each;
    return best;
}

static char *describe_unshown(const struct annotations *all, enum severity level, size_t count) {
    struct buffer list = {0};
    buffer_printf(&list, "%zu more do not fit in GitHub's %d; the log has the whole report:", count,
                  SHOWN_OF_LEVEL);
    size_t named = 0;
    ARRAY_EACH (each, all) {
        if (each->level != level || each->is_shown || ++named > NAMED_IN_LIST)
            continue;
        char *text = xasprintf("%s%s%.*s", each->file ? each->file : "", each->file ? ": " : "",
                               (int)strcspn(each->message, "\n"), each->message);
        add_item(&list, text);
        free(text);
    }
    if (count > NAMED_IN_LIST)
        buffer_printf(&list, "\nand %zu more", count - NAMED_IN_LIST);
    return buffer_take(&list);
}

static void choose(struct annotations *all, enum severity level) {
    size_t count = 0;
    ARRAY_EACH (each, all)
        count += each->level == level;
    size_t shown = count > SHOWN_OF_LEVEL ? SHOWN_OF_LEVEL - 1 : count;
    for (size_t i = 0; i < shown; i++)
        weightiest_unshown(all, level)->is_shown = true;
    if (count > shown)
        ARRAY_ADD(all, {.level = level,
                        .message = describe_unshown(all, level, count - shown),
                        .is_shown = true});
}

static void write_annotation(const struct annotation *annotation, FILE *out) {
    static const char *const levels[] = {
        [SEVERITY_NOTE] = "notice", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    static const struct replacement in_property[] = {{':', "%3A"},  {',', "%2C"},  {'%', "%25"},
                                                     {'\r', "%0D"}, {'\n', "%0A"}, {0}};
    const struct replacement *in_message = in_property + 2;
    fprintf(out, "::%s ", levels[annotation->level]);
    if (annotation->file) {
        fputs("file=", out);
        put_escaped(out, annotation->file, in_property);
        fputc(',', out);
    }
    if (annotation->first_line)
        fprintf(out, "line=%" PRIu32 ",endLine=%" PRIu32 ",", annotation->first_line,
                annotation->last_line);
    fputs("title=Coverage::", out);
    put_escaped(out, annotation->message, in_message);
    fputc('\n', out);
}

void write_github(const struct verdict *verdict, FILE *out) {
    struct annotations all = {0};
    add_conclusion(&all, SEVERITY_ERROR, failure_summary(verdict));
    add_conclusion(&all, SEVERITY_NOTE, verdict_summary(verdict));
    ARRAY_EACH (gate, &verdict->gates)
        add_conclusion(&all,
                       gate_look(verdict, gate) == GATE_FAILS ? SEVERITY_ERROR : SEVERITY_NOTE,
                       gate_summary(verdict, gate));
    add_problems(&all, verdict);
    ARRAY_EACH (file, &verdict->files)
        add_findings(&all, verdict, file);
    add_new_remarks(&all, verdict);
    add_asides(&all, verdict);
    for (enum severity level = SEVERITY_NOTE; level <= SEVERITY_ERROR; level++)
        choose(&all, level);
    ARRAY_EACH (annotation, &all) {
        if (annotation->is_shown)
            write_annotation(annotation, out);
        free(annotation->message);
    }
    ARRAY_FREE(&all);
}
