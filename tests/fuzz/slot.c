// Slots of both families.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (input_is(data, size, PROFILE_SLOT))
        read_as_profile(data, size);
    return 0;
}
