// The unit descriptor: what a plugin tells the runtime about one instrumented unit.
//
// Descriptors are constant, made of 32-bit words in the target's byte order, and need no dynamic
// relocation. The linker gathers them in one section for each compiler family, possibly with zero
// words between them. The runtime copies that section into each slot, so a slot can be read
// without its binary. A unit with neither counters nor witnesses has no descriptor.
//
// Pointers are therefore relative. If a field at byte 40 of the section holds 8152, it points 8192
// bytes past the section's start, both in memory and in a slot's copy.
#ifndef PROFCTL_FORMAT_DESCRIPTOR_H
#define PROFCTL_FORMAT_DESCRIPTOR_H

#include <stdint.h>

#define DESCRIPTOR_VERSION 1

#define GCOV_DESCRIPTOR_SECTION "profctl_gcov_units"
#define LLVM_DESCRIPTOR_SECTION "profctl_llvm_units"

// Counters and witnesses live here unless section= names another section.
#define GCOV_COUNTER_SECTION "profctl_counters"
#define LLVM_COUNTER_SECTION "__llvm_prf_cnts"

// A reference to the hook pulls the module's one initializer out of the runtime archive. Stock
// compiler-rt defines clang's hook too, so that those objects link with either runtime.
#define GCOV_HOOK_SYMBOL "__profctl_gcov_hook"
#define LLVM_HOOK_SYMBOL "__llvm_profile_initialize"
// Units built in probe mode refer to these instead, which link no writer of ordinary profiles.
#define GCOV_PROBE_HOOK_SYMBOL "__profctl_gcov_probe_hook"
#define LLVM_PROBE_HOOK_SYMBOL "__profctl_llvm_probe_hook"

// A hidden pointer in the runtime, which is null until the hook has run. Units that profile
// indirect calls test it before they touch thread-local storage.
#define GCOV_VALUE_TABLE_SYMBOL "__profctl_gcov_value_table"

enum {
    DESCRIPTOR_HIT = 1,      // witnesses are present
    DESCRIPTOR_PGO = 2,      // built for training
    DESCRIPTOR_FIRMWARE = 4, // see format/firmware.h
    DESCRIPTOR_CLANG = 8,    // only for firmware, where the section does not tell the family
    // There are only witnesses, so neither family's part follows: the strings come next.
    DESCRIPTOR_PROBE = 16,
};

// The address of the field itself plus its value; 0 stands for none.
typedef int32_t relative_pointer;

struct descriptor {
    uint32_t size; // with what follows it; a multiple of 4
    uint32_t version;
    uint32_t flags;
    uint32_t id_low, id_high; // the id of the unit's record
    relative_pointer hook;    // none under hook=never
    // Only with section=: the part of that section that this unit fills. Unless hook=never, both
    // ends are aligned to the target's largest page, so that the runtime can map it.
    relative_pointer live_begin, live_end;
    relative_pointer witnesses; // bytes in the counter section; not 0 once a block was reached
    uint32_t witness_count;
    uint32_t results_dir; // offset of a string from the descriptor's start; 0 for none
};

// In GCC's section, each descriptor continues with this, then its functions, then its strings.
struct gcov_descriptor {
    struct descriptor unit;
    uint32_t gcda_path; // offset of a string from the descriptor's start
    uint32_t gcov_version, stamp, checksum;
    uint32_t counter_kinds; // bit N is set if each function has an array of GCC's counter kind N
    uint32_t function_count;
};

// Followed by one gcov_counter_array for each bit of counter_kinds, lowest first.
struct gcov_function {
    uint32_t ident, line_checksum, cfg_checksum;
};

struct gcov_counter_array {
    relative_pointer values; // 64-bit counters
    uint32_t count;
};

// In clang's section, each descriptor continues with this, then its functions, then its strings.
struct llvm_descriptor {
    struct descriptor unit;
    uint32_t function_count;
};

// Names alone cannot tell whose counters a profile's data record describes: two units may each have
// a static function of the same name. Units that share a function point to the same counters.
struct llvm_function {
    uint32_t key_low, key_high; // the MD5 of its name
    relative_pointer counters;
};

#endif
