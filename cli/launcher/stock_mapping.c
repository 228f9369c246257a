// The selected functions of a unit, from four sections of clang's object. Nothing that is read here
// has a relocation.
//
//     __llvm_covmap      the mapping's version, and the names of the files
//     __llvm_covfun      for each function: the MD5 of its name, its hash, and its mapping
//     __llvm_prf_names   the names
//     __llvm_prf_data    a record, which starts with that MD5, for each function with counters
#include "cli/elf/elf_file.h"
#include "cli/launcher/stock_unit.h"
#include "format/mapping.h"
#include "format/mapping_notes.h"

#include <md5.h>
#include <zlib.h>

enum { NAME_SEPARATOR = 1, TEXT_SIZE_LIMIT = 1 << 30 };

struct reader {
    struct stock_unit *unit;
    bool is_elf;
    uint32_t version;
    struct strings files;
    struct map names;   // by MD5
    struct map counted; // a set that has the MD5 of each function with counters
    ARRAY(struct note) notes;
};

// Reads two sizes, and then bytes that are compressed unless the second is 0.
static struct span unpack(struct reader *reader, struct cursor *in) {
    uint64_t size = cursor_uleb(in), packed_size = cursor_uleb(in);
    struct span stored = cursor_span(in, packed_size ? packed_size : size);
    in->failed |= size > TEXT_SIZE_LIMIT;
    if (!packed_size || in->failed)
        return stored;
    uint8_t *bytes = stock_unit_keep(reader->unit, xmalloc(size));
    uLongf length = size;
    in->failed = uncompress(bytes, &length, stored.data, stored.size) != Z_OK;
    return (struct span){bytes, in->failed ? 0 : length};
}

// The first name is a directory that options can change. The compiler ran in the current one.
static void read_files(struct reader *reader, struct cursor *in) {
    cursor_span(in, 3 * sizeof(uint32_t));
    reader->version = cursor_u32(in) + 1;
    in->failed |=
        reader->version < MAPPING_OLDEST_VERSION || reader->version > MAPPING_NEWEST_VERSION;
    uint64_t count = cursor_uleb(in);
    struct cursor names = cursor_over(unpack(reader, in));
    while (reader->files.count < count && !names.failed) {
        struct span name = cursor_span(&names, cursor_uleb(&names));
        strings_adopt(&reader->files,
                      xasprintf("%.*s", (int)name.size, name.size ? (const char *)name.data : ""));
    }
    in->failed |= names.failed;
}

static void add_name(struct reader *reader, const uint8_t *name, size_t size) {
    MD5_CTX context;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&context);
    MD5Update(&context, name, size);
    MD5Final(digest, &context);
    struct cursor in = cursor_over((struct span){digest, sizeof digest});
    uint64_t key = cursor_u64(&in);
    *map_place(&reader->names, &key, sizeof key) =
        stock_unit_keep(reader->unit, xstrndup((const char *)name, size));
}

static void read_names(struct reader *reader, struct cursor *in) {
    while (cursor_left(in) && !in->failed) {
        struct span text = unpack(reader, in);
        for (size_t start = 0, end = 0; start < text.size; start = ++end) {
            while (end < text.size && text.data[end] != NAME_SEPARATOR)
                end++;
            add_name(reader, text.data + start, end - start);
        }
    }
}

// Taking every word spares us the record's layout, which each release of clang may change.
static void read_counted(struct reader *reader, struct cursor *in) {
    while (cursor_left(in) >= sizeof(uint64_t)) {
        uint64_t word = cursor_u64(in);
        *map_place(&reader->counted, &word, sizeof word) = reader;
    }
}

static struct list_decision decide(const struct reader *reader, const char *name,
                                   const struct view *view) {
    return stock_unit_decide(reader->unit, name, reader->files.items[view->file], view->first_line,
                             view->last_line);
}

// Only a function that expands a macro can count the macro's lines.
static bool is_selected(const struct reader *reader, const char *name,
                        const struct mapping *mapping) {
    struct list_decision own = decide(reader, name, &mapping->views[0]);
    if (own.action == LIST_ALLOW || (own.line && !starts_with(own.rule, "default:")))
        return own.action == LIST_ALLOW;
    for (size_t i = 1; i < mapping->view_count; i++) {
        struct list_decision macro = decide(reader, "", &mapping->views[i]);
        if (macro.action == LIST_ALLOW && macro.line && starts_with(macro.rule, "line:"))
            return true;
    }
    return false;
}

static void add_function(struct reader *reader, struct record_function function,
                         struct mapping *mapping) {
    struct stock_unit *unit = reader->unit;
    for (size_t i = 0; i < mapping->view_count; i++) {
        struct view *view = &mapping->views[i];
        bool is_shown = i && view->first_line && decide(reader, "", view).action == LIST_ALLOW;
        view->file = stock_unit_file(unit, reader->files.items[view->file]);
        if (is_shown)
            ARRAY_ADD(&reader->notes, {unit->functions.count, NOTE_SHOW, view->file,
                                       view->first_line, view->last_line});
    }
    struct buffer encoded = {0};
    mapping_encode(mapping, &encoded);
    function.mapping = buffer_span(&encoded);
    stock_unit_keep(unit, encoded.data);
    function.file = mapping->views[0].file;
    function.first_line = mapping->views[0].first_line;
    function.last_line = mapping->views[0].last_line;
    ARRAY_ADD(&unit->functions, function);
}

static void read_functions(struct reader *reader, struct cursor *in) {
    for (const uint8_t *start = in->at; cursor_left(in) && !in->failed;) {
        struct record_function function = {.key = cursor_u64(in)};
        uint32_t size = cursor_u32(in);
        function.hash = cursor_u64(in);
        cursor_u64(in); // which table of files it uses, of which an object has one
        struct span bytes = cursor_span(in, size);
        size_t padding = -(size_t)(in->at - start) % 8;
        cursor_span(in, padding < cursor_left(in) ? padding : cursor_left(in));

        const char *name = map_get(&reader->names, &function.key, sizeof function.key);
        struct mapping mapping = {0};
        in->failed |= !name || mapping_decode(bytes, reader->files.count, &mapping);
        if (name && !in->failed) {
            // A static function's name starts with that of the main file.
            const char *colon = strrchr(name, ':');
            function.name = colon ? colon + 1 : name;
            bool is_counted = map_get(&reader->counted, &function.key, sizeof function.key);
            function.flags =
                (colon ? RECORD_FUNCTION_LOCAL : 0) | (is_counted ? 0 : RECORD_FUNCTION_UNUSED);
            if (is_selected(reader, function.name, &mapping))
                add_function(reader, function, &mapping);
        }
        mapping_free(&mapping);
    }
}

static bool read_object(const struct elf_file *file, void *context, struct error *error) {
    static const struct {
        const char *section;
        void (*read)(struct reader *, struct cursor *);
    } parts[] = {{"__llvm_covmap", read_files},
                 {"__llvm_prf_names", read_names},
                 {"__llvm_prf_data", read_counted},
                 {"__llvm_covfun", read_functions}};
    struct reader *reader = context;
    bool ok = reader->is_elf = true;
    for (size_t i = 0; i < LENGTH(parts); i++)
        ARRAY_EACH (section, &file->sections) {
            if (!ok || !equal(section->name, parts[i].section))
                continue;
            uint8_t *bytes = xmalloc(section->body.size);
            struct cursor in = cursor_over((struct span){bytes, section->body.size});
            in.big_endian = file->big_endian;
            if ((ok = window_read(section->body, 0, bytes, section->body.size, error)))
                parts[i].read(reader, &in);
            ok = ok && (!in.failed ||
                        fail(error, STATUS_DATA,
                             "its compiler writes %s in a format that profctl does not know",
                             section->name));
            free(bytes);
        }
    return ok;
}

bool stock_unit_read_mapping(struct stock_unit *unit, const char *object, struct error *error) {
    struct reader reader = {.unit = unit};
    bool ok =
        elf_visit(object, read_object, &reader, error) &&
        (reader.is_elf || fail(error, STATUS_DATA, "its compiler does not write ELF objects"));
    mapping_notes_encode(
        &(struct mapping_notes){reader.version, reader.notes.items, reader.notes.count},
        &unit->notes);
    strings_free(&reader.files);
    map_free(&reader.names, NULL);
    map_free(&reader.counted, NULL);
    ARRAY_FREE(&reader.notes);
    return ok;
}
