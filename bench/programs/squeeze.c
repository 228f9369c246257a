// squeeze THREADS REPEATS FILE: compresses and expands the file with zlib in each thread, and
// prints how many seconds that took.
#include "timing.h"

#include <zlib.h>

enum { CAPACITY = 1 << 17 };

static unsigned char text[CAPACITY];
static size_t text_size;
static long repeats;

static void *squeeze(void *unused) {
    unsigned char packed[CAPACITY], unpacked[CAPACITY];
    for (long i = 0; i < repeats; i++) {
        uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;
        if (compress(packed, &packed_size, text, text_size) != Z_OK ||
            uncompress(unpacked, &unpacked_size, packed, packed_size) != Z_OK)
            abort();
    }
    return unused;
}

int main(int argc, char **argv) {
    FILE *file = argc == 4 ? fopen(argv[3], "rb") : NULL;
    if (!file)
        return 2;
    text_size = fread(text, 1, sizeof text, file);
    fclose(file);
    repeats = strtol(argv[2], NULL, 10);
    print_time_in_threads(squeeze, argv[1]);
    return 0;
}
