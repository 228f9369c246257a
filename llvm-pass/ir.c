#include "llvm-pass/ir.h"

#include "format/hash.h"

LLVMValueRef first_instruction(LLVMValueRef function) {
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

const char *value_name(LLVMValueRef value) {
    size_t size;
    const char *name = LLVMGetValueName2(value, &size);
    return size ? name : "";
}

const char *callee_name(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction))
        return "";
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    return LLVMIsAFunction(callee) ? value_name(callee) : "";
}

LLVMValueRef base_object(LLVMValueRef pointer) {
    while (LLVMIsAConstantExpr(pointer) || LLVMIsAGetElementPtrInst(pointer) ||
           LLVMIsABitCastInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

uint64_t constant_operand(LLVMValueRef value, unsigned index) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(value, index));
}

struct span constant_bytes(LLVMValueRef constant) {
    struct span bytes = {0};
    if (constant && LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant))
        bytes.data = (const uint8_t *)LLVMGetAsString(constant, &bytes.size);
    return bytes;
}

bool is_local(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool is_in_section(LLVMValueRef value, const char *section) {
    const char *actual = LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;
    return actual && strcmp(actual, section) == 0;
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(LLVMValueRef function, const char *name) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

bool has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void remove_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

LLVMValueRef byte_address(LLVMValueRef global, uint64_t offset) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    LLVMTypeRef byte = LLVMInt8TypeInContext(context);
    LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    return LLVMConstGEP2(byte, LLVMConstPointerCast(global, LLVMPointerType(byte, 0)), &index, 1);
}

LLVMValueRef add_byte_array(LLVMModuleRef module, const char *name, size_t size,
                            const char *section, unsigned alignment) {
    LLVMTypeRef type = LLVMArrayType(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), size);
    LLVMValueRef array = LLVMAddGlobal(module, type, name);
    LLVMSetInitializer(array, LLVMConstNull(type));
    LLVMSetLinkage(array, LLVMPrivateLinkage);
    LLVMSetSection(array, section);
    LLVMSetAlignment(array, alignment);
    return array;
}

static struct value_entry *find_entry(const struct value_map *map, const void *key) {
    size_t at = hash_word(0, (uintptr_t)key);
    for (;; at++) {
        struct value_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

void value_map_put(struct value_map *map, const void *key, size_t number) {
    if (2 * map->count >= map->capacity) {
        struct value_map larger = {NULL, map->count, map->capacity ? 2 * map->capacity : 16};
        larger.entries = allocate_zeros(larger.capacity, sizeof *larger.entries);
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].key)
                *find_entry(&larger, map->entries[i].key) = map->entries[i];
        free(map->entries);
        *map = larger;
    }
    struct value_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (struct value_entry){key, number};
}

ptrdiff_t value_map_get(const struct value_map *map, const void *key) {
    const struct value_entry *entry = map->count ? find_entry(map, key) : NULL;
    return entry && entry->key ? (ptrdiff_t)entry->number : ABSENT;
}

void value_map_free(struct value_map *map) {
    free(map->entries);
    *map = (struct value_map){0};
}

void edit_global_list(LLVMModuleRef module, const char *name, LLVMValueRef added,
                      const struct value_map *removed) {
    LLVMTypeRef pointer = LLVMPointerType(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), 0);
    LLVMValueRef old = LLVMGetNamedGlobal(module, name), *items = NULL;
    size_t count = 0;
    if (old) {
        LLVMValueRef array = LLVMGetInitializer(old);
        for (int i = 0; i < LLVMGetNumOperands(array); i++) {
            LLVMValueRef item = LLVMGetOperand(array, i);
            pointer = LLVMTypeOf(item);
            if (!removed || value_map_get(removed, base_object(item)) == ABSENT)
                *APPEND(items, count) = item;
        }
        LLVMDeleteGlobal(old);
    }
    if (added)
        *APPEND(items, count) = LLVMConstPointerCast(added, pointer);
    if (count) {
        LLVMValueRef array = LLVMConstArray(pointer, items, count);
        LLVMValueRef list = LLVMAddGlobal(module, LLVMTypeOf(array), name);
        LLVMSetInitializer(list, array);
        bool is_special = starts_with(name, "llvm.");
        LLVMSetLinkage(list, is_special ? LLVMAppendingLinkage : LLVMInternalLinkage);
        if (is_special)
            LLVMSetSection(list, "llvm.metadata");
    }
    free(items);
}

void hide_from_sanitizers(LLVMValueRef access) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(context, "nosanitize", strlen("nosanitize")),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

LLVMValueRef first_place_for_code(LLVMBasicBlockRef block) {
    LLVMValueRef at = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(at) || LLVMIsALandingPadInst(at) || LLVMIsAAllocaInst(at))
        at = LLVMGetNextInstruction(at);
    return at;
}

LLVMValueRef split_way(LLVMValueRef jump, unsigned way) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(jump));
    LLVMBasicBlockRef target = LLVMGetSuccessor(jump, way),
                      between = LLVMInsertBasicBlockInContext(context, target, "");
    LLVMSetSuccessor(jump, way, between);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, between);
    LLVMValueRef onward = LLVMBuildBr(builder, target);
    LLVMDisposeBuilder(builder);
    return onward;
}
