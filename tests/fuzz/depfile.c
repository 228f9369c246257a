// Dependency files.
#include "cli/toolchain/depfile.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = xmemdup(data, size, size + 1);
    struct strings prerequisites = {0};
    depfile_parse(text, &prerequisites);
    strings_free(&prerequisites);
    free(text);
    return 0;
}
