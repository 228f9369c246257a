// clang's coverage mapping, and the notes that the pass keeps beside it.
#include "format/mapping.h"
#include "format/mapping_notes.h"
#include "fuzz.h"

enum { FILE_COUNT = 4 };

static void use(const struct mapping *mapping) {
    static const uint64_t counters[] = {5, 2, 0, UINT64_MAX};
    struct term_values values = mapping_evaluate(mapping, counters, LENGTH(counters));
    for (size_t i = 0; i < mapping->region_count; i++) {
        term_value(&values, mapping->regions[i].count);
        term_value(&values, mapping->regions[i].false_count);
        mapping_site(mapping, &mapping->regions[i]);
    }
    free(values.operands);

    struct buffer encoded = {0};
    struct mapping again;
    mapping_encode(mapping, &encoded);
    if (mapping_decode(buffer_span(&encoded), FILE_COUNT, &again) ||
        again.region_count != mapping->region_count)
        abort();
    mapping_free(&again);
    buffer_free(&encoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct mapping mapping;
    if (!mapping_decode((struct span){data, size}, FILE_COUNT, &mapping)) {
        use(&mapping);
        mapping_free(&mapping);
    }
    struct mapping_notes notes;
    if (!mapping_notes_decode((struct span){data, size}, &notes))
        free(notes.items);
    return 0;
}
