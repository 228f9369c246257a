#include "cli/selection/scope.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/selection/file_index.h"
#include "cli/source/language.h"
#include "cli/toolchain/depfile.h"
#include "format/hash.h"
#include "intercept/names.h"
#include "select/path.h"

#include <sys/stat.h>

// Stands for all files among a unit's reads, since the files that a list names cannot be listed.
static const char any_file[] = "/<any imported file>";

bool selects_anywhere(const struct selection *selection) {
    return selection->origin == SELECTION_ALL || selection->mode == MODE_FILTER ||
           (!selection->is_by_lines && list_may_select_file(selection->list, NULL, NULL));
}

static bool is_named_file(const struct selection *selection, const char *path) {
    return file_index_find(selection->index, path).path != NULL;
}

bool selection_may_select(const struct selection *selection, const char *spelling,
                          const char *path) {
    if (selection->is_by_lines)
        return is_named_file(selection, path);
    return selection->origin == SELECTION_ALL ||
           list_may_select_file(selection->list, spelling, path);
}

// The scan does not see the compiler's own headers, which such a rule could match.
static bool may_concern_system_headers(const struct selection *selection) {
    if (selection->is_by_lines || selection->origin != SELECTION_LIST)
        return false;
    for (size_t i = 0; i < list_rule_count(selection->list); i++) {
        const struct list_rule *rule = list_rule(selection->list, i);
        const char *colon = strchr(rule->text, ':');
        if (!colon || (rule->subject != LIST_FILES && rule->subject != LIST_LINES))
            continue;
        char *pattern = xstrndup(colon + 1, strcspn(colon + 1, "=:"));
        bool starts_anywhere = strchr("/*?[{(\\\"", pattern[0]) || after_prefix(pattern, ".*") ||
                               after_prefix(pattern, "../");
        bool concerns = starts_anywhere && !path_below(pattern, selection->root) &&
                        input_kind_of(pattern) == INPUT_OTHER;
        free(pattern);
        if (concerns)
            return true;
    }
    return false;
}

static void add_import(struct scope *scope, const char *path) {
    struct read_file *file = reads_add(&scope->reads, path);
    if (file)
        file->may_be_imported = true;
}

static void add_imports(const struct selection *selection, struct scope *scope) {
    if (!selection->is_by_lines) {
        if (selection->origin != SELECTION_ALL)
            add_import(scope, any_file);
        return;
    }
    struct indexed_file file;
    for (size_t i = 0; (file = file_index_at(selection->index, i)).path; i++)
        if (input_kind_of(file.path) == INPUT_OTHER ? language_of(file.path) != LANGUAGE_OTHER
                                                    : is_module_source(file.path))
            add_import(scope, file.path);
}

static void choose_files(const struct selection *selection, struct scope *scope) {
    strings_free(&scope->files);
    if (scope->reads.imports)
        add_imports(selection, scope);
    ARRAY_EACH (file, &scope->reads)
        if (file->may_be_imported || (file->is_source && selection->mode == MODE_FILTER) ||
            selection_may_select(selection, file->spelling, file->path))
            strings_add(&scope->files, file->path);
    strings_sort_unique(&scope->files);
}

// Keeps the main files and those named by #line, and takes the headers from the compiler's list.
static void replace_headers(struct scope *scope, const struct strings *listed) {
    struct reads reads = {.imports = scope->reads.imports};
    ARRAY_EACH (file, &scope->reads) {
        struct read_file *kept =
            file->is_source || file->is_named ? reads_add(&reads, file->spelling) : NULL;
        if (kept) {
            kept->is_source = file->is_source;
            kept->is_named = file->is_named;
        }
    }
    ARRAY_EACH (name, listed)
        reads_add(&reads, *name);
    reads_free(&scope->reads);
    scope->reads = reads;
    scope->is_exact = true;
}

static bool has_only_c_sources(const struct call *call) {
    ARRAY_EACH (word, &call->words)
        if (word->kind != INPUT_OTHER && word->kind != INPUT_C)
            return false;
    return true;
}

// If the preprocessor fails, so will the compile, and it will say why.
static void ask_preprocessor(const struct call *call, struct scope *scope) {
    struct strings argv = {0}, listed = {0};
    strings_add(&argv, call->compiler);
    call_add_words(call,
                   1 << ROLE_OUTPUT | 1 << ROLE_STAGE | 1 << ROLE_DEPENDENCY | 1 << ROLE_DATABASE,
                   &argv);
    strings_add_all(&argv, (char *[]){"-M", "-w", NULL});
    struct buffer rules = {0};
    if (process_output(argv.items, NULL, &rules, NULL)) {
        depfile_parse(rules.data, &listed);
        replace_headers(scope, &listed);
    }
    buffer_free(&rules);
    strings_free(&listed);
    strings_free(&argv);
}

static bool has_usable_depfile(const struct call *call) {
    return call->writes_depfile && call->source_count == 1 && has_only_c_sources(call);
}

// A report says "never compiled" of a changed header that no unit read, so that must be certain.
static bool guesses_named_header(const struct selection *selection, const struct scope *scope) {
    ARRAY_EACH (file, &scope->reads)
        if (!file->is_source && !file->is_named && !file->may_be_imported &&
            is_named_file(selection, file->path))
            return true;
    return false;
}

// A header that includes a source is nearly always a test's own, and lies beside it. The dependency
// file will tell of any other, at the price of a second compile.
static bool can_skip_headers(const struct call *call, const struct selection *selection) {
    ARRAY_EACH (dir, &call->include_dirs)
        if (dir->is_system && call->depfile_omits_system)
            return false;
    return selection->origin == SELECTION_CHANGE && mode_measures_lines(selection->mode) &&
           !selection->selects_headers && !call->may_import && has_usable_depfile(call);
}

void scope_find(const struct call *call, const struct selection *selection, struct scope *scope) {
    scope->reads.skips_headers = can_skip_headers(call, selection);
    reads_scan(call, &scope->reads);
    bool is_listed_later = has_usable_depfile(call) && !scope->reads.has_unlisted;
    bool may_have_missed = scope->reads.incomplete && selection->origin != SELECTION_ALL &&
                           !scope->reads.skips_headers &&
                           !(is_listed_later && !call->hides_includes);
    if (has_only_c_sources(call) && (may_have_missed || may_concern_system_headers(selection) ||
                                     (!is_listed_later && guesses_named_header(selection, scope))))
        ask_preprocessor(call, scope);
    choose_files(selection, scope);
}

static bool read_depfile(const struct call *call, struct strings *listed) {
    char *path = call_depfile(call);
    struct buffer rules = {0};
    if (!equal(path, "-") && !after_prefix(path, "/dev/") &&
        file_read(path, DEPFILE_SIZE_LIMIT, &rules, NULL))
        depfile_parse(rules.data, listed);
    buffer_free(&rules);
    free(path);
    return listed->count > 0;
}

// Resolving the links of each of hundreds of system headers would cost more than the whole scan.
static bool may_be_missed_file(const struct selection *selection, const struct scope *scope,
                               const char *spelling) {
    struct stat status;
    if (file_index_has_name(selection->index, name_of(spelling)))
        return true;
    if (after_prefix(spelling, "/usr/") && !after_prefix(selection->root, "/usr/"))
        return false;
    return !scope->reads.skips_headers || input_kind_of(spelling) != INPUT_OTHER ||
           (lstat(spelling, &status) == 0 && S_ISLNK(status.st_mode));
}

static char *list_of(const struct selection *selection, const struct scope *scope) {
    struct strings names = {0};
    scope_names(scope, &names);
    char *list = scope_list(selection, &names);
    strings_free(&names);
    return list;
}

bool scope_verify(const struct call *call, const struct selection *selection, struct scope *scope) {
    struct strings listed = {0};
    if (scope->is_exact || selection->origin == SELECTION_ALL || !has_usable_depfile(call) ||
        !read_depfile(call, &listed))
        return true;
    char *list_before = list_of(selection, scope);
    size_t scanned = scope->reads.count;
    struct strings relevant = {0};
    ARRAY_EACH (name, &listed) {
        if (map_get_text(&scope->reads.seen, *name) ||
            may_be_missed_file(selection, scope, *name)) {
            strings_add(&relevant, *name);
            reads_add(&scope->reads, *name);
        }
    }
    char *list_after = scope->reads.count > scanned ? list_of(selection, scope) : NULL;
    bool was_complete = !list_after || !list_before || equal(list_before, list_after);
    if (!scope->reads.has_unlisted && guesses_named_header(selection, scope))
        replace_headers(scope, &relevant);
    scope->is_exact = true;
    choose_files(selection, scope);
    free(list_after);
    free(list_before);
    strings_free(&relevant);
    strings_free(&listed);
    return was_complete;
}

void scope_names(const struct scope *scope, struct strings *names) {
    ARRAY_EACH (file, &scope->reads) {
        strings_add(names, file->spelling);
        strings_add(names, file->path);
    }
}

void scope_free(struct scope *scope) {
    reads_free(&scope->reads);
    strings_free(&scope->files);
}

static char *list_of_lines(const struct selection *selection, const struct strings *names) {
    struct strings paths = {0};
    for (size_t i = 1; i < names->count; i += 2)
        if (is_named_file(selection, names->items[i]))
            strings_add(&paths, names->items[i]);
    strings_sort_unique(&paths);
    struct buffer list = {0};
    buffer_add_text(&list, "default:skip\n");
    ARRAY_EACH (path, &paths)
        buffer_add_text(&list, file_index_find(selection->index, *path).rule);
    strings_free(&paths);
    return buffer_take(&list);
}

char *scope_list(const struct selection *selection, const struct strings *names) {
    if (selection->is_by_lines)
        return list_of_lines(selection, names);
    if (selection->origin == SELECTION_ALL)
        return NULL;
    if (strings_contain(names, any_file))
        return xstrdup(selection->list_text);
    ARRAY(struct list_file) files = {0};
    struct strings dotted = {0};
    for (size_t i = 0; i + 1 < names->count; i += 2) {
        ARRAY_ADD(&files, {names->items[i], names->items[i + 1]});
        if (!strchr(names->items[i], '/')) { // clang says ./x.h where GCC says x.h
            strings_adopt(&dotted, concat("./", names->items[i], NULL));
            ARRAY_ADD(&files, {dotted.items[dotted.count - 1], names->items[i + 1]});
        }
    }
    char *list = list_reduce(selection->list, files.items, files.count);
    strings_free(&dotted);
    ARRAY_FREE(&files);
    return list;
}

uint64_t scope_key(const struct selection *selection, const struct strings *names) {
    char *list = scope_list(selection, names);
    uint64_t key = options_key(selection);
    if (list)
        key = hash_text(key, list);
    // An edit that keeps a file's old time escapes the build tool, but not this.
    for (size_t i = 1; i < names->count; i += 2) {
        struct indexed_file file = file_index_find(selection->index, names->items[i]);
        key = file.path ? hash_word(key, file.hash) : key;
    }
    free(list);
    return key;
}
