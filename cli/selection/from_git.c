// Compares a work tree, and those of its submodules, with a commit.
#include "cli/base/file.h"
#include "cli/selection/change.h"
#include "cli/selection/diff.h"
#include "cli/selection/git.h"
#include "cli/selection/sources.h"
#include "cli/source/language.h"
#include "cli/source/source.h"
#include "select/path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct comparison {
    struct repository repository;
    const char *base;
    const char *results_dir;
    struct change *change;
    struct error *error;
    struct sources sources;
    struct strings assumed_unchanged;
    struct map submodules; // the commit that each one had in the base; "" for a new one
    struct map pathspecs;  // that cover the changed sources
};

static bool compare(const struct repository *repository, const char *base, const char *results_dir,
                    struct change *change, struct error *error);

// Walks the NUL-terminated fields of git's output.
static char *next_field(const struct buffer *fields, char *field) {
    field = field ? field + strlen(field) + 1 : fields->data;
    return field && field < fields->data + fields->size ? field : NULL;
}

static mode_t file_type(const struct comparison *comparison, const char *name) {
    char *path = path_join(comparison->repository.top, name);
    struct stat status;
    mode_t type = lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
    free(path);
    return type;
}

static bool add_untracked(struct comparison *comparison, const char *name) {
    const char *top = comparison->repository.top;
    char *path = path_join(top, name);
    struct buffer text = {0};
    bool ok = true;
    // The costliest test comes last: it may search the tree.
    if (language_of(name) != LANGUAGE_OTHER && !path_below(path, comparison->results_dir) &&
        !is_by_product(top, name) && file_type(comparison, name) == S_IFREG &&
        !source_is_binary(path) && sources_contain(&comparison->sources, name) &&
        !source_text_read(path, &text))
        ok = fail(comparison->error, STATUS_USAGE, "cannot read the untracked source %s", path);
    uint32_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n' || i == text.size - 1;
    if (count)
        change_add(comparison->change, path, 1, count);
    buffer_free(&text);
    free(path);
    return ok;
}

static void set_submodule_base(struct comparison *comparison, const char *name, const char *id) {
    void **place = map_place_text(&comparison->submodules, name);
    free(*place);
    *place = xstrndup(id, strcspn(id, " "));
}

// Entries are "? NAME" or "TAG MODE ID STAGE\tNAME", where H is the tag of an ordinary file.
static bool read_file_names(struct comparison *comparison) {
    struct buffer entries = {0};
    bool ok = GIT(&comparison->repository, &entries, comparison->error, "ls-files", "-z", "-v",
                  "--stage", "--others", "--exclude-standard");
    for (char *entry = NULL; ok && (entry = next_field(&entries, entry));) {
        const char *tab = strchr(entry, '\t'), *id = after_prefix(entry + 1, " 160000 ");
        if (entry[0] == '?')
            ok = add_untracked(comparison, entry + 2);
        else if (tab && id)
            set_submodule_base(comparison, tab + 1, id);
        else if (tab && strchr("hsS", entry[0]) && file_type(comparison, tab + 1) == S_IFREG)
            strings_add(&comparison->assumed_unchanged, tab + 1);
    }
    buffer_free(&entries);
    return ok;
}

// The copy keeps the time of the original, by which git knows which entries it cannot trust.
static bool copy_index(const struct comparison *comparison, const char *copy) {
    char *name = GIT_ASK(&comparison->repository, "rev-parse", "--git-path", "index");
    char *path = path_join(comparison->repository.top, name ? name : ".git/index");
    struct buffer contents = {0};
    struct stat status;
    bool ok = file_read(path, SIZE_MAX, &contents, comparison->error) &&
              file_replace(copy, buffer_span(&contents), comparison->error);
    if (ok && stat(path, &status) == 0)
        utimensat(AT_FDCWD, copy, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    buffer_free(&contents);
    free(path);
    free(name);
    return ok;
}

// git overlooks edits to files that are marked in the index, as all are under core.ignoreStat.
static bool clear_marks(const struct comparison *comparison, const char *option) {
    enum { BATCH = 256 };
    const struct strings *names = &comparison->assumed_unchanged;
    struct buffer chatter = {0};
    bool ok = true;
    for (size_t done = 0; ok && done < names->count; done += BATCH) {
        const char *words[BATCH + 4] = {"update-index", option, "--"};
        for (size_t i = 0; i < BATCH && done + i < names->count; i++)
            words[3 + i] = names->items[done + i];
        ok = git_run(&comparison->repository, &chatter, comparison->error, words);
    }
    buffer_free(&chatter);
    return ok;
}

// The first files are named, which spares git a second look at all others. Of the rest only the
// ending is, so that any number of them fits on a command line.
static void add_pathspec(struct comparison *comparison, const char *name) {
    enum { NAMED_FILES = 32 };
    const char *dot = strrchr(lbasename(name), '.');
    bool by_ending = comparison->pathspecs.count >= NAMED_FILES && dot && !strpbrk(dot, "*?[\\");
    char *pathspec = by_ending ? concat("*", dot, NULL) : concat(":(literal)", name, NULL);
    *map_place_text(&comparison->pathspecs, pathspec) = comparison;
    free(pathspec);
}

// Entries are ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then the name.
static bool read_changed_names(struct comparison *comparison) {
    struct buffer fields = {0};
    bool ok =
        GIT(&comparison->repository, &fields, comparison->error, "diff-index", "-z", "--raw",
            "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", comparison->base, "--");
    for (char *entry, *name = NULL;
         ok && (entry = next_field(&fields, name)) && (name = next_field(&fields, entry));) {
        const char *old_id = after_prefix(entry, ":160000 160000 ");
        if (map_get_text(&comparison->submodules, name))
            set_submodule_base(comparison, name, old_id ? old_id : "");
        else if (sources_contain(&comparison->sources, name))
            add_pathspec(comparison, name);
    }
    buffer_free(&fields);
    return ok;
}

static void add_patch(struct comparison *comparison, const struct patch *patch) {
    if (!patch->hunks.count || !patch->new_name || patch->is_link ||
        !sources_contain(&comparison->sources, patch->new_name))
        return;
    char *path = path_join(comparison->repository.top, patch->new_name);
    if (!source_is_binary(path)) {
        ARRAY_EACH (hunk, &patch->hunks) {
            uint32_t number = hunk->lines_before;
            ARRAY_EACH (line, &hunk->lines) {
                number += line->sign != '-';
                if (line->sign == '+')
                    change_add(comparison->change, path, number, number);
            }
        }
    }
    free(path);
}

// diff-index, unlike diff, ignores the settings for display and never refreshes the index.
static bool read_changed_lines(struct comparison *comparison) {
    if (!comparison->pathspecs.count)
        return true;
    struct strings words = {0};
    strings_add_all(&words,
                    (char *[]){"diff-index", "--patch", "--unified=0", "--text", "--no-prefix",
                               "--no-ext-diff", "--no-textconv", "--no-color", "-M", "-l0",
                               "--diff-algorithm=myers", "--indent-heuristic", "--ignore-cr-at-eol",
                               "--irreversible-delete", "--ignore-submodules",
                               (char *)comparison->base, "--", NULL});
    ARRAY_EACH (pathspec, &comparison->pathspecs)
        strings_add(&words, pathspec->key);
    struct buffer text = {0};
    struct diff diff = {0};
    bool ok = git_run(&comparison->repository, &text, comparison->error,
                      (const char *const *)words.items) &&
              diff_parse(&diff, "git diff-index", &text, comparison->error);
    ARRAY_EACH (patch, &diff.patches)
        add_patch(comparison, patch);
    diff_free(&diff);
    buffer_free(&text);
    strings_free(&words);
    return ok;
}

static bool read_tracked_changes(struct comparison *comparison) {
    if (!comparison->assumed_unchanged.count)
        return read_changed_names(comparison) && read_changed_lines(comparison);
    char *directory = concat(choose_tmpdir(), "profctl-XXXXXX", NULL);
    bool ok =
        mkdtemp(directory) || fail(comparison->error, STATUS_DATA, "cannot make %s: %m", directory);
    if (ok) {
        char *index = path_join(directory, "index");
        ok = copy_index(comparison, index);
        comparison->repository.index_file = index;
        ok = ok && clear_marks(comparison, "--no-assume-unchanged") &&
             clear_marks(comparison, "--no-skip-worktree") && read_changed_names(comparison) &&
             read_changed_lines(comparison);
        comparison->repository.index_file = NULL;
        ok = tree_remove(directory, comparison->error) && ok;
        free(index);
    }
    free(directory);
    return ok;
}

static bool compare_submodule(const struct comparison *outer, const char *name,
                              const char *commit) {
    struct repository inner = {.top = path_join(outer->repository.top, name)};
    char *marker = path_join(name, ".git");
    bool ok = true;
    if (file_type(outer, name) == S_IFDIR && file_type(outer, marker)) {
        char *tree = concat(commit, "^{tree}", NULL);
        char *base =
            *commit ? GIT_ASK(&inner, "rev-parse", "--verify", tree) : git_empty_tree(&inner);
        if (base)
            ok = compare(&inner, base, outer->results_dir, outer->change, outer->error);
        else
            ok = fail(
                outer->error, STATUS_USAGE,
                "the submodule %s lacks its commit in the base\nin it, run: git fetch origin %s",
                inner.top, commit);
        free(base);
        free(tree);
    }
    free(marker);
    repository_free(&inner);
    return ok;
}

static bool compare(const struct repository *repository, const char *base, const char *results_dir,
                    struct change *change, struct error *error) {
    struct comparison comparison = {*repository, base,  results_dir,
                                    change,      error, .sources = {.root = repository->top}};
    bool ok = read_file_names(&comparison) && read_tracked_changes(&comparison);
    ARRAY_EACH (submodule, &comparison.submodules)
        ok = ok && compare_submodule(&comparison, submodule->key, submodule->value);
    sources_free(&comparison.sources);
    strings_free(&comparison.assumed_unchanged);
    map_free(&comparison.submodules, free);
    map_free(&comparison.pathspecs, NULL);
    return ok;
}

bool change_from_git(struct change *change, const struct repository *repository,
                     const char *revision, const char *results_dir, struct error *error) {
    char *base = git_merge_base(repository, revision, error);
    // A results directory around the whole checkout must not hide it.
    bool encloses = equal(results_dir, repository->top) || path_below(repository->top, results_dir);
    bool ok =
        base && compare(repository, base, encloses ? "/dev/null" : results_dir, change, error);
    free(base);
    return ok;
}
