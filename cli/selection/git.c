#include "cli/selection/git.h"

#include "cli/base/process.h"
#include "cli/base/tree.h"
#include "select/path.h"

#include <unistd.h>

// Hooks set the first three, often to relative paths.
static bool is_disturbing(const char *variable) {
    static const char *const starts[] = {
        "GIT_DIR=",
        "GIT_WORK_TREE=",
        "GIT_INDEX_FILE=",
        "GIT_DIFF_OPTS=",
        "GIT_LITERAL_PATHSPECS=",
        "GIT_GLOB_PATHSPECS=",
        "GIT_NOGLOB_PATHSPECS=",
        "GIT_ICASE_PATHSPECS=",
    };
    for (size_t i = 0; i < LENGTH(starts); i++)
        if (after_prefix(variable, starts[i]))
            return true;
    return false;
}

static void remove_line_end(struct buffer *text) {
    if (text->size && text->data[text->size - 1] == '\n')
        text->data[--text->size] = 0;
}

bool git_run(const struct repository *repository, struct buffer *out, struct error *error,
             const char *const *words) {
    struct strings argv = {0}, environment = {0};
    strings_add_all(&argv, (char *[]){"git", "--no-optional-locks", "-c", "core.fsmonitor=", "-c",
                                      "core.splitIndex=false", "-c", "core.safecrlf=false", "-c",
                                      "core.hooksPath=/dev/null", "-c", "core.trustctime=true",
                                      "-c", "core.checkStat=default", NULL});
    strings_add_all(&argv, (char *const *)words);
    for (char **variable = environ; *variable; variable++)
        if (!is_disturbing(*variable))
            strings_add(&environment, *variable);
    if (repository->git_dir) {
        strings_adopt(&environment, concat("GIT_DIR=", repository->git_dir, NULL));
        strings_adopt(&environment, concat("GIT_WORK_TREE=", repository->top, NULL));
    }
    if (repository->index_file)
        strings_adopt(&environment, concat("GIT_INDEX_FILE=", repository->index_file, NULL));

    struct buffer err = {0};
    struct process process = {argv.items, environment.items, repository->top, out, &err, 0};
    bool ok = process_run(&process, error);
    remove_line_end(&err);
    if (ok && process.status)
        ok = fail(error, STATUS_USAGE, "git %s failed in %s\n%s", words[0], repository->top,
                  err.data);
    buffer_free(&err);
    strings_free(&argv);
    strings_free(&environment);
    return ok;
}

char *git_ask(const struct repository *repository, const char *const *words) {
    struct buffer out = {0};
    bool ok = git_run(repository, &out, NULL, words);
    remove_line_end(&out);
    if (!ok)
        buffer_free(&out);
    return out.data;
}

// In the user's own environment, which may say where the repository is.
static char *locate(const char *option, const char *directory, struct error *error) {
    struct buffer out = {0};
    bool ok = process_output((char *[]){"git", "rev-parse", (char *)option, NULL}, directory, &out,
                             error);
    remove_line_end(&out);
    char *path = ok ? path_canonical(out.data, directory) : NULL;
    buffer_free(&out);
    return path;
}

bool repository_find(struct repository *repository, const char *directory, struct error *error) {
    *repository = (struct repository){.top = locate("--show-toplevel", directory, error)};
    if (!repository->top || !(getenv("GIT_DIR") || getenv("GIT_WORK_TREE")))
        return repository->top != NULL;
    repository->git_dir = locate("--absolute-git-dir", directory, error);
    return repository->git_dir != NULL;
}

void repository_free(struct repository *repository) {
    free(repository->top);
    free(repository->git_dir);
}

char *git_empty_tree(const struct repository *repository) {
    return GIT_ASK(repository, "hash-object", "-t", "tree", "/dev/null");
}

static char *commit_named(const struct repository *repository, const char *revision) {
    if (revision[0] == '-' || revision[0] == '^')
        return NULL;
    // In two steps, because a suffix would become part of a revision such as ":/subject".
    char *object = GIT_ASK(repository, "rev-parse", "--verify", revision);
    char *peeled = object ? concat(object, "^{commit}", NULL) : NULL;
    char *commit = peeled ? GIT_ASK(repository, "rev-parse", "--verify", peeled) : NULL;
    free(peeled);
    free(object);
    return commit;
}

static bool is_shallow(const struct repository *repository) {
    char *answer = GIT_ASK(repository, "rev-parse", "--is-shallow-repository");
    bool shallow = answer && equal(answer, "true");
    free(answer);
    return shallow;
}

// The command that brings the revision and the history up to it, or NULL if none can.
static char *fetch_command(const struct repository *repository, const char *revision) {
    char *remote = xstrndup(revision, strcspn(revision, "/"));
    char *url =
        revision[strlen(remote)] ? GIT_ASK(repository, "remote", "get-url", "--", remote) : NULL;
    bool shallow = is_shallow(repository);
    struct buffer command = {0};
    if (url || shallow)
        buffer_printf(&command, "git fetch%s", shallow ? " --unshallow" : "");
    if (url) {
        const char *branch = revision + strlen(remote) + 1;
        int length = strcspn(branch, "~^@");
        char *refspec =
            xasprintf("%.*s:refs/remotes/%s/%.*s", length, branch, remote, length, branch);
        buffer_add_byte(&command, ' ');
        buffer_add_shell_word(&command, remote);
        buffer_add_byte(&command, ' ');
        buffer_add_shell_word(&command, refspec);
        free(refspec);
    }
    free(url);
    free(remote);
    return command.data;
}

static void explain_missing_base(const struct repository *repository, const char *revision,
                                 bool exists, struct error *error) {
    const char *dots = strstr(revision, "..");
    if (dots && dots > revision) {
        error_set(error, STATUS_USAGE,
                  "--base %s: it takes one commit, not a range\n"
                  "--base %.*s selects what the work tree changed since its merge base with that",
                  revision, (int)(dots - revision), revision);
        return;
    }
    char *fetch = fetch_command(repository, revision);
    if (exists && fetch && is_shallow(repository))
        error_set(error, STATUS_USAGE,
                  "--base %s: this shallow clone has no merge base with it\nrun: %s", revision,
                  fetch);
    else if (exists)
        error_set(error, STATUS_USAGE, "--base %s: it has no history in common with HEAD",
                  revision);
    else
        error_set(error, STATUS_USAGE, "--base %s: there is no such commit in %s%s%s", revision,
                  repository->top, fetch ? "\nif the name is right, run: " : "",
                  fetch ? fetch : "");
    free(fetch);
}

// Saves a run of git in the usual kind of checkout.
static bool may_be_merging(const struct repository *repository) {
    return repository->git_dir || !directory_has(repository->top, ".git/HEAD") ||
           directory_has(repository->top, ".git/MERGE_HEAD");
}

char *git_merge_base(const struct repository *repository, const char *revision,
                     struct error *error) {
    // During a merge, the work tree already holds the other parent's changes.
    char *base = may_be_merging(repository)
                     ? GIT_ASK(repository, "merge-base", "--", revision, "HEAD", "MERGE_HEAD")
                     : NULL;
    if (base || (base = GIT_ASK(repository, "merge-base", "--", revision, "HEAD")))
        return base;
    char *commit = commit_named(repository, revision), *head = commit_named(repository, "HEAD");
    if (!head && (commit || equal(revision, "HEAD")))
        base = commit ? xstrdup(commit) : git_empty_tree(repository);
    if (!base)
        explain_missing_base(repository, revision, commit != NULL, error);
    free(commit);
    free(head);
    return base;
}
