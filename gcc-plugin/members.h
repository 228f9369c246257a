// Default member initializers. GCC copies one into each constructor, and gives all of the copy one
// location in that constructor, so that nothing says any more where its parts were written.
#ifndef PROFCTL_GCC_PLUGIN_MEMBERS_H
#define PROFCTL_GCC_PLUGIN_MEMBERS_H

#include "gcc-plugin/places.h"

namespace profctl {

// Without the nodes that only make a statement of it.
tree unwrapped(tree statement);

// The field that this statement gives its default initializer, or null.
tree defaulted_member(tree statement);

// Gives the parts of that statement the locations of the original, and any others that of the
// field. False if the original is not to be had, as for a template before GCC 13.
bool restore_locations(tree *statement, tree field);

} // namespace profctl

#endif
