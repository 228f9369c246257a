#include "cli/elf/thin_archive.h"

#include "cli/base/file.h"

#include <ar.h>

static bool damaged(struct window archive, struct error *error) {
    return fail(error, STATUS_DATA, "%s is a damaged archive", archive.name);
}

// Every member's path is in the table of long names, each as "PATH/\n".
static bool visit_paths(struct window archive, char *table, member_visitor *visit, void *context,
                        struct error *error) {
    char *directory = path_parent(archive.name);
    bool ok = true;
    for (char *end; ok && (end = strstr(table, "/\n")); table = end + 2) {
        *end = '\0';
        char *path = path_join(directory, table);
        struct window member;
        ok = window_open(&member, path, error) && visit(member, context, error);
        window_close(&member);
        free(path);
    }
    free(directory);
    return ok;
}

bool thin_archive_visit(struct window archive, member_visitor *visit, void *context,
                        struct error *error) {
    for (uint64_t at = SARMAG; at < archive.size;) {
        struct ar_hdr header;
        if (!window_read(archive, at, &header, sizeof header, error))
            return false;
        if (memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
            return damaged(archive, error);
        char digits[sizeof header.ar_size + 1] = {0};
        memcpy(digits, header.ar_size, sizeof header.ar_size);
        uint64_t size = strtoull(digits, NULL, 10);
        at += sizeof header;
        if (!window_holds(archive, at, size))
            return damaged(archive, error);
        if (memcmp(header.ar_name, "// ", 3) != 0) {
            at += size + size % 2;
            continue;
        }
        if (size > ARCHIVE_NAME_TABLE_LIMIT)
            return fail(error, STATUS_DATA, "%s has more member names than the limit of %d MB",
                        archive.name, ARCHIVE_NAME_TABLE_LIMIT >> 20);
        char *table = xcalloc(size + 1, 1);
        bool ok = window_read(archive, at, table, size, error) &&
                  visit_paths(archive, table, visit, context, error);
        free(table);
        return ok;
    }
    return true;
}
