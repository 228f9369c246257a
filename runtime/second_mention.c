// Keeps the linker's __start_ and __stop_ symbols out of a library's dynamic symbol table.
//
// GNU ld enters an undefined symbol in that table when an object mentions it, even as hidden, and
// takes it out again when a second object does. So each bound is mentioned exactly twice: by the
// one member that has its SECTION_BOUNDS, and here. This member adds no byte.
#include "runtime/linkage.h"

// The assembler drops a weak symbol that nothing uses, so they fill a section that the linker
// drops.
#define MENTION(section)                                                                           \
    __asm__(".weak __start_" section ", __stop_" section "\n"                                      \
            ".hidden __start_" section ", __stop_" section "\n"                                    \
            ".pushsection .profctl.mention,\"e\",%progbits\n"                                      \
            ".dc.a __start_" section ", __stop_" section "\n.popsection")

MENTION(DESCRIPTOR_SECTION);
MENTION(COUNTER_SECTION);
#if FOR_CLANG
MENTION(BITMAP_SECTION);
MENTION("__llvm_prf_data");
MENTION("__llvm_prf_names");
MENTION("__llvm_orderfile");
#endif

NAME_MEMBER(SECOND_MENTION_SYMBOL);
