// A hook that does nothing, for a module whose C library, if any, the runtime cannot use. It is an
// archive of its own, which the launcher names before the runtime, so that the user's link succeeds
// as it does plainly.
#include "runtime/linkage.h"

void idle_hook(void) HIDDEN_AS(HOOK_SYMBOL);
void idle_hook(void) {}

void idle_probe_hook(void) HIDDEN_AS(PROBE_HOOK_SYMBOL) __attribute__((alias(HOOK_SYMBOL)));
