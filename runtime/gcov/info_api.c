// The functions of gcov.h for units built with -fprofile-info-section. They need no C library.
#include "runtime/counts.h"
#include "runtime/gcov/info.h"
#include "runtime/gcov/merge.h"
#include "runtime/values.h"

NOTE(NOTE_USES_API, "0");

__attribute__((weak)) struct value_hooks value_hooks;

typedef void dump_function(const void *data, unsigned size, void *context);

struct dump {
    struct sink sink;
    dump_function *write;
    void *context;
};

// No writer below passes NULL data.
static void forward(struct sink *sink, const void *data, size_t size) {
    struct dump *dump = (struct dump *)sink;
    dump->write(data, (unsigned)size, dump->context);
}

static void write_counters(struct sink *sink, uint32_t version, unsigned kind,
                           const uint64_t *values, uint32_t count) {
    // Static, since clearing it on the stack could call memset.
    static struct gcda_merge alone;
    alone.sink = sink;
    alone.version = version;
    if (value_hooks.merge_counters && value_hooks.merge_counters(&alone, kind, values, count))
        return;
    // The slot may hold earlier runs.
    size_t offset = counts.origin && !gcda_kind_is_bits(kind) ? live_offset(values) : SIZE_MAX;
    const uint64_t *base = offset == SIZE_MAX ? NULL : counts.origin + offset / 8;
    uint32_t zeros = 0;
    while (zeros < count && values[zeros] == (base ? base[zeros] : 0))
        zeros++;
    gcda_write_counters(sink, version, kind, zeros == count ? -(int32_t)count : (int32_t)count);
    for (uint32_t i = 0; zeros < count && i < count; i++)
        gcda_write_counter(sink, values[i] - (base ? base[i] : 0));
}

void __gcov_info_to_gcda(const struct gcov_info *unit, void (*name)(const char *, void *),
                         dump_function *write, void *(*allocate)(unsigned, void *), void *context) {
    (void)allocate;
    name(unit->path, context);
    struct dump dump = {{forward, 0, false}, write, context};
    struct sink *sink = &dump.sink;
    gcda_write_header(sink, GCDA_MAGIC, unit->version, unit->stamp, unit_checksum(unit));
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const struct stock_function *function = unit->functions[i];
        if (!function || function->unit != unit) {
            sink_u32(sink, GCDA_TAG_FUNCTION);
            sink_u32(sink, 0);
            continue;
        }
        gcda_write_function(sink, unit->version, function->id.ident, function->id.line_checksum,
                            function->id.cfg_checksum);
        for (unsigned kind = 0, array = 0; kind < KIND_COUNT; kind++) {
            if (!unit->mergers[kind])
                continue;
            write_counters(sink, unit->version, kind, function->arrays[array].values,
                           function->arrays[array].count);
            array++;
        }
    }
    gcda_write_end(sink);
}

// What `gcov-tool merge-stream` expects before each unit.
void __gcov_filename_to_gcfn(const char *name, dump_function *write, void *context) {
    enum { GCFN_MAGIC = 0x6763666e };
    uint32_t size = 0;
    while (name && name[size++]) {
    }
    const uint32_t head[] = {GCFN_MAGIC, COMPILER_GCOV_VERSION, size};
    write(head, sizeof head, context);
    if (size)
        write(name, size, context);
}
