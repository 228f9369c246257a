#include "cli/profile/gcda_reader.h"

#include "cli/base/text.h"
#include "cli/profile/fault.h"
#include "format/compilers.h"

#include <inttypes.h>

// Where versions before 9 have the number of runs.
#define TAG_PROGRAM_SUMMARY 0xa3000000U

enum { OLDEST_MAJOR = 4 };

bool gcov_header_parse(struct span start, struct gcov_header *header) {
    struct cursor in = cursor_over(start);
    in.big_endian = header->big_endian = start.size && start.data[0] == 'g';
    header->magic = cursor_u32(&in);
    header->version = cursor_u32(&in);
    header->stamp = cursor_u32(&in);
    return !in.failed && (header->magic == GCDA_MAGIC || header->magic == GCNO_MAGIC);
}

char *gcov_notes_path(const char *gcda_path) {
    return xasprintf("%.*sno", (int)strlen(gcda_path) - 2, gcda_path);
}

bool gcov_header_of_notes(const char *gcda_path, struct gcov_header *header) {
    if (!ends_with(gcda_path, ".gcda"))
        return false;
    char *path = gcov_notes_path(gcda_path);
    struct window notes;
    uint8_t start[GCOV_HEADER_SIZE];
    bool found = window_open(&notes, path, NULL) &&
                 window_read(notes, 0, start, sizeof start, NULL) &&
                 gcov_header_parse((struct span){start, sizeof start}, header);
    window_close(&notes);
    free(path);
    return found && header->magic == GCNO_MAGIC;
}

unsigned gcov_version_major(uint32_t version) {
    return version >> 24 < 'A' ? (version >> 24) - '0' : gcda_major(version);
}

static bool read_header(struct stream *in, struct gcda *gcda, struct error *error) {
    uint8_t start[GCOV_HEADER_SIZE];
    stream_read(in, start, sizeof start);
    if (!gcov_header_parse((struct span){start, sizeof start}, &gcda->header) ||
        gcda->header.magic != GCDA_MAGIC)
        return fail_in_stream(in, "it does not start like a .gcda file", error);
    in->big_endian = gcda->header.big_endian;
    unsigned major = gcov_version_major(gcda->header.version);
    if (major < OLDEST_MAJOR || major > 99)
        return fail_in_stream(in, "its version is not one of GCC's", error);
    if (major > NEWEST_GCC)
        return fail(error, STATUS_DATA,
                    "%s has the .gcda version of GCC %u, and profctl reads those up to GCC %d",
                    in->window.name, major, NEWEST_GCC);
    if (major >= 12)
        stream_skip(in, 4);
    return !in->failed || fail_in_stream(in, NULL, error);
}

// The kind of the counters that a tag announces, or GCDA_KIND_COUNT.
static unsigned counter_kind(uint32_t tag) {
    uint32_t steps = tag - GCDA_TAG_COUNTERS;
    return steps % GCDA_TAG_KIND_STEP || steps / GCDA_TAG_KIND_STEP > GCDA_KIND_COUNT
               ? GCDA_KIND_COUNT
               : steps / GCDA_TAG_KIND_STEP;
}

struct parser {
    struct gcda *gcda;
    struct gcda_counters counters; // of the current function
    bool has_summary, owes_counters;
    gcda_visitor *visit;
    void *context;
};

// Returns what is wrong, or NULL. May leave the end of the body unread.
static const char *read_body(struct stream *in, uint32_t tag, uint64_t size,
                             struct parser *parser) {
    struct gcda_counters *counters = &parser->counters;
    if (tag == GCDA_TAG_SUMMARY || tag == TAG_PROGRAM_SUMMARY) {
        stream_skip(in, tag == TAG_PROGRAM_SUMMARY && size >= 12 ? 8 : 0);
        parser->gcda->runs = size ? stream_integer(in, 4) : 0;
        parser->has_summary = true;
    } else if (tag == GCDA_TAG_FUNCTION) {
        // An empty record stands for a function whose counters another unit has.
        parser->owes_counters = size;
        parser->gcda->functions += size != 0;
        counters->ident = size ? stream_integer(in, 4) : 0;
        stream_skip(in, size >= 12 ? 4 : 0);
        counters->cfg_checksum = size >= 12 ? stream_integer(in, 4) : 0;
    } else if (counter_kind(tag) < GCDA_KIND_COUNT && parser->gcda->functions && size % 8 == 0) {
        counters->kind = counter_kind(tag);
        counters->offset = in->position;
        counters->count = size / 8;
        parser->owes_counters = false;
        if (parser->visit && size)
            parser->visit(counters, parser->context);
    } else {
        return "it has a record that no .gcda file has";
    }
    return NULL;
}

bool gcda_read(struct window file, struct gcda *gcda, gcda_visitor *visit, void *context,
               struct error *error) {
    *gcda = (struct gcda){0};
    if (file.size > GCDA_SIZE_LIMIT)
        return fail(error, STATUS_DATA, "%s is larger than the limit of %" PRIu64 " GiB", file.name,
                    GCDA_SIZE_LIMIT >> 30);
    struct stream in;
    stream_start(&in, file, false);
    if (!read_header(&in, gcda, error))
        return false;
    gcda->is_marker = gcda->header.stamp == GCDA_MARKER_STAMP && !stream_left(&in);
    if (gcda->is_marker)
        return true;
    uint64_t unit = gcov_version_major(gcda->header.version) < 12 ? 4 : 1;
    struct parser parser = {.gcda = gcda, .visit = visit, .context = context};
    for (uint32_t tag; (tag = stream_integer(&in, 4));) {
        uint64_t length = stream_integer(&in, 4);
        // A negative length stands for counters that are all zeros.
        uint64_t size =
            length > INT32_MAX && counter_kind(tag) < GCDA_KIND_COUNT ? 0 : length * unit;
        if (tag == GCDA_TAG_COUNTERS)
            gcda->arc_counters += (length > INT32_MAX ? (uint32_t)-length : length) * unit / 8;
        uint64_t end = in.position + size;
        in.failed |= size > stream_left(&in);
        const char *wrong = in.failed ? NULL : read_body(&in, tag, size, &parser);
        if (wrong || in.failed || in.position > end)
            return fail_in_stream(&in, wrong ? wrong : "a record is too short", error);
        stream_seek(&in, end);
    }
    // libgcov rewrites a file in place without shortening it, so anything may follow the end.
    return (!in.failed && parser.has_summary && !parser.owes_counters) ||
           fail_in_stream(&in, "zeros stand where its records should be", error);
}
