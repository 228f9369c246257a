#include "cli/shards/receipt.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/base/tree.h"
#include "cli/store/paths.h"
#include "select/path.h"

#include <unistd.h>

static const char receipt_format[] = "profctl-receipt";
enum { RECEIPT_VERSION = 1 };

// Only a slot tells whether it was used again, and only if one process at a time counts in it.
static bool is_at_rest(const struct profile *profile) {
    return profile->slot_id && !profile->runs.running && !(profile->flags & SLOT_SHARED);
}

static json_object *add_file(json_object *files, const char *dir, const char *path) {
    json_object *file = json_append_object(files);
    json_set_text(file, "path", path_below(path, dir));
    return file;
}

static bool is_local(const struct session *session) {
    return session && session->by_run && !session->imported;
}

static void list_files(const char *dir, const struct profile_index *profile_index,
                       json_object *files) {
    ARRAY_EACH (session, &profile_index->sessions) {
        char *description = store_path(session->folder, STORE_SESSION_DESCRIPTION);
        char *test_log = session_test_log(session);
        if (is_local(session))
            add_file(files, dir, description);
        if (is_local(session) && session->tests.count)
            add_file(files, dir, test_log);
        free(test_log);
        free(description);
    }
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (profile, &module->profiles) {
            if (!is_local(profile->session) || profile->offset)
                continue;
            json_object *file = add_file(files, dir, profile->path);
            json_set_number(file, "progress", profile->progress);
            if (is_at_rest(profile))
                json_set_id(file, "hash", hash_of_large_file(profile->path));
        }
}

bool receipt_write(const char *dir, const struct session *session, struct error *error) {
    struct profile_index profile_index = {0};
    char *path = store_path(session->folder, STORE_SESSION_RECEIPT);
    json_object *document = json_new_document(receipt_format, RECEIPT_VERSION);
    bool ok = profile_index_load(dir, NULL, &profile_index, error);
    if (ok)
        list_files(dir, &profile_index, json_add_array(document, "files"));
    ok = ok && json_write_file(path, document, error);
    json_object_put(document);
    free(path);
    profile_index_free(&profile_index);
    return ok;
}

void receipt_remove(const struct session *session) {
    char *path = store_path(session->folder, STORE_SESSION_RECEIPT);
    unlink(path);
    free(path);
}

struct verification {
    const char *dir;
    struct map profiles;  // by path
    bool has_known_fault; // a file that is set aside is reported as that, and can be accepted
};

static bool verify_file(const struct verification *shard, json_object *file, struct error *error) {
    char *name = json_get_text(file, "path"), *path = concat(shard->dir, "/", name, NULL);
    const struct profile *profile = map_get_text(&shard->profiles, path);
    uint64_t progress = json_get_number(file, "progress"), hash = json_get_id(file, "hash");
    const char *wrong = NULL;
    if (!profile && !shard->has_known_fault && access(path, F_OK) != 0)
        wrong = "is missing";
    else if (profile && profile->progress < progress)
        wrong = "is older than the end of the run";
    else if (profile && profile->progress == progress && hash && hash != hash_of_large_file(path))
        wrong = "has changed since the run";
    bool ok = !wrong || fail(error, STATUS_DATA, "%s %s", name, wrong);
    free(path);
    free(name);
    return ok;
}

static bool verify_receipt(const struct verification *shard, const struct session *session,
                           struct error *error) {
    char *path = store_path(session->folder, STORE_SESSION_RECEIPT);
    json_object *document = json_read_document(path, receipt_format, RECEIPT_VERSION, error);
    size_t count;
    json_object *files = json_get_array(document, "files", &count);
    bool ok = document;
    for (size_t i = 0; ok && i < count; i++)
        ok = verify_file(shard, json_object_array_get_idx(files, i), error);
    json_object_put(document);
    free(path);
    return ok;
}

bool receipts_verify(const char *dir, const struct profile_index *profile_index,
                     struct error *error) {
    struct verification shard = {dir, .has_known_fault = profile_index->rejected.count};
    ARRAY_EACH (module, &profile_index->modules)
        ARRAY_EACH (profile, &module->profiles)
            *map_place_text(&shard.profiles, profile->path) = profile;
    bool ok = true;
    ARRAY_EACH (session, &profile_index->sessions)
        ok = ok && (!is_local(session) || !store_has(session->folder, STORE_SESSION_RECEIPT) ||
                    verify_receipt(&shard, session, error));
    map_free(&shard.profiles, NULL);
    return ok;
}
