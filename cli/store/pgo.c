#include "cli/store/pgo.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/store/paths.h"
#include "intercept/names.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

static const char provenance_format[] = "profctl-provenance";
static const char plan_format[] = "profctl-use-plan";
enum { PROVENANCE_VERSION = 1, PLAN_VERSION = 1 };

static char *namesakes_folder(const char *dir, const struct provenance *provenance) {
    return store_path_in(dir, STORE_PGO_INPUTS, "%s",
                         name_of(provenance->inputs.items[0].spelling));
}

static char *superseded_path(const char *dir, uint64_t unit) {
    return store_path_in(dir, STORE_PGO_SUPERSEDED, "%016" PRIx64, unit);
}

bool unit_is_superseded(const char *dir, uint64_t unit) {
    char *path = superseded_path(dir, unit);
    bool exists = file_is_regular(path);
    free(path);
    return exists;
}

static bool set_superseded(const char *dir, const struct provenance *provenance, bool is_superseded,
                           struct error *error) {
    char *path = superseded_path(dir, provenance->unit);
    const char *name = name_of(provenance->inputs.items[0].spelling);
    bool done = is_superseded
                    ? file_replace(path, (struct span){(const uint8_t *)name, strlen(name)}, error)
                    : tree_remove(path, error);
    free(path);
    return done;
}

bool superseded_forget(const char *dir, struct error *error) {
    char *folder = store_path(dir, STORE_PGO_SUPERSEDED);
    struct strings units = {0};
    bool done = directory_list(folder, &units, error);
    for (size_t i = 0; done && i < units.count; i++) {
        char *marker = path_join(folder, units.items[i]);
        struct buffer name = {0};
        done = file_read(marker, NAME_MAX, &name, error);
        char *provenance = store_path_in(dir, STORE_PGO_INPUTS, "%s/%s.json",
                                         name.size ? name_of(name.data) : "", units.items[i]);
        done = done && tree_remove(provenance, error) && tree_remove(marker, error);
        free(provenance);
        buffer_free(&name);
        free(marker);
    }
    strings_free(&units);
    free(folder);
    return done;
}

static bool supersede_others(const char *dir, const struct provenance *latest,
                             struct error *error) {
    struct provenances others = {0};
    // One that cannot be read is reported if its profile is ever needed.
    if (!provenances_load(dir, latest, &others, error))
        error_clear(error);
    bool done = true;
    ARRAY_EACH (other, &others)
        if (done && other->unit &&
            provenance_same_text(other, other->output, latest, latest->output) &&
            provenance_same_text(other, other->inputs.items[0].spelling, latest,
                                 latest->inputs.items[0].spelling))
            done = set_superseded(dir, other, other->unit != latest->unit, error);
    provenances_free(&others);
    return done;
}

bool provenance_save(const char *dir, const struct provenance *provenance, struct error *error) {
    json_object *document = json_new_document(provenance_format, PROVENANCE_VERSION);
    json_set_id(document, "unit", provenance->unit);
    json_set_text(document, "compiler", provenance->compiler);
    json_set_text(document, "root", provenance->root);
    json_set_text(document, "directory", provenance->directory);
    json_set_text(document, "output", provenance->output);
    json_set_text(document, "stem", provenance->stem ? provenance->stem : "");
    json_set_strings(document, "options", &provenance->options);
    json_object *inputs = json_add_array(document, "inputs");
    ARRAY_EACH (input, &provenance->inputs) {
        json_object *entry = json_append_object(inputs);
        json_set_text(entry, "name", input->spelling);
        json_set_id(entry, "hash", input->hash);
        if (input->portable_hash != input->hash)
            json_set_id(entry, "portable_hash", input->portable_hash);
    }
    char *folder = namesakes_folder(dir, provenance);
    char *path = xasprintf("%s/%016" PRIx64 ".json", folder,
                           provenance->unit ? provenance->unit : provenance_digest(provenance));
    bool saved = json_write_file(path, document, error) && supersede_others(dir, provenance, error);
    free(path);
    free(folder);
    json_object_put(document);
    return saved;
}

static bool provenance_from_json(json_object *document, struct provenance *provenance) {
    *provenance = (struct provenance){
        .unit = json_get_id(document, "unit"),
        .compiler = json_get_text(document, "compiler"),
        .root = json_get_text(document, "root"),
        .directory = json_get_text(document, "directory"),
        .output = json_get_text(document, "output"),
        .stem = json_get_text(document, "stem"),
    };
    json_get_strings(document, "options", &provenance->options);
    size_t count = 0;
    json_object *inputs = json_get_array(document, "inputs", &count);
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(inputs, i);
        uint64_t hash = json_get_id(entry, "hash");
        uint64_t portable_hash = json_get_id(entry, "portable_hash");
        if (!ARRAY_ADD(&provenance->inputs,
                       {json_get_text(entry, "name"), hash, portable_hash ? portable_hash : hash})
                 ->spelling)
            return false;
    }
    return count && provenance->compiler && provenance->root && provenance->directory &&
           provenance->output && provenance->stem;
}

static bool load_provenance(const char *path, struct provenances *out, struct error *error) {
    json_object *document = json_read_document(path, provenance_format, PROVENANCE_VERSION, error);
    if (!document)
        return false;
    struct provenance provenance;
    bool is_complete = provenance_from_json(document, &provenance);
    json_object_put(document);
    if (is_complete)
        ARRAY_ADD(out, provenance);
    else
        provenance_free(&provenance);
    return is_complete || fail(error, STATUS_DATA, "%s is incomplete", path);
}

bool provenances_load(const char *dir, const struct provenance *namesake, struct provenances *out,
                      struct error *error) {
    char *folder = namesakes_folder(dir, namesake);
    struct strings names = {0};
    bool loaded = directory_list(folder, &names, error);
    ARRAY_EACH (name, &names) {
        char *path = path_join(folder, *name);
        loaded = loaded && (!ends_with(*name, ".json") || load_provenance(path, out, error));
        free(path);
    }
    strings_free(&names);
    free(folder);
    return loaded;
}

void provenances_free(struct provenances *provenances) {
    ARRAY_EACH (provenance, provenances)
        provenance_free(provenance);
    ARRAY_FREE(provenances);
}

static char *plan_path(const char *dir) {
    return store_path(dir, STORE_PGO_PLAN);
}

bool use_plan_save(const char *dir, const struct use_plan *plan, struct error *error) {
    json_object *document = json_new_document(plan_format, PLAN_VERSION);
    json_set_id(document, "key", plan->key);
    json_set_bool(document, "allows_stale", plan->allows_stale);
    json_set_bool(document, "trains_again", plan->trains_again);
    json_set_bool(document, "context_sensitive", plan->is_context_sensitive);
    char *path = plan_path(dir);
    bool saved = json_write_file(path, document, error);
    free(path);
    json_object_put(document);
    return saved;
}

bool use_plan_remove(const char *dir, struct error *error) {
    char *path = plan_path(dir);
    bool removed = tree_remove(path, error);
    free(path);
    return removed;
}

bool use_plan_exists(const char *dir) {
    char *path = plan_path(dir);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool use_plan_load(const char *dir, struct use_plan *plan, struct error *error) {
    char *path = plan_path(dir);
    json_object *document = json_read_document(path, plan_format, PLAN_VERSION, error);
    free(path);
    if (!document)
        return false;
    *plan = (struct use_plan){json_get_id(document, "key"), json_get_bool(document, "allows_stale"),
                              json_get_bool(document, "trains_again"),
                              json_get_bool(document, "context_sensitive")};
    json_object_put(document);
    return true;
}

bool pgo_uses_profile(const struct selection *selection, const char *dir) {
    return selection->mode == MODE_USE || (selection->mode == MODE_PGO && use_plan_exists(dir));
}

uint64_t pgo_profile_key(const struct selection *selection, const char *dir) {
    struct use_plan plan = {0};
    if (pgo_uses_profile(selection, dir))
        use_plan_load(dir, &plan, NULL);
    return plan.key;
}
