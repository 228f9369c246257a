// Reads .gcda files of either byte order, in constant memory. Unlike gcov, it insists on the word
// that ends every complete file, so that no truncation goes unnoticed.
#ifndef PROFCTL_CLI_PROFILE_GCDA_READER_H
#define PROFCTL_CLI_PROFILE_GCDA_READER_H

#include "cli/base/window.h"
#include "format/gcda.h"

#define GCDA_SIZE_LIMIT (UINT64_C(1) << 36)

// How both a .gcda and a .gcno start.
struct gcov_header {
    uint32_t magic, version, stamp;
    bool big_endian;
};

enum { GCOV_HEADER_SIZE = 12 };

// False if the bytes start neither kind of file.
bool gcov_header_parse(struct span start, struct gcov_header *header);
// The header of the .gcno beside this .gcda. False if there is none.
bool gcov_header_of_notes(const char *gcda_path, struct gcov_header *header);
// For the caller to free. The path must end in ".gcda".
char *gcov_notes_path(const char *gcda_path);
// Also right for the versions before GCC 5, which clang imitates.
unsigned gcov_version_major(uint32_t version);

struct gcda {
    struct gcov_header header;
    bool is_marker;
    uint64_t runs, functions, arc_counters;
};

// An array of counters that are not all zeros. Each is two 32-bit words, the low one first.
struct gcda_counters {
    uint32_t ident, cfg_checksum;
    unsigned kind;
    uint64_t offset, count;
};

typedef void gcda_visitor(const struct gcda_counters *counters, void *context);

// `visit` may be NULL. It is called before the rest of the file has been checked.
bool gcda_read(struct window file, struct gcda *gcda, gcda_visitor *visit, void *context,
               struct error *error);

#endif
