// Takes markers out of loops, as witness/loops.h describes. The C API knows nothing of loops.
#include "llvm-pass/loops.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "llvm-pass/guards.h"
#include "witness/loops.h"

using namespace llvm;

namespace {

using Markers = SmallVector<LLVMValueRef, MOST_AWAITED_WITNESSES>;

bool is_small_and_calls_nothing(const Loop &loop) {
    int size = 0;
    for (BasicBlock *block : loop.blocks())
        for (Instruction &instruction : *block) {
            size += !isa<DbgInfoIntrinsic>(instruction) && !isa<BranchInst>(instruction) &&
                    !isa<PHINode>(instruction);
            if (isa<StoreInst>(instruction) && guards_is_counter_access(wrap(&instruction)))
                size -= STATEMENTS_OF_A_COUNTER;
            auto *call = dyn_cast<CallBase>(&instruction);
            if (size > LARGEST_COPIED_LOOP || (call && !guards_is_marker(wrap(call)) &&
                                               (!isa<IntrinsicInst>(call) || call->isConvergent() ||
                                                !call->hasFnAttr(Attribute::WillReturn))))
                return false;
        }
    return loop.isSafeToClone();
}

// A witness that opens a loop's body needs no copy: it can stand in front of the loop.
void hoist_from(Loop &loop) {
    for (Instruction &instruction : make_early_inc_range(*loop.getHeader()))
        if (guards_is_marker(wrap(&instruction)))
            instruction.moveBefore(*loop.getLoopPreheader(),
                                   loop.getLoopPreheader()->getTerminator()->getIterator());
        else if (guards_is_stop(wrap(&instruction)))
            break;
}

void branch_on(LLVMValueRef condition, BasicBlock *from, BasicBlock *if_true, BasicBlock *if_false,
               uint32_t true_weight, uint32_t false_weight) {
    from->getTerminator()->eraseFromParent();
    BranchInst::Create(if_true, if_false, unwrap(condition), from)
        ->setMetadata(LLVMContext::MD_prof,
                      MDBuilder(from->getContext()).createBranchWeights(true_weight, false_weight));
}

class Cleaner {
  public:
    Cleaner(Function &function, FunctionAnalysisManager &analyses)
        : function(function), analyses(analyses), loops(analyses.getResult<LoopAnalysis>(function)),
          dominators(analyses.getResult<DominatorTreeAnalysis>(function)) {}

    bool clean(bool may_copy) {
        SmallVector<Loop *, 4> chosen = loops.getLoopsInPreorder();
        erase_if(chosen, [](Loop *loop) { return !is_small_and_calls_nothing(*loop); });
        if (chosen.empty())
            return false;
        find_rare_blocks(chosen);
        int copies = 0;
        for (Loop *loop : reverse(chosen)) {
            if (!loop->getLoopPreheader() &&
                !InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false))
                continue;
            hoist_from(*loop);
            if (may_copy && copies < MOST_COPIED_LOOPS && is_small_and_calls_nothing(*loop))
                copies += copy(*loop);
        }
        return true;
    }

  private:
    Function &function;
    FunctionAnalysisManager &analyses;
    LoopInfo &loops;
    DominatorTree &dominators;
    SmallPtrSet<BasicBlock *, 16> rare_blocks;

    void find_rare_blocks(ArrayRef<Loop *> chosen) {
        auto &frequencies = analyses.getResult<BlockFrequencyAnalysis>(function);
        for (Loop *loop : chosen)
            for (BasicBlock *block : loop->blocks())
                if (loops.getLoopFor(block) == loop &&
                    frequencies.getBlockFreq(block).getFrequency() <
                        frequencies.getBlockFreq(loop->getHeader()).getFrequency() / RARE_TURNS)
                    rare_blocks.insert(block);
    }

    Markers frequent_markers(Loop &loop) const {
        Markers markers;
        for (BasicBlock *block : loop.blocks())
            if (loops.getLoopFor(block) == &loop && !rare_blocks.count(block))
                for (Instruction &instruction : *block)
                    if (guards_is_marker(wrap(&instruction)) &&
                        markers.size() < MOST_AWAITED_WITNESSES)
                        markers.push_back(wrap(&instruction));
        return markers;
    }

    // Returns a copy that nothing enters yet, and that leaves to the same places.
    Loop *clone(Loop &loop, BasicBlock *dominator, ValueToValueMapTy &twins) {
        SmallVector<BasicBlock *, 16> blocks, exits;
        Loop *twin = cloneLoopWithPreheader(loop.getLoopPreheader(), dominator, &loop, twins, "",
                                            &loops, &dominators, blocks);
        remapInstructionsInBlocks(blocks, twins);
        loop.getUniqueExitBlocks(exits);
        for (BasicBlock *exit : exits)
            for (PHINode &phi : exit->phis())
                for (unsigned i = 0, count = phi.getNumIncomingValues(); i < count; i++) {
                    Value *value = phi.getIncomingValue(i);
                    if (loop.contains(phi.getIncomingBlock(i)))
                        phi.addIncoming(twins.count(value) ? &*twins[value] : value,
                                        cast<BasicBlock>(twins[phi.getIncomingBlock(i)]));
                }
        return twin;
    }

    // The clean loop starts with the values that the other had at the top of its turn.
    static void enter_from(BasicBlock *block, Loop &clean, BasicBlock *start, BasicBlock *choice,
                           ValueToValueMapTy &twins) {
        start->getTerminator()->eraseFromParent();
        for (PHINode &phi : clean.getHeader()->phis()) {
            PHINode *first = PHINode::Create(phi.getType(), 2, "", start);
            first->addIncoming(phi.getIncomingValueForBlock(start), choice);
            first->addIncoming(twins[&phi], block);
            phi.setIncomingValueForBlock(start, first);
        }
        BranchInst::Create(clean.getHeader(), start);
    }

    // The loop itself becomes the clean one.
    bool copy(Loop &loop) {
        Markers markers = frequent_markers(loop);
        seal mark = guards_seal_for(markers.data(), markers.size());
        if (!mark.bit)
            return false;
        formLCSSARecursively(loop, dominators, &loops, nullptr);
        BasicBlock *choice = loop.getLoopPreheader();
        BasicBlock *start = SplitBlock(choice, choice->getTerminator(), &dominators, &loops);
        ValueToValueMapTy twins;
        Loop *other = clone(loop, choice, twins);
        BasicBlock *top = other->getHeader();
        BasicBlock *turn = SplitBlock(top, &*top->getFirstInsertionPt(), &dominators, &loops);
        BasicBlock *between = BasicBlock::Create(function.getContext(), "", &function, start);
        if (Loop *outer = loop.getParentLoop())
            outer->addBasicBlockToLoop(between, loops);

        LLVMValueRef holder = markers[mark.holder];
        branch_on(guards_test(wrap(choice->getTerminator()), &holder, 1, mark.bit), choice, start,
                  cast<BasicBlock>(twins[start]), 2000, 1);
        branch_on(guards_test(wrap(top->getTerminator()), markers.data(), markers.size(), 1), top,
                  between, turn, 1, 4);
        guards_add_bits(wrap(BranchInst::Create(start, between)), holder, mark.bit);
        enter_from(between, loop, start, choice, twins);
        for (LLVMValueRef marker : markers)
            unwrap<Instruction>(marker)->eraseFromParent();
        dominators.recalculate(function);
        return true;
    }
};

} // namespace

PreservedAnalyses CleanLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) const {
    if (!guards_may_move(wrap(&function)))
        return PreservedAnalyses::all();
    bool is_changed = Cleaner(function, analyses).clean(may_copy && !function.hasOptSize());
    return is_changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
