#include "cli/warm/lineage.h"

#include "cli/base/file.h"
#include "cli/elf/source_names.h"
#include "cli/selection/scope.h"
#include "cli/store/backdate.h"
#include "cli/toolchain/depfile.h"
#include "intercept/contents.h"
#include "intercept/names.h"
#include "select/path.h"

#include <unistd.h>

// The search for one target.
struct search {
    struct lineage_finder *finder;
    struct build_tool *tool;
    const char *target;
    char *path;
    struct strings inputs;
    bool knows_headers; // they are among the inputs
    struct lineage *lineage;
};

void lineage_finder_start(struct lineage_finder *finder, const struct selection *selection,
                          const char *dir) {
    *finder = (struct lineage_finder){.selection = selection,
                                      .dir = dir,
                                      .selects_anywhere = selects_anywhere(selection),
                                      .tree = {.root = selection->root}};
    ARRAY_EACH (file, &selection->files)
        *map_place_text(&finder->selected_names, lbasename(file->path)) = finder;
    ARRAY_EACH (file, &selection->others)
        if (file->looks_like_code)
            *map_place_text(&finder->selected_names, lbasename(file->path)) = finder;
}

void lineage_finder_free(struct lineage_finder *finder) {
    map_free(&finder->selected_names, NULL);
    map_free(&finder->verdicts, free);
    source_tree_free(&finder->tree);
}

static bool is_source(const char *name) {
    return input_kind_of(name) != INPUT_OTHER;
}

bool is_precompiled_header(const char *name) {
    return ends_with(name, ".gch") || ends_with(name, ".pch");
}

// Resolving the links of each of thousands of names would cost more than all the rest.
static bool may_be_selected(const struct lineage_finder *finder, const char *name) {
    return finder->selection->origin != SELECTION_CHANGE ||
           map_get_text(&finder->selected_names, lbasename(name));
}

// The canonical path if the list can select code in the file, and else NULL. Where it can in any
// file, a unit's source stands for its headers.
static const char *selected_path(struct lineage_finder *finder, const char *cwd, const char *name) {
    if (!may_be_selected(finder, name) || (finder->selects_anywhere && !is_source(name)))
        return NULL;
    char *spelling = path_join(cwd, name);
    void **verdict = map_place_text(&finder->verdicts, spelling);
    if (!*verdict) {
        char *path = *verdict = path_canonical_from(spelling, finder->selection->root);
        if (!finder->selects_anywhere && !selection_may_select(finder->selection, name, path))
            *path = 0;
    }
    free(spelling);
    return *(char *)*verdict ? *verdict : NULL;
}

bool lineage_may_come_from(struct lineage_finder *finder, const char *cwd, const char *name) {
    return is_source(name) || is_precompiled_header(name) || selected_path(finder, cwd, name);
}

static bool add_if_selected(struct search *search, const char *name) {
    const char *path = selected_path(search->finder, search->tool->cwd, name);
    if (path)
        strings_add(&search->lineage->files, path);
    search->lineage->is_direct |= path != NULL;
    return path != NULL;
}

// A generated source may name a selected grammar in #line, which no dependency file lists.
static void add_named_files(struct search *search, const char *source) {
    struct map queue = {0};
    *map_place_text(&queue, source) = search;
    for (size_t i = 0; i < queue.count && !(i && search->knows_headers); i++) {
        const struct strings *named = source_tree_named(&search->finder->tree, search->tool->cwd,
                                                        queue.items[i].key, !search->knows_headers);
        ARRAY_EACH (path, named) {
            if (!map_get_text(&queue, *path))
                add_if_selected(search, *path);
            *map_place_text(&queue, *path) = search;
        }
    }
    map_free(&queue, NULL);
}

static void add_source(struct search *search, const char *name) {
    const struct build_tool *tool = search->tool;
    add_if_selected(search, name);
    bool may_be_generated = tool->kind != TOOL_NINJA || map_get_text(&tool->rules.by_target, name);
    if (!search->finder->selects_anywhere && (!search->knows_headers || may_be_generated)) {
        char *path = path_join(tool->cwd, name);
        add_named_files(search, path);
        free(path);
    }
}

static void add_source_by_name(struct search *search, const char *name) {
    struct strings paths = {0};
    source_tree_find(&search->finder->tree, search->tool->cwd, name, search->path, &paths);
    ARRAY_EACH (path, &paths)
        is_source(*path) ? add_source(search, *path) : (void)add_if_selected(search, *path);
    strings_free(&paths);
}

static bool exists(const struct search *search, const char *name) {
    char *path = path_join(search->tool->cwd, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

// make may find an input through VPATH.
static void add_inputs(struct search *search) {
    ARRAY_EACH (input, &search->inputs) {
        if (!is_source(*input) && !may_be_selected(search->finder, *input))
            continue;
        if (search->tool->kind != TOOL_NINJA && !is_system_file(*input) && !exists(search, *input))
            add_source_by_name(search, *input);
        else if (is_source(*input))
            add_source(search, *input);
        else
            add_if_selected(search, *input);
    }
}

static bool read_depfile(struct search *search, char *path) {
    struct buffer text = {0};
    if (file_is_regular(path) && file_read(path, DEPFILE_SIZE_LIMIT, &text, NULL)) {
        // x.d may be that of x.o, and not of the program x.
        const char *own = strstr(text.data, lbasename(search->target));
        search->knows_headers = own && strchr(": ", own[strlen(lbasename(search->target))]) &&
                                own < text.data + strcspn(text.data, ":");
    }
    if (search->knows_headers)
        depfile_parse(text.data, &search->inputs);
    buffer_free(&text);
    free(path);
    return search->knows_headers;
}

// Nobody lists a system header by hand.
static void list_inputs(struct search *search) {
    const struct rule *rule = map_get_text(&search->tool->rules.by_target, search->target);
    search->knows_headers = rule && rule->has_depfile;
    if (!search->knows_headers && !read_depfile(search, concat(search->path, ".d", NULL)))
        read_depfile(search, with_extension(search->path, ".d"));
    build_tool_inputs(search->tool, search->target, &search->inputs);
    ARRAY_EACH (input, &search->inputs)
        search->knows_headers |= starts_with(*input, "/usr/include/");
}

static bool has_input_named(const struct search *search, const char *name) {
    ARRAY_EACH (input, &search->inputs)
        if (equal(lbasename(*input), name))
            return true;
    return false;
}

// When make first looks at a target it has not chosen a pattern rule, and so lacks its source. For
// a program that has other inputs, that source has the program's name.
static void add_implied_sources(struct search *search, const struct source_names *elf) {
    static const char *const extensions[] = {"", ".c", ".cc", ".cpp", ".cxx", ".C", ".f", ".f90"};
    char *stem = with_extension(lbasename(search->target), "");
    char *object = concat(stem, ".o", NULL);
    bool takes_all = elf->names.count && (!search->inputs.count || !elf->is_linked);
    for (size_t i = 0; takes_all && i < elf->names.count; i++)
        if (!has_input_named(search, elf->names.items[i].key))
            add_source_by_name(search, elf->names.items[i].key);
    for (size_t i = 0; !takes_all && i < LENGTH(extensions); i++) {
        char *name = concat(stem, extensions[i], NULL);
        if (is_source(name) && !has_input_named(search, name) && !has_input_named(search, object) &&
            (!elf->names.count || map_get_text(&elf->names, name)))
            add_source_by_name(search, name);
        free(name);
    }
    free(object);
    free(stem);
}

static bool awaits_pattern_rule(const struct search *search) {
    if (search->knows_headers || search->tool->kind == TOOL_NINJA)
        return false;
    char *command = build_tool_command(search->tool, search->target);
    // An inner make has rules of its own.
    bool awaits = !*command || command_builds(command);
    free(command);
    return awaits && (is_compiled(search->path) || !exists(search, search->target));
}

static const struct lineage *remembered_lineage(struct search *search, const char *input) {
    void **place = map_place_text(&search->tool->lineages, input);
    struct lineage *lineage = *place;
    if (!lineage) {
        lineage = *place = xcalloc(1, sizeof *lineage);
        struct lineage found = {0}; // rules may have a cycle
        char *path = path_join(search->tool->cwd, input);
        if (is_precompiled_header(input) || (file_is_regular(path) && is_compiled(path)) ||
            !exists(search, input))
            lineage_find(search->finder, search->tool, input, &found);
        *lineage = found;
        free(path);
    }
    return lineage;
}

// make skips an out-of-date .SECONDARY object unless the program is out of date too. A prerequisite
// that the target does not name is not part of it: a shared library, or one that only comes first.
static void add_compiled_inputs(struct search *search, const struct source_names *elf) {
    ARRAY_EACH (input, &search->inputs) {
        bool is_part = is_precompiled_header(*input);
        if (!is_part && (is_source(*input) || search->knows_headers || is_system_file(*input)))
            continue;
        const struct lineage *inner = remembered_lineage(search, *input);
        search->lineage->is_direct |= is_part && inner->files.count;
        is_part |= !elf->names.count || !inner->names.count;
        ARRAY_EACH (name, &inner->names)
            is_part |= map_get_text(&elf->names, *name) != NULL;
        for (size_t i = 0; is_part && i < inner->files.count; i++)
            strings_add(&search->lineage->files, inner->files.items[i]);
        for (size_t i = 0; is_part && i < inner->names.count; i++)
            strings_add(&search->lineage->names, inner->names.items[i]);
    }
}

static bool take_from_step(const struct search *search) {
    struct step step;
    bool is_logged = step_load(search->finder->dir, search->path, &step) && step.compiles &&
                     !step.links && step.output_state == output_state(search->path);
    for (size_t i = 0; is_logged && i < step.files.count; i++)
        if (!search->finder->selects_anywhere ||
            strings_contain(&step.sources, step.files.items[i]))
            strings_add(&search->lineage->files, step.files.items[i]);
    for (size_t i = 0; is_logged && step.files.count && i < step.sources.count; i++)
        strings_add(&search->lineage->names, lbasename(step.sources.items[i]));
    search->lineage->is_direct = search->lineage->files.count;
    step_free(&step);
    return is_logged;
}

static void take_from_evidence(struct search *search) {
    struct source_names elf = {0};
    list_inputs(search);
    add_inputs(search);
    if (!search->knows_headers || search->lineage->files.count)
        elf_source_names(search->path, &elf);
    if (awaits_pattern_rule(search))
        add_implied_sources(search, &elf);
    for (size_t i = 0; search->lineage->files.count && i < elf.names.count; i++)
        if (is_source(elf.names.items[i].key))
            strings_add(&search->lineage->names, elf.names.items[i].key);
    add_compiled_inputs(search, &elf);
    map_free(&elf.names, NULL);
}

static void end_search(struct search *search) {
    strings_free(&search->inputs);
    free(search->path);
}

void lineage_find(struct lineage_finder *finder, struct build_tool *tool, const char *target,
                  struct lineage *lineage) {
    struct search search = {.finder = finder,
                            .tool = tool,
                            .target = target,
                            .path = path_canonical_from(target, tool->cwd),
                            .lineage = lineage};
    if (!take_from_step(&search))
        take_from_evidence(&search);
    strings_sort_unique(&lineage->files);
    strings_sort_unique(&lineage->names);
    end_search(&search);
}

bool lineage_is_direct(struct lineage_finder *finder, struct build_tool *tool, const char *target) {
    struct lineage lineage = {0};
    struct search search = {.finder = finder,
                            .tool = tool,
                            .target = target,
                            .path = path_join(tool->cwd, target),
                            .lineage = &lineage};
    list_inputs(&search);
    add_inputs(&search);
    ARRAY_EACH (input, &search.inputs)
        if (is_precompiled_header(*input))
            lineage.is_direct |= remembered_lineage(&search, *input)->files.count > 0;
    end_search(&search);
    lineage_free(&lineage);
    return lineage.is_direct;
}

void lineage_free(struct lineage *lineage) {
    strings_free(&lineage->files);
    strings_free(&lineage->names);
}

static void free_remembered(void *lineage) {
    lineage_free(lineage);
    free(lineage);
}

void lineages_free(struct map *lineages) {
    map_free(lineages, free_remembered);
}
