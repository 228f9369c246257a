// The unit record: all that a report needs to know about one compile, apart from the counts.
//
// A plugin stores it in a section that is never loaded, so it travels with the object through
// compiler caches, remote compiles and links. It is little-endian on every target: a header, then
// tagged chunks. Readers skip the tags they do not know.
#ifndef PROFCTL_FORMAT_RECORD_H
#define PROFCTL_FORMAT_RECORD_H

#include "format/bytes.h"

#define RECORD_SECTION ".profctl.record"
// Version 2 has facts in place of witnessed lines, and of the proofs in clang's notes.
#define RECORD_VERSION 2
#define RECORD_HEADER_SIZE 24
#define RECORD_SIZE_LIMIT (1U << 30)

// If this variable names a file, a plugin also appends its record there.
#define RECORD_COPY_VARIABLE "PROFCTL_RECORD_TO"
// If this one is set, the clang pass ends the compile of a unit that gets no counters, with success
// but no output. The launcher compiles such a unit plainly anyway.
#define STOP_IF_PLAIN_VARIABLE "PROFCTL_STOP_IF_PLAIN"

struct record_file {
    const char *path;     // absolute and canonical
    const char *spelling; // as the compiler's notes or mapping name it
    uint64_t hash;        // hash_bytes(0, contents), or 0 if the file could not be read
};

enum {
    RECORD_FUNCTION_LOCAL = 1,  // internal linkage: other units may have another of this name
    RECORD_FUNCTION_UNUSED = 2, // the compiler emitted no code, so it has no counters
    RECORD_FUNCTION_PART = 4,   // more lines of an earlier entry: an #include or #line in its body
};

// A function that the list selected. Only lines inside these are ever reported.
struct record_function {
    const char *name; // mangled
    uint32_t file, first_line, last_line, flags;
    // What finds its counters. clang: the name's MD5 and the structural hash. GCC: 0, since the
    // notes have the idents; in training there are none, and the key is the ident. In a GCC record
    // with facts, and any of probe mode, the key is one more than the witness of the function's
    // entry.
    uint64_t key, hash;
    struct span mapping; // clang's coverage mapping; its file numbers index `files`
};

// Only in version 1: control reached this line if byte `index` of the unit's witnesses is set.
struct record_witness {
    uint32_t index, file, line;
    uint32_t column; // 0 if unknown
};

// Strings are never NULL after record_decode; record_encode takes NULL as "".
struct record {
    uint64_t id;          // a hash of the rest, which the unit's descriptor repeats
    const char *family;   // "gcc" or "clang"
    const char *compiler; // its version
    const char *kind;     // of instrumentation: "gcov", "frontend", "ir" or "cs-ir"
    const char *mode;     // "count", "hit", "probe" or "pgo"
    const char *source;   // the unit's main file, canonical
    const char *root;     // that relative paths in the list were resolved against
    const char *digest;   // of the list
    const char *options;  // those of the compiler's options that shape the counters
    const char *gcda_path;
    const char *stem;  // in training, GCC's name for side files, which goes into its idents
    struct span notes; // GCC's .gcno
    struct span facts; // in hit and probe mode; see format/facts.h
    struct record_file *files;
    struct record_function *functions;
    struct record_witness *witnesses;
    size_t file_count, function_count, witness_count;
};

// Appends the record to `out`, and sets its id.
void record_encode(struct record *record, struct buffer *out);

// The size and id of the record that starts with these RECORD_HEADER_SIZE bytes. Returns what is
// wrong, or NULL.
const char *record_peek(struct span header, size_t *size, uint64_t *id);

// Returns what is wrong, or NULL. The record points into `bytes`, which must outlive it.
const char *record_decode(struct span bytes, struct record *record);

// Frees the three arrays.
void record_free(struct record *record);

// Assembler text that puts an encoded record into RECORD_SECTION, on any ELF target.
void record_to_assembly(struct span encoded, struct buffer *out);

#endif
