// Marks: calls that the plugin puts into a function while that still has the shape of its source.
//
//     if (a && b) f();      becomes      mark(1); if (test(2, a) && test(3, b)) { mark(4); f(); }
//
// GCC carries them along as it lowers the function, so in the control-flow graph they say which
// block is which statement. There witnesses.cpp takes them out again, before any optimisation.
#ifndef PROFCTL_GCC_PLUGIN_MARKS_H
#define PROFCTL_GCC_PLUGIN_MARKS_H

#include "gcc-plugin/places.h"

namespace profctl {

struct Claim {
    uint32_t fact;
    unsigned proof;
};

struct Mark {
    Form *form;
    // What follows from getting here; for a test, from its being true, and then false.
    std::vector<Claim> claims[2];
};

// Before the unit is parsed.
void prepare_marks(const char *plugin);
// For a function that the front end has just finished, and not yet simplified.
void mark_function(tree function);
// For the current function, between gimplification and lowering. Earlier marks at labels would
// change the warnings about falling through.
void mark_case_labels();

// The function, or the constructor that it is a variant of.
bool was_marked(tree function);

// It lives until the compiler exits.
Form *new_form(tree function);

// Null for any other statement.
const Mark *mark_in(gimple *statement);

} // namespace profctl

#endif
