// Every difference between the LLVM versions that the pass builds for.
#ifndef PROFCTL_LLVM_PASS_VERSIONS_H
#define PROFCTL_LLVM_PASS_VERSIONS_H

#include <llvm/Config/llvm-config.h>

// noprofile also stops inlining across the boundary, so it serves only where there is no other.
#if LLVM_VERSION_MAJOR >= 16
#define SKIP_ATTRIBUTE "skipprofile"
#else
#define SKIP_ATTRIBUTE "noprofile"
#endif

#if LLVM_VERSION_MAJOR >= 18
#define LOWERING_PASS "InstrProfilingLoweringPass"
#else
#define LOWERING_PASS "InstrProfiling"
#endif

// The value that leads to a switch's successor N, from 1.
#if LLVM_VERSION_MAJOR >= 22
#define SWITCH_CASE_VALUE(instruction, n) LLVMGetSwitchCaseValue(instruction, n)
#else
#define SWITCH_CASE_VALUE(instruction, n) LLVMGetOperand(instruction, 2 * (n))
#endif

#ifdef __cplusplus

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

// A variable that another version lacks would stop the pass from loading before it can say why.
#if LLVM_VERSION_MAJOR < 16
#define UNPORTABLE_VARIABLES ".weak _ZN4llvm2cl18TopLevelSubCommandE"
#elif LLVM_VERSION_MAJOR >= 20
#define UNPORTABLE_VARIABLES ".weak _ZN4llvm3Any6TypeIdIPKNS_6ModuleEE2IdE"
#else
#define UNPORTABLE_VARIABLES ""
#endif

// Says that a call may read any memory, but writes none that the program can name.
#if LLVM_VERSION_MAJOR >= 16
#include <llvm/Support/ModRef.h>
#define LIMIT_TO_HIDDEN_WRITES(call)                                                               \
    (call)->setMemoryEffects(llvm::MemoryEffects::readOnly() |                                     \
                             llvm::MemoryEffects::inaccessibleMemOnly())
#else
#define LIMIT_TO_HIDDEN_WRITES(call) (void)(call)
#endif

#if LLVM_VERSION_MAJOR >= 16
#define ZLIB_INFLATE(data, size, out, out_size)                                                    \
    llvm::compression::zlib::decompress({data, size}, out, out_size)
#elif LLVM_VERSION_MAJOR == 15
#define ZLIB_INFLATE(data, size, out, out_size)                                                    \
    llvm::compression::zlib::uncompress({data, size}, out, out_size)
#else
#define ZLIB_INFLATE(data, size, out, out_size)                                                    \
    llvm::zlib::uncompress({(const char *)(data), size}, (char *)(out), out_size)
#endif

#endif

#endif
