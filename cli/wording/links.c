#include "cli/wording/links.h"

#include "cli/base/file.h"
#include "select/path.h"

#include <inttypes.h>
#include <unistd.h>

#define UNRESERVED "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/"

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

// With no `@`, so that a password in the address never reaches a comment.
static bool is_plain_address(const char *address) {
    return (starts_with(address, "https://") || starts_with(address, "http://")) &&
           !address[strspn(address, UNRESERVED ":%")];
}

static bool is_repository(const char *directory) {
    char *path = path_join(directory, ".git");
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

// The nearest from this directory up, or NULL. Takes over its argument.
static char *repository_of(char *directory) {
    while (!is_repository(directory)) {
        char *parent = path_parent(directory);
        bool is_top = equal(parent, directory);
        free(directory);
        directory = parent;
        if (is_top) {
            free(directory);
            return NULL;
        }
    }
    return directory;
}

static char *prefix_from_variables(const char *head, const char **range_sign) {
    const char *server = variable("GITHUB_SERVER_URL"), *name = variable("GITHUB_REPOSITORY");
    const char *project = variable("CI_PROJECT_URL");
    bool is_github = server && name;
    const char *commit = head ? head : variable(is_github ? "GITHUB_SHA" : "CI_COMMIT_SHA");
    *range_sign = is_github ? "-L" : "-";
    if (commit && is_github)
        return xasprintf("%s/%s/blob/%s/", server, name, commit);
    return commit && project ? xasprintf("%s/-/blob/%s/", project, commit) : NULL;
}

void links_open(struct links *links, const char *root, const char *head) {
    *links = (struct links){.root = root};
    char *prefix = prefix_from_variables(head, &links->range_sign);
    if (!prefix || !is_plain_address(prefix)) {
        free(prefix);
        return;
    }
    links->prefix = prefix;
    links->top = repository_of(xstrdup(root));
}

// NULL for a file outside the repository, or in a submodule.
static const char *name_in_repository(const struct links *links, const char *path) {
    if (!links->top)
        return path_below(path, links->root);
    char *own = repository_of(path_parent(path));
    bool is_ours = own && equal(own, links->top);
    free(own);
    return is_ours ? path_below(path, links->top) : NULL;
}

char *link_to(const struct links *links, const char *name, uint32_t first_line,
              uint32_t last_line) {
    if (!links->prefix)
        return NULL;
    char *path = path_join(links->root, name);
    const char *below = name_in_repository(links, path);
    struct buffer address = {0};
    if (below) {
        buffer_add_text(&address, links->prefix);
        for (const char *at = below; *at; at++)
            buffer_printf(&address, strchr(UNRESERVED, *at) ? "%c" : "%%%02X", (uint8_t)*at);
        if (first_line)
            buffer_printf(&address, "#L%" PRIu32, first_line);
        if (last_line > first_line)
            buffer_printf(&address, "%s%" PRIu32, links->range_sign, last_line);
    }
    free(path);
    return address.size ? buffer_take(&address) : NULL;
}

void links_close(struct links *links) {
    free(links->prefix);
    free(links->top);
}
