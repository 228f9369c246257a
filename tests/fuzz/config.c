// The configuration file.
#include "cli/config/entries.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct config_entries entries = {0};
    struct error error = {0};
    unsigned line;
    config_entries_parse((struct span){data, size}, &entries, &line, &error);
    config_entries_free(&entries);
    error_clear(&error);
    return 0;
}
