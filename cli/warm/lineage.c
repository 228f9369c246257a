#include "cli/warm/lineage.h"

#include "cli/base/file.h"
#include "cli/elf/source_names.h"
#include "cli/selection/scope.h"
#include "cli/store/backdate.h"
#include "cli/toolchain/depfile.h"
#include "intercept/backdate.h"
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
    bool has_names;
    struct source_names elf; // see names_of
    struct lineage *lineage;
};

static bool is_header(const char *name) {
    const char *dot = strrchr(name, '.');
    return is_system_file(name) || (dot && dot[1] == 'h' && !strchr(dot, '/'));
}

// The answer for each extension is kept, since this is asked of every input of every rule.
static bool is_source(struct lineage_finder *finder, const char *name) {
    const char *extension = strrchr(name, '.');
    if (!extension || strchr(extension, '/'))
        return false;
    void **kind = map_place_text(&finder->extensions, extension);
    if (!*kind)
        *kind = input_kind_of(name) == INPUT_OTHER ? "" : "source";
    return *(const char *)*kind;
}

static void add_selected_name(struct lineage_finder *finder, const char *path) {
    *map_place_text(&finder->selected_names, lbasename(path)) = finder;
    struct timespec time;
    if (time_on_disk(path, &time) && time.tv_sec < finder->oldest_change)
        finder->oldest_change = time.tv_sec;
}

void lineage_finder_start(struct lineage_finder *finder, const struct selection *selection,
                          const char *dir) {
    *finder = (struct lineage_finder){.selection = selection,
                                      .dir = dir,
                                      .selects_anywhere = selects_anywhere(selection),
                                      .tree = {.root = selection->root}};
    if (selection->origin == SELECTION_CHANGE && selection->hook != HOOK_ALWAYS &&
        !finder->selects_anywhere)
        finder->oldest_change = time(NULL);
    ARRAY_EACH (file, &selection->files) {
        add_selected_name(finder, file->path);
        char *stem = with_extension(lbasename(file->path), "");
        if (!is_source(finder, file->path) && !is_header(file->path))
            *map_place_text(&finder->grammars, stem) = file->path;
        free(stem);
    }
    ARRAY_EACH (file, &selection->others)
        if (file->looks_like_code)
            add_selected_name(finder, file->path);
}

void lineage_finder_free(struct lineage_finder *finder) {
    map_free(&finder->selected_names, NULL);
    map_free(&finder->extensions, NULL);
    map_free(&finder->grammars, NULL);
    map_free(&finder->verdicts, free);
    source_tree_free(&finder->tree);
}

bool is_precompiled_header(const char *name) {
    return ends_with(name, ".gch") || ends_with(name, ".pch");
}

// Resolving the links of each of thousands of headers would cost more than all the rest.
static bool may_be_selected(struct lineage_finder *finder, const char *name) {
    return finder->selection->origin != SELECTION_CHANGE ||
           map_get_text(&finder->selected_names, lbasename(name)) || is_source(finder, name);
}

// The canonical path if the list can select code in the file, and else NULL. Where it can in any
// file, a unit's source stands for its headers.
static const char *selected_path(struct lineage_finder *finder, const char *cwd, const char *name) {
    if (!may_be_selected(finder, name) || (finder->selects_anywhere && !is_source(finder, name)))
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
    return is_precompiled_header(name) || selected_path(finder, cwd, name);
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

// A source that is nowhere was generated and then deleted, from a grammar that has its stem.
static void add_source_by_name(struct search *search, const char *name) {
    struct strings paths = {0};
    source_tree_find(&search->finder->tree, search->tool->cwd, name, search->path, &paths);
    char *stem = with_extension(lbasename(name), "");
    const char *grammar = map_get_text(&search->finder->grammars, stem);
    if (!paths.count && grammar)
        add_if_selected(search, grammar);
    ARRAY_EACH (path, &paths) {
        if (is_source(search->finder, *path))
            add_source(search, *path);
        else
            add_if_selected(search, *path);
    }
    free(stem);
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
        if (!may_be_selected(search->finder, *input))
            continue;
        if (search->tool->kind != TOOL_NINJA && !is_system_file(*input) && !exists(search, *input))
            add_source_by_name(search, *input);
        else if (is_source(search->finder, *input))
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
    build_tool_inputs(search->tool, search->target, &search->inputs);
    ARRAY_EACH (input, &search->inputs)
        search->knows_headers |= starts_with(*input, "/usr/include/");
    if (!search->knows_headers && !read_depfile(search, concat(search->path, ".d", NULL)))
        read_depfile(search, with_extension(search->path, ".d"));
    strings_sort_unique(&search->inputs);
}

// Read on first need, since a library may have thousands of members.
static const struct source_names *names_of(struct search *search) {
    if (!search->has_names)
        elf_source_names(search->path, &search->elf);
    search->has_names = true;
    return &search->elf;
}

static bool has_input_named(const struct search *search, const char *name) {
    ARRAY_EACH (input, &search->inputs)
        if (equal(lbasename(*input), name))
            return true;
    return false;
}

// A pattern rule makes x from x.c, if not from x.o.
static void add_source_of_same_stem(struct search *search, const struct source_names *elf) {
    static const char *const extensions[] = {"", ".c", ".cc", ".cpp", ".cxx", ".C", ".f", ".f90"};
    char *stem = with_extension(lbasename(search->target), "");
    char *object = concat(stem, ".o", NULL);
    for (size_t i = 0; i < LENGTH(extensions) && !has_input_named(search, object); i++) {
        char *name = concat(stem, extensions[i], NULL);
        if (is_source(search->finder, name) && !has_input_named(search, name) &&
            (!elf->names.count || map_get_text(&elf->names, name)))
            add_source_by_name(search, name);
        free(name);
    }
    free(object);
    free(stem);
}

// The tool could not say which pattern or suffix rule it will choose, and so with which source.
static void add_implied_sources(struct search *search) {
    const struct source_names *elf = names_of(search);
    if (elf->type != ELF_OBJECT || elf->names.count != 1)
        add_source_of_same_stem(search, elf);
    else if (!has_input_named(search, elf->names.items[0].key))
        add_source_by_name(search, elf->names.items[0].key);
}

// An archive is left out, since each program that uses it would have all its members read.
static bool awaits_pattern_rule(const struct search *search) {
    if (search->knows_headers || search->tool->kind == TOOL_NINJA ||
        ends_with(search->target, ".a"))
        return false;
    char *command = build_tool_command(search->tool, search->target);
    // An inner make has rules of its own.
    bool awaits = !*command || command_builds(command);
    free(command);
    return awaits && (is_compiled(search->path) || !exists(search, search->target));
}

// As in `lib/lib.a: lib/Makefile ; $(MAKE) -C lib`, where only the target says what it is made of.
// With an input such as FORCE, the inner build runs anyway.
static bool hides_inner_build(const struct search *search) {
    if (search->lineage->has_source || search->lineage->ignores_times || search->knows_headers)
        return false;
    ARRAY_EACH (input, &search->inputs)
        if (!exists(search, *input))
            return false;
    char *command = build_tool_command(search->tool, search->target);
    bool hides = command_builds(command);
    free(command);
    return hides;
}

static void add_inner_sources(struct search *search) {
    ARRAY_EACH (name, &names_of(search)->names)
        if (map_get_text(&search->finder->selected_names, name->key))
            add_source_by_name(search, name->key);
}

// An object that is older than every change, and whose headers are listed, holds none of the change
// or else is about to be made again.
static bool predates_change(const struct lineage_finder *finder, const char *path) {
    struct timespec time;
    char *depfile = with_extension(path, ".d");
    bool predates = time_on_disk(path, &time) && !may_be_backdate(time) &&
                    time.tv_sec < finder->oldest_change && access(depfile, F_OK) == 0;
    free(depfile);
    return predates;
}

static const struct lineage *lineage_of_input(struct search *search, const char *input) {
    static const struct lineage none;
    char *path = path_join(search->tool->cwd, input);
    bool may_be_made = map_get_text(&search->tool->lineages, input) ||
                       is_precompiled_header(input) ||
                       (!predates_change(search->finder, path) &&
                        (!exists(search, input) || (file_is_regular(path) && is_compiled(path))));
    free(path);
    return may_be_made ? lineage_find(search->finder, search->tool, input) : &none;
}

// make skips an out-of-date .SECONDARY object unless the program is out of date too. A prerequisite
// that the target does not name is not part of it: a shared library, or one that only comes first.
static void add_compiled_inputs(struct search *search) {
    ARRAY_EACH (input, &search->inputs) {
        bool is_part = is_precompiled_header(*input);
        if (!is_part &&
            (search->knows_headers || is_header(*input) || is_source(search->finder, *input)))
            continue;
        const struct lineage *inner = lineage_of_input(search, *input);
        if (!inner->files.count)
            continue;
        const struct source_names *elf = names_of(search);
        search->lineage->is_direct |= is_part;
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
    list_inputs(search);
    ARRAY_EACH (input, &search->inputs) {
        search->lineage->has_source |= is_source(search->finder, *input);
        search->lineage->has_members |= ends_with(*input, ")");
    }
    search->lineage->ignores_times =
        build_tool_keeps(search->tool, search->target, &search->inputs, ANCIENT_TIME);
    add_inputs(search);
    if (awaits_pattern_rule(search))
        add_implied_sources(search);
    if (hides_inner_build(search))
        add_inner_sources(search);
    for (size_t i = 0; search->lineage->files.count && i < names_of(search)->names.count; i++)
        if (is_source(search->finder, search->elf.names.items[i].key))
            strings_add(&search->lineage->names, search->elf.names.items[i].key);
    add_compiled_inputs(search);
}

const struct lineage *lineage_find(struct lineage_finder *finder, struct build_tool *tool,
                                   const char *target) {
    void **place = map_place_text(&tool->lineages, target);
    if (*place)
        return *place;
    // Rules may have a cycle, so the entry stays empty until the search ends.
    struct lineage *entry = *place = xcalloc(1, sizeof *entry), found = {0};
    struct search search = {.finder = finder,
                            .tool = tool,
                            .target = target,
                            .path = path_canonical_from(target, tool->cwd),
                            .lineage = &found};
    if (!take_from_step(&search))
        take_from_evidence(&search);
    strings_sort_unique(&found.files);
    strings_sort_unique(&found.names);
    *entry = found;
    map_free(&search.elf.names, NULL);
    strings_free(&search.inputs);
    free(search.path);
    return entry;
}

bool lineage_may_be_direct(struct lineage_finder *finder, const struct build_tool *tool,
                           const struct rule *rule) {
    ARRAY_EACH (input, &rule->inputs) {
        bool may_name_others = !rule->has_depfile || map_get_text(&tool->rules.by_target, *input);
        if (lineage_may_come_from(finder, tool->cwd, *input) ||
            (may_name_others && is_source(finder, *input)))
            return true;
    }
    return false;
}

void lineage_own_files(struct lineage_finder *finder, struct build_tool *tool, const char *target,
                       struct strings *files) {
    struct strings inputs = {0};
    build_tool_inputs(tool, target, &inputs);
    ARRAY_EACH (input, &inputs) {
        const char *path = selected_path(finder, tool->cwd, *input);
        if (path && finder->selection->origin == SELECTION_CHANGE && !finder->selects_anywhere)
            strings_add(files, path);
    }
    strings_free(&inputs);
}

void lineage_named_files(const struct lineage_finder *finder, const char *path,
                         struct strings *files) {
    struct source_names elf = {0};
    elf_source_names(path, &elf);
    ARRAY_EACH (file, &finder->selection->files)
        if (map_get_text(&elf.names, lbasename(file->path)))
            strings_add(files, file->path);
    map_free(&elf.names, NULL);
}

static void free_lineage(void *value) {
    struct lineage *lineage = value;
    if (lineage) {
        strings_free(&lineage->files);
        strings_free(&lineage->names);
    }
    free(lineage);
}

void lineage_forget(struct build_tool *tool, const char *target) {
    void **place = map_place_text(&tool->lineages, target);
    free_lineage(*place);
    *place = NULL;
}

void lineage_forget_all(struct build_tool *tool) {
    map_free(&tool->lineages, free_lineage);
}
