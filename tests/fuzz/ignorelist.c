// Ignore lists, with the matching of their patterns.
#include "select/ignorelist.h"
#include "fuzz.h"

static sanitizer_set search(const struct ignorelist *list, enum ignore_prefix prefix) {
    struct ignored ignored = {.asked = sanitizers_named("all")};
    ignorelist_search(list, prefix, IGNORE_WHOLLY, "src/hash_table", &ignored);
    return ignored.sanitizers;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *message = NULL;
    struct ignorelist *list = ignorelist_parse("list", (const char *)data, size, &message);
    free(message);
    for (enum ignore_prefix prefix = 0; list && prefix < IGNORE_PREFIX_COUNT; prefix++)
        if (search(list, prefix) & ~ignorelist_concerns(list, prefix, IGNORE_WHOLLY))
            abort();
    ignorelist_free(list);
    return 0;
}
