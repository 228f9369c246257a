#include "llvm-pass/markers.h"

#include "llvm-pass/shim.h"

// Only a marker has this attribute.
static const char marker_key[] = "profctl-witness";

static unsigned kind_of_attribute(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static LLVMContextRef context_of(LLVMValueRef value) {
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

// Does nothing if this LLVM has no such attribute.
static void add_to_call(LLVMValueRef call, const char *name, uint64_t value) {
    if (kind_of_attribute(name))
        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            LLVMCreateEnumAttribute(context_of(call), kind_of_attribute(name), value));
}

static void add_text_to_call(LLVMValueRef call, const char *key, const char *value) {
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context_of(call), key, strlen(key), value, strlen(value)));
}

LLVMValueRef build_assembly(LLVMBuilderRef builder, const char *text, const char *constraints,
                            LLVMValueRef *operands, unsigned count) {
    LLVMContextRef context = context_of(operands[0]);
    LLVMTypeRef *types = allocate_zeros(count, sizeof *types);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(operands[i]);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), types, count, false);
    LLVMValueRef code =
        LLVMGetInlineAsm(type, (char *)text, strlen(text), (char *)constraints, strlen(constraints),
                         true, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(builder, type, code, operands, count, "");
    for (unsigned i = 0; i < count && LLVMGetTypeKind(types[i]) == LLVMPointerTypeKind; i++)
        LLVMAddCallSiteAttribute(call, i + 1,
                                 LLVMCreateTypeAttribute(context, kind_of_attribute("elementtype"),
                                                         LLVMInt8TypeInContext(context)));
    add_to_call(call, "nounwind", 0);
    hide_from_sanitizers(call);
    free(types);
    return call;
}

// Since it may not return, what can fault stays behind it. Since it may read any memory, each store
// stays before it. It writes only memory that the program cannot name.
void build_marker(LLVMBuilderRef builder, LLVMValueRef address, uint32_t witness) {
    LLVMValueRef operands[] = {
        address, LLVMConstInt(LLVMInt32TypeInContext(context_of(address)), witness, false)};
    LLVMValueRef marker = build_assembly(builder, "", "*m,i", operands, 2);
    add_text_to_call(marker, marker_key, "");
    add_text_to_call(marker, "call-inline-cost", "5"); // that of one instruction
    add_to_call(marker, "nofree", 0);
    add_to_call(marker, "nosync", 0);
    add_to_call(marker, "nocallback", 0);
    shim_limit_to_hidden_writes(marker);
}

bool is_marker(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           LLVMGetCallSiteStringAttribute(instruction, LLVMAttributeFunctionIndex, marker_key,
                                          sizeof marker_key - 1);
}

LLVMValueRef marker_address(LLVMValueRef marker) {
    return LLVMGetOperand(marker, 0);
}

uint32_t marker_witness(LLVMValueRef marker) {
    return constant_operand(marker, 1);
}

void build_witness_store(LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef value) {
    LLVMValueRef one = LLVMConstInt(LLVMInt8TypeInContext(context_of(address)), 1, false);
    LLVMValueRef store = LLVMBuildStore(builder, value ? value : one, address);
    LLVMSetVolatile(store, true);
    hide_from_sanitizers(store);
}
