// compiler-rt's functions for the profile's file. Like the originals, they concern this module.
#include "runtime/counts.h"
#include "runtime/llvm/export.h"
#include "runtime/ordinary.h"
#include "runtime/run.h"

#include <stdlib.h>
#include <string.h>

NOTE(NOTE_USES_API, "0");

static bool has_pattern;

int __llvm_profile_write_file(void) {
    return run_control(RUN_WRITE) ? -1 : 0;
}

int __llvm_profile_dump(void) {
    return run_control(RUN_DUMP) ? -1 : 0;
}

void __llvm_profile_set_dumped(void) {
    counts.dumped = true;
}

int __llvm_profile_is_continuous_mode_enabled(void) {
    return ordinary_role() != ORDINARY_IS_COPY;
}

void __llvm_profile_set_filename(const char *pattern) {
    if (ordinary_role() != ORDINARY_IS_COPY)
        return;
    run_prepare();
    export_set_pattern(pattern);
    has_pattern = true;
    counts.exported = counts.origin;
    run.exports = run.destination_named = true;
}

void __llvm_profile_initialize_file(void) {
    if (!has_pattern)
        __llvm_profile_set_filename(NULL);
}

int __llvm_profile_register_write_file_atexit(void) {
    return run_start(false) ? atexit(run_finish) : 0;
}

// Callers free the result, as they do compiler-rt's.
const char *__llvm_profile_get_filename(void) {
    struct path name;
    run_prepare();
    export_name(&name);
    char *copy = strdup(name.text);
    path_release(&name);
    return copy ? copy : "";
}

const char *__llvm_profile_get_path_prefix(void) {
    static struct path name;
    run_prepare();
    path_release(&name);
    export_name(&name);
    path_cut(&name, path_folder_size(&name));
    return name.text;
}
