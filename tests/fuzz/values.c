// The value area of a slot, read and merged as `collect` does.
#include "cli/collect/collect_values.h"
#include "fuzz.h"

static void merge_values(struct module *module, struct error *error) {
    struct gcov_values values = {0};
    struct window file;
    struct slot slot = {0};
    if (module->is_gcov) {
        // The second time, every value meets its like.
        for (int times = 0; times < 2; times++)
            gcov_values_add(&values, module, error);
    } else {
        if (window_open(&file, module->profiles.items[0].path, error) &&
            slot_open(file, &slot, error))
            llvm_values_write(&(struct sink){0}, module, &slot, error);
        slot_free(&slot);
        window_close(&file);
    }
    gcov_values_free(&values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct profile_index profile_index = {0};
    struct error error = {0};
    profile_index_add_file(input_as_file(data, size), &profile_index);
    ARRAY_EACH (module, &profile_index.modules)
        if (module->kind == PROFILE_SLOT)
            merge_values(module, &error);
    error_clear(&error);
    profile_index_free(&profile_index);
    return 0;
}
