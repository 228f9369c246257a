// The addresses of source lines on GitHub or GitLab, from the variables of their CI. Nothing is
// fetched.
#ifndef PROFCTL_CLI_WORDING_LINKS_H
#define PROFCTL_CLI_WORDING_LINKS_H

#include <stdint.h>

struct links {
    char *prefix;           // the address of the commit's files; NULL if there is none
    const char *range_sign; // between the numbers of the first and the last line
    const char *root;       // what names are relative to
    char *top;              // of the repository
};

// With no `head`, the commit is the one that the CI names. Links that are all zeros give none.
void links_open(struct links *links, const char *root, const char *head);
// With line 0, the address of the whole file. It has no
// character that means something to Markdown or HTML. NULL if there is none; the caller frees it.
char *link_to(const struct links *links, const char *name, uint32_t first_line, uint32_t last_line);
void links_close(struct links *links);

#endif
