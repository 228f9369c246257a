// Unified diffs.
#include "cli/diff/diff.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct buffer text = {0};
    struct diff diff = {0};
    struct error error = {0};
    buffer_add(&text, data, size);
    diff_parse(&diff, "diff", &text, &error);
    diff_free(&diff);
    buffer_free(&text);
    error_clear(&error);
    return 0;
}
