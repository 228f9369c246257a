// Globs as clang 19 has them: * and ? match any bytes, the slash included; [a-z], [!a-z] and [^a-z]
// are sets; {a,b} are alternatives; a backslash makes the next byte plain.
#ifndef PROFCTL_SELECT_GLOB_H
#define PROFCTL_SELECT_GLOB_H

#include <stdbool.h>
#include <stddef.h>

#define GLOB_SIGNS "*?[{\\"

// Says what is wrong with a glob, or else returns NULL and how many alternatives it has.
const char *glob_check(const char *glob, unsigned *alternative_count);
// One alternative of a checked glob, which the caller frees. The rest of this header takes those.
char *glob_alternative(const char *glob, unsigned number);

// Takes time in proportion to the product of the two lengths at worst.
bool glob_match(const char *glob, const char *text);

// Copies the plain bytes at the start of `glob` to `plain`, as a string. Returns the rest of the
// glob, which is empty or starts with a wildcard.
const char *glob_take_plain(const char *glob, char *plain);
const char *glob_skip_wildcard(const char *glob);

// A glob that matches only `text`, which the caller frees.
char *glob_escape(const char *text);

#endif
