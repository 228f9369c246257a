// GCC's .gcda files.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (input_is(data, size, PROFILE_GCDA))
        read_as_profile(data, size);
    return 0;
}
