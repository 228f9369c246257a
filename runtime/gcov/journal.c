// GCC's slot, the journal, is the common part and nothing else.
#include "format/gcda.h"
#include "runtime/gcov/units.h"
#include "runtime/image.h"

void family_survey(void) {
    for (const struct gcov_descriptor *unit = NULL; (unit = next_unit(unit));)
        module.has_bits |= unit->counter_kinds != 1U << GCDA_ARCS;
}

size_t image_front_size(void) {
    return 0;
}

void image_write(struct sink *sink, const struct image *image) {
    image_write_live(sink, image);
}
