#include "runtime/run.h"
#include "runtime/counts.h"
#include "runtime/libc.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/slot.h"
#include "runtime/system.h"
#include "runtime/values.h"

NOTE(NOTE_CONTROL, SYMBOL_PREFIX "run_control - .");

__attribute__((weak)) struct value_hooks value_hooks;

__attribute__((weak)) bool has_hook;

struct run run;

STAND_IN bool ordinary_start(void) {
    return false;
}

STAND_IN int ordinary_write(bool loud) {
    (void)loud;
    return 0;
}

STAND_IN void ordinary_release(void) {}

STAND_IN enum ordinary_role ordinary_role(void) {
    return ORDINARY_IS_COPY;
}

// Whether there is an ordinary profile that gets a copy of the counts.
static bool has_copy(void) {
    return module.has_counters && ordinary_role() == ORDINARY_IS_COPY;
}

// Clears the seals (witness/guards.h), which the code sets again. Adding may have forged one, and
// must never overflow.
static void limit_witnesses(void) {
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        uint8_t *witness = (uint8_t *)follow(&unit->witnesses);
        for (uint32_t left = unit->witness_count; left; left--, witness++)
            if (*witness > 1)
                *witness = 1;
    }
}

static bool is_on_slot(void) {
    return slot_state.identity == module.identity;
}

static int write_slot(bool finished) {
    bool first = run.storage != UNMAPPED;
    int error = slot_write(first, finished);
    run.storage = error && first ? UNSAVED : UNMAPPED;
    return error;
}

// The origin comes first. The other two take turns as counts.frozen and counts.kept.
enum { SNAPSHOTS = 3 };

static void make_snapshots(void) {
    if (counts.origin)
        return;
    counts.origin = map_memory(NULL, SNAPSHOTS * module.live_size, MAP_PRIVATE, -1, 0);
    if (counts.origin) {
        counts.frozen = counts.origin + module.live_size / 8;
        counts.exported = counts.kept = counts.origin;
    }
}

// `needs_share` says that this run's counts must be told from those of earlier runs in the slot.
static bool claim_slot(bool needs_share) {
    // Bits cannot be subtracted, and nothing can without a snapshot.
    bool can_subtract = counts.origin && !module.has_bits;
    bool fresh = (needs_share && !can_subtract) || module.byte_counters ||
                 ordinary_role() == ORDINARY_IS_FRESH_SLOT;
    if (slot_claim(fresh))
        return true;
    // Only a fork child, which was on a slot already, stays on one that it does not own.
    if (run.storage != MAPPED && is_on_slot())
        detach_regions();
    return false;
}

// `carried` is what the counters held before they were mapped, or NULL.
static void begin_on_slot(bool is_owner, const uint64_t *carried) {
    run.storage = MAPPED;
    counts.sharing = !is_owner;
    if (counts.sharing)
        __atomic_fetch_or(&slot_state.flags, SLOT_SHARED, __ATOMIC_RELAXED);
    bool has_earlier_runs = __atomic_fetch_add(&slot_state.started, 1, __ATOMIC_RELAXED);
    counts.mixed = has_earlier_runs && !counts.origin;
    // Other optimisation gives the same units other seals, and only a build id tells the two apart.
    if (has_earlier_runs && !module.build_id_size)
        limit_witnesses();
    counts_save(counts.origin);
    // A new slot of byte counters was written with them in place.
    if (carried && !module.byte_counters) {
        counts_add(carried);
        limit_witnesses();
    }
}

static void begin_in_memory(bool forked, const uint64_t *carried) {
    run.storage = UNSAVED;
    counts.sharing = counts.mixed = false;
    // A fork child starts from zero, since its parent has the counts so far.
    if (carried || (forked && !module.byte_counters))
        counts_restore(carried);
    if (forked)
        counts_save(counts.origin);
    // Until it is finished, this slot is the evidence that the run's counts are missing.
    if (!run.manual)
        write_slot(false);
}

static void begin_run(bool forked) {
    // Counts from before the start, such as an ifunc resolver's, must be carried over.
    bool has_early_counts = module.byte_counters || (!forked && !counts_are_zero());
    bool needs_share = has_early_counts || run.exports || place.api_is_used;
    if (needs_share)
        make_snapshots();
    bool can_map = slot_prepare(forked) && !run.manual && (!has_early_counts || counts.frozen);
    uint64_t *carried = can_map && has_early_counts ? counts.frozen : NULL;
    counts_save(carried);
    bool is_owner = can_map && claim_slot(needs_share);

    counts.exported = counts.kept = counts.origin;
    if (is_on_slot())
        begin_on_slot(is_owner, carried);
    else
        begin_in_memory(forked, carried);
    if (value_hooks.start)
        value_hooks.start(forked);
}

static void after_fork(void) {
    run.forked = true;
    run.busy = counts.dumped = false;
    if (run.storage > ENDED)
        begin_run(true);
}

void run_prepare(void) {
    if (module.state)
        return;
    place_find_module();
    module.build_id = place.build_id;
    module.build_id_size = place.build_id_size;
    module.state = &slot_state;
    module.values = &value_hooks;
    if (value_hooks.prepare)
        value_hooks.prepare();
    module_describe();
}

// A library's handler must not outlive it. The end of the run sees to that, even in a library that
// has no start files, but a manual run has no end.
static void *fork_handler_owner(void) {
    if (place.is_program)
        return NULL;
    return run.manual ? (void *)MODULE_OWNER : &run;
}

bool run_start(bool manual) {
    if (run.storage != NOT_STARTED)
        return false;
    run.storage = ENDED;
    run.manual = manual;
    run_prepare();
    if (!(module.has_counters || module.has_only_witnesses) ||
        !place_find_folder(module.results_dir))
        return false;
    run.destination_named = module.has_counters && ordinary_start();
    run.exports = (run.destination_named || !place.under_run) && has_copy();
    on_fork(after_fork, fork_handler_owner());
    begin_run(false);
    return true;
}

// The counts are read once, so that what other threads add meanwhile is left for the next time.
static int export_counts(bool exports, bool is_last) {
    uint64_t *frozen = counts.frozen;
    // With no snapshot to remember what was written, only the last time is safe.
    if (!frozen && (counts.mixed || !is_last))
        return exports ? -ENOMEM : 0;
    counts_save(frozen);
    int error = exports ? ordinary_write(run.destination_named || run.storage == UNSAVED) : 0;
    // clang's one file can take these counts later. Some of GCC's may have them already.
    if (is_last || (FOR_CLANG && error))
        return error;
    uint64_t *second = counts.origin + module.live_size / 8;
    counts.frozen = frozen == second ? second + module.live_size / 8 : second;
    counts.exported = counts.kept = frozen;
    return error;
}

static int save(enum run_request request) {
    int error = 0;
    if (run.storage == UNMAPPED || (run.storage == UNSAVED && run.manual))
        error = write_slot(request == RUN_END || run.manual);
    if (!counts.dumped) {
        // A process that shares its slot leaves the copying to the owner.
        bool exports = (request > RUN_FLUSH || run.exports) && !counts.sharing && has_copy();
        int failure = export_counts(exports, request == RUN_END);
        error = failure ? failure : error;
    }
    counts.dumped = request == RUN_DUMP;
    if (value_hooks.save)
        value_hooks.save();
    return error;
}

static void end_run(void) {
    if (run.storage == MAPPED) {
        __atomic_fetch_add(&slot_state.finished, 1, __ATOMIC_RELAXED);
        if (!counts.sharing)
            slot_state.owner_image = 0;
    }
    run.storage = ENDED;
    if (place.is_program)
        return;
    // A library may be unloaded many times.
    slot_release();
    ordinary_release();
    if (counts.origin) {
        unmap_memory(counts.origin, SNAPSHOTS * module.live_size);
        counts.exported = counts.origin = counts.kept = counts.frozen = NULL;
        counts.mixed = true;
    }
}

int run_control(enum run_request request) {
    bool is_call = request > RUN_FLUSH;
    // A library's constructor may ask before this module's hook has run.
    if (is_call && !has_hook)
        run_start(true);
    // Threads take turns. The wait is bounded: a signal handler may have interrupted the holder.
    for (int left = LOCK_PAUSES; __atomic_exchange_n(&run.busy, true, __ATOMIC_ACQUIRE);) {
        if (!--left)
            return -EBUSY;
        pause_briefly();
    }
    int error = 0;
    // The run may have ended during the wait.
    if (run.storage > ENDED) {
        // On a slot that held no earlier run, it is not too late.
        if ((is_call || run.exports) && !counts.mixed)
            make_snapshots();
        if (request == RUN_RESET)
            counts_reset();
        else if (request == RUN_END || !counts.dumped)
            error = save(request);
        if (request == RUN_END)
            end_run();
    }
    __atomic_store_n(&run.busy, false, __ATOMIC_RELEASE);
    return error;
}

static void finish(void *unused) {
    (void)unused;
    run_control(RUN_END);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *dso);

void run_finish(void) {
    // Libraries' destructors come later, and may call the program. A handler that is added now
    // runs after them. musl would accept it, and never call it.
    if (!place.is_program || !is_glibc() || __cxa_atexit(finish, NULL, NULL))
        finish(NULL);
    if (!place.is_program)
        forget_fork_handlers(&run);
}
