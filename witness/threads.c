#include "witness/threads.h"

#include "format/affix.h"

bool option_asks_for_threads(const char *option) {
    // GCC's driver turns -pthread into the second.
    static const char *const options[] = {
        "-pthread", "-D _REENTRANT",           "-D_REENTRANT",
        "-fopenmp", "-fprofile-update=atomic", "-fprofile-update=prefer-atomic"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (starts_with(option, options[i]))
            return true;
    return false;
}

bool function_serves_threads(const char *name) {
    static const char *const prefixes[] = {"pthread_", "thrd_", "mtx_", "_ZNSt6thread",
                                           "_ZNSt3__16thread"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}
