// GCC's slot, the journal, is the families' common part and nothing else. Freestanding.
#include "runtime/image.h"

void image_write(struct sink *sink, struct image *image) {
    image_write_live(sink, image);
}

size_t image_front_size(void) {
    return 0;
}
