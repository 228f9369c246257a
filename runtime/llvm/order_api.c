// __llvm_orderfile_dump: saves the buffer that -forder-file-instrumentation fills.
#include "runtime/llvm/export.h"
#include "runtime/new_file.h"
#include "runtime/place.h"
#include "runtime/run.h"

SECTION_BOUNDS(order, "__llvm_orderfile", "aw", 8);

static int write_buffer(const struct path *path) {
    // Each unit brings a buffer, and all use the first.
    const size_t buffer_size = 131072 * sizeof(uint64_t);
    if ((size_t)(order_end - order_begin) < buffer_size)
        return -ENODATA;
    struct stat status;
    if (path_status(path, &status) == NOT_A_REGULAR_FILE)
        return NOT_A_REGULAR_FILE;
    struct new_file file;
    new_file_open(&file, path);
    new_file_write(&file, order_begin, buffer_size);
    int error = new_file_replace(&file, path);
    new_file_close(&file);
    return error;
}

int __llvm_orderfile_dump(void) {
    struct path path;
    run_prepare();
    export_name(&path);
    path_add(&path, ".order");
    int error = -EPERM;
    if (is_trusted(&path) && (error = write_buffer(&path)))
        report_failure(path.text, error, false);
    path_release(&path);
    return error ? -1 : 0;
}
