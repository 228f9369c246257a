// One compiled form of a function, on its way from facts to lines: attach.c puts each fact on its
// piece, vague.c does so for those with no exact place, and walk.c gives every piece its state.
#ifndef PROFCTL_CLI_REACH_FORM_H
#define PROFCTL_CLI_REACH_FORM_H

#include "cli/reach/reach.h"
#include "format/facts.h"

// A file of the unit, read with the conditionals as the unit had them.
struct form_file {
    const struct pieces *pieces; // NULL if the text is not that which was compiled
    const struct map *macros;    // from a name to its struct source_macro, if it has just one
    struct reached_file *result; // NULL if its lines are not wanted
};

// What is known of one piece. The numbers are of enum reach.
struct finding {
    uint8_t own;         // by the facts in it
    uint8_t ways[2];     // a test was true, and false; a label was jumped to
    uint8_t state, best; // on this walk through it, and on all: a macro may use an argument twice
    bool has_code, has_call;       // by the facts in it
    bool holds_code, holds_branch; // here or in a child
    bool stopped;                  // a call in it was made and never returned
    bool has_stray_branch; // of a statement: a branch lies in it, but at none of its conditions
    struct frame *uses;    // the macros that it expands
};

// A root piece, as one expansion or the function's own text has it.
struct tree {
    struct frame *frame;
    const struct form_file *file;
    uint32_t root;
    // Set if its facts came from a use's vague ones, so that a piece with none may still have code.
    const struct use *use;
    bool is_walked;
    struct finding findings[]; // for the root and all below it
};

// Where a fact lies. `tree` is NULL if that is in no piece.
struct spot {
    struct tree *tree;
    uint32_t piece, token;
    bool is_partial; // the fact is of a part that the piece may skip
};

// One expansion of a macro. Frame 0 is the function's own text.
struct frame {
    const struct form_file *file; // of the definition
    const struct source_macro *macro;
    struct frame *parent, *first_child, *next_child;
    struct frame *next_use; // in the same piece
    struct spot site;
    const struct form_file *site_file;
    struct tree *tree;     // NULL if the macro is data
    const struct use *use; // the outermost, if that has vague facts
    bool is_guessed;       // from the name alone, so that no fact lies in it
    bool has_statements;   // among its arguments, or those of a frame around it
};

// The facts that lie somewhere in one use of a macro, or in one initializer.
struct use {
    const struct form_file *file;
    uint32_t piece, token;
    struct frame *frame;   // NULL if its expansion is not known
    struct tree *function; // that the use makes, if these are the facts of such a one
    ARRAY(const struct fact *) facts;
    bool may_have_stopped; // a call that could not be placed never returned
};

struct form {
    const struct facts *table;
    const struct tally_values *witnesses;
    const struct form_file *files; // by their numbers in the record
    size_t file_count;
    struct map frames; // by their sites
    struct map numbered_frames, trees, uses;
    struct map selected_macros; // by their addresses
    struct frame own;
    struct tree *function; // NULL unless the entry lies in a function's own text
};

static inline enum reach best(enum reach a, enum reach b) {
    return a > b ? a : b;
}

static inline const struct piece *piece_of(const struct tree *tree, uint32_t piece) {
    return &tree->file->pieces->items[piece];
}

static inline struct finding *finding_of(struct tree *tree, uint32_t piece) {
    return &tree->findings[piece - tree->root];
}

// attach.c
void form_attach(struct form *form, const struct fact *first, const struct fact *end);
void form_free(struct form *form);
enum reach form_proves(const struct form *form, struct proof proof);
// The tree that holds the piece, which is made if it is new.
struct tree *form_tree(struct form *form, struct frame *frame, const struct form_file *file,
                       uint32_t piece);
struct frame *form_add_frame(struct form *form, struct frame *parent,
                             const struct form_file *site_file, struct spot site,
                             const struct form_file *file, const struct source_macro *macro);
// The expansion of the macro that the token names, or NULL.
struct frame *form_frame_at(const struct form *form, const struct frame *parent,
                            const struct form_file *file, uint32_t token);
struct use *form_find_use(const struct form *form, const struct form_file *file, uint32_t token);
void attach_at(struct form *form, const struct fact *fact, struct spot spot);

// vague.c
void use_place_facts(struct form *form, struct use *use);

// arguments.c
struct argument {
    uint32_t first, end; // tokens of the file that has the use
};

// What the use of this frame's macro gives for the parameter that the token of its definition
// names. Empty if it names none.
struct argument find_argument(const struct frame *frame, uint32_t token);
// Whether the name is among these tokens of the frame, or of the arguments that they stand for.
bool has_name(const struct frame *frame, const struct form_file *file, struct argument tokens,
              const char *name);
// Whether an odd number of `!` stand before all of the value, there too.
bool is_negation(const struct frame *frame, const struct form_file *file, struct argument tokens);

// walk.c
void form_walk(struct form *form);

#endif
