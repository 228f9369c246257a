// The scanner that tells code from comments and declarations.
#include "cli/source/source.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a.c", "a.cpp", "a.f90", "a.f"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct source source = {0};
        source_scan(&source, names[i], (struct span){data, size});
        ARRAY_EACH (line, &source.lines)
            if (line->function > source.functions.count || line->macro > source.macros.count ||
                line->group > source.groups.count)
                abort();
        source_free(&source);
    }
    return 0;
}
