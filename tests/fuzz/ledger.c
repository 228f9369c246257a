// The ledger of losses.
#include "cli/store/losses.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct strings losses = {0};
    struct buffer encoded = {0};
    struct error error = {0};
    if (!losses_read_ledger(input_as_file(data, size), &losses, &error))
        abort();
    losses_encode(&losses, &encoded);
    buffer_free(&encoded);
    strings_free(&losses);
    return 0;
}
