#include "llvm-pass/shim.h"

#include "llvm-pass/guards.h"
#include "llvm-pass/loops.h"
#include "llvm-pass/versions.h"

#include <cxxabi.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

asm(UNPORTABLE_VARIABLES);

namespace {

// Not a cl::opt, whose tables another LLVM may lack: the pass could not load to say so.
struct Setting final : cl::Option {
    const char *key;

    explicit Setting(const char *key) : Option(cl::ZeroOrMore, cl::NotHidden), key(key) {
        setArgStr(*new std::string(std::string("profctl-") + key));
        addArgument();
    }
    bool handleOccurrence(unsigned, StringRef, StringRef value) override {
        pass_set_option(key, value.str().c_str());
        return false;
    }
    size_t getOptionWidth() const override {
        return 0;
    }
    void printOptionInfo(size_t) const override {}
    void printOptionValue(size_t, bool) const override {}
    void setDefault() override {}
};

__attribute__((constructor)) void load() {
    pass_check_host();
    for (const char *const *key = pass_option_keys(); *key; key++)
        new Setting(*key);
}

struct ProfctlPass : PassInfoMixin<ProfctlPass> {
    pass_event event;

    explicit ProfctlPass(pass_event event) : event(event) {}
    PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
        bool has_guards = event == EVENT_END && guards_replace_markers(wrap(&module));
        pass_handle(event, wrap(&module));
        // No analysis is kept at the start, and none depends on what else changes at the end.
        return has_guards ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
    static bool isRequired() {
        return true;
    }
};

// LLVM has no extension point next to these passes at every optimisation level.
const struct {
    const char *pass;
    bool after;
    pass_event event;
} watched[] = {
    {"GCOVProfilerPass", false, EVENT_BEFORE_GCOV},
    {"GCOVProfilerPass", true, EVENT_AFTER_GCOV},
    {"PGOInstrumentationGen", false, EVENT_BEFORE_GENERATE},
    {"PGOInstrumentationGen", true, EVENT_AFTER_GENERATE},
    {"PGOInstrumentationUse", false, EVENT_BEFORE_USE},
    {"PGOInstrumentationUse", true, EVENT_AFTER_USE},
    {"PGOInstrumentationGenCreateVar", false, EVENT_CONTEXT_SENSITIVE},
    {LOWERING_PASS, false, EVENT_BEFORE_LOWERING},
    {LOWERING_PASS, true, EVENT_AFTER_LOWERING},
};

void watch(StringRef pass, bool after, const Any &unit) {
    for (const auto &entry : watched)
        if (entry.after == after && pass == entry.pass)
            if (const Module *const *module = any_cast<const Module *>(&unit))
                pass_handle(entry.event, wrap(*module));
}

void extend(PassBuilder &builder) {
    builder.registerPipelineStartEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(ProfctlPass(EVENT_START)); });
    builder.registerVectorizerStartEPCallback(
        [](FunctionPassManager &passes, OptimizationLevel level) {
            passes.addPass(CleanLoopsPass(level.getSpeedupLevel() > 1));
        });
    builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &passes, auto...) { passes.addPass(ProfctlPass(EVENT_END)); });
    if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks()) {
        callbacks->registerBeforeNonSkippedPassCallback(
            [](StringRef pass, const Any &unit) { watch(pass, false, unit); });
        callbacks->registerAfterPassCallback(
            [](StringRef pass, const Any &unit, const PreservedAnalyses &) {
                watch(pass, true, unit);
            });
    }
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    PassPluginLibraryInfo info = {};
    info.APIVersion = LLVM_PLUGIN_API_VERSION;
    info.PluginName = "profctl";
    info.PluginVersion = LLVM_VERSION_STRING;
    info.RegisterPassBuilderCallbacks = extend;
    return info;
}

void shim_error(LLVMModuleRef module, const char *message) {
    unwrap(module)->getContext().emitError(Twine("profctl: ") + message);
}

void shim_move_way_in(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (PHINode &phi : unwrap(block)->phis())
        phi.setIncomingBlock(phi.getBasicBlockIndex(unwrap(from)), unwrap(to));
}

LLVMValueRef shim_add_if(LLVMValueRef condition, LLVMValueRef before, bool is_rare) {
    auto *place = unwrap<Instruction>(before);
    MDNode *weights =
        is_rare ? MDBuilder(place->getContext()).createBranchWeights(1, 2000) : nullptr;
    return wrap(SplitBlockAndInsertIfThen(unwrap(condition), place, false, weights));
}

void shim_limit_to_hidden_writes(LLVMValueRef call) {
    LIMIT_TO_HIDDEN_WRITES(unwrap<CallBase>(call));
}

bool shim_is_call_with_effects(LLVMValueRef instruction) {
    auto *call = dyn_cast<CallBase>(unwrap(instruction));
    return call && (!call->doesNotAccessMemory() || call->mayHaveSideEffects());
}

void shim_abandon_unit() {
    sys::RunInterruptHandlers();
    _Exit(0);
}

uint64_t shim_md5(const char *text, size_t size) {
    return MD5Hash(StringRef(text, size));
}

bool shim_inflate(const uint8_t *data, size_t size, uint8_t *out, size_t out_size) {
    size_t inflated = out_size;
    return !errorToBool(ZLIB_INFLATE(data, size, out, inflated)) && inflated == out_size;
}

char *shim_demangle(const char *name) {
    // Any other name would be taken for a type: "f" for float.
    return strncmp(name, "_Z", 2) == 0 ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr)
                                       : nullptr;
}

void shim_default_option(const char *name, const char *value) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    if (option && !option->getNumOccurrences())
        option->addOccurrence(0, name, value);
}

bool shim_is_option_given(const char *name) {
    cl::Option *option = cl::getRegisteredOptions().lookup(name);
    return option && option->getNumOccurrences();
}

void shim_forget_option(const char *name) {
    if (cl::Option *option = cl::getRegisteredOptions().lookup(name))
        option->reset();
}

void shim_each_argument(int count, const char *const *arguments,
                        void (*visit)(const char *argument, void *context), void *context) {
    BumpPtrAllocator memory;
    StringSaver saver(memory);
    SmallVector<const char *, 0> expanded;
    cl::expandResponseFiles(count, arguments, nullptr, saver, expanded);
    for (const char *argument : expanded)
        if (argument)
            visit(argument, context);
}
