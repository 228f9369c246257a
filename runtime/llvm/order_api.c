// __llvm_orderfile_dump: saves the buffer that -forder-file-instrumentation fills.
#include "runtime/emit.h"
#include "runtime/llvm/export.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/run.h"
#include "runtime/system.h"

SECTION_BOUNDS(order, "__llvm_orderfile", "aw", 8);

int __llvm_orderfile_dump(void) {
    static struct path name;
    run_survey();
    export_name(&name);
    path_add(&name, ".order");
    // A setuid program's current directory is not its own choice.
    if (name.text[0] != '/' && getauxval(AT_SECURE))
        return -1;
    // Each unit brings a buffer, and all use the first.
    const size_t buffer_size = 131072 * sizeof(uint64_t);
    int error = (size_t)(order_end - order_begin) < buffer_size ? -ENODATA : path_status(name.text);
    if (error != NOT_A_REGULAR_FILE && error != -ENODATA) {
        output_open(&name);
        emit(&output, order_begin, buffer_size);
        error = output_publish(&name, true);
        output_close();
    }
    if (error)
        report_failure(&name, error, false);
    return error ? -1 : 0;
}
