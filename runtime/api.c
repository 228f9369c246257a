// The functions of profctl.h that need a C library.
#include "runtime/include/profctl.h"
#include "runtime/run.h"

#include <stdlib.h>

NOTE(NOTE_USES_API, "0");

int profctl_dump(void) {
    return every_module(RUN_WRITE);
}

void profctl_reset(void) {
    every_module(RUN_RESET);
}

void profctl_start(void) {
    if (run_start(false))
        atexit(run_finish);
}
