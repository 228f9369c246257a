// The files of a unit: where each really is, whatever prefix map renamed it, and its text.
#ifndef PROFCTL_LLVM_PASS_SOURCES_H
#define PROFCTL_LLVM_PASS_SOURCES_H

#include "format/mapping.h"
#include "llvm-pass/ir.h"

struct source {
    char *directory, *name; // as the compiler recorded them
    char *spelling;         // the name with no prefix map applied
    char *path;             // canonical
    int32_t record_file;    // its position in the record, or ABSENT
    bool loaded, readable;
    struct buffer text;
    size_t *line_starts, line_count;
    struct line_directive *directives;
    size_t directive_count;
};

// Starts as all zeros.
struct sources {
    struct source **items;
    size_t count;
    struct prefix_map *maps;
    size_t map_count;
    bool maps_read;
};

void each_compiler_argument(void (*visit)(const char *argument, void *context), void *context);

// `directory` may be empty.
struct source *sources_find(struct sources *sources, struct span directory, struct span name);
// The file in the debug location of a function or instruction, or NULL.
struct source *sources_find_location(struct sources *sources, LLVMValueRef value);
void sources_free(struct sources *sources);

// What follows reads the file on first use. One that cannot be read counts as empty.

uint64_t source_hash(struct source *source);
// The text from there to the end of the file.
const char *source_text_at(struct source *source, source_place place);
// The character there, or 0.
char source_character(struct source *source, source_place place);
// Where the parenthesis closes that opens after the name at `place`, or else that place.
source_place source_call_end(struct source *source, source_place place);
bool source_line_is_in_macro(struct source *source, uint32_t line);

// Debug locations obey #line and the coverage mapping does not. Returns the line among `first` to
// `last` that the compiler knew as `line` of `presumed`, or 0.
uint32_t source_physical_line(struct source *source, const struct source *presumed, uint32_t line,
                              uint32_t first, uint32_t last);

#endif
