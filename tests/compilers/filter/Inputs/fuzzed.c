#include <stddef.h>
#include <stdlib.h>

static int chosen_parse(const unsigned char *data, size_t size) {
    if (size > 3 && data[0] == 'b' && data[1] == 'u' && data[2] == 'g')
        return data[size];
    return 0;
}

volatile int sink;

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
    sink = chosen_parse(data, size);
    return 0;
}
