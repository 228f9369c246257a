#include "cli/merge/merge.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "cli/merge/files.h"
#include "cli/selection/git.h"
#include "cli/store/saved_selection.h"
#include "select/path.h"

struct merging {
    struct verdict *verdict;
    struct strings inputs;                  // of the first job, as judging has them
    struct map files;                       // 1 + the place of each in the verdict, by name
    struct map problems, waivers, left_out; // those that it has
};

static bool is_first_of_its_kind(struct map *seen, char *key) {
    size_t count = seen->count;
    map_place_text(seen, key);
    free(key);
    return seen->count > count;
}

static const char *job_name(const struct verdict *verdict) {
    return verdict->jobs.items[verdict->jobs.count - 1];
}

// A file that one job leaves out is no fault if another builds it; cli/waivers sees to that. It is
// one if the job may have built it unseen.
static void add_problems(struct merging *merging, const struct verdict *job) {
    struct verdict *verdict = merging->verdict;
    ARRAY_EACH (problem, &job->problems) {
        bool is_unread = equal(problem->kind, "never_compiled");
        if (is_unread && job->build_doubt)
            verdict_add_problem(verdict, SEVERITY_ERROR, "unseen_build", problem->file,
                                "%s: %s was not seen to be compiled, and %s", job_name(verdict),
                                problem->file, job->build_doubt);
        else if (problem->severity == SEVERITY_ERROR && !is_unread)
            verdict_add_problem(verdict, SEVERITY_ERROR, problem->kind, problem->file, "%s: %s",
                                job_name(verdict), problem->message);
        else if (is_first_of_its_kind(&merging->problems, xstrdup(problem->message)))
            verdict_add_problem(verdict, problem->severity, problem->kind, problem->file, "%s",
                                problem->message);
    }
}

// The first of `ours` that `theirs` lacks, or NULL. Both are sorted.
static const char *first_missing(const struct strings *ours, const struct strings *theirs) {
    ARRAY_EACH (input, ours)
        if (!ARRAY_FIND(other, theirs, strcmp(*other, *input)))
            return *input;
    return NULL;
}

static bool is_of_same_change(struct merging *merging, const struct strings *inputs) {
    struct verdict *verdict = merging->verdict;
    const char *input = first_missing(inputs, &merging->inputs);
    input = input ? input : first_missing(&merging->inputs, inputs);
    if (input)
        verdict_add_problem(verdict, SEVERITY_ERROR, "other_selection", NULL,
                            "%s and %s are not builds of one change: they differ in %.*s\n"
                            "give each job the same commit and the same selection",
                            verdict->jobs.items[0], job_name(verdict),
                            (int)(strrchr(input, '\n') - input), input);
    return !input;
}

static void add_file(struct merging *merging, const struct file_merge *merge,
                     struct verdict_file *from) {
    struct verdict *verdict = merging->verdict;
    void **place = map_place_text(&merging->files, from->name);
    if (!*place) {
        char *path = xstrdup(from->path);
        ARRAY_ADD(&verdict->files, {.path = path, .name = path + (from->name - from->path)});
        *place = (void *)(uintptr_t)verdict->files.count;
    }
    struct verdict_file *into = &verdict->files.items[(uintptr_t)*place - 1];
    if (equal(into->path, from->path) || file_hash(into->path) == file_hash(from->path))
        merge_file(merge, into, from);
    else
        verdict_add_problem(
            verdict, SEVERITY_ERROR, "other_selection", from->name,
            "%s was built from another %s than the jobs before it\n"
            "give each job the same commit, or --exclude a file that each makes for itself",
            job_name(verdict), from->name);
}

static void add_files(struct merging *merging, struct verdict *job, struct map *labels) {
    struct verdict *verdict = merging->verdict;
    uint32_t *places = xcalloc(job->labels.count + 1, sizeof *places);
    for (size_t i = 0; i < job->labels.count; i++) {
        void **place = map_place_text(labels, job->labels.items[i]);
        *place = *place ? *place : (void *)(uintptr_t)labels->count;
        places[i] = (uintptr_t)*place - 1;
    }
    if (!mode_has_witnesses(job->mode))
        verdict->mode = job->mode;
    struct file_merge merge = {verdict->jobs.count - 1, places, mode_has_witnesses(verdict->mode)};
    ARRAY_EACH (file, &job->files)
        add_file(merging, &merge, file);
    free(places);
}

static void add_omissions(struct merging *merging, struct verdict *job) {
    struct verdict *verdict = merging->verdict;
    ARRAY_EACH (file, &job->left_out)
        if (is_first_of_its_kind(&merging->left_out, xstrdup(file->name)))
            ARRAY_ADD(&verdict->left_out, {xstrdup(file->name), file->omission});
    ARRAY_EACH (waiver, &job->waivers)
        if (is_first_of_its_kind(&merging->waivers, xasprintf("%d %u %s", waiver->kind,
                                                              waiver->first_line, waiver->file))) {
            ARRAY_ADD(&verdict->waivers, *waiver);
            waiver->file = waiver->reason = NULL;
        }
}

static char *taken(char **text) {
    char *kept = *text;
    *text = NULL;
    return kept;
}

static void start_from(struct verdict *verdict, struct verdict *job) {
    verdict->origin = job->origin;
    verdict->mode = job->mode;
    verdict->root = taken(&job->root);
    verdict->excluded_files = job->excluded_files;
    verdict->removed_lines = job->removed_lines;
    ARRAY_EACH (file, &job->shrunk_files)
        ARRAY_ADD(&verdict->shrunk_files, *file);
    job->shrunk_files.count = 0;
    verdict->saw_whole_build = true;
    ARRAY_EACH (setting, &job->new_settings)
        strings_add(&verdict->new_settings, *setting);
}

// Whether the job was built at a commit whose files differ from those of the checkout's. One that
// this repository lacks cannot be compared.
static bool is_of_other_commit(const struct verdict *job) {
    struct repository repository = {.top = job->root};
    char *tree =
        job->head && !job->has_uncommitted_changes ? concat(job->head, "^{tree}", NULL) : NULL;
    char *built =
        tree ? GIT_ASK(&repository, "rev-parse", "--verify", "--end-of-options", tree) : NULL;
    char *here = built ? GIT_ASK(&repository, "rev-parse", "--verify", "HEAD^{tree}") : NULL;
    bool differs = here && !equal(built, here);
    free(here);
    free(built);
    free(tree);
    return differs;
}

static void add_circumstances(struct verdict *verdict, struct verdict *job) {
    if (verdict->head && job->head && !equal(verdict->head, job->head))
        verdict_add_problem(
            verdict, SEVERITY_WARNING, "other_commit", NULL,
            "%s has the same changed sources, but was built at another commit, %.12s",
            job_name(verdict), job->head);
    verdict->base = verdict->base ? verdict->base : taken(&job->base);
    verdict->head = verdict->head ? verdict->head : taken(&job->head);
    verdict->has_uncommitted_changes |= job->has_uncommitted_changes;
    verdict->saw_whole_build &= job->saw_whole_build;
    if (job->command_status)
        verdict_add_problem(verdict, SEVERITY_NOTE, "failed_job", NULL,
                            "%s: the command failed with status %d", job_name(verdict),
                            job->command_status);
    verdict->command_status =
        verdict->command_status ? verdict->command_status : job->command_status;
    if (job->build_doubt && !verdict->build_doubt)
        verdict->build_doubt = xasprintf("in %s, %s", job_name(verdict), job->build_doubt);
}

static void add_job(struct merging *merging, const struct judging *common, const char *dir,
                    struct map *labels) {
    struct judging judging = *common;
    struct strings inputs = {0};
    struct verdict job = {0};
    judging.dir = dir;
    judging.inputs = &inputs;
    judge(&judging, &job);
    if (is_of_other_commit(&job))
        verdict_add_problem(&job, SEVERITY_ERROR, "other_selection", NULL,
                            "it was built at %.12s, and the checkout is at another commit\n"
                            "run the job again, or check that commit out",
                            job.head);
    bool is_first = !merging->verdict->root;
    if (is_first) {
        start_from(merging->verdict, &job);
        merging->inputs = inputs;
    }
    if (is_first || is_of_same_change(merging, &inputs)) {
        add_circumstances(merging->verdict, &job);
        add_problems(merging, &job);
        add_files(merging, &job, labels);
        add_omissions(merging, &job);
    }
    if (!is_first)
        strings_free(&inputs);
    verdict_free(&job);
}

static int compare_files(const void *left, const void *right) {
    return strcmp(((const struct verdict_file *)left)->name,
                  ((const struct verdict_file *)right)->name);
}

static int compare_left_out(const void *left, const void *right) {
    return strcmp(((const struct left_out_file *)left)->name,
                  ((const struct left_out_file *)right)->name);
}

// A file that is no source to one job is one if another compiled it.
static void finish_files(const struct merging *merging) {
    struct verdict *verdict = merging->verdict;
    size_t kept = 0;
    ARRAY_EACH (file, &verdict->left_out)
        if (map_get_text(&merging->files, file->name))
            free(file->name);
        else
            verdict->left_out.items[kept++] = *file;
    verdict->left_out.count = kept;
    ARRAY_SORT(&verdict->left_out, compare_left_out);
    ARRAY_SORT(&verdict->files, compare_files);
}

static int compare_numbers(const void *left, const void *right) {
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

// Until now, labels have the numbers of the order in which they came.
static void sort_labels(struct verdict *verdict, const struct map *labels) {
    if (!labels->items)
        return;
    ARRAY_EACH (label, labels)
        strings_add(&verdict->labels, label->key);
    strings_sort_unique(&verdict->labels);
    ARRAY_EACH (file, &verdict->files) {
        ARRAY_EACH (number, &file->line_labels)
            *number = COUNT_LEADING(label, verdict->labels.items, verdict->labels.count,
                                    strcmp(*label, labels->items[*number].key) < 0);
        ARRAY_EACH (line, &file->lines)
            if (line->label_count)
                qsort(&file->line_labels.items[line->first_label], line->label_count,
                      sizeof(uint32_t), compare_numbers);
    }
}

// A job is called by its directory, without the folders that all of them are in.
static char *name_of_job(const struct strings *dirs, const char *dir) {
    char *name = xstrdup(dir);
    size_t length = strlen(name), start = 0;
    while (length > 1 && name[length - 1] == '/')
        name[--length] = '\0';
    if (ends_with(name, "/.profctl") && length > strlen("/.profctl"))
        name[length - strlen("/.profctl")] = '\0';
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        bool is_shared = true;
        ARRAY_EACH (other, dirs)
            is_shared &= strncmp(*other, name, slash + 1 - name) == 0;
        start = is_shared ? (size_t)(slash + 1 - name) : start;
    }
    return memmove(name, name + start, strlen(name + start) + 1);
}

void merge_jobs(const struct judging *judging, const struct strings *dirs, size_t expected,
                struct verdict *verdict) {
    struct merging merging = {.verdict = verdict};
    struct map seen = {0}, labels = {0};
    ARRAY_EACH (given, dirs) {
        char *dir = path_canonical(*given, NULL);
        if (!is_first_of_its_kind(&seen, xstrdup(dir))) {
            verdict_add_problem(verdict, SEVERITY_WARNING, "repeated_job", NULL,
                                "%s is given twice, and counts once", *given);
        } else if (!selection_is_saved(dir)) {
            verdict_add_problem(verdict, SEVERITY_ERROR, "missing_job", NULL,
                                "%s %s\ngive the results directory of each job's 'profctl cover' "
                                "or 'profctl build'",
                                *given,
                                is_directory(dir) ? "holds no build" : "is not a directory");
        } else {
            strings_adopt(&verdict->jobs, name_of_job(dirs, *given));
            add_job(&merging, judging, dir, &labels);
        }
        free(dir);
    }
    if (verdict->jobs.count < expected)
        verdict_add_problem(verdict, SEVERITY_ERROR, "missing_job", NULL,
                            "%zu jobs were expected, but the results of only %zu are here",
                            expected, verdict->jobs.count);
    verdict->root = verdict->root ? verdict->root : path_canonical(".", NULL);
    finish_files(&merging);
    sort_labels(verdict, &labels);
    verdict_sum(verdict);
    struct map *maps[] = {
        &seen, &labels, &merging.files, &merging.problems, &merging.waivers, &merging.left_out};
    for (size_t i = 0; i < LENGTH(maps); i++)
        map_free(maps[i], NULL);
    strings_free(&merging.inputs);
}
