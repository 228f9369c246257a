// The slot: the file that a module's counters are mapped onto, and all else that the runtime and
// the command agree on. docs/runtime.md has the reasons.
//
// Integers are in the target's byte order, which `version` reveals. Layouts do not depend on the
// word size. A GCC slot (a journal) starts with its slot_header. A clang slot is a valid raw
// profile, whose slot_header starts the padding between the data records and the counters.
// Under either compiler, a module that has only witnesses gives a journal of SLOT_FAMILY_GCOV, and
// firmware one of its own: see format/firmware.h.
//
// A process may die at any moment, so its slot must be readable with no last step. It adds to
// `started` when it takes the slot, and to `finished` at a clean exit. With 3 started, 2 finished
// and no live owner, a reader knows that one run was cut short, and that the counters hold all
// three.
#ifndef PROFCTL_FORMAT_SLOT_H
#define PROFCTL_FORMAT_SLOT_H

#include "format/hash.h"

#define SLOT_MAGIC "profslot"
#define SLOT_VERSION 1
#define SLOT_SIZE_LIMIT (UINT64_C(1) << 36)

// A slot is RESULTS/live/[SESSION/]KEY-INDEX.SUFFIX. It is written under another name, which ends
// in SLOT_TEMPORARY_SUFFIX, and never changes its size. Temporary files hold no results.
#define SLOT_FOLDER "live"
#define SLOT_GCOV_SUFFIX ".journal"
#define SLOT_LLVM_SUFFIX ".slot" // so that a merge of every *.profraw counts nothing twice
#define SLOT_TEMPORARY_SUFFIX ".tmp"

// Under hook=always, a module with no counters writes NAME-ID.empty.profraw, or NAME-ID.empty.gcda
// and .gcno, in the same folder. NAME is its file's name, and ID is marker_id() in 16 hex digits.
#define MARKER_INFIX ".empty"

#define RESULTS_DIR_VARIABLE "PROFCTL_DIR"
// Names SESSION, which must be unique to the host and the label. When it is set, programs write no
// ordinary profile, unless LLVM_PROFILE_FILE, GCOV_PREFIX or a call of the API asks for one.
#define SESSION_VARIABLE "PROFCTL_RUN"
// A hidden string that an object on the link line may define. It outranks the descriptors' copy.
#define RESULTS_DIR_SYMBOL "__profctl_results_dir"
// Linking with -u and this name is all that hook=always adds.
#define MARKER_HOOK_SYMBOL "__profctl_marker_hook"

// A program that loses counts says so in one line, "PATH: CAUSE\n", cut to fit an entry with a NUL.
// It takes the first entry of RESULTS/losses that starts with a NUL; the command fills that file
// with zeros beforehand, with mode 0666. Failing that, it sends the line to the abstract Unix
// datagram socket that the variable names (a NUL, then the value, with no terminator).
#define LOSS_FILE "losses"
#define LOSS_SOCKET_VARIABLE "PROFCTL_LOSS"
enum { LOSS_ENTRY_SIZE = 512, LOSS_ENTRY_COUNT = 64 };

enum { SLOT_FAMILY_GCOV = 1, SLOT_FAMILY_LLVM = 2, SLOT_FAMILY_FIRMWARE = 3 };

// Marks a char array that a string fills with no room for its NUL.
#if __has_attribute(nonstring)
#define UNTERMINATED __attribute__((nonstring))
#else
#define UNTERMINATED
#endif

// Bytes of the file.
struct slot_extent {
    uint64_t offset, size;
};

// Never changes.
struct slot_header {
    char magic[8] UNTERMINATED;
    uint32_t version, family;
    uint64_t id;       // random, so that copies of a slot count once
    uint64_t identity; // of the module; slots that share it have the same descriptors and regions
    uint64_t file_size;
    uint64_t state_offset;          // of the slot_state
    struct slot_extent regions;     // an array of slot_region
    struct slot_extent descriptors; // the module's descriptor section, unchanged
    struct slot_extent build_id;    // may be empty
    struct slot_extent module_path; // with no NUL; of the process that made the slot
    struct slot_extent values;      // format/values.h; may be empty
};

// Live memory and its place in the file. Positions count from the start of the descriptor section:
// a relative pointer at byte N of that section, with the value V, points to position N + V.
struct slot_region {
    int64_t position;
    uint64_t offset, size;
};

enum {
    // Processes counted here at the same time, or a reset was incomplete: counts are approximate.
    SLOT_SHARED = 1,
    // Not mapped: one process owns it, and replaces it at exit. Until `finished` is 1, that
    // process's counts are missing, and once it is dead they are lost.
    SLOT_WRITTEN_AT_EXIT = 2,
    // Never claimed again, since the file system cannot be trusted with a claim.
    SLOT_SINGLE_OWNER = 4,
    // Some values were dropped for lack of room.
    SLOT_VALUES_LOST = 8,
};

// Lies among the counters, and changes with them.
struct slot_state {
    uint64_t identity; // repeats the header's
    // If not 0, the st_dev on which an owner holds an exclusive flock for as long as it counts.
    // If 0, the owner counts until `owner_pid` is gone from `pid_namespace`.
    uint64_t lock_device;
    uint64_t pid_namespace; // st_ino of /proc/self/ns/pid, or 0 if unknown
    uint64_t owner_image;   // differs after an exec; 0 once the owner has finished
    // Aligned even on i686, since processes that share a slot add to them atomically.
    __attribute__((aligned(8))) uint64_t started,
        finished; // runs; the difference is still running or was cut short
    uint32_t owner_pid;
    uint32_t flags;
    uint64_t file_size; // repeats the header's, so that a claim need not read that
};

// From the module's build id or, if it has none, its canonical path.
static inline uint64_t marker_id(const void *build_id_or_path, size_t size) {
    return hash_bytes(0, build_id_or_path, size);
}

#endif
