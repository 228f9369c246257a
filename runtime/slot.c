#include "runtime/slot.h"
#include "runtime/hash.h"
#include "runtime/image.h"
#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/system.h"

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

struct path slot_path;
static struct image the_image = {.header = {SLOT_HEADER_START}};
static uint64_t key;

enum claim { CLAIMED, NOT_FREE, CANNOT_MAP };

OUT_OF_LINE static bool map_regions(int file) {
    // The value area is mapped as if it were the region before the first.
    struct region region;
    void *begin = module.value_area;
    region.begin = NULL;
    region.size = module.value_area_size;
    region.offset = -region.size;
    while (!region.size ||
           map_memory(begin, region.size, MAP_FIXED | (file < 0 ? MAP_PRIVATE : MAP_SHARED), file,
                      the_image.live_offset + region.offset)) {
        if (!next_region(&region))
            return true;
        begin = region.begin;
    }
    return false;
}

void slot_detach(void) {
    map_regions(-1);
}

OUT_OF_LINE static uint64_t pid_namespace(void) {
    int error = status_at(AT_FDCWD, "/proc/self/ns/pid", 0);
    return error && error != NOT_A_REGULAR_FILE ? 0 : last_status.st_ino;
}

// last_status must be the file's.
static bool is_free(int file, const struct slot_state *found, const struct slot_state *own,
                    uint32_t owner) {
    // Only with %c do these have a name that a search finds.
    if (FOR_CLANG && found->flags & (SLOT_SINGLE_OWNER | SLOT_WRITTEN_AT_EXIT))
        return false;
    if (found->lock_device)
        return found->lock_device == last_status.st_dev && !lock_file(file);
    if (found->pid_namespace != pid_namespace())
        return false;
    // This process may have had the slot before an exec or a dlclose.
    if (owner == own->owner_pid)
        return found->owner_image != own->owner_image;
    return system_call(SYS_getpgid, owner) == -ESRCH;
}

// The slot is mapped before it is known to be free, which saves a system call to read its state.
OUT_OF_LINE static enum claim claim_file(int file, bool is_new) {
    const struct image *image = IN_REGISTER(the_image);
    struct slot_state *found = IN_REGISTER(slot_state);
    if (file_status(file))
        return NOT_FREE;
    uint64_t size = (uint64_t)last_status.st_size;
    if (size < image->live_offset + module.live_size)
        return NOT_FREE;
    bool is_mapped = map_regions(file);
    // The kernel may have removed the old mapping before it failed.
    if (!is_mapped || found->identity != module.identity || found->file_size != size) {
        slot_detach();
        return is_mapped ? NOT_FREE : CANNOT_MAP;
    }
    uint32_t owner = __atomic_load_n(&found->owner_pid, __ATOMIC_ACQUIRE);
    if (!(is_new || is_free(file, found, &image->state, owner)) ||
        !__sync_bool_compare_and_swap(&found->owner_pid, owner, image->state.owner_pid))
        return NOT_FREE;
    found->owner_image = image->state.owner_image;
    return CLAIMED;
}

// Decides how a new slot is claimed, from what is known of its file system.
static void choose_claim(int file, struct slot_state *state) {
    // On all of these a process id means something. On ext4, tmpfs, XFS, Btrfs and F2FS, but not on
    // overlayfs and ZFS, a mapping also keeps an flock alive.
    static const uint32_t local[] = {0xef53,     0x01021994, 0x58465342, 0x9123683e,
                                     0xf2f52010, 0x794c7630, 0x2fc12fc1};
    enum { LOCKING = 5, LOCAL = sizeof local / sizeof *local };
    static struct statfs system;
    system.f_type = 0;
#ifdef __LP64__
    system_call(SYS_fstatfs, file, &system);
#else
    system_call(SYS_fstatfs64, file, sizeof system, &system);
#endif
    unsigned kind = 0;
    while (kind < LOCAL && local[kind] != (uint32_t)system.f_type)
        kind++;
    if (kind < LOCKING && !file_status(file) && !lock_file(file))
        state->lock_device = last_status.st_dev;
    else if (kind == LOCAL || !state->pid_namespace)
        state->flags = SLOT_SINGLE_OWNER;
}

// A slot that is never claimed again is named by its id, where no search will find it.
OUT_OF_LINE static void name_slot(unsigned index, bool by_id) {
    struct path *path = IN_REGISTER(slot_path);
    if (ordinary_name_slot(path, index))
        return;
    path_set(path, place.folder.text);
    path_add_hex(path, key, 16);
    path_add_byte(path, '-');
    if (by_id)
        path_add_hex(path, the_image.header.id + index, 16);
    else
        path_add_decimal(path, index);
    path_add(path, SLOT_SUFFIX);
}

// Starts the file of a slot, which is a new one if `is_new`.
OUT_OF_LINE static int open_slot(struct image *image, bool is_new) {
    static struct path module_path;
    if (is_new) {
        if (!module_path.size)
            place_module_path(&module_path);
        image->module_path = module_path.text;
        image->header.module_path.size = module_path.size;
        image->header.id = random_id() ^ module.identity;
        image->state.pid_namespace = pid_namespace();
        image->state.lock_device = 0;
        image_measure(image);
        name_slot(0, true);
    }
    return output_open(&slot_path);
}

// Tries the names from `index` on.
OUT_OF_LINE static int publish(unsigned index, bool by_id) {
    int error;
    do
        name_slot(index++, by_id);
    while ((error = output_publish(&slot_path, false)) == -EEXIST);
    return error;
}

static bool claim_new(unsigned index, bool fresh) {
    struct image *image = IN_REGISTER(the_image);
    int file = open_slot(image, true);
    image->blank = true;
    image->state.flags = 0;
    image->state.started = image->state.finished = 0;
    choose_claim(file, &image->state);
    image_write(&output, image);
    bool claimed =
        !publish(index, fresh || image->state.flags) && claim_file(file, true) == CLAIMED;
    output_close();
    return claimed;
}

bool slot_prepare(bool forked) {
    struct image *image = IN_REGISTER(the_image);
    size_t page = getauxval(AT_PAGESZ);
    uint32_t user = forked ? (uint32_t)system_call(SYS_geteuid) : (uint32_t)getauxval(AT_EUID);
    key = module.identity + ((uint64_t)user << 32) + page;
    // The label, and under `run` the host, are in the folder's name.
    if (!place.under_run)
        key = hash_memory(key, host_name(), HOST_NAME_SIZE);
    image_place(image, PATH_LIMIT, page);
    image->state.owner_pid = (uint32_t)system_call(SYS_getpid);
    image->state.owner_image = process_image();
    return !(module.region_bits & (page - 1));
}

bool slot_claim(bool fresh) {
    unsigned index = 0;
    for (; !fresh; index++) {
        name_slot(index, false);
        int file = open_file(slot_path.text, O_RDWR);
        if (file >= 0) {
            enum claim claim = claim_file(file, false);
            close_file(file);
            if (claim != NOT_FREE)
                return claim == CLAIMED;
            continue;
        }
        // Something is in the way only if it can be seen.
        int error = file == -ENOENT ? file : path_status(slot_path.text);
        if (error && error != NOT_A_REGULAR_FILE)
            break;
    }
    return claim_new(index, fresh);
}

int slot_write(bool first, bool finished) {
    struct image *image = IN_REGISTER(the_image);
    open_slot(image, first);
    image->blank = false;
    image->state.flags = slot_state.flags | SLOT_WRITTEN_AT_EXIT;
    image->state.started = 1;
    image->state.finished = finished;
    if (finished)
        image->state.owner_image = 0;
    image_write(&output, image);
    int error = first ? publish(0, true) : output_publish(&slot_path, true);
    output_close();
    return error;
}
