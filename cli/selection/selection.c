// From the options to a selection.
#include "cli/selection/selection.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/diff/diff.h"
#include "cli/selection/change.h"
#include "cli/selection/file_index.h"
#include "cli/selection/git.h"
#include "cli/toolchain/call.h"
#include "format/hash.h"
#include "select/path.h"
#include "select/quote.h"

#include <iconv.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *const origin_options[] = {"base", "diff", "list", "all", NULL};

bool selection_is_given(const struct arguments *arguments) {
    ARRAY_EACH (option, &arguments->options)
        if (name_index(origin_options, option->spec->name) >= 0)
            return true;
    return option_value(arguments, "ignorelist") != NULL;
}

// A second one would otherwise be dropped in silence, and its lines with it.
static bool check_single_origin(const struct arguments *arguments, struct error *error) {
    const struct given_option *first = NULL;
    ARRAY_EACH (option, &arguments->options) {
        if (name_index(origin_options, option->spec->name) < 0)
            continue;
        if (first && !equal(first->spec->name, option->spec->name))
            return fail(error, STATUS_USAGE, "--%s and --%s cannot be used together",
                        first->spec->name, option->spec->name);
        if (first && !equal(first->value, option->value))
            return fail(error, STATUS_USAGE, "--%s can be given only once", option->spec->name);
        first = option;
    }
    return true;
}

// PowerShell redirects output in UTF-16. Text that does not convert is left for the parser to
// refuse.
static void convert_from_utf16(struct buffer *text) {
    if (!after_prefix(text->data, "\xff\xfe") && !after_prefix(text->data, "\xfe\xff"))
        return;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return;
    size_t in_left = text->size, room = 2 * text->size;
    char *converted = xmalloc(room), *in = text->data, *out = converted;
    if (iconv(converter, &in, &in_left, &out, &room) != (size_t)-1) {
        text->size = 0;
        buffer_add(text, converted, out - converted);
    }
    free(converted);
    iconv_close(converter);
}

static const char *input_name(const char *path) {
    return equal(path, "-") ? "standard input" : path;
}

static bool read_input(const char *path, size_t limit, struct buffer *text, struct error *error) {
    bool ok = equal(path, "-")
                  ? file_read_descriptor(STDIN_FILENO, input_name(path), limit, text, error)
                  : file_read(path, limit, text, error);
    if (ok)
        convert_from_utf16(text);
    else
        error_set_status(error, STATUS_USAGE);
    return ok;
}

static bool parse_list(struct selection *selection, struct buffer *text, struct error *error) {
    char *message = NULL;
    const char *name = selection->list_name ? selection->list_name : "the list of the change";
    selection->list = list_parse(name, text->data, text->size, selection->root, &message);
    selection->list_text = buffer_take(text);
    if (message)
        error_set(error, STATUS_USAGE, "%s", message);
    free(message);
    return selection->list != NULL;
}

static bool select_list(struct selection *selection, const char *path, struct error *error) {
    selection->origin = SELECTION_LIST;
    selection->list_name = xstrdup(input_name(path));
    struct buffer text = {0};
    bool ok =
        read_input(path, LIST_SIZE_LIMIT, &text, error) && parse_list(selection, &text, error);
    buffer_free(&text);
    if (!ok)
        return false;
    const struct list *list = selection->list;
    if (!list_rule_count(list))
        notify("%s has no rule, so it selects nothing", selection->list_name);
    for (size_t i = 0; i < list_rule_count(list); i++) {
        const struct list_rule *rule = list_rule(list, i);
        if (rule->why_ignored)
            notify("%s:%u: warning: '%s' matches nothing: %s", selection->list_name, rule->line,
                   rule->text, rule->why_ignored);
    }
    struct change named = {0};
    change_from_list(&named, selection);
    change_finish(&named, selection);
    return true;
}

static void write_rule(const struct selected_file *file, const char *root, bool with_anchors,
                       struct buffer *text) {
    const char *name = path_below(file->path, root);
    char *quoted = path_quote(name ? name : file->path);
    buffer_printf(text, "line:%s", quoted);
    free(quoted);
    struct line_ranges lines =
        lines_with_anchors(with_anchors ? file->path : NULL, file->lines.items, file->lines.count);
    ARRAY_EACH (range, &lines) {
        buffer_printf(text, "%c%u", range == lines.items ? ':' : ',', range->first);
        if (range->last > range->first)
            buffer_printf(text, "-%u", range->last);
    }
    buffer_add_byte(text, '\n');
    ARRAY_FREE(&lines);
}

static void write_list(const struct selection *selection, bool with_anchors, struct buffer *text) {
    buffer_add_text(text, "default:skip\n");
    ARRAY_EACH (file, &selection->files)
        write_rule(file, selection->root, with_anchors, text);
}

// As is a list that `profctl list` printed.
static bool list_is_its_lines(const struct selection *selection) {
    struct buffer text = {0};
    write_list(selection, false, &text);
    bool is_same = equal(text.data, selection->list_text);
    buffer_free(&text);
    return is_same;
}

static void add_to_index(const struct selected_files *files, const char *root,
                         struct indexed_files *indexed) {
    ARRAY_EACH (file, files) {
        struct buffer rule = {0};
        if (file->lines.count) {
            write_rule(file, root, !file->omission, &rule);
            ARRAY_ADD(indexed, {file->path, rule.data, file->hash});
        }
    }
}

void selection_index(struct selection *selection) {
    selection->is_by_lines = selection->origin == SELECTION_CHANGE || list_is_its_lines(selection);
    ARRAY_EACH (file, &selection->files)
        selection->selects_headers |= input_kind_of(file->path) == INPUT_OTHER;
    struct indexed_files indexed = {0};
    add_to_index(&selection->files, selection->root, &indexed);
    add_to_index(&selection->others, selection->root, &indexed);
    struct buffer index = {0};
    file_index_encode(&indexed, &index);
    selection->index = buffer_span(&index);
    ARRAY_EACH (file, &indexed)
        free((char *)file->rule);
    ARRAY_FREE(&indexed);
}

static int compare_files(const void *left, const void *right) {
    return strcmp(((const struct selected_file *)left)->path,
                  ((const struct selected_file *)right)->path);
}

void selected_files_sort(struct selected_files *files) {
    ARRAY_SORT(files, compare_files);
}

void selected_file_examine(struct selected_file *file) {
    struct source_facts facts = source_facts_of(file->path);
    file->hash = file->hash ? file->hash : facts.hash;
    file->omission = facts.refusal;
    if (facts.refusal || file->lines.items[0].last < INT32_MAX)
        return;
    file->lines.items[0].last = facts.line_count;
    file->omission = facts.line_count ? OMISSION_NONE : OMISSION_NO_NEW_LINES;
}

void selection_adopt(struct selection *selection, const struct map *compiled) {
    size_t kept = 0;
    ARRAY_EACH (file, &selection->others) {
        if (file->lines.count && map_get_text(compiled, file->path))
            selected_file_examine(file);
        if (file->omission)
            selection->others.items[kept++] = *file;
        else
            ARRAY_ADD(&selection->files, *file);
    }
    selection->others.count = kept;
    selected_files_sort(&selection->files);
}

static bool select_change(struct selection *selection, const struct selection_request *request,
                          const struct repository *repository, struct error *error) {
    const struct arguments *arguments = request->arguments;
    selection->origin = SELECTION_CHANGE;
    const char *base = option_value(arguments, "base"), *diff = option_value(arguments, "diff");
    struct change change = {.tree_is_optional = request->tree_is_optional,
                            .sources = {.root = base ? repository->top : selection->root}};
    struct buffer text = {0};
    bool ok = base ? change_from_git(&change, repository, base, request->results_dir, error)
                   : read_input(diff, DIFF_SIZE_LIMIT, &text, error) &&
                         change_from_diff(&change, input_name(diff), &text, selection->root, error);
    change_finish(&change, selection);
    buffer_free(&text);
    if (!ok)
        return false;
    write_list(selection, true, &text);
    return parse_list(selection, &text, error);
}

static bool select_all(struct selection *selection, struct error *error) {
    selection->origin = SELECTION_ALL;
    struct buffer text = {0};
    buffer_add_text(&text, "default:allow\n");
    return parse_list(selection, &text, error);
}

static bool find_root(const struct arguments *arguments, struct selection *selection,
                      struct repository *repository, struct error *error) {
    const char *root = option_value(arguments, "root");
    if (root && !is_directory(root))
        return fail(error, STATUS_USAGE, "--root %s is not a directory", root);
    selection->root = path_canonical(root ? root : ".", NULL);
    bool needs_git = option_value(arguments, "base") != NULL;
    if (root && !needs_git)
        return true;
    if (!repository_find(repository, selection->root, error)) {
        if (needs_git)
            return fail(error, STATUS_USAGE,
                        "--base needs a git work tree; elsewhere use --diff\n%s", error->message);
        error_clear(error);
    } else if (!root) {
        free(selection->root);
        selection->root = xstrdup(repository->top);
    }
    return true;
}

static bool take_ignorelist(struct selection *selection, const char *path, struct error *error) {
    struct buffer text = {0};
    char *message = NULL;
    struct ignorelist *list =
        read_input(path, LIST_SIZE_LIMIT, &text, error)
            ? ignorelist_parse(input_name(path), text.data, text.size, &message)
            : NULL;
    if (message)
        error_set(error, STATUS_USAGE, "%s", message);
    free(selection->ignorelist);
    selection->ignorelist = list ? xstrdup(ignorelist_clean_text(list)) : NULL;
    ignorelist_free(list);
    free(message);
    buffer_free(&text);
    return selection->ignorelist != NULL;
}

static bool take_filter_options(struct selection *selection, const struct arguments *arguments,
                                struct error *error) {
    const char *path = option_value(arguments, "ignorelist");
    if (selection->mode != MODE_FILTER) {
        free(selection->ignorelist);
        selection->ignorelist = NULL;
        return !path || fail(error, STATUS_USAGE, "--ignorelist works only with --mode filter");
    }
    ARRAY_EACH (option, &arguments->options)
        if (equal(option->spec->name, "ignorelist") && !equal(option->value, path))
            return fail(error, STATUS_USAGE, "--ignorelist can be given only once\njoin the files");
    // There is no runtime to choose or to start.
    selection->hook = HOOK_AUTO;
    selection->stock_runtime = false;
    return !path || take_ignorelist(selection, path, error);
}

bool selection_take_options(struct selection *selection, const struct arguments *arguments,
                            struct error *error) {
    const char *mode = option_value(arguments, "mode"), *hook = option_value(arguments, "hook");
    const char *runtime = option_value(arguments, "runtime");
    bool no_plugin = option_value(arguments, "no-plugin");
    if (mode || no_plugin)
        selection->mode = mode ? (enum mode)name_index(mode_names, mode) : MODE_COUNT;
    if (hook)
        selection->hook = (enum hook)name_index(hook_names, hook);
    if (runtime || no_plugin)
        selection->stock_runtime = !runtime || equal(runtime, "stock");
    selection->no_plugin |= no_plugin;
    // The stock runtime would save no witnesses.
    if (selection->stock_runtime && selection->mode == MODE_HIT && !selection->no_plugin)
        selection->mode = MODE_COUNT;
    if (selection->mode == MODE_PROBE && selection->stock_runtime && !selection->no_plugin)
        return fail(error, STATUS_USAGE,
                    "--mode probe does not work with --runtime stock, which saves no witnesses");
    if (!take_filter_options(selection, arguments, error))
        return false;
    return !selection->no_plugin || (selection->mode == MODE_COUNT && selection->stock_runtime) ||
           fail(error, STATUS_USAGE,
                "--no-plugin works only with --mode count and --runtime stock, which are its "
                "defaults");
}

bool selection_make(const struct selection_request *request, struct selection *selection,
                    struct error *error) {
    const struct arguments *arguments = request->arguments;
    const char *list = option_value(arguments, "list");
    *selection = (struct selection){.mode = request->default_mode, .hook = HOOK_AUTO};
    struct repository repository = {0};
    bool ok = selection_take_options(selection, arguments, error) &&
              check_single_origin(arguments, error) &&
              find_root(arguments, selection, &repository, error);
    if (ok && (option_value(arguments, "base") || option_value(arguments, "diff")))
        ok = select_change(selection, request, &repository, error);
    else if (ok)
        ok = list ? select_list(selection, list, error) : select_all(selection, error);
    repository_free(&repository);
    if (ok)
        selection_index(selection);
    else
        selection_free(selection);
    return ok;
}

static void free_files(struct selected_files *files) {
    ARRAY_EACH (file, files) {
        free(file->path);
        ARRAY_FREE(&file->lines);
    }
    ARRAY_FREE(files);
}

void selection_free(struct selection *selection) {
    free_files(&selection->files);
    free_files(&selection->others);
    const struct span *index = &selection->index;
    if (selection->mapping)
        munmap(selection->mapping, index->data + index->size - (uint8_t *)selection->mapping);
    else
        free((void *)index->data);
    baseline_free(&selection->baseline);
    list_free(selection->list);
    free(selection->list_text);
    free(selection->ignorelist);
    free(selection->list_name);
    free(selection->root);
    *selection = (struct selection){0};
}

uint64_t options_key(const struct selection *selection) {
    uint64_t key = hash_text(hash_text(0, PROFCTL_VERSION), selection->root);
    key = hash_word(hash_word(key, selection->mode), selection->hook);
    key = hash_word(key, selection->stock_runtime | selection->no_plugin << 1);
    key = selection->ignorelist ? hash_text(key, selection->ignorelist) : key;
    return hash_text(key, getenv("PROFCTL_SECTION"));
}

uint64_t selection_key(const struct selection *selection) {
    const char *list = selection->list_text;
    return list ? hash_text(0, list) | 1 : 0;
}
