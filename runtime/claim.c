#include "runtime/claim.h"
#include "runtime/file.h"

#include <sys/statfs.h>

#if defined(__x86_64__) || defined(__i386__) || defined(__s390x__) || defined(__riscv)
#define LARGEST_PAGE "4096"
#else
#define LARGEST_PAGE "65536"
#endif

// The runtime is linked last, so these pieces end their sections. They also align the starts.
_Static_assert(sizeof(struct slot_state) == 64, "the size that is reserved below");
SECTION_PIECE(COUNTER_SECTION, "aw", 1,
              ".balign 8\n.globl " SYMBOL_PREFIX "slot_state\n.hidden " SYMBOL_PREFIX
              "slot_state\n" SYMBOL_PREFIX "slot_state: .zero 64");
SECTION_PIECE(COUNTER_SECTION, "aw", 2, ".balign " LARGEST_PAGE);
#if HAS_BITMAP
SECTION_PIECE(BITMAP_SECTION, "aw", 2, ".balign " LARGEST_PAGE);
#endif

static bool map_part(void *begin, size_t size, int file, size_t offset) {
    int flags = MAP_FIXED | (file < 0 ? MAP_PRIVATE : MAP_SHARED);
    return !size || map_memory(begin, size, flags, file, file < 0 ? 0 : offset);
}

// The value area lies just before the regions in the file.
static bool map_regions(int file, size_t offset) {
    if (!map_part(module.value_area, module.value_area_size, file, offset - module.value_area_size))
        return false;
    struct region region;
    for (region.begin = NULL; next_region(&region);)
        if (!map_part(region.begin, region.size, file, offset + region.offset))
            return false;
    return true;
}

void detach_regions(void) {
    map_regions(-1, 0);
}

uint64_t pid_namespace(void) {
    struct stat status;
    int error = status_at(AT_FDCWD, "/proc/self/ns/pid", 0, &status);
    return error && error != NOT_A_REGULAR_FILE ? 0 : status.st_ino;
}

// Whether the slot that is mapped has no owner. If a lock tells that, it is taken.
static bool is_free(int file, dev_t device, uint32_t owner, const struct slot_state *own) {
    // Only with %c do these have a name that a search finds.
    if (slot_state.flags & (SLOT_SINGLE_OWNER | SLOT_WRITTEN_AT_EXIT))
        return false;
    if (slot_state.lock_device)
        return slot_state.lock_device == device && !lock_file(file);
    if (slot_state.pid_namespace != pid_namespace())
        return false;
    // This process may have had the slot before an exec or a dlclose.
    if (owner == own->owner_pid)
        return slot_state.owner_image != own->owner_image;
    return system_call(SYS_getpgid, owner) == -ESRCH;
}

// The slot is mapped before it is known to be free, which saves a system call to read its state.
enum claim claim_file(int file, const struct image *image, bool is_new) {
    struct stat status;
    if (file_status(file, &status))
        return NOT_FREE;
    uint64_t size = (uint64_t)status.st_size;
    if (size < image->live_offset + module.live_size)
        return NOT_FREE;
    bool is_mapped = map_regions(file, image->live_offset);
    // The kernel may have removed the old mapping before it failed.
    if (!is_mapped || slot_state.identity != module.identity || slot_state.file_size != size) {
        detach_regions();
        return is_mapped ? NOT_FREE : CANNOT_MAP;
    }
    uint32_t owner = __atomic_load_n(&slot_state.owner_pid, __ATOMIC_ACQUIRE);
    if (!is_new && !is_free(file, status.st_dev, owner, &image->state))
        return NOT_FREE;
    if (!__sync_bool_compare_and_swap(&slot_state.owner_pid, owner, image->state.owner_pid))
        return NOT_FREE;
    slot_state.owner_image = image->state.owner_image;
    return CLAIMED;
}

enum file_system {
    KEEPS_LOCKS, // local, and a mapping keeps an flock alive
    LOCAL,       // so a process id means something
    UNKNOWN,
};

static enum file_system file_system_of(int file) {
    struct statfs system;
#ifdef SYS_fstatfs64
    long error = system_call(SYS_fstatfs64, file, sizeof system, &system);
#else
    long error = system_call(SYS_fstatfs, file, &system);
#endif
    switch (error ? 0 : (uint32_t)system.f_type) {
    case 0xef53:     // ext4
    case 0x01021994: // tmpfs
    case 0x58465342: // XFS
    case 0x9123683e: // Btrfs
    case 0xf2f52010: // F2FS
        return KEEPS_LOCKS;
    case 0x794c7630: // overlayfs
    case 0x2fc12fc1: // ZFS
        return LOCAL;
    default:
        return UNKNOWN;
    }
}

void claim_choose_method(int file, struct slot_state *state) {
    enum file_system kind = file_system_of(file);
    struct stat status;
    if (kind == KEEPS_LOCKS && !file_status(file, &status) && !lock_file(file))
        state->lock_device = status.st_dev;
    else if (kind == UNKNOWN || !state->pid_namespace)
        state->flags |= SLOT_SINGLE_OWNER;
}
