#include "runtime/llvm/export.h"
#include "runtime/counts.h"
#include "runtime/llvm/records.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/system.h"
#include "runtime/values.h"

#include <sys/utsname.h>
#include <unistd.h>

// -fprofile-instr-generate=NAME and -fprofile-generate define their own.
extern char built_pattern[] HIDDEN_AS("__llvm_profile_filename");
__attribute__((weak)) char built_pattern[] = "";

enum ordinary_slot ordinary_slot;
static struct path pattern;
static size_t directory_size; // of the current directory in `pattern`, where % means nothing
static bool merges, continuous;

// `index` chooses among the files of a pool, or else is added to tell slots apart.
static void expand(struct path *path, unsigned index) {
    path->size = 0;
    merges = continuous = false;
    for (const char *at = pattern.text; *at; at++) {
        if (*at != '%' || at < pattern.text + directory_size || !at[1]) {
            path_add_byte(path, *at);
            continue;
        }
        unsigned pool = 0;
        for (at++; *at >= '0' && *at <= '9' && at[1]; at++)
            pool = pool * 10 + (unsigned)(*at - '0');
        struct utsname host;
        const char *text;
        if (*at == 'p') {
            path_add_decimal(path, (unsigned)system_call(SYS_getpid));
        } else if (*at == 'h' && !system_call(SYS_uname, &host)) {
            path_add(path, host.nodename);
        } else if (*at == 't' && (text = environment_value("TMPDIR="))) {
            // At the start, it replaces the current directory.
            if (at == pattern.text + directory_size + 1 && *text == '/')
                path->size = 0;
            path_add(path, text);
        } else if (*at == 'm') {
            merges = true;
            path_add_hex(path, module.identity);
            path_add_byte(path, '_');
            path_add_decimal(path, ordinary_slot ? index
                                   : pool        ? (unsigned)system_call(SYS_getpid) % pool
                                                 : 0);
        } else if (*at == 'b') {
            for (size_t i = 0; i < module.build_id_size; i++) {
                size_t size = path->size;
                path_add_hex(path, (uint64_t)((const uint8_t *)module.build_id)[i] << 56);
                path->text[path->size = path->size < PATH_LIMIT ? size + 2 : PATH_LIMIT] = 0;
            }
        } else if (*at == 'c') {
            continuous = true;
        }
    }
    if (index && !merges) {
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
    uint64_t words[(sizeof(struct slot_header) + sizeof(struct slot_state)) / 8];
    if (system_call(SYS_read, file, words, sizeof words) < (long)profraw_header_size(RAW_VERSION))
        return false;
    size_t padding = profraw_header_size(RAW_VERSION) + words[PROFRAW_BINARY_IDS_SIZE] +
                     words[PROFRAW_RECORD_COUNT] * sizeof(struct profraw_record);
    system_call(SYS_lseek, file, padding, SEEK_SET);
    system_call(SYS_read, file, words, sizeof words);
    const size_t owner = sizeof(struct slot_header) + offsetof(struct slot_state, owner_image);
    return words[1] == process_image() || words[owner / 8] == process_image();
}

// Like compiler-rt, a process starts its file afresh, and its modules and children then append.
static void remove_stale_file(void) {
    struct stat status;
    if (path_status(ordinary_path.text, &status) || !S_ISREG(status.st_mode))
        return;
    int file = open_file(ordinary_path.text, O_RDONLY);
    if (file < 0)
        return;
    if (!is_own_file(file))
        remove_file(ordinary_path.text);
    close_file(file);
}

void export_set_pattern(const char *text) {
    if (!text)
        text = environment_value("LLVM_PROFILE_FILE=");
    if (!text)
        text = *(volatile char *)built_pattern ? built_pattern : "default.profraw";
    // ordinary_update refuses a setuid program's relative path, so it must stay relative.
    bool is_untrusted = *text != '/' && getauxval(AT_SECURE);
    pattern.size = 0;
    if (*text != '/' && !is_untrusted)
        path_set_absolute(&pattern, "");
    directory_size = pattern.size;
    path_add(&pattern, text);
    expand(&ordinary_path, 0);
    if (is_untrusted)
        continuous = false;
    else if (!merges)
        remove_stale_file();
}

bool ordinary_start(void) {
    bool is_named = environment_value("LLVM_PROFILE_FILE=");
    if (pattern.size)
        return true;
    if (is_named || !place.under_run)
        export_set_pattern(NULL);
    if (continuous && !place.under_run)
        ordinary_slot = merges ? ORDINARY_IS_POOLED_SLOT : ORDINARY_IS_FRESH_SLOT;
    return is_named || (*(volatile char *)built_pattern && !place.under_run);
}

static void write_profile(struct sink *sink, const void *old, size_t old_size, const void *unused) {
    (void)unused;
    static struct image image;
    const uint64_t *old_words = old;
    describe_copy(&image, PROFRAW_COPY_MAGIC, counts.exported);
    image.id = process_image();
    image.merged = NULL;
    image_measure(&image);
    bool is_profile = old_size >= profraw_header_size(RAW_VERSION) && old_size % 8 == 0 &&
                      (uint32_t)old_words[PROFRAW_VERSION] == RAW_VERSION;
    // Value data has no fixed size, so profiles that have any are appended even to a pool.
    bool has_values = module.values->write_record;
    if (is_profile && merges && !has_values) {
        if (old_size == image.state.file_size)
            image.merged = old_words + image.live_offset / 8;
    } else if (is_profile) {
        sink_bytes(sink, old, old_size);
        sink->size = 0;
    }
    image_write(sink, &image);
}

void export_name(struct path *path) {
    if (!pattern.size)
        export_set_pattern(NULL);
    expand(path, 0);
}

int ordinary_write(bool loud) {
    export_name(&ordinary_path);
    int error = ordinary_update(write_profile, NULL);
    if (error && loud)
        report_failure(&ordinary_path, error, false);
    return error;
}
