// Decides where an optimised function tests its witnesses, for both plugins.
//
// Threads that write one cache line slow each other down, and threads that read it do not. So a
// witness has a guard: it is set only if it is clear. A guard costs two instructions on every pass,
// and so one guard serves all the witnesses that nothing can come between. In
//
//     if (n > 0 && n < 9) *p = n;
//
// nothing can fault between the two tests, and a kill there cannot be told from one before them.
// So the witness of `n > 0` being true is set by the guards of the two ways out of `n < 9`. In
// probe mode, a unit with no sign of threads (threads.h) has plain stores instead, which cost half
// as much.
//
// Such a guard cannot test just one of its witnesses, which other code may have set alone. It tests
// a seal: a spare bit of one of them, which is set only after all of them.
#ifndef PROFCTL_WITNESS_GUARDS_H
#define PROFCTL_WITNESS_GUARDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The runtime adds two values of a byte, so the top bit stays clear.
enum { LARGEST_GROUP = 6, SEAL_BITS = 6 };

// Where the compiler left a witness. Its meaning is the plugin's.
typedef void *witness_site;

struct seal {
    uint8_t holder; // which of the group's witnesses
    uint8_t bit;    // 0 if there is no seal
};

struct guard {
    uint32_t count; // 0 if others have taken over its witnesses
    uint32_t witnesses[LARGEST_GROUP];
    witness_site sites[LARGEST_GROUP]; // one of each witness, in any block
    witness_site place;                // the site that the guard replaces
    uint32_t block;
    struct seal seal; // none if there is just one witness
};

// What each seal of a unit stands for. Starts as all zeros.
struct seals {
    uint64_t (*groups)[SEAL_BITS]; // for each witness: hashes, or 0
    size_t count;
};

// Equal groups get the same seal. There is none if their witnesses have no bit left.
struct seal seal_for(struct seals *seals, const uint32_t *witnesses, size_t count);
void seals_free(struct seals *seals);

// One function. Starts as all zeros.
struct guards {
    struct guard *items;
    struct guard_block *blocks;
    struct guard_link *links;
    size_t count, block_count, link_count;
};

// Blocks are numbered from 0 as they are begun, which is best done in reverse postorder.
void guards_begin_block(struct guards *guards);
void guards_add_witness(struct guards *guards, uint32_t witness, witness_site site);
// Control may get this far in the block and no further, or others may see that it did.
void guards_add_stop(struct guards *guards);
// Every way between two blocks. An exceptional one must follow a stop.
void guards_link(struct guards *guards, uint32_t from, uint32_t to);

// Without this step each site has a guard of its own.
void guards_merge(struct guards *guards, struct seals *seals);
void guards_free(struct guards *guards);

// Bits to add to one of a guard's witnesses. A plain store would break the seals that it holds.
struct guard_write {
    uint8_t member, bits;
};

// On x86-64 a guard is one piece of assembly, since a compiler's time grows fast with the number of
// blocks. One of these pairs goes around its writes; `id` makes the labels unique.
//
// A far guard has its writes at the end of the section, since a jump over them on every pass costs
// several times what the test does. A near guard is nine bytes shorter, and a debugger that steps
// through it stays in the function.
#define FAR_GUARD_OPENING(id)                                                                      \
    "je\t.Lprofctl_set" id "\n.Lprofctl_done" id ":\n\t.subsection 1\n.Lprofctl_set" id ":\n\t"
#define FAR_GUARD_CLOSING(id) "jmp\t.Lprofctl_done" id "\n\t.previous"
#define NEAR_GUARD_OPENING(id) "jne\t.Lprofctl_done" id "\n\t"
#define NEAR_GUARD_CLOSING(id) "\n.Lprofctl_done" id ":"

// What the guard does, in order, when it finds its seal or its only witness clear.
size_t guard_writes(const struct guard *guard, struct guard_write writes[LARGEST_GROUP + 1]);

#endif
