#include "cli/store/paths.h"

#include "cli/base/file.h"
#include "cli/base/tree.h"
#include "format/slot.h"
#include "intercept/backdate.h"
#include "intercept/question.h"

#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

static const char *const names[] = {
    [STORE_SELECTION] = "selection.json",
    [STORE_SELECTION_INDEX] = "selection.index",
    [STORE_BASELINE] = "baseline.json",
    [STORE_BUILD_LOG] = "build.json",
    [STORE_BUILD_TOOL] = TOOL_NOTE_FILE,
    [STORE_GENERATION] = "generation.json",
    [STORE_LISTS] = "lists",
    [STORE_STEPS] = "steps",
    [STORE_FAILURES] = "failures",
    [STORE_UNITS] = "units",
    [STORE_COMPILERS] = "compilers",
    [STORE_WARM] = "warm",
    [STORE_BUILD_START] = "warm/table",
    [STORE_BACKDATES] = BACKDATE_FOLDER,
    [STORE_LIVE] = SLOT_FOLDER,
    [STORE_LEDGER] = LOSS_FILE,
    [STORE_IMPORTED] = "imported",
    [STORE_REFUSED_SHARDS] = "imported/refused.json",
    [STORE_COLLECTED] = "collected",
    [STORE_REJECTED] = "rejected",
    [STORE_PGO] = "pgo",
    [STORE_PGO_INPUTS] = "pgo/inputs",
    [STORE_PGO_SUPERSEDED] = "pgo/superseded",
    [STORE_PGO_PROFILE] = "pgo/profile",
    [STORE_PGO_PLAN] = "pgo/plan.json",
    [STORE_PGO_NAMES] = "pgo/names",
    [STORE_PGO_LIST] = "pgo/trained.list",
    [STORE_PGO_DISCARDED] = "pgo/discarded",
    [STORE_SESSION_DESCRIPTION] = "session.json",
    [STORE_SESSION_RECEIPT] = "receipt.json",
    [STORE_SESSION_FAILURE] = "failed.json",
    [STORE_SESSION_STOCK] = "stock",
};

const char *store_name(enum store_entry entry) {
    return names[entry];
}

char *store_path(const char *dir, enum store_entry entry) {
    return path_join(dir, names[entry]);
}

bool store_has(const char *dir, enum store_entry entry) {
    return directory_has(dir, names[entry]);
}

char *store_path_in(const char *dir, enum store_entry folder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *name = xvasprintf(format, arguments);
    va_end(arguments);
    return reconcat(name, dir, "/", names[folder], "/", name, NULL);
}

char *records_copy_path(const char *dir) {
    return store_path_in(dir, STORE_COMPILERS, ".records-%d.tmp", getpid());
}

char *dir_object_path(const char *dir, const char *machine) {
    return store_path_in(dir, STORE_COMPILERS, "%s-%016" PRIx64 ".o", machine, hash_text(0, dir));
}

char *runtime_note_path(const char *dir, const char *family, const char *machine) {
    return store_path_in(dir, STORE_COMPILERS, "%s-%s", family, machine);
}

char *trained_names_path(const char *dir, uint64_t hash) {
    return store_path_in(dir, STORE_PGO_NAMES, "%016" PRIx64, hash);
}
