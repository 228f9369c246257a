#include "runtime/llvm/export.h"
#include "runtime/counts.h"
#include "runtime/llvm/records.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/system.h"
#include "runtime/values.h"

#include <unistd.h>

// -fprofile-instr-generate=NAME and -fprofile-generate define their own.
extern char built_pattern[] HIDDEN_AS("__llvm_profile_filename");
__attribute__((weak)) char built_pattern[] = "";

enum ordinary_slot ordinary_slot;
int (*export_redirection)(void);

static struct pattern {
    bool merges, continuous;
    unsigned directory_size; // of the current directory in the path, where % means nothing
    struct path path;
} the_pattern;

// `index` chooses among the files of a pool, or else is added to tell slots apart.
OUT_OF_LINE static void expand(struct path *path, unsigned index) {
    struct pattern *pattern = IN_REGISTER(the_pattern);
    const char *start = pattern->path.text + pattern->directory_size;
    unsigned pid = (unsigned)system_call(SYS_getpid);
    path->size = 0;
    pattern->merges = pattern->continuous = false;
    for (const char *at = pattern->path.text; *at; at++) {
        if (*at != '%' || at < start || !at[1]) {
            path_add_byte(path, *at);
            continue;
        }
        unsigned pool = 0;
        for (at++; *at >= '0' && *at <= '9' && at[1]; at++)
            pool = pool * 10 + (unsigned)(*at - '0');
        const char *text;
        switch (*at) {
        case 'p':
            path_add_decimal(path, pid);
            break;
        case 'h':
            path_add(path, host_name());
            break;
        case 't':
            if (!(text = environment_value("TMPDIR=")))
                break;
            // At the start, it replaces the current directory.
            if (at == start + 1 && *text == '/')
                path->size = 0;
            path_add(path, text);
            break;
        case 'm':
            pattern->merges = true;
            path_add_hex(path, module.identity, 16);
            path_add_byte(path, '_');
            path_add_decimal(path, pool && !ordinary_slot ? pid % pool : index);
            break;
        case 'b':
            for (size_t i = 0; i < module.build_id_size; i++)
                path_add_hex(path, ((const uint8_t *)module.build_id)[i], 2);
            break;
        case 'c':
            pattern->continuous = true;
            break;
        default:
            break;
        }
    }
    if (index && !pattern->merges) {
        path_add_byte(path, '.');
        path_add_decimal(path, index);
        path_add(path, ".profraw");
    }
}

bool ordinary_name_slot(struct path *path, unsigned index) {
    if (ordinary_slot)
        expand(path, index);
    return ordinary_slot;
}

// Whether one of this process's modules, or a process that it was forked from, wrote the file.
static bool is_own_file(int file) {
    static union file_part {
        struct profraw_head head;
        struct copy_mark mark;
        struct {
            struct slot_header header;
            struct slot_state state;
        } slot;
    } buffer;
    union file_part *part = IN_REGISTER(buffer);
    if (system_call(SYS_read, file, part, sizeof *part) < (long)sizeof part->head)
        return false;
    size_t padding = sizeof part->head + part->head.binary_ids_size +
                     part->head.record_count * sizeof(struct profraw_record);
    system_call(SYS_lseek, file, padding, SEEK_SET);
    system_call(SYS_read, file, part, sizeof *part);
    uint32_t process = process_image();
    return part->mark.process == process || part->slot.state.owner_image == process;
}

// Like compiler-rt, a process starts its file afresh, and its modules and children then append.
static void remove_stale_file(const char *path) {
    int file;
    if (path_status(path) || (file = open_file(path, O_RDONLY)) < 0)
        return;
    if (!is_own_file(file))
        remove_file(path);
    close_file(file);
}

OUT_OF_LINE static const char *pattern_from_environment(void) {
    return environment_value("LLVM_PROFILE_FILE=");
}

OUT_OF_LINE void export_set_pattern(const char *text) {
    struct pattern *pattern = IN_REGISTER(the_pattern);
    if (!text)
        text = pattern_from_environment();
    if (!text)
        text = *(volatile char *)built_pattern ? built_pattern : "default.profraw";
    // ordinary_update refuses a setuid program's relative path, so it must stay relative.
    bool is_untrusted = false;
    pattern->path.size = 0;
    if (*text != '/' && !(is_untrusted = getauxval(AT_SECURE)))
        path_set_absolute(&pattern->path, "");
    pattern->directory_size = pattern->path.size;
    path_add(&pattern->path, text);
    expand(&ordinary_path, 0);
    if (is_untrusted)
        pattern->continuous = false;
    else if (!pattern->merges)
        remove_stale_file(ordinary_path.text);
}

bool ordinary_start(void) {
    if (the_pattern.path.size)
        return true;
    bool is_named = pattern_from_environment();
    if (is_named || !place.under_run)
        export_set_pattern(NULL);
    if (place.under_run)
        return is_named;
    if (the_pattern.continuous)
        ordinary_slot = the_pattern.merges ? ORDINARY_IS_POOLED_SLOT : ORDINARY_IS_FRESH_SLOT;
    return is_named || *(volatile char *)built_pattern;
}

OUT_OF_LINE void export_contents(struct sink *sink, const void *old, size_t old_size, bool merges) {
    static struct copy_mark mark = {PROFRAW_COPY_MAGIC, 0};
    static struct image the_image;
    struct image *image = IN_REGISTER(the_image);
    mark.process = process_image();
    describe_copy(image, &mark, counts.exported);
    image->frozen = counts.frozen;
    image->merged = NULL;
    image_measure(image);
    const struct profraw_head *head = old;
    if (old_size >= sizeof *head && old_size % 8 == 0 && (uint32_t)head->version == RAW_VERSION) {
        // Value data has no fixed size, so profiles that have any are appended even to a pool.
        if (!merges || module.values->write_record) {
            emit(sink, old, old_size);
            sink->size = 0;
        } else if (old_size == image->state.file_size) {
            image->merged = (const uint64_t *)((const char *)old + image->live_offset);
        }
    }
    image_write(sink, image);
}

bool ordinary_contents(struct sink *sink, const void *old, size_t old_size, void *item) {
    (void)item;
    export_contents(sink, old, old_size, the_pattern.merges);
    return true;
}

OUT_OF_LINE void export_name(struct path *path) {
    if (!the_pattern.path.size)
        export_set_pattern(NULL);
    expand(path, 0);
}

int ordinary_write(bool loud) {
    if (export_redirection)
        return export_redirection();
    export_name(&ordinary_path);
    return ordinary_update(NULL, loud);
}
