#include "cli/collect/collection.h"

#include "cli/store/paths.h"

char *collection_claim(struct collection *collection, const char *name) {
    pthread_mutex_lock(&collection->lock);
    strings_add(&collection->names, name);
    pthread_mutex_unlock(&collection->lock);
    return store_path_in(collection->dir, STORE_COLLECTED, "%s", name);
}

void collection_add_failure(struct collection *collection, struct error *error) {
    if (!error->message)
        return;
    pthread_mutex_lock(&collection->lock);
    strings_add(&collection->failures, error->message);
    pthread_mutex_unlock(&collection->lock);
    error_clear(error);
}
