#include "runtime/llvm/export.h"
#include "runtime/counts.h"
#include "runtime/file.h"
#include "runtime/llvm/pattern.h"
#include "runtime/llvm/records.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/values.h"

#include <unistd.h>

NAME_MEMBER(ORDINARY_MEMBER);
LINK_MEMBER(RAW_PROFILE_MEMBER);

// -fprofile-instr-generate=NAME and -fprofile-generate define their own.
extern char built_pattern[] HIDDEN_AS("__llvm_profile_filename");
__attribute__((weak)) char built_pattern[] = "";

int (*export_redirection)(void);

static struct pattern pattern;
static enum ordinary_role role;
static struct path slot_path;

enum ordinary_role ordinary_role(void) {
    return role;
}

const struct path *ordinary_slot_path(unsigned index) {
    if (role == ORDINARY_IS_COPY)
        return NULL;
    path_release(&slot_path);
    pattern_expand(&pattern, (int)index, &slot_path);
    return &slot_path;
}

void ordinary_release(void) {
    path_release(&slot_path);
    path_release(&pattern.path);
}

// Whether one of this process's modules, or a process that it was forked from, wrote the file.
static bool is_own_file(int file) {
    struct profraw_head head;
    if (system_call(SYS_read, file, &head, sizeof head) != sizeof head)
        return false;
    // What lies between the records and the counters.
    union {
        struct copy_mark mark;
        struct {
            struct slot_header header;
            struct slot_state state;
        } slot;
    } padding;
    size_t offset =
        sizeof head + head.binary_ids_size + head.record_count * sizeof(struct profraw_record);
    system_call(SYS_lseek, file, offset, SEEK_SET);
    long size = system_call(SYS_read, file, &padding, sizeof padding);
    uint32_t process = process_image();
    return (size >= (long)sizeof padding.mark && padding.mark.process == process) ||
           (size == sizeof padding.slot && padding.slot.state.owner_image == process);
}

// Like compiler-rt, a process starts its file afresh, and its modules and children then append.
static void remove_stale_file(const struct path *path) {
    struct stat status;
    if (!is_trusted(path) || path_status(path, &status))
        return;
    int file = open_file(path, O_RDONLY);
    if (file >= 0 && !is_own_file(file))
        remove_file(path);
    close_file(file);
}

static const char *pattern_from_environment(void) {
    return environment_value("LLVM_PROFILE_FILE");
}

// The compiler must not assume the empty default.
static bool has_built_pattern(void) {
    return *(volatile char *)built_pattern;
}

void export_set_pattern(const char *text) {
    if (!text)
        text = pattern_from_environment();
    if (!text)
        text = has_built_pattern() ? built_pattern : "default.profraw";
    pattern_set(&pattern, text);
    if (pattern.merges)
        return;
    struct path path;
    pattern_expand(&pattern, NOT_A_SLOT, &path);
    remove_stale_file(&path);
    path_release(&path);
}

bool ordinary_start(void) {
    // The program has called __llvm_profile_set_filename already.
    if (pattern.path.size)
        return true;
    bool is_named = pattern_from_environment();
    if (is_named || !place.under_run)
        export_set_pattern(NULL);
    if (place.under_run)
        return is_named;
    if (pattern.continuous)
        role = pattern.merges ? ORDINARY_IS_POOLED_SLOT : ORDINARY_IS_FRESH_SLOT;
    return is_named || has_built_pattern();
}

void export_contents(struct sink *sink, const void *old, size_t old_size, bool merges) {
    // Static, since clearing it on the stack could call memset.
    static struct image image;
    static struct copy_mark mark = {PROFRAW_COPY_MAGIC, 0};
    mark.process = process_image();
    image.mark = &mark;
    image.base = counts.exported;
    image.frozen = counts.frozen;
    image.merged = NULL;
    image_measure(&image);
    const struct profraw_head *head = old;
    if (old_size >= sizeof *head && old_size % 8 == 0 && (uint32_t)head->version == RAW_VERSION) {
        // Value data has no fixed size, so profiles that have any are appended even to a pool.
        if (!merges || module.values->write_record) {
            sink_bytes(sink, old, old_size);
            sink->size = 0; // a profile's offsets count from its own start
        } else if (old_size == image.state.file_size) {
            image.merged = (const uint64_t *)((const char *)old + image.live_offset);
        }
    }
    image_write(sink, &image);
}

static bool write_contents(struct sink *sink, const void *old, size_t old_size, void *context) {
    (void)context;
    export_contents(sink, old, old_size, pattern.merges);
    return true;
}

void export_name(struct path *path) {
    if (!pattern.path.size)
        export_set_pattern(NULL);
    pattern_expand(&pattern, role == ORDINARY_IS_COPY ? NOT_A_SLOT : 0, path);
}

int ordinary_write(bool loud) {
    if (export_redirection)
        return export_redirection();
    struct path path;
    export_name(&path);
    int error = ordinary_update(&path, write_contents, NULL, loud);
    path_release(&path);
    return error;
}
