#include "cli/store/imported.h"

#include "cli/store/paths.h"
#include "format/hash.h"
#include "format/slot.h"

#include <inttypes.h>

static const char *folder_name(const struct session *session) {
    return session ? lbasename(session->folder) : "outside";
}

char *imported_folder(const char *dir, const struct session *session) {
    return store_path_in(dir, STORE_IMPORTED, "%s", folder_name(session));
}

char *imported_slot_path(const char *dir, const struct session *session, uint64_t id,
                         bool is_gcov) {
    return store_path_in(dir, STORE_IMPORTED, "%s/%016" PRIx64 "%s", folder_name(session), id,
                         is_gcov ? SLOT_GCOV_SUFFIX : SLOT_LLVM_SUFFIX);
}

char *imported_file_path(const char *dir, uint64_t hash, const char *name) {
    return store_path_in(dir, STORE_IMPORTED, "file-%016" PRIx64 "/%s", hash, name);
}

char *imported_ledger_path(const char *dir, struct span contents) {
    return store_path_in(dir, STORE_IMPORTED, "%016" PRIx64 "." LOSS_FILE,
                         hash_bytes(0, contents.data, contents.size));
}

bool is_imported_ledger(const char *path) {
    return ends_with(path, "." LOSS_FILE);
}
