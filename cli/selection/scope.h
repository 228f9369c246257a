// The part of a selection that concerns one unit. A unit is compiled with a list that holds only
// this part, so that changes elsewhere neither rebuild it nor cost it a compiler cache's hit.
//
//     the selection:  line:a.c:10   line:b.c:20   line:util.h:5
//     a.c, which includes util.h, gets:  line:a.c:10   line:util.h:5
//
// The list is needed before the compiler has said which headers it reads. So a scan of the #include
// lines guesses them, and the dependency file is checked afterwards.
//
// A unit that imports C++ modules emits their inline functions and templates without reading their
// sources. It gets the rules for every file that could be part of a module.
#ifndef PROFCTL_CLI_SELECTION_SCOPE_H
#define PROFCTL_CLI_SELECTION_SCOPE_H

#include "cli/selection/selection.h"
#include "cli/toolchain/includes.h"

// Starts as all zeros.
struct scope {
    struct reads reads;
    struct strings files; // canonical: those of `reads` in which the list can select code
                          // and, in filter mode, the main files
    bool is_exact;        // the compiler itself listed the headers
};

// With no `files`, the unit is compiled plainly.
void scope_find(const struct call *call, const struct selection *selection, struct scope *scope);

// Checks the scope against the dependency file that the call has just written, and corrects it.
// False if it had missed a file that matters, and the unit must be compiled again.
bool scope_verify(const struct call *call, const struct selection *selection, struct scope *scope);

// Each file read as two strings: its spelling, then its path.
void scope_names(const struct scope *scope, struct strings *names);
void scope_free(struct scope *scope);

// The list for such names, which the caller frees; NULL if everything is selected.
char *scope_list(const struct selection *selection, const struct strings *names);
// Changes whenever a unit that read these files has to be compiled differently.
uint64_t scope_key(const struct selection *selection, const struct strings *names);

// False only if no code in this file can be selected.
bool selection_may_select(const struct selection *selection, const char *spelling,
                          const char *path);
// Whether code can be selected by name or by default, in whatever file it is. Filter mode counts
// as such, since it acts on the code that is not selected.
bool selects_anywhere(const struct selection *selection);

#endif
