// One run of this module, from its start or a fork to its end: where its counts go, and when.
#ifndef PROFCTL_RUNTIME_RUN_H
#define PROFCTL_RUNTIME_RUN_H

#include "runtime/linkage.h"

#include <stdbool.h>

struct run {
    enum {
        NOT_STARTED,
        ENDED,
        UNSAVED,  // it has no slot
        UNMAPPED, // its slot is written at exit
        MAPPED,
    } storage;
    bool manual, forked;
    bool destination_named; // by the user, who is then told of a failure even if nothing is lost
    bool exports;           // an exit writes the ordinary profile
    bool busy;
};
extern struct run run INTERNAL(run);

// Whether the hook is linked, and so will start the run.
extern bool has_hook INTERNAL(has_hook);

// Fills in `module` and `place`, once, and writes nothing.
void run_prepare(void) INTERNAL(run_prepare);
// False if it ran before, or there is nothing to count. A `manual` run, for hook=never, is saved
// only by dumps.
bool run_start(bool manual) INTERNAL(run_start);
// At exit or dlclose.
void run_finish(void) INTERNAL(run_finish);

// Other modules, perhaps of another version, pass these: only add to them.
enum run_request {
    RUN_END = -1, // never passed to another module
    RUN_FLUSH,    // before an exec: writes what an exit would
    RUN_WRITE,    // writes the ordinary profile too
    RUN_DUMP,     // and then adds nothing to it until a reset
    RUN_RESET,
};
// Returns 0, or a negative number.
int run_control(enum run_request request) INTERNAL(run_control);

// run_control in every loaded module. Returns 0 or -1.
int every_module(enum run_request request) INTERNAL(every_module);

#endif
