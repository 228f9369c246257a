#include "cli/launcher/disabled_lines.h"

#include "cli/base/process.h"
#include "cli/selection/file_index.h"
#include "cli/source/source.h"
#include "select/path.h"
#include "select/quote.h"

struct asked_file {
    const char *path;
    struct source source;
    ARRAY(uint32_t) groups; // that hold selected lines
    bool *is_live;          // for each group; NULL until the preprocessor names the file
};

struct asked_files {
    ARRAY_FIELDS(struct asked_file);
};

static bool is_include_guard(const struct source *source, const struct source_group *group) {
    const struct token *name = source->tokens.items;
    return group == source->groups.items && source->macros.count && !source->macros.items->name &&
           memmem(group->directive.data, group->directive.size, name->text, name->length) &&
           name[source->tokens.count - 1].last_line <= group->last_line;
}

static void find_selected_groups(const struct selection *selection, struct asked_file *file) {
    const char *rule = file_index_find(selection->index, file->path).rule;
    struct buffer text = {0};
    if (!rule || !source_text_read(file->path, &text))
        return;
    source_scan(&file->source, file->path, &text);
    char *message = NULL;
    struct list *list = list_parse("", rule, strlen(rule), selection->root, &message);
    for (size_t i = 0; list && i < file->source.groups.count; i++) {
        const struct source_group *group = &file->source.groups.items[i];
        struct list_function lines = {
            "", NULL, NULL, file->path, group->first_line, group->last_line};
        if (group->first_line <= group->last_line && !is_include_guard(&file->source, group) &&
            !source_line(&file->source, group->first_line)->is_renumbered &&
            list_decide(list, LIST_FRONTEND, &lines).line)
            ARRAY_ADD(&file->groups, i + 1);
    }
    list_free(list);
    free(message);
}

// `quoted` follows the number in a line such as: # 12 "src/a.c" 2
static struct asked_file *file_of_marker(const char *quoted, struct asked_files *files,
                                         struct map *known) {
    char *spelling = path_unquote(&quoted);
    size_t count = known->count;
    void **place = map_place_text(known, spelling ? spelling : "");
    char *path = spelling && known->count > count ? path_canonical(spelling, NULL) : NULL;
    ARRAY_EACH (file, files)
        if (path && equal(file->path, path)) {
            *place = file;
            if (!file->is_live)
                file->is_live = xcalloc(file->source.groups.count + 1, sizeof *file->is_live);
        }
    free(path);
    free(spelling);
    return *place;
}

static void read_output(char *text, struct asked_files *files) {
    struct map known = {0};
    struct asked_file *file = NULL;
    uint32_t number = 0;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        char *end = line;
        uint32_t next = starts_with(line, "# ") ? strtoul(line + 2, &end, 10) : 0;
        if (end > line + 2 && starts_with(end, " \"")) {
            file = file_of_marker(end + 1, files, &known);
            number = next - 1;
        } else if (file && line[strspn(line, " \t")]) {
            for (uint32_t group = source_line(&file->source, number)->group;
                 group && !file->is_live[group];
                 group = file->source.groups.items[group - 1].parent)
                file->is_live[group] = true;
        }
    }
    map_free(&known, NULL);
}

static void ask_preprocessor(const struct call *call, struct asked_files *files) {
    struct strings argv = {0};
    strings_add(&argv, call->compiler);
    call_add_words(call,
                   1 << ROLE_OUTPUT | 1 << ROLE_STAGE | 1 << ROLE_DEPENDENCY | 1 << ROLE_DATABASE,
                   &argv);
    strings_add_all(&argv, (char *[]){"-E", "-dD", "-w", NULL});
    struct buffer output = {0};
    if (process_output(argv.items, NULL, &output, NULL))
        read_output(output.data, files);
    buffer_free(&output);
    strings_free(&argv);
}

void find_disabled_lines(struct job *job) {
    struct asked_files files = {0};
    for (size_t i = 0; job->selection->is_by_lines && i < job->scope.files.count; i++) {
        struct asked_file file = {.path = job->scope.files.items[i]};
        find_selected_groups(job->selection, &file);
        if (file.groups.count)
            ARRAY_ADD(&files, file);
        else
            source_free(&file.source);
    }
    if (files.count)
        ask_preprocessor(job->call, &files);
    ARRAY_EACH (file, &files) {
        ARRAY_EACH (number, &file->groups) {
            const struct source_group *group = &file->source.groups.items[*number - 1];
            if (file->is_live && !file->is_live[*number])
                strings_adopt(&job->step.disabled, xasprintf("%u-%u:%s", group->first_line,
                                                             group->last_line, file->path));
        }
        source_free(&file->source);
        ARRAY_FREE(&file->groups);
        free(file->is_live);
    }
    ARRAY_FREE(&files);
}
