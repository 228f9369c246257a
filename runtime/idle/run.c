// What GCC's exec wrappers call, so that they too take nothing from the real runtime. These are
// weak, since a program that calls the API takes it all the same.
#include "runtime/run.h"

__attribute__((weak)) struct run run;

__attribute__((weak)) int run_control(enum run_request request) {
    (void)request;
    return 0;
}

__attribute__((weak)) int every_module(enum run_request request) {
    return run_control(request);
}
