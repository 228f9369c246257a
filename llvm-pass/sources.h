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
    uint32_t fact_file;     // one more than its number in the unit's facts, or 0
    bool is_judged, may_be_selected;
    bool loaded, readable;
    struct buffer text;
    size_t *line_starts, line_count;
    char **claimed_names; // in its #line directives, with no directory
    size_t claimed_count;
    source_place *use_bounds; // in pairs: where the uses of selected macros start and end
    size_t use_bound_count;
    bool has_uses;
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
const char *source_text_at(struct source *source, source_place place);
// The last character of the comment or literal that starts here, or else this character.
const char *source_token_end(const char *at);
// Where the parenthesis closes that opens after the name at `place`, or else that place.
source_place source_call_end(struct source *source, source_place place);
// Whether a statement may stand between those parentheses. It only saves witnesses to know.
bool source_call_has_statement(struct source *source, source_place place);
// Moves `line` on to the next #define, and returns its last line; or 0.
uint32_t source_next_definition(struct source *source, uint32_t *line);
// The text from the name on, if the line starts a #define; or NULL.
const char *source_defined_name(struct source *source, uint32_t line);
bool source_line_is_in_macro(struct source *source, uint32_t line);
// Whether a #line directive in it names the other file.
bool source_claims_to_be(struct source *source, const struct source *other);
bool is_system_header(const struct source *source);

#endif
