// Decides where a unit needs witnesses, for both plugins.
//
// A plugin cuts each function into stretches, which control enters at the top and leaves at the
// bottom or by a signal, and says which stretches prove which fact. Most stretches need no witness
// of their own. In
//
//     if (x) y = 1;  z = 2;
//
// the two ways out of the test have one each, since they are branches. `z = 2` is reached exactly
// when one of those is, so it borrows both. Had `y = 1` been a call, it would need its own.
//
// A stretch can also defer to those after it. Nothing can stop control between the start of
// `if (x)` and its two ways out, so the test was reached exactly when one of them was taken.
#ifndef PROFCTL_WITNESS_PLAN_H
#define PROFCTL_WITNESS_PLAN_H

#include "format/facts.h"

enum {
    STRETCH_ENTRY = 1,    // of a function
    STRETCH_MAY_STOP = 2, // it ends in a call, or holds something that can fault
    // It must borrow, as after a call in tail position, where a store would keep the frame alive.
    STRETCH_NO_ROOM = 4,
};

#define NO_WITNESS UINT32_MAX

struct stretch {
    unsigned flags;
    uint32_t witness; // to be set at its top, once the plan is solved; or NO_WITNESS
};

struct planned_fact {
    struct fact fact;
    uint32_t function; // facts are written in the order of this number, then as they were added
};

struct plan_pair {
    uint32_t first, second;
};

// Starts as all zeros.
struct plan {
    struct stretch *stretches;
    struct planned_fact *facts;
    struct plan_pair *links;  // a stretch, and one that may follow it
    struct plan_pair *claims; // twice a fact's number plus that of its proof, and a stretch
    uint32_t *witnesses;      // that the proofs index
    size_t stretch_count, fact_count, link_count, claim_count, proof_size;
    uint32_t witness_count;
};

// Both return the number of what they added. The fact's name is copied.
uint32_t plan_add_stretch(struct plan *plan, unsigned flags);
uint32_t plan_add_fact(struct plan *plan, uint32_t function, struct fact fact);

void plan_link(struct plan *plan, uint32_t from, uint32_t to);
// Proof 0 or 1 of the fact holds if this stretch was reached, or another that is named for it.
void plan_prove(struct plan *plan, uint32_t fact, unsigned proof, uint32_t stretch);

// Gives stretches their witnesses, and facts their proofs.
void plan_solve(struct plan *plan);

// Appends the facts of the functions that can be entered. `file_number` turns the file of a fact
// into one of the record.
void plan_encode(const struct plan *plan, uint32_t (*file_number)(uint32_t file, void *context),
                 void *context, struct buffer *out);
void plan_free(struct plan *plan);

#endif
