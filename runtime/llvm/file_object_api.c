// __llvm_profile_set_file_object: the ordinary profile goes to a stream of the program's.
#include "runtime/counts.h"
#include "runtime/file.h"
#include "runtime/llvm/api.h"
#include "runtime/llvm/export.h"
#include "runtime/ordinary.h"
#include "runtime/place.h"
#include "runtime/run.h"

#include <stdio.h>

NOTE(NOTE_USES_API, "0");

// glibc's headers turn fcntl, fseeko and ftello into names that musl lacks.
#ifdef SYS_fcntl64
#define SYS_FILE_CONTROL SYS_fcntl64
#else
#define SYS_FILE_CONTROL SYS_fcntl
#endif

static FILE *stream;
static bool merges;

struct stream_sink {
    struct sink sink;
    int error; // the first
};

static void check(struct stream_sink *out, bool succeeded) {
    if (!succeeded && !out->error)
        out->error = errno ? -errno : -EIO;
}

static void write_bytes(struct sink *sink, const void *data, size_t size) {
    struct stream_sink *out = (struct stream_sink *)sink;
    if (data && size && !out->error)
        check(out, fwrite(data, size, 1, stream) == 1);
    for (; !data && size && !out->error; size--)
        check(out, fputc(0, stream) != EOF);
}

// The kind of lock that compiler-rt takes. False only while another process holds it.
static bool set_lock(short type) {
    struct flock whole = {.l_type = type};
    long error = system_call(SYS_FILE_CONTROL, fileno(stream), F_SETLK, &whole);
    return error != -EAGAIN && error != -EACCES;
}

// Adds to this module's profile in place. Any other is kept and followed, which readers sum too.
static void merge_into_stream(struct stream_sink *out) {
    check(out, !fseek(stream, 0, SEEK_END));
    size_t size = out->error ? 0 : (size_t)ftell(stream);
    char *old = size ? map_memory(NULL, size, MAP_PRIVATE, fileno(stream), 0) : NULL;
    if (old && (size % 8 || *(const uint64_t *)old != __llvm_profile_get_magic()))
        out->error = -EINVAL;
    bool in_place = old && size == __llvm_profile_get_size_for_buffer() &&
                    !__llvm_profile_check_compatibility(old, size) &&
                    !(system_call(SYS_FILE_CONTROL, fileno(stream), F_GETFL) & O_APPEND);
    if (in_place)
        check(out, !fseek(stream, 0, SEEK_SET));
    // Each old count is read before the new one takes its place.
    export_contents(&out->sink, old, in_place ? size : 0, true);
    if (old)
        unmap_memory(old, size);
}

static int write_to_stream(void) {
    int program_errno = errno;
    struct quiet quiet;
    quiet_begin(&quiet);
    int left = LOCK_PAUSES;
    while (merges && !set_lock(F_WRLCK) && --left)
        pause_briefly();
    struct stream_sink out = {{write_bytes, 0, false}, left ? 0 : -EBUSY};
    errno = 0;
    if (merges)
        merge_into_stream(&out);
    else
        export_contents(&out.sink, NULL, 0, false);
    check(&out, !fflush(stream));
    if (merges)
        set_lock(F_UNLCK);
    quiet_end(&quiet, out.error);
    if (out.error)
        report_failure("the stream given to __llvm_profile_set_file_object", out.error, false);
    errno = program_errno;
    return out.error;
}

int __llvm_profile_set_file_object(FILE *file, int enable_merge) {
    // With %c the counters are on the named file, and stay there.
    if (ordinary_role() != ORDINARY_IS_COPY)
        return 1;
    if (file != stream) {
        counts.exported = counts.origin;
        run.exports = run.destination_named = true;
    }
    stream = file;
    merges = enable_merge;
    export_redirection = file ? write_to_stream : NULL;
    return 0;
}
