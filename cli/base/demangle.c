#include "cli/base/demangle.h"

#include <libiberty/demangle.h>

char *symbol_demangle(const char *symbol) {
    return cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE);
}
