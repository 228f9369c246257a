// An ignore list: a file for clang's -fsanitize-ignorelist. It is read as clang 19 reads it, and
// also has the category =sanitize of later versions.
//
//     src:third_party/*        no sanitizer checks the functions of these files
//     [{shift,alignment}]
//     fun:hash_*               these keep all but two checks
#ifndef PROFCTL_SELECT_IGNORELIST_H
#define PROFCTL_SELECT_IGNORELIST_H

#include "select/sanitizers.h"

#include <stddef.h>

struct ignorelist;

// Both return NULL and set *message if there is no such list. The caller frees the message.
struct ignorelist *ignorelist_parse(const char *name, const char *text, size_t size,
                                    char **message);
struct ignorelist *ignorelist_load(const char *path, char **message);
void ignorelist_free(struct ignorelist *list);

// The same lines with no byte order mark, CR or outer blank, on which clang could stumble.
const char *ignorelist_clean_text(const struct ignorelist *list);

enum ignore_prefix {
    IGNORE_FUNCTION, // by its mangled name
    IGNORE_FILE,     // as the compiler spells it
    IGNORE_MAIN_FILE,
    IGNORE_GLOBAL,
    IGNORE_TYPE,
    IGNORE_PREFIX_COUNT
};

// IGNORE_INIT, written =init, leaves a global out of the checks of initialization order alone.
enum ignore_category { IGNORE_WHOLLY, IGNORE_INIT };

// Starts as all zeros, but for `asked`.
struct ignored {
    sanitizer_set asked;      // those that the compile has
    sanitizer_set sanitizers; // those of them that the list leaves out
    unsigned line;            // of one of the rules that matched
    const char *rule;         // lives as long as the list
};

// Adds what the rules with this prefix and category say about a name.
void ignorelist_search(const struct ignorelist *list, enum ignore_prefix prefix,
                       enum ignore_category category, const char *name, struct ignored *ignored);

// The sanitizers that have any such rule.
sanitizer_set ignorelist_concerns(const struct ignorelist *list, enum ignore_prefix prefix,
                                  enum ignore_category category);

#endif
