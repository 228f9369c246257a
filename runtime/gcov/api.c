// The functions of GCC's gcov.h, which concern every loaded module.
#include "runtime/run.h"

NOTE(NOTE_USES_API, "0");

void __gcov_dump(void) {
    every_module(RUN_DUMP);
}

void __gcov_reset(void) {
    every_module(RUN_RESET);
}
