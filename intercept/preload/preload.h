// The interposer: a library that LD_PRELOAD puts into the tools of a build. It hands compilers to
// `profctl cc` (exec.c), and decides which file times they see (times.c).
#ifndef PROFCTL_INTERCEPT_PRELOAD_PRELOAD_H
#define PROFCTL_INTERCEPT_PRELOAD_PRELOAD_H

#include "format/affix.h"
#include "intercept/interception.h"
#include "intercept/question.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

// The function of this name that the interposer displaces.
#define NEXT(name)                                                                                 \
    __extension__({                                                                                \
        static __typeof__(name) *next_;                                                            \
        if (!next_)                                                                                \
            next_ = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                   \
        next_;                                                                                     \
    })

// All NULL outside an interception, and then every hook does nothing.
extern struct interception interception;
extern const char *interception_entry; // NAME=VALUE; NULL in a program under test too

void exec_start(void);
// Of an array that ends with NULL, or is NULL.
size_t count_words(char *const *words);
void copies_start(char *const *argv);

void build_tool_start(char *const *argv);
// What to show for a regular file that has this time on disk. VIEW_TRUE in other programs.
enum view build_tool_view(const char *path, struct timespec time);

// False in any other program, and then the rest must not be called.
bool gnu_make_start(void);
// Whether it looks at a file for $(wildcard) or the like, and may not have all its rules yet.
bool gnu_make_is_expanding(void);
bool gnu_make_has_rule(const char *name);
// Whether it has included x.d for x.o.
bool gnu_make_has_depfile(const char *name);
// These write the answers to MESSAGE_INPUTS and MESSAGE_RECIPE.
void gnu_make_inputs(const char *name, FILE *words);
void gnu_make_recipe(const char *name, FILE *words);

#endif
