#include "cli/results/collection.h"

#include <inttypes.h>

char *collection_claim(struct collection *collection, const char *name) {
    pthread_mutex_lock(&collection->lock);
    strings_add(&collection->names, name);
    pthread_mutex_unlock(&collection->lock);
    return concat(collection->dir, "/" COLLECTED_FOLDER "/", name, NULL);
}

void collection_add_failure(struct collection *collection, struct error *error) {
    if (!error->message)
        return;
    pthread_mutex_lock(&collection->lock);
    strings_add(&collection->failures, error->message);
    pthread_mutex_unlock(&collection->lock);
    error_clear(error);
}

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
