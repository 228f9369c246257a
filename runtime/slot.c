#include "runtime/slot.h"
#include "runtime/hash.h"
#include "runtime/image.h"
#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/system.h"

#include <sys/file.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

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

struct path slot_path;
static struct image image;
static uint64_t key;

enum claim { CLAIMED, NOT_FREE, CANNOT_MAP };

bool slot_can_map(void) {
    uintptr_t bits = 0;
    for (struct region region = {0}; next_region(&region);)
        bits |= (uintptr_t)region.begin | region.size;
    return !(bits & (getauxval(AT_PAGESZ) - 1));
}

static bool map_regions(int file) {
    // The value area is mapped as if it were the region before the first.
    void *begin = module.value_area;
    size_t size = module.value_area_size;
    size_t offset = -size;
    for (struct region region = {0};;
         begin = region.begin, size = region.size, offset = region.offset) {
        if (size && !map_memory(begin, size, MAP_FIXED | (file < 0 ? MAP_PRIVATE : MAP_SHARED),
                                file, image.live_offset + offset))
            return false;
        if (!next_region(&region))
            return true;
    }
}

void slot_detach(void) {
    map_regions(-1);
}

static uint64_t pid_namespace(void) {
    struct stat status;
    return system_call(SYS_STATUS_AT, AT_FDCWD, "/proc/self/ns/pid", &status, 0) ? 0
                                                                                 : status.st_ino;
}

static bool lock(int file) {
    return !system_call(SYS_flock, file, LOCK_EX | LOCK_NB);
}

static bool owner_is_gone(uint32_t owner) {
    if (slot_state.pid_namespace != pid_namespace())
        return false;
    // This process may have had the slot before an exec or a dlclose.
    if (owner == image.state.owner_pid)
        return slot_state.owner_image != image.state.owner_image;
    return system_call(SYS_getpgid, owner) == -ESRCH;
}

// The slot is mapped before it is known to be free, which saves a system call to read its state.
static enum claim claim_file(int file, bool is_new) {
    struct stat status;
    if (file_status(file, &status) || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size < image.live_offset + module.live_size)
        return NOT_FREE;
    if (!map_regions(file)) {
        // The kernel may have removed the old mapping before it failed.
        slot_detach();
        return CANNOT_MAP;
    }
    if (slot_state.identity != module.identity ||
        slot_state.file_size != (uint64_t)status.st_size) {
        slot_detach();
        return NOT_FREE;
    }
    uint32_t owner = __atomic_load_n(&slot_state.owner_pid, __ATOMIC_ACQUIRE);
    if (!is_new && !(slot_state.lock_device ? slot_state.lock_device == status.st_dev && lock(file)
                                            : owner_is_gone(owner)))
        return NOT_FREE;
    if (!__sync_bool_compare_and_swap(&slot_state.owner_pid, owner, image.state.owner_pid))
        return NOT_FREE;
    slot_state.owner_image = image.state.owner_image;
    return CLAIMED;
}

// Decides how a new slot is claimed, from what is known of its file system.
static void choose_claim(int file) {
    // On these, a mapping keeps an flock alive: ext4, tmpfs, XFS, Btrfs and F2FS.
    static const uint32_t locking[] = {0xef53, 0x01021994, 0x58465342, 0x9123683e, 0xf2f52010};
    // These are at least local, so a process id means something: overlayfs and ZFS.
    const uint32_t overlay = 0x794c7630, zfs = 0x2fc12fc1;
    struct statfs system;
    struct stat status;
    system.f_type = 0;
#ifdef __LP64__
    system_call(SYS_fstatfs, file, &system);
#else
    system_call(SYS_fstatfs64, file, sizeof system, &system);
#endif
    uint32_t type = (uint32_t)system.f_type;
    bool is_local = type == overlay || type == zfs;
    for (size_t i = 0; i < sizeof locking / sizeof *locking; i++) {
        if (type == locking[i]) {
            is_local = true;
            if (!file_status(file, &status) && lock(file))
                image.state.lock_device = status.st_dev;
        }
    }
    if (!image.state.lock_device && !(is_local && image.state.pid_namespace))
        image.state.flags = SLOT_SINGLE_OWNER;
}

// A slot that is never claimed again is named by its id, where no search will find it.
static void name_slot(unsigned index, bool by_id) {
    if (ordinary_name_slot(&slot_path, index))
        return;
    path_set(&slot_path, place.folder.text);
    path_add_hex(&slot_path, key);
    path_add_byte(&slot_path, '-');
    if (by_id)
        path_add_hex(&slot_path, image.id);
    else
        path_add_decimal(&slot_path, index);
    path_add(&slot_path, SLOT_SUFFIX);
}

static void describe_new_slot(void) {
    static struct path module_path;
    if (!module_path.size)
        place_module_path(&module_path);
    image.module_path = module_path.text;
    image.module_path_size = module_path.size;
    image.id = random_id() ^ module.identity;
    image.state.pid_namespace = pid_namespace();
    image.state.lock_device = 0;
    image.state.flags = 0;
    image_measure(&image);
}

// Tries the names from `index` on.
static int publish(unsigned index, bool by_id) {
    int error;
    do
        name_slot(index++, by_id);
    while ((error = output_publish(&slot_path, false)) == -EEXIST);
    return error;
}

static bool claim_new(unsigned index, bool fresh) {
    describe_new_slot();
    int file = output_open(&slot_path);
    choose_claim(file);
    image.blank = true;
    image_write(&output, &image);
    bool claimed = !publish(index, fresh || image.state.flags) && claim_file(file, true) == CLAIMED;
    output_close();
    return claimed;
}

// The label, and under `run` the host, are in the folder's name.
static void prepare(bool forked) {
    struct utsname host;
    host.nodename[0] = 0;
    if (!place.under_run)
        system_call(SYS_uname, &host);
    path_set(&slot_path, host.nodename);
    size_t page = getauxval(AT_PAGESZ);
    uint32_t user = forked ? (uint32_t)system_call(SYS_geteuid) : (uint32_t)getauxval(AT_EUID);
    key = hash_memory(module.identity + ((uint64_t)user << 32) + page, slot_path.text,
                      slot_path.size);
    image_place(&image, PATH_LIMIT, page);
    image.state.identity = module.identity;
    image.state.owner_pid = (uint32_t)system_call(SYS_getpid);
    image.state.owner_image = process_image();
    image.state.started = image.state.finished = 0;
}

bool slot_claim(bool fresh, bool forked) {
    prepare(forked);
    for (unsigned index = 0;; index++) {
        name_slot(index, false);
        int file = fresh ? -ENOENT : open_file(slot_path.text, O_RDWR);
        struct stat status;
        if (file >= 0) {
            enum claim claim = claim_file(file, false);
            close_file(file);
            if (claim != NOT_FREE)
                return claim == CLAIMED;
        } else if (file == -ENOENT || path_status(slot_path.text, &status)) {
            return claim_new(index, fresh);
        }
    }
}

int slot_write(bool first, bool finished) {
    if (first) {
        prepare(true);
        describe_new_slot();
        name_slot(0, true);
    }
    image.blank = false;
    image.state.flags = slot_state.flags | SLOT_WRITTEN_AT_EXIT;
    image.state.started = 1;
    image.state.finished = finished;
    if (finished)
        image.state.owner_image = 0;
    output_open(&slot_path);
    image_write(&output, &image);
    int error = first ? publish(0, true) : output_publish(&slot_path, true);
    output_close();
    return error;
}
