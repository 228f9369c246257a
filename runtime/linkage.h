// How the runtime's symbols and sections get into a user's module. The compiler that builds the
// runtime decides which family it serves.
#ifndef PROFCTL_RUNTIME_LINKAGE_H
#define PROFCTL_RUNTIME_LINKAGE_H

#include "format/compilers.h"
#include "format/descriptor.h"

#ifdef __clang__
#define FOR_CLANG 1
#define SYMBOL_PREFIX "__profctl_llvm_"
#define HOOK_SYMBOL LLVM_HOOK_SYMBOL
#define PROBE_HOOK_SYMBOL LLVM_PROBE_HOOK_SYMBOL
#define VALUE_TABLE_SYMBOL SYMBOL_PREFIX "value_table"
#define DESCRIPTOR_SECTION LLVM_DESCRIPTOR_SECTION
#define COUNTER_SECTION LLVM_COUNTER_SECTION
#define SLOT_FAMILY SLOT_FAMILY_LLVM
#define RAW_VERSION RAW_VERSION_OF_CLANG(__clang_major__)
#if !RAW_VERSION
#error "profctl does not know the profile format of this clang"
#endif
#else
#define FOR_CLANG 0
#define SYMBOL_PREFIX "__profctl_gcov_"
#define HOOK_SYMBOL GCOV_HOOK_SYMBOL
#define PROBE_HOOK_SYMBOL GCOV_PROBE_HOOK_SYMBOL
#define VALUE_TABLE_SYMBOL GCOV_VALUE_TABLE_SYMBOL
#define DESCRIPTOR_SECTION GCOV_DESCRIPTOR_SECTION
#define COUNTER_SECTION GCOV_COUNTER_SECTION
#define SLOT_FAMILY SLOT_FAMILY_GCOV
#define RAW_VERSION 0
#endif
#define HAS_BITMAP (RAW_VERSION >= 9)
#define HAS_VTABLES (RAW_VERSION >= 10)
#define HAS_UNIFORM_COUNTERS (RAW_VERSION >= 11)
#define BITMAP_SECTION "__llvm_prf_bits"
#define COMPILER_GCOV_VERSION                                                                      \
    (('A' + __GNUC__ / 10) << 24 | ('0' + __GNUC__ % 10) << 16 | ('0' + __GNUC_MINOR__) << 8 | '*')

#define HIDDEN_AS(symbol) __asm__(symbol) __attribute__((visibility("hidden")))

// Follows a declaration. The symbol then clashes neither with the user's nor, in a module that
// both compilers built, with the other runtime's.
#define INTERNAL(name) HIDDEN_AS(SYMBOL_PREFIX #name)

// A module that has only witnesses links no member that deals with counters. So the member that
// calls such a function has a weak stand-in for it, and those that need the real one ask for its
// member by name. Neither macro adds a byte.
#define STAND_IN __attribute__((weak))
#define NAME_MEMBER(symbol) __asm__(".globl " symbol "\n.hidden " symbol "\n.set " symbol ", 0")
#define LINK_MEMBER(symbol) __asm__(".globl " symbol)

// `name` tells pieces of one section apart, and must be a number.
#define SECTION_PIECE(section, flags, name, contents)                                              \
    __asm__(".pushsection " section ",\"" flags "R\",%progbits,unique," #name "\n" contents        \
            "\n.popsection")

#define SECOND_MENTION_SYMBOL SYMBOL_PREFIX "second_mention"

// Declares NAME_begin and NAME_end. The empty piece makes every linker define them. On s390x the
// compiler would take their addresses to be even, and the link would fail if one is not. GCC
// does not pass on the visibility of a declaration that has an assembler name.
// Only one member may use it for a section: see second_mention.c.
#define SECTION_BOUNDS(name, section, flags, alignment)                                            \
    __asm__(".hidden __start_" section ", __stop_" section "\n.globl " SECOND_MENTION_SYMBOL);     \
    SECTION_PIECE(section, flags, 0, ".balign " #alignment);                                       \
    extern char name##_begin[] HIDDEN_AS("__start_" section) __attribute__((aligned(1)));          \
    extern char name##_end[] HIDDEN_AS("__stop_" section) __attribute__((aligned(1)))

// The module's one .init_array entry, however many members ask for it. It runs before any
// constructor of the user's, and after the sanitizers'.
#define INITIALIZER_ENTRY                                                                          \
    __asm__(".pushsection .init_array.00002,\"awG\",%init_array," SYMBOL_PREFIX "entry,comdat\n"   \
            ".balign " TO_STRING(__SIZEOF_POINTER__) "\n"                                          \
                                                     ".dc.a " SYMBOL_PREFIX "initialize\n"         \
                                                     ".popsection")
void initialize(void) INTERNAL(initialize);

// Modules find each other through ELF notes, which need no exported symbol and no registry.
#define NOTE_OWNER "profctl"
#define NOTE_CONTROL 1  // a relative pointer to the module's run_control
#define NOTE_USES_API 2 // so every module must be able to tell this process's counts from others'
#define NOTE(type, word)                                                                           \
    __asm__(".pushsection .note.profctl,\"aR\",%note\n"                                            \
            ".balign 4\n"                                                                          \
            ".long 8, 4, " TO_STRING(type) "\n"                                                    \
                                           ".asciz \"" NOTE_OWNER "\"\n"                           \
                                           ".long " word "\n"                                      \
                                           ".popsection")

#define TO_STRING(macro) STRING_OF(macro)
#define STRING_OF(text) #text

#endif
