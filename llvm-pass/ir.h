// Small operations on IR that the C API lacks.
#ifndef PROFCTL_LLVM_PASS_IR_H
#define PROFCTL_LLVM_PASS_IR_H

#include "format/affix.h"
#include "format/bytes.h"
#include "select/memory.h"

#include <llvm-c/Core.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_FUNCTION(function, module)                                                            \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))
#define EACH_GLOBAL(global, module)                                                                \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;                                 \
         global = LLVMGetNextGlobal(global))
#define EACH_USE(use, value)                                                                       \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
// The body may erase the current instruction.
#define EACH_INSTRUCTION(instruction, function)                                                    \
    for (LLVMValueRef instruction = first_instruction(function), next_;                            \
         instruction && (next_ = next_instruction(instruction), true); instruction = next_)
// NOLINTEND(bugprone-macro-parentheses)

// These run through all the blocks of a function.
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);

static inline const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static inline void *allocate_zeros(size_t count, size_t size) {
    return select_allocated(calloc(count + 1, size));
}

const char *value_name(LLVMValueRef value);
// "" unless the instruction calls a function directly.
const char *callee_name(LLVMValueRef instruction);
// What an address points into, past any casts and offsets.
LLVMValueRef base_object(LLVMValueRef pointer);
uint64_t constant_operand(LLVMValueRef value, unsigned index);
// Empty unless the constant is an array of bytes.
struct span constant_bytes(LLVMValueRef constant);
// The first instruction of the block that another may be put before.
LLVMValueRef first_place_for_code(LLVMBasicBlockRef block);
// Gives one way out of the jump a block of its own, and returns that block's jump. The target must
// have no phi.
LLVMValueRef split_way(LLVMValueRef jump, unsigned way);
// They would take the update of a counter or a witness for the program's own data race.
void hide_from_sanitizers(LLVMValueRef access);

bool is_local(LLVMValueRef global);
bool is_in_section(LLVMValueRef value, const char *section);

void add_attribute(LLVMValueRef function, const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
void remove_attribute(LLVMValueRef function, const char *name);

// The address of a byte in a global.
LLVMValueRef byte_address(LLVMValueRef global, uint64_t offset);
// A private array of zeros.
LLVMValueRef add_byte_array(LLVMModuleRef module, const char *name, size_t size,
                            const char *section, unsigned alignment);

// A set of values, each with a number. Starts as all zeros.
struct value_map {
    struct value_entry {
        const void *key;
        size_t number;
    } *entries;
    size_t count, capacity;
};

enum { ABSENT = -1 };
void value_map_put(struct value_map *map, const void *key, size_t number);
ptrdiff_t value_map_get(const struct value_map *map, const void *key);
void value_map_free(struct value_map *map);

// Rewrites an array of pointers such as llvm.used, which is left out if nothing remains in it.
// `added` and `removed` may be NULL.
void edit_global_list(LLVMModuleRef module, const char *name, LLVMValueRef added,
                      const struct value_map *removed);

#endif
