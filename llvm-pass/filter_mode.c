#include "llvm-pass/filter_mode.h"

char *filter_mode_handle(struct unit *unit, enum pass_event event) {
    (void)unit;
    (void)event;
    return NULL;
}
