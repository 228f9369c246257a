// Compares a work tree, and those of its submodules, with a commit. `git diff` would not do: it
// obeys the user's settings, and shows no edit after `git update-index --assume-unchanged a.c`. So
// this clears such marks in a copy of the index, and asks git's plumbing for the changed names,
// then their lines.
#include "cli/base/file.h"
#include "cli/diff/diff.h"
#include "cli/selection/change.h"
#include "cli/selection/git.h"
#include "cli/selection/patched_file.h"
#include "cli/source/language.h"
#include "select/path.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct submodule {
    char *base; // the commit that it had there; "" for a new one
    bool moved;
};

struct comparison {
    struct repository repository;
    const char *base;
    const char *results_dir;
    struct change *change;
    struct error *error;
    struct strings assumed_unchanged;
    struct map submodules;  // of struct submodule
    struct map compared;    // the names of the files whose lines git is asked for
    struct strings doubted; // others, whose times git does not trust: each name, then its old id
    struct strings huge;    // pathspecs that keep git from reading large files
    struct map deleted;     // the names of sources that are gone; with NULL if they were renamed
    size_t read_size;       // of the diffs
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

static void omit(struct comparison *comparison, const char *name, enum omission omission) {
    char *path = path_join(comparison->repository.top, name);
    change_omit(comparison->change, path, omission);
    free(path);
}

static void add_whole(struct comparison *comparison, const char *name) {
    char *path = path_join(comparison->repository.top, name);
    change_add_whole(comparison->change, path);
    free(path);
}

static enum file_kind kind_of(struct comparison *comparison, const char *name) {
    char *path = path_join(comparison->repository.top, name);
    enum file_kind kind = sources_kind_of(&comparison->change->sources, path);
    free(path);
    return kind;
}

static void add_untracked(struct comparison *comparison, const char *name) {
    const char *top = comparison->repository.top;
    char *path = path_join(top, name);
    if (!path_below(path, comparison->results_dir) &&
        !is_by_product(&comparison->change->sources, top, name)) {
        if (file_type(comparison, name) == S_IFREG)
            add_whole(comparison, name);
        else
            omit(comparison, name, OMISSION_NOT_A_FILE);
        comparison->change->baseline.has_uncommitted_changes |= language_of(name) >= LANGUAGE_C;
    }
    free(path);
}

static void add_submodule(struct comparison *comparison, const char *name, const char *id) {
    void **place = map_place_text(&comparison->submodules, name);
    if (!*place) {
        struct submodule *submodule = *place = xcalloc(1, sizeof *submodule);
        submodule->base = xstrndup(id, strcspn(id, " "));
    }
}

// Until now, its base is the commit in the index. `old_id` is NULL if the submodule is new.
static void set_submodule_base(struct submodule *submodule, const char *old_id) {
    submodule->moved = !old_id || !starts_with(old_id, submodule->base);
    free(submodule->base);
    submodule->base = old_id ? xstrndup(old_id, strcspn(old_id, " ")) : xstrdup("");
}

static void free_submodule(void *submodule) {
    free(((struct submodule *)submodule)->base);
    free(submodule);
}

// Entries are "? NAME" or "TAG MODE ID STAGE\tNAME", where H is the tag of an ordinary file.
static bool read_file_names(struct comparison *comparison) {
    struct buffer entries = {0};
    bool ok = GIT(&comparison->repository, &entries, comparison->error, "ls-files", "-z", "-v",
                  "--stage", "--others", "--exclude-standard");
    for (char *entry = NULL; ok && (entry = next_field(&entries, entry));) {
        const char *tab = strchr(entry, '\t'), *id = after_prefix(entry + 1, " 160000 ");
        if (entry[0] == '?' || !tab)
            continue;
        sources_note_tracked(&comparison->change->sources, comparison->repository.top, tab + 1);
        if (id)
            add_submodule(comparison, tab + 1, id);
        else if (strchr("hsS", entry[0]) && file_type(comparison, tab + 1) == S_IFREG)
            strings_add(&comparison->assumed_unchanged, tab + 1);
    }
    for (char *entry = NULL; ok && (entry = next_field(&entries, entry));)
        if (entry[0] == '?')
            add_untracked(comparison, entry + 2);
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

// Runs git with its three first words and every `step`th of the names, a batch at a time.
static bool run_on_names(const struct comparison *comparison, const char *command,
                         const char *option, const struct strings *names, size_t step,
                         struct buffer *out) {
    enum { BATCH = 256 };
    bool ok = true;
    for (size_t next = 0; ok && next < names->count;) {
        const char *words[BATCH + 4] = {command, option, "--"};
        for (size_t i = 0; i < BATCH && next < names->count; i++, next += step)
            words[3 + i] = names->items[next];
        ok = git_run(&comparison->repository, out, comparison->error, words);
    }
    return ok;
}

// git overlooks edits to files that are marked in the index, as all are under core.ignoreStat.
static bool clear_marks(const struct comparison *comparison, const char *option) {
    struct buffer chatter = {0};
    bool ok = run_on_names(comparison, "update-index", option, &comparison->assumed_unchanged, 1,
                           &chatter);
    buffer_free(&chatter);
    return ok;
}

static bool is_huge(const struct comparison *comparison, const char *name) {
    char *path = path_join(comparison->repository.top, name);
    struct stat status;
    bool huge = lstat(path, &status) == 0 && status.st_size > SOURCE_TEXT_LIMIT;
    free(path);
    return huge;
}

// The entry is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS". A new id of zeros is one that git has not
// worked out, so the file may only have been touched.
static void add_changed_name(struct comparison *comparison, const char *entry, const char *name) {
    const char *new_mode = entry + strlen(":100644 "), *old_id = new_mode + strlen("100644 ");
    int id_length = (int)strcspn(old_id, " ");
    char status = entry[strlen(entry) - 1];
    struct submodule *submodule = map_get_text(&comparison->submodules, name);
    if (submodule) {
        set_submodule_base(submodule, starts_with(entry, ":160000") ? old_id : NULL);
        return;
    }
    if (status == 'D') {
        omit(comparison, name, OMISSION_DELETED);
        if (language_of(name) != LANGUAGE_OTHER) // it may have been renamed
            *map_place_text(&comparison->compared, name) = comparison;
        if (language_of(name) >= LANGUAGE_C)
            *map_place_text(&comparison->deleted, name) = comparison;
        return;
    }
    bool huge = is_huge(comparison, name);
    bool is_file = starts_with(new_mode, "100");
    if (huge || (is_file && kind_of(comparison, name) == FILE_LARGE_TEXT))
        strings_adopt(&comparison->huge, concat(":(exclude,literal)", name, NULL));
    if (!huge && (!is_file || kind_of(comparison, name) <= FILE_TEXT)) {
        *map_place_text(&comparison->compared, name) = comparison;
    } else if (status == 'M' && (int)strspn(old_id + id_length + 1, "0") == id_length) {
        strings_add(&comparison->doubted, name);
        strings_adopt(&comparison->doubted, xasprintf("%.*s", id_length, old_id));
    } else {
        add_whole(comparison, name);
    }
}

static bool settle_doubts(struct comparison *comparison) {
    const struct strings *doubted = &comparison->doubted;
    struct buffer ids = {0};
    bool ok = run_on_names(comparison, "hash-object", "--no-filters", doubted, 2, &ids);
    char *rest = ids.data;
    for (size_t i = 0; ok && i < doubted->count; i += 2)
        if (!rest || !equal(strsep(&rest, "\n"), doubted->items[i + 1]))
            add_whole(comparison, doubted->items[i]);
    buffer_free(&ids);
    return ok;
}

static bool read_changed_names(struct comparison *comparison) {
    struct buffer fields = {0};
    bool ok =
        GIT(&comparison->repository, &fields, comparison->error, "diff-index", "-z", "--raw",
            "--no-abbrev", "--no-renames", "--ignore-submodules=dirty", comparison->base, "--");
    for (char *entry, *name = NULL;
         ok && (entry = next_field(&fields, name)) && (name = next_field(&fields, entry));)
        add_changed_name(comparison, entry, name);
    buffer_free(&fields);
    return ok && settle_doubts(comparison);
}

// The first files are named, which spares git a second look at all others. Of the rest only the
// ending is, since git tries each pathspec on each file. With too many endings, all are compared.
static void add_pathspecs(const struct comparison *comparison, struct strings *words) {
    enum { NAMED_FILES = 32, PATHSPEC_LIMIT = 256 };
    struct map pathspecs = {0};
    ARRAY_EACH (name, &comparison->compared) {
        const char *dot = strrchr(lbasename(name->key), '.');
        bool by_ending = pathspecs.count >= NAMED_FILES && dot && !strpbrk(dot, "*?[\\");
        char *pathspec = by_ending ? concat("*", dot, NULL) : concat(":(literal)", name->key, NULL);
        *map_place_text(&pathspecs, pathspec) = &pathspecs;
        free(pathspec);
    }
    for (size_t i = 0; pathspecs.count <= PATHSPEC_LIMIT && i < pathspecs.count; i++)
        strings_add(words, pathspecs.items[i].key);
    ARRAY_EACH (pathspec, &comparison->huge)
        strings_add(words, *pathspec);
    map_free(&pathspecs, NULL);
}

static bool has_filter(const struct comparison *comparison, const char *name) {
    char *answer = GIT_ASK(&comparison->repository, "check-attr", "filter", "--", name);
    bool has = answer && !ends_with(answer, ": unspecified") && !ends_with(answer, ": unset");
    free(answer);
    return has;
}

// git compares what a file's `clean` filter makes of it. That may be other lines altogether, such
// as the pointer of Git LFS or a cipher, and then their numbers say nothing about the file.
static bool is_misled_by_filter(const struct comparison *comparison, const char *name,
                                const char *path, const struct patch *patch) {
    struct patched_file *file = patch->hunks.count ? patched_file_read(path) : NULL;
    bool is_misled =
        file && !patched_file_has_added_lines(file, patch) && has_filter(comparison, name);
    patched_file_free(file);
    return is_misled;
}

static void add_lines(struct comparison *comparison, const char *path, const struct patch *patch) {
    change_add_patch(comparison->change, path, patch);
    struct base_file *base = change_base_file(comparison->change, path);
    if (base)
        base_file_add_patch(base, patch);
    if (base && patch->renamed_from && !base->old_path)
        base->old_path = path_join(comparison->repository.top, patch->renamed_from);
}

static void add_patch(struct comparison *comparison, const struct patch *patch) {
    const char *name = patch->renamed_to ? patch->renamed_to : patch->new_name;
    if (patch->renamed_from)
        *map_place_text(&comparison->deleted, patch->renamed_from) = NULL;
    if (!name || !map_get_text(&comparison->compared, name))
        return;
    char *path = path_join(comparison->repository.top, name);
    bool is_link = patch->is_link || file_type(comparison, name) == S_IFLNK;
    change_omit(comparison->change, path, is_link ? OMISSION_NOT_A_FILE : OMISSION_NO_NEW_LINES);
    if (!is_link &&
        (patch_makes_source(patch) || is_misled_by_filter(comparison, name, path, patch)))
        change_add_whole(comparison->change, path);
    else if (!is_link)
        add_lines(comparison, path, patch);
    free(path);
}

// diff-index, unlike diff, ignores the settings for display and never refreshes the index.
static void start_diff(const char *commit, const char *option, struct strings *words) {
    strings_add_all(words,
                    (char *[]){"diff-index", "--patch", "--unified=0", "--text", "--no-prefix",
                               "--no-ext-diff", "--no-textconv", "--no-color", "-M", "-l0",
                               "--diff-algorithm=myers", "--indent-heuristic", "--ignore-cr-at-eol",
                               "--ignore-submodules", (char *)option, (char *)commit, "--", NULL});
}

// Frees the words.
static bool read_diff(struct comparison *comparison, struct strings *words,
                      void (*add)(struct comparison *, const struct patch *), struct error *error) {
    struct buffer text = {0};
    struct diff diff = {0};
    bool ok = git_run(&comparison->repository, &text, error, (const char *const *)words->items) &&
              diff_parse(&diff, "the diff from git", &text, error);
    ARRAY_EACH (patch, &diff.patches)
        add(comparison, patch);
    comparison->read_size += text.size;
    diff_free(&diff);
    buffer_free(&text);
    strings_free(words);
    return ok;
}

static void add_deletion(struct comparison *comparison, const struct patch *patch) {
    if (!patch->old_name || patch->is_link || !map_get_text(&comparison->deleted, patch->old_name))
        return;
    char *path = path_join(comparison->repository.top, patch->old_name);
    struct base_file *base = baseline_file(&comparison->change->baseline, path);
    base->is_deleted = true;
    base_file_add_patch(base, patch);
    free(path);
}

// Code may have moved out of them. What is not read here only makes such code count as new.
static void read_deleted_sources(struct comparison *comparison) {
    enum { BATCH = 256, SIZE_LIMIT = 32 << 20 };
    const struct map *deleted = &comparison->deleted;
    comparison->read_size = 0;
    for (size_t next = 0; next < deleted->count && comparison->read_size < SIZE_LIMIT;) {
        struct strings words = {0};
        struct error failure = {0};
        start_diff(comparison->base, "--diff-filter=D", &words);
        size_t start = words.count;
        for (; next < deleted->count && words.count < start + BATCH; next++)
            if (deleted->items[next].value)
                strings_adopt(&words, concat(":(literal)", deleted->items[next].key, NULL));
        if (words.count > start)
            read_diff(comparison, &words, add_deletion, &failure);
        strings_free(&words);
        error_clear(&failure);
    }
}

static void note_uncommitted(struct comparison *comparison, const struct patch *patch) {
    const char *name = patch->new_name ? patch->new_name : patch->old_name;
    comparison->change->baseline.has_uncommitted_changes |= name && patch->hunks.count;
}

static bool compare_with(struct comparison *comparison, const char *commit,
                         void (*add)(struct comparison *, const struct patch *)) {
    struct strings words = {0};
    start_diff(commit, "--irreversible-delete", &words);
    add_pathspecs(comparison, &words);
    return read_diff(comparison, &words, add, comparison->error);
}

static bool read_changed_lines(struct comparison *comparison) {
    struct baseline *baseline = &comparison->change->baseline;
    if (!comparison->compared.count)
        return true;
    if (!compare_with(comparison, comparison->base, add_patch))
        return false;
    read_deleted_sources(comparison);
    if (comparison->base != baseline->base || !baseline->head) // a submodule has its own
        return true;
    baseline->has_uncommitted_changes |=
        equal(baseline->base, baseline->head) && baseline->files.count;
    return baseline->has_uncommitted_changes ||
           compare_with(comparison, baseline->head, note_uncommitted);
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

static bool compare_submodule(struct comparison *outer, const char *name,
                              const struct submodule *submodule) {
    const char *commit = submodule->base;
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
    } else if (submodule->moved) {
        omit(outer, name, OMISSION_SUBMODULE);
    }
    free(marker);
    repository_free(&inner);
    return ok;
}

static bool compare(const struct repository *repository, const char *base, const char *results_dir,
                    struct change *change, struct error *error) {
    struct comparison comparison = {.repository = *repository,
                                    .base = base,
                                    .results_dir = results_dir,
                                    .change = change,
                                    .error = error};
    bool ok = read_file_names(&comparison) && read_tracked_changes(&comparison);
    ARRAY_EACH (submodule, &comparison.submodules)
        ok = ok && compare_submodule(&comparison, submodule->key, submodule->value);
    strings_free(&comparison.doubted);
    strings_free(&comparison.huge);
    strings_free(&comparison.assumed_unchanged);
    map_free(&comparison.submodules, free_submodule);
    map_free(&comparison.compared, NULL);
    map_free(&comparison.deleted, NULL);
    return ok;
}

bool change_from_git(struct change *change, const struct repository *repository,
                     const char *revision, const char *results_dir, struct error *error) {
    char *base = change->baseline.base = git_merge_base(repository, revision, error);
    change->baseline.head = GIT_ASK(repository, "rev-parse", "--verify", "HEAD");
    // A results directory around the whole checkout must not hide it.
    bool encloses = equal(results_dir, repository->top) || path_below(repository->top, results_dir);
    return base && compare(repository, base, encloses ? "/dev/null" : results_dir, change, error);
}
