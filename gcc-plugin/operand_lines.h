// Lines that hold just one operand of &&, || or ?:. GCC puts the tests of earlier operands and the
// use of the result on such a line too, so it seems to run even if its operand is never evaluated.
#ifndef PROFCTL_GCC_PLUGIN_OPERAND_LINES_H
#define PROFCTL_GCC_PLUGIN_OPERAND_LINES_H

#include "gcc-plugin/sources.h"

namespace profctl {

// Both judge by the text, and say false if that cannot be read.
bool holds_one_operand(Line line);
// Whether it ends in && or ||.
bool awaits_operand(Line line);

} // namespace profctl

#endif
