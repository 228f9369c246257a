// Keeps the front ends from simplifying conditions before the plugin has seen them.
//
// At -O2 they turn `c >= 'a' && c <= 'z'` into one comparison while they parse, and at any level
// `a > b ? a : b` into a maximum. The branches that the programmer wrote would be gone. No plugin
// event comes early enough, so this uses hooks that GCC has for targets, in functions that the list
// may select. The optimiser makes the same simplifications later.
#ifndef PROFCTL_GCC_PLUGIN_UNFOLDED_H
#define PROFCTL_GCC_PLUGIN_UNFOLDED_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// Before the unit is parsed.
void keep_conditions_unfolded(const char *plugin);
// Whether that changed anything, so that the unit may differ from a plain one.
bool has_held_back_folding();

// In C, an operand of a condition is `shield != 0`, where the shield hides what was written.
bool is_shield(tree node);
// For a function that the front end has finished.
void remove_shields(tree function);
// After a tree was changed in place.
void forget_folding();
// Once the unit is parsed.
void resume_folding();

// Whether the compiler knows its value, so that it has no branch.
bool is_constant_condition(tree *slot);

// Whether the front end has finished with the code that is being marked. Then an `if` of C++ has
// become a ?: of type void.
bool is_simplified();

// The copy of a body that GCC evaluates at compile time must be taken before it gets marks.
void save_constexpr_body(tree function);

} // namespace profctl

#endif
