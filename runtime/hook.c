// The hook of units with counters. It adds the ordinary profiles to what start.c links.
#include "runtime/ordinary.h"

LINK_MEMBER(ORDINARY_MEMBER);

void probe_hook(void) HIDDEN_AS(PROBE_HOOK_SYMBOL);

void hook(void) HIDDEN_AS(HOOK_SYMBOL);
void hook(void) {
    probe_hook();
}
