// The probe hook: a reference to it gives the module its one initializer.
#include "runtime/run.h"

INITIALIZER_ENTRY;

bool has_hook = true;

void initialize(void) {
    run_start(false);
}

void probe_hook(void) HIDDEN_AS(PROBE_HOOK_SYMBOL)
    __attribute__((alias(SYMBOL_PREFIX "initialize")));

// It runs after every destructor of the user's.
__attribute__((used, section(".fini_array.00002"))) static void (*finalizer)(void) = run_finish;
