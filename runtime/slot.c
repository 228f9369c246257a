// A module's slots are numbered from 0, and a process takes one that is free or adds the next.
//
// If each process tried them all, 1,000 that are alive at once would make 500,000 tries. So a
// process tries the first few, finds the last number by bisection, and tries an even sample of the
// rest. With 100 slots, it tries 0 to 7, and then for instance 11, 16, 22, ... 97. It can miss a
// free slot, which costs one more file and no count.
#include "runtime/slot.h"
#include "runtime/ordinary.h"
#include "runtime/output.h"
#include "runtime/place.h"

#include <sys/auxv.h>
#include <sys/utsname.h>

enum { FIRST_SLOTS = 8, SAMPLE_SIZE = 16 };

// What a slot of this module holds, with this process as its owner.
static struct image image = {.header = {SLOT_HEADER_START}};
static uint64_t key;
static struct path module_path; // empty until the first new slot

// A slot that is never claimed again is named by its id, where no search will find it.
struct slot_name {
    unsigned index;
    bool by_id;
};
static struct slot_name created; // of the last slot that this process made

STAND_IN const struct path *ordinary_slot_path(unsigned index) {
    (void)index;
    return NULL;
}

// The path lasts until the next call.
static const struct path *path_of(struct slot_name name) {
    const struct path *users_choice = ordinary_slot_path(name.index);
    if (users_choice)
        return users_choice;
    struct path *path = place_name_file();
    path_add_hex(path, key, 16);
    path_add_byte(path, '-');
    if (name.by_id)
        path_add_hex(path, image.header.id + name.index, 16);
    else
        path_add_decimal(path, name.index);
    path_add(path, slot_is_raw_profile() ? SLOT_LLVM_SUFFIX : SLOT_GCOV_SUFFIX);
    return path;
}

// Given a name that is in use, returns the unused one that ends its series.
static struct slot_name next_unused(struct slot_name used) {
    unsigned step = 1;
    for (; path_exists(path_of((struct slot_name){used.index + step, used.by_id})); step *= 2)
        used.index += step;
    for (step /= 2; step; step /= 2)
        if (path_exists(path_of((struct slot_name){used.index + step, used.by_id})))
            used.index += step;
    return (struct slot_name){used.index + 1, used.by_id};
}

static void describe_new_slot(void) {
    if (!module_path.size)
        place_module_path(&module_path);
    image.module_path = module_path.text;
    image.header.module_path.size = module_path.size;
    image.header.id = random_id() ^ module.identity;
    image.state.pid_namespace = pid_namespace();
    image.state.lock_device = 0;
    image_measure(&image);
}

// Gives a new slot the name in `created`, or a later one if another process was quicker.
static int publish(struct output *output) {
    int error;
    while ((error = output_publish(output, path_of(created))) == -EEXIST)
        created = next_unused(created);
    if (error != -ENOLCK)
        return error;
    // No other process wants a name that has the id in it.
    created.by_id = true;
    return output_replace(output, path_of(created));
}

static bool claim_new(struct slot_name name) {
    describe_new_slot();
    struct output output;
    output_open(&output, path_of(name));
    image.blank = true;
    image.state.flags = 0;
    image.state.started = image.state.finished = 0;
    claim_choose_method(output.file.descriptor, &image.state);
    image_write(&output.sink, &image);
    created = name;
    if (image.state.flags & SLOT_SINGLE_OWNER)
        created.by_id = true;
    bool claimed = !publish(&output) && claim_file(output.file.descriptor, &image, true) == CLAIMED;
    output_close(&output);
    return claimed;
}

enum attempt { TAKEN, IN_USE, ABSENT, FAILED };

static enum attempt try_slot(unsigned index) {
    const struct path *path = path_of((struct slot_name){index, false});
    int file = open_file(path, O_RDWR);
    // Something is in the way only if it can be seen.
    if (file < 0)
        return file != -ENOENT && path_exists(path) ? IN_USE : ABSENT;
    enum claim claim = claim_file(file, &image, false);
    close_file(file);
    if (claim == NOT_FREE)
        return IN_USE;
    return claim == CLAIMED ? TAKEN : FAILED;
}

static bool claim_beyond_first_slots(void) {
    struct slot_name end = next_unused((struct slot_name){FIRST_SLOTS - 1, false});
    unsigned later = end.index - FIRST_SLOTS;
    unsigned tries = later < SAMPLE_SIZE ? later : SAMPLE_SIZE;
    // Each process has its own sample.
    unsigned start = (unsigned)random_id() / 2;
    for (unsigned i = 0; i < tries; i++) {
        enum attempt attempt = try_slot(FIRST_SLOTS + (start + i * later / tries) % later);
        if (attempt == TAKEN || attempt == FAILED)
            return attempt == TAKEN;
    }
    return claim_new(end);
}

bool slot_claim(bool fresh) {
    if (fresh)
        return claim_new((struct slot_name){0, true});
    for (unsigned index = 0; index < FIRST_SLOTS; index++) {
        enum attempt attempt = try_slot(index);
        if (attempt == ABSENT)
            return claim_new((struct slot_name){index, false});
        if (attempt != IN_USE)
            return attempt == TAKEN;
    }
    return claim_beyond_first_slots();
}

bool slot_prepare(bool forked) {
    size_t page = getauxval(AT_PAGESZ);
    uint32_t user = forked ? (uint32_t)system_call(SYS_geteuid) : (uint32_t)getauxval(AT_EUID);
    key = module.identity + ((uint64_t)user << 32) + page;
    // The label, and under `profctl run` the host, are in the folder's name.
    struct utsname host;
    if (!place.under_run && !system_call(SYS_uname, &host))
        key = hash_bytes(key, host.nodename, sizeof host.nodename);
    image_place(&image, LONGEST_PATH, page);
    image.state.owner_pid = (uint32_t)system_call(SYS_getpid);
    image.state.owner_image = process_image();
    return !(module.region_bits & (page - 1));
}

int slot_write(bool first, bool finished) {
    if (first) {
        describe_new_slot();
        created = (struct slot_name){0, true};
    }
    image.blank = false;
    image.state.flags = slot_state.flags | SLOT_WRITTEN_AT_EXIT;
    image.state.started = 1;
    image.state.finished = finished;
    if (finished)
        image.state.owner_image = 0;
    struct output output;
    output_open(&output, path_of(created));
    image_write(&output.sink, &image);
    int error = first ? publish(&output) : output_replace(&output, path_of(created));
    output_close(&output);
    if (error)
        report_failure(path_of(created)->text, error, true);
    return error;
}

void slot_release(void) {
    path_release(&module_path);
    place_release();
}
