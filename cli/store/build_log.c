#include "cli/store/build_log.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/store/paths.h"

#include <sys/stat.h>
#include <unistd.h>

static const char format_name[] = "profctl-build";
enum { FORMAT_VERSION = 1 };

bool build_log_write(const char *dir, const struct build_log *log, struct error *error) {
    json_object *document = json_new_document(format_name, FORMAT_VERSION);
    json_set_bool(document, "unfinished", log->is_unfinished);
    json_set_number(document, "status", log->status);
    json_set_bool(document, "saw_all", log->saw_all);
    json_set_text(document, "doubt", log->doubt);
    char *path = store_path(dir, STORE_BUILD_LOG);
    bool ok = json_write_file(path, document, error);
    free(path);
    json_object_put(document);
    return ok;
}

struct build_log build_log_read(const char *dir) {
    char *path = store_path(dir, STORE_BUILD_LOG);
    json_object *document = json_read_document(path, format_name, FORMAT_VERSION, NULL);
    struct build_log log = {0};
    if (document)
        log = (struct build_log){
            json_get_bool(document, "unfinished"), (int)json_get_number(document, "status"),
            json_get_bool(document, "saw_all"), json_get_text(document, "doubt")};
    json_object_put(document);
    free(path);
    return log;
}

void build_log_start(const char *dir) {
    char *log = store_path(dir, STORE_BUILD_LOG), *tool = store_path(dir, STORE_BUILD_TOOL);
    unlink(log);
    unlink(tool);
    if (store_has(dir, STORE_BUILD_START))
        build_log_write(dir, &(struct build_log){.is_unfinished = true}, NULL);
    free(tool);
    free(log);
}

struct timespec build_start_time(const char *dir) {
    char *path = store_path(dir, STORE_BUILD_START);
    struct stat status = {0};
    stat(path, &status);
    free(path);
    return status.st_mtim;
}

bool build_tool_was_seen(const char *dir) {
    return store_has(dir, STORE_BUILD_TOOL);
}
