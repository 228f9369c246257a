#include "cli/store/refused_shards.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/store/paths.h"
#include "cli/store/session.h"

#include <errno.h>
#include <unistd.h>

static const char refused_format[] = "profctl-refused-shards";
enum { REFUSED_VERSION = 1 };

static char *refused_path(const char *dir) {
    return store_path(dir, STORE_REFUSED_SHARDS);
}

bool refused_shards_read(const char *dir, struct strings *messages, struct error *error) {
    char *path = refused_path(dir);
    bool missing = access(path, F_OK) != 0 && errno == ENOENT;
    json_object *document =
        missing ? NULL : json_read_document(path, refused_format, REFUSED_VERSION, error);
    bool ok = missing || document;
    json_get_strings(document, "messages", messages);
    json_object_put(document);
    free(path);
    return ok;
}

bool refused_shards_write(const char *dir, const struct strings *messages, struct error *error) {
    char *path = refused_path(dir);
    json_object *document = json_new_document(refused_format, REFUSED_VERSION);
    json_set_strings(document, "messages", messages);
    bool ok = json_write_file(path, document, error);
    json_object_put(document);
    free(path);
    return ok;
}
