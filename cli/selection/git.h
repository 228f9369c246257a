// Runs git so that no setting or variable of the user's changes its answers, and it writes nothing.
#ifndef PROFCTL_CLI_SELECTION_GIT_H
#define PROFCTL_CLI_SELECTION_GIT_H

#include "cli/base/error.h"
#include "cli/base/text.h"

struct repository {
    char *top;              // of the work tree; canonical
    char *git_dir;          // only if the environment put it where git would not find it
    const char *index_file; // NULL for the repository's own
};

bool repository_find(struct repository *repository, const char *directory, struct error *error);
void repository_free(struct repository *repository);

// Runs at the top of the work tree, and appends the output to `out`.
bool git_run(const struct repository *repository, struct buffer *out, struct error *error,
             const char *const *words);
#define GIT(repository, out, error, ...)                                                           \
    git_run(repository, out, error, (const char *const[]){__VA_ARGS__, NULL})

// The one line that git prints, which the caller frees, or NULL if it fails.
char *git_ask(const struct repository *repository, const char *const *words);
#define GIT_ASK(repository, ...) git_ask(repository, (const char *const[]){__VA_ARGS__, NULL})

// The commit or tree that the work tree is to be compared with, or NULL.
char *git_merge_base(const struct repository *repository, const char *revision,
                     struct error *error);
char *git_empty_tree(const struct repository *repository);

#endif
