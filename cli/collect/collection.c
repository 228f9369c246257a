#include "cli/collect/collection.h"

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
