// What the descriptor of a unit for a bare-metal target has beyond format/descriptor.h.
//
// A firmware's linker script knows nothing of profctl. A section that it does not name can be
// misplaced, and can displace what the start-up code relies on. So such a unit adds no kind of
// section: its counters are ordinary .bss, its stamp is .data, and its descriptor is .rodata.
//
//     flash:  descriptor ... | blocks | trailer          RAM:  stamp        guard, counters, ...
//                               |           '------------------^  '---------^
//                               '-------------------------------------------^------^
//
// No code of ours runs at start-up, so a reader has to find out whether the memory means anything.
// The guard is never written: it is zero only if .bss was cleared. The stamp has its value only if
// this very image copied its .data.
#ifndef PROFCTL_FORMAT_FIRMWARE_H
#define PROFCTL_FORMAT_FIRMWARE_H

#include "format/descriptor.h"

// For the descriptors of both compilers. runtime/firmware/profctl.ld gathers them for a stream.
#define FIRMWARE_DESCRIPTOR_SECTION ".rodata.profctl.units"
// Never loaded. It lists the id of each descriptor as two 32-bit words, the low one first.
#define FIRMWARE_ID_SECTION ".profctl.firmware"
// Tells profctl.ld, and a reader of the image, that there should be descriptors.
#define FIRMWARE_UNIT_SYMBOL "__profctl_has_units"
// For printf, with the two words of an id.
#define FIRMWARE_UNIT_ASSEMBLY                                                                     \
    "\t.weak " FIRMWARE_UNIT_SYMBOL "\n\t.set " FIRMWARE_UNIT_SYMBOL ", 1\n"                       \
    "\t.pushsection " FIRMWARE_ID_SECTION ",\"\",%%progbits\n\t.4byte %u, %u\n\t.popsection\n"

enum { FIRMWARE_GUARD_SIZE = 8 };

// A journal of SLOT_FAMILY_FIRMWARE may have crossed a serial line. Its last four bytes are this
// checksum of all before them, starting from 0.
static inline uint32_t firmware_checksum(uint32_t sum, uint8_t byte) {
    return sum * 65599 + byte;
}

// A range of RAM that holds counts. A unit's first one starts with its guard.
struct firmware_block {
    relative_pointer begin;
    uint32_t size;
};

// Ends the descriptor, and follows its blocks.
struct firmware_trailer {
    uint32_t block_count;
    relative_pointer stamp;
};

struct firmware_stamp {
    uint32_t id_low;
    relative_pointer guard;
};

// The image has none of LLVM's data records. So the llvm_function entries of a descriptor are
// followed by as many of these.
struct firmware_llvm_function {
    uint32_t hash_low, hash_high;
    uint32_t counter_count;
    relative_pointer bitmap; // for MC/DC; may be none
    uint32_t bitmap_size;
};

#endif
