#include "cli/setup/project.h"

#include "cli/base/file.h"
#include "cli/selection/sources.h"

#include <sys/stat.h>

static bool list_files(const struct project *project, const char *which, struct strings *names,
                       struct error *error) {
    struct buffer out = {0};
    bool ok = GIT(&project->repository, &out, error, "ls-files", "-z", "--exclude-standard", which);
    for (size_t at = 0; ok && at < out.size; at += strlen(out.data + at) + 1)
        strings_add(names, out.data + at);
    buffer_free(&out);
    return ok;
}

static bool read_files(struct project *project, struct error *error) {
    const char *top = project->repository.top;
    struct strings tracked = {0}, untracked = {0};
    struct sources sources = {.root = top};
    bool ok = list_files(project, "--cached", &tracked, error) &&
              list_files(project, "--others", &untracked, error);
    ARRAY_EACH (name, &tracked) {
        char *path = path_join(top, *name);
        sources_note_tracked(&sources, top, *name);
        struct stat status;
        bool is_submodule = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
        strings_add(is_submodule ? &project->submodules : &project->files, *name);
        free(path);
    }
    ARRAY_EACH (name, &untracked)
        if (!is_by_product(&sources, top, *name))
            strings_add(&project->files, *name);
    sources_free(&sources);
    strings_free(&untracked);
    strings_free(&tracked);
    return ok;
}

bool project_read(struct project *project, struct error *error) {
    *project = (struct project){0};
    if (!repository_find(&project->repository, NULL, error))
        return fail(error, STATUS_USAGE, "init needs a git checkout\n%s", error->message);
    return read_files(project, error);
}

void project_free(struct project *project) {
    repository_free(&project->repository);
    strings_free(&project->files);
    strings_free(&project->submodules);
}

// The short name of the first ref that matches, or of the branch that it points to.
static char *find_branch(const struct project *project, const char *folder, const char *name) {
    char *pattern = concat("refs/", folder, "/", name, NULL);
    char *branch = GIT_ASK(
        &project->repository, "for-each-ref", "--count=1",
        "--format=%(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)", pattern);
    free(pattern);
    if (branch && *branch)
        return branch;
    free(branch);
    return NULL;
}

char *project_main_branch(const struct project *project) {
    static const char *const folders[] = {"remotes/origin", "remotes/*", "heads"};
    static const char *const names[] = {"HEAD", "main", "master", "trunk", "develop"};
    for (size_t i = 0; i < LENGTH(folders); i++) {
        for (size_t j = 0; j < LENGTH(names); j++) {
            char *branch = find_branch(project, folders[i], names[j]);
            if (branch)
                return branch;
        }
    }
    char *current = GIT_ASK(&project->repository, "rev-parse", "--abbrev-ref", "HEAD");
    return current ? current : xstrdup("HEAD");
}

bool project_ignores(const struct project *project, const char *path) {
    struct buffer out = {0};
    bool is_ignored = GIT(&project->repository, &out, NULL, "check-ignore", "--", path);
    buffer_free(&out);
    return is_ignored;
}
