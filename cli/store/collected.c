#include "cli/store/collected.h"

#include "format/slot.h"

#include <inttypes.h>

char *collected_name(const char *path, uint64_t id, const char *suffix) {
    char *name = xasprintf("%.128s-%016" PRIx64 "%s", lbasename(path), id, suffix);
    // llvm-profdata is given these names one on each line.
    for (char *at = name; (at = strpbrk(at, "\r\n"));)
        *at = '_';
    return name;
}

bool is_collected_name(const char *name) {
    static const char *const suffixes[] = {
        ".profraw",           ".gcda", ".gcno", MARKER_INFIX ".profraw", MARKER_INFIX ".gcda",
        MARKER_INFIX ".gcno", NULL};
    if ((after_prefix(name, "merged") && ends_with(name, ".profdata")) ||
        (after_prefix(name, ".profctl-") && ends_with(name, ".tmp")))
        return true;
    const char *dash = strrchr(name, '-');
    return dash && strspn(dash + 1, "0123456789abcdef") == 16 &&
           name_index(suffixes, dash + 17) >= 0;
}

char *merged_profdata_name(uint64_t raw_version) {
    return xasprintf("merged-v%u-%02x.profdata", (uint32_t)raw_version,
                     (unsigned)(raw_version >> 56));
}

bool collected_gcda_unit(const char *name, uint64_t *unit) {
    const size_t tail = strlen("0123456789abcdef.gcda");
    if (!ends_with(name, ".gcda") || strlen(name) < tail)
        return false;
    *unit = strtoull(name + strlen(name) - tail, NULL, 16);
    return true;
}
