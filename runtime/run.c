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

static bool has_early_counts(void) {
    uint64_t bits = 0;
    for (struct region region = {0}; next_region(&region);) {
        const uint64_t *live = (const uint64_t *)region.begin;
        for (size_t i = 0; i < region.size / 8; i++)
            bits |= live[i];
    }
    return bits;
}

// Adding may have made a witness 2, and must never make it overflow.
static void add_early_counts(void) {
    counts_apply(COUNTS_ADD, counts.kept);
    for (const struct descriptor *unit = NULL; (unit = next_descriptor(unit));) {
        uint8_t *witnesses = (uint8_t *)follow(&unit->witnesses);
        for (uint32_t i = 0; i < unit->witness_count; i++)
            if (witnesses[i] > 1)
                witnesses[i] = 1;
    }
}

static bool is_on_slot(void) {
    return slot_state.identity == module.identity;
}

// Counts from before the start, such as an ifunc resolver's, wait in counts.kept meanwhile.
static void map_slot(bool forked, bool early) {
    bool needs_share = run.exports || place.api_is_used || early;
    bool fresh =
        (needs_share && module.has_bits) || module.byte_counters || ORDINARY_NEEDS_FRESH_SLOT;
    if (early)
        counts_apply(COUNTS_SAVE, counts.kept);
    counts.sharing = !slot_claim(fresh, forked);
    // Only a fork child, which was on a slot already, stays on one that it does not own.
    if (counts.sharing && run.storage != MAPPED && is_on_slot())
        slot_detach();
    if (!is_on_slot()) {
        counts.sharing = false;
        if (early)
            counts_apply(COUNTS_RESTORE, counts.kept);
        return;
    }
    if (counts.sharing)
        __atomic_fetch_or(&slot_state.flags, SLOT_SHARED, __ATOMIC_RELAXED);
    counts.mixed = __atomic_fetch_add(&slot_state.started, 1, __ATOMIC_RELAXED) && !counts.origin;
    if (counts.origin)
        counts_apply(COUNTS_SAVE, counts.origin);
    if (early && !module.byte_counters)
        add_early_counts();
}

static int write_slot(bool first, bool finished) {
    int error = slot_write(first, finished);
    if (error) {
        report_failure(&slot_path, error, true);
        if (first)
            run.storage = UNSAVED;
    }
    return error;
}

static void make_snapshots(void) {
    if (!counts.origin &&
        (counts.origin = map_memory(NULL, 2 * module.live_size, MAP_PRIVATE, -1, 0)))
        counts.kept = counts.origin + module.live_size / 8;
}

static void begin_run(bool forked) {
    bool early = module.byte_counters || (!forked && has_early_counts());
    if (run.exports || place.api_is_used || early)
        make_snapshots();
    if (!run.manual && slot_can_map() && (!early || counts.kept))
        map_slot(forked, early);

    bool mapped = is_on_slot();
    for (size_t i = 0; counts.origin && counts.kept && i < module.live_size / 8; i++)
        counts.kept[i] = counts.origin[i] = mapped ? counts.origin[i] : 0;
    counts.exported = counts.origin;
    run.storage = mapped ? MAPPED : UNMAPPED;
    if (!mapped) {
        counts.mixed = false;
        if (forked && !module.byte_counters)
            counts_apply(COUNTS_RESTORE, NULL);
        // Until it is finished, this slot is the evidence that the run's counts are missing.
        if (run.manual)
            run.storage = UNSAVED;
        else
            write_slot(true, false);
    }
    if (module.values->start)
        module.values->start(forked);
}

static void after_fork(void) {
    run.forked = true;
    run.busy = counts.dumped = false;
    if (run.storage > ENDED)
        begin_run(true);
}

void run_survey(void) {
    if (module.state)
        return;
    place_find_module();
    module.build_id = place.build_id;
    module.build_id_size = place.build_id_size;
    module.state = &slot_state;
    module.values = &value_hooks;
    if (module.values->survey)
        module.values->survey();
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

static int save(bool exports, bool finished) {
    int error = 0;
    if (run.storage == UNMAPPED || (run.storage == UNSAVED && run.manual)) {
        bool first = run.storage == UNSAVED;
        run.storage = UNMAPPED;
        error = write_slot(first, finished || run.manual);
    }
    // A process that shares its slot leaves the copying to the owner.
    if (exports && !counts.dumped && !counts.sharing && !ORDINARY_IS_SLOT) {
        int failure = -ENOMEM;
        if (!counts.mixed)
            failure = ordinary_write(run.destination_named || run.storage == UNSAVED);
        error = failure ? failure : error;
    }
    if (module.values->save)
        module.values->save();
    return error;
}

// Threads take turns. The wait is bounded, since a signal handler may have interrupted the holder.
static bool take_turn(void) {
    for (int attempt = 0; attempt < LOCK_PAUSES; attempt++) {
        if (!__atomic_exchange_n(&run.busy, true, __ATOMIC_ACQUIRE))
            return true;
        pause_briefly();
    }
    return false;
}

int run_control(enum run_request request) {
    // A library's constructor may ask before this module's hook has run.
    if (request != RUN_FLUSH && !has_hook)
        run_start(true);
    if (run.storage <= ENDED)
        return 0;
    if (!take_turn())
        return -EBUSY;
    // On a slot that held no earlier run, it is not too late.
    if (request != RUN_FLUSH && !counts.mixed)
        make_snapshots();
    int error = 0;
    if (request == RUN_RESET) {
        counts_reset();
    } else if (!counts.dumped) {
        error = save(request != RUN_FLUSH || run.exports, false);
        counts_apply(COUNTS_SAVE, counts.kept);
        counts.exported = counts.kept;
        counts.dumped = request == RUN_DUMP;
    }
    __atomic_store_n(&run.busy, false, __ATOMIC_RELEASE);
    return error;
}

static void end_run(void *unused) {
    (void)unused;
    if (run.storage <= ENDED || !take_turn())
        return;
    save(run.exports, true);
    if (run.storage == MAPPED) {
        __atomic_fetch_add(&slot_state.finished, 1, __ATOMIC_RELAXED);
        if (!counts.sharing)
            slot_state.owner_image = 0;
    }
    if (!place.is_program && counts.origin) {
        system_call(SYS_munmap, counts.origin, 2 * module.live_size);
        counts.exported = counts.origin = counts.kept = NULL;
        counts.mixed = true;
    }
    run.storage = ENDED;
    run.busy = false;
}

int __cxa_atexit(void (*function)(void *), void *argument, void *dso);

void run_finish(void) {
    // Libraries' destructors come later, and may call the program. A handler that is added now
    // runs after them.
    if (!place.is_program || __cxa_atexit(end_run, NULL, NULL))
        end_run(NULL);
}
