#include "cli/launcher/database_entry.h"

#include "cli/base/file.h"
#include "cli/launcher/job.h"
#include "select/path.h"

enum { ENTRY_SIZE_LIMIT = 256 << 20 };

// /dev/stdout may lead to a regular file, which is not ours to replace.
static bool is_in_a_file(const struct call *call) {
    return call->database && !equal(call->database, "-") && !starts_with(call->database, "/dev/");
}

void database_entry_read(const struct call *call, struct buffer *entry) {
    if (is_in_a_file(call) && file_is_regular(call->database))
        file_read(call->database, ENTRY_SIZE_LIMIT, entry, NULL);
}

void database_entry_make(const struct call *call, struct buffer *entry) {
    if (call->database)
        run_compiler(call->original, NULL, is_in_a_file(call) ? VOICE_SILENT : VOICE_NORMAL);
    database_entry_read(call, entry);
}

void database_entry_restore(const struct call *call, struct buffer *entry) {
    char *path = entry->size ? path_canonical(call->database, NULL) : NULL;
    if (path)
        file_replace(path, buffer_span(entry), NULL);
    free(path);
    buffer_free(entry);
}
