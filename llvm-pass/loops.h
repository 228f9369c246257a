// Runs before LLVM's vectoriser, which then sees the loops without their markers.
#ifndef PROFCTL_LLVM_PASS_LOOPS_H
#define PROFCTL_LLVM_PASS_LOOPS_H

#include <llvm/IR/PassManager.h>

struct CleanLoopsPass : llvm::PassInfoMixin<CleanLoopsPass> {
    bool may_copy;

    explicit CleanLoopsPass(bool may_copy) : may_copy(may_copy) {}
    llvm::PreservedAnalyses run(llvm::Function &function,
                                llvm::FunctionAnalysisManager &analyses) const;
};

#endif
