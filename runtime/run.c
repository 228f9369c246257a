#include "runtime/run.h"
#include "runtime/counts.h"
#include "runtime/fork.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/slot.h"
#include "runtime/system.h"
#include "runtime/values.h"

NOTE(NOTE_CONTROL, SYMBOL_PREFIX "run_control - .");

__attribute__((weak)) struct value_hooks value_hooks;

__attribute__((weak)) bool has_hook;

struct run run;

// Adding may have made a witness 2, and must never make it overflow.
static void limit_witnesses(void) {
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        uint8_t *witness = (uint8_t *)follow(&unit->witnesses);
        for (uint32_t left = unit->witness_count; left; left--, witness++)
            if (*witness > 1)
                *witness = 1;
    }
}

OUT_OF_LINE static bool is_on_slot(void) {
    return slot_state.identity == module.identity;
}

OUT_OF_LINE static int write_slot(bool finished) {
    bool first = run.storage != UNMAPPED;
    int error = slot_write(first, finished);
    if (error)
        report_failure(&slot_path, error, true);
    run.storage = error && first ? UNSAVED : UNMAPPED;
    return error;
}

// The origin comes first. The other two take turns as counts.frozen and counts.kept.
enum { SNAPSHOTS = 3 };

OUT_OF_LINE static void make_snapshots(struct counts *own) {
    if (!own->origin &&
        (own->origin = map_memory(NULL, SNAPSHOTS * module.live_size, MAP_PRIVATE, -1, 0))) {
        own->frozen = own->origin + module.live_size / 8;
        own->exported = own->kept = own->origin;
    }
}

static void begin_run(bool forked) {
    struct counts *own = IN_REGISTER(counts);
    bool bytes = FOR_CLANG && module.byte_counters;
    // Counts from before the start, such as an ifunc resolver's, must be carried over.
    bool early = bytes || (!forked && counts_apply(COUNTS_SAVE, NULL));
    bool needs_share = early || run.exports || place.api_is_used;
    if (needs_share)
        make_snapshots(own);
    uint64_t *carried = NULL;
    bool claimed = false;
    if (slot_prepare(forked) && !run.manual && (!early || (carried = own->frozen))) {
        if (carried)
            counts_apply(COUNTS_SAVE, carried);
        // Bits cannot be subtracted, and nothing can without a snapshot.
        claimed = slot_claim((needs_share && (module.has_bits || !own->origin)) || bytes ||
                             ORDINARY_NEEDS_FRESH_SLOT);
        // Only a fork child, which was on a slot already, stays on one that it does not own.
        if (!claimed && run.storage != MAPPED && is_on_slot())
            slot_detach();
    }

    bool mapped = is_on_slot();
    own->sharing = own->mixed = false;
    if (mapped) {
        if (!claimed) {
            own->sharing = true;
            __atomic_fetch_or(&slot_state.flags, SLOT_SHARED, __ATOMIC_RELAXED);
        }
        if (__atomic_fetch_add(&slot_state.started, 1, __ATOMIC_RELAXED) && !own->origin)
            own->mixed = true;
    } else if (carried || (forked && !bytes)) {
        counts_apply(COUNTS_RESTORE, carried);
    }
    own->exported = own->kept = own->origin;
    if (own->origin && (mapped || forked))
        counts_apply(COUNTS_SAVE, own->origin);
    // A new slot of byte counters was written with them in place.
    if (mapped && carried && !bytes) {
        counts_apply(COUNTS_ADD, carried);
        limit_witnesses();
    }
    run.storage = mapped ? MAPPED : UNSAVED;
    // Until it is finished, this slot is the evidence that the run's counts are missing.
    if (!mapped && !run.manual)
        write_slot(false);
    if (value_hooks.start)
        value_hooks.start(forked);
}

static void after_fork(void) {
    run.forked = true;
    run.busy = counts.dumped = false;
    if (run.storage > ENDED)
        begin_run(true);
}

OUT_OF_LINE void run_survey(void) {
    struct module *own = IN_REGISTER(module);
    if (own->state)
        return;
    place_find_module();
    own->build_id = place.build_id;
    own->build_id_size = place.build_id_size;
    own->state = &slot_state;
    own->values = &value_hooks;
    if (value_hooks.survey)
        value_hooks.survey();
    module_survey();
}

bool run_start(bool manual) {
    if (run.storage != NOT_STARTED)
        return false;
    run.storage = ENDED;
    run.manual = manual;
    run_survey();
    if (!module.has_counters || !place_find_folder(module.results_dir))
        return false;
    run.destination_named = ordinary_start();
    run.exports = (run.destination_named || !place.under_run) && !ORDINARY_IS_SLOT;
    on_fork(after_fork, !place.is_program);
    begin_run(false);
    return true;
}

// The counts are read once, so that what other threads add meanwhile is left for the next time.
static int export_counts(struct counts *own, bool exports, bool is_last) {
    uint64_t *frozen = own->frozen;
    // With no snapshot to remember what was written, only the last time is safe.
    if (!frozen && (own->mixed || !is_last))
        return exports ? -ENOMEM : 0;
    if (frozen)
        counts_apply(COUNTS_SAVE, frozen);
    int error = exports ? ordinary_write(run.destination_named || run.storage == UNSAVED) : 0;
    // clang's one file can take these counts later. Some of GCC's may have them already.
    if (is_last || (FOR_CLANG && error))
        return error;
    uint64_t *second = own->origin + module.live_size / 8;
    own->frozen = frozen == second ? second + module.live_size / 8 : second;
    own->exported = own->kept = frozen;
    return error;
}

static int save(struct counts *own, enum run_request request) {
    int error = 0;
    if (run.storage == UNMAPPED || (run.storage == UNSAVED && run.manual))
        error = write_slot(request == RUN_END || run.manual);
    if (!own->dumped) {
        // A process that shares its slot leaves the copying to the owner.
        bool exports = (request > RUN_FLUSH || run.exports) && !own->sharing && !ORDINARY_IS_SLOT;
        int failure = export_counts(own, exports, request == RUN_END);
        error = failure ? failure : error;
    }
    own->dumped = request == RUN_DUMP;
    if (value_hooks.save)
        value_hooks.save();
    return error;
}

static void end_run(struct counts *own) {
    if (run.storage == MAPPED) {
        __atomic_fetch_add(&slot_state.finished, 1, __ATOMIC_RELAXED);
        if (!own->sharing)
            slot_state.owner_image = 0;
    }
    run.storage = ENDED;
    if (!place.is_program && own->origin) {
        unmap_memory(own->origin, SNAPSHOTS * module.live_size);
        own->exported = own->origin = own->kept = NULL;
        own->mixed = true;
    }
}

int run_control(enum run_request request) {
    struct counts *own = IN_REGISTER(counts);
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
        if ((is_call || run.exports) && !own->mixed)
            make_snapshots(own);
        if (request == RUN_RESET)
            counts_reset();
        else if (request == RUN_END || !own->dumped)
            error = save(own, request);
        if (request == RUN_END)
            end_run(own);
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
    // runs after them.
    if (!place.is_program || __cxa_atexit(finish, NULL, NULL))
        finish(NULL);
}
