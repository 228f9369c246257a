// Gives the unit the name that its profile was made under. select/trained.h says why.
#include "select/trained.h"
#include "llvm-pass/unit.h"

char *trained_apply(struct unit *unit) {
    if (!unit->settings->trained_path)
        return NULL;
    size_t size = 0;
    const char *name = LLVMGetSourceFileName(unit->module, &size);
    char *source = select_format("%.*s", (int)size, name);
    struct trained trained = {0};
    char *fault = trained_read(unit->settings->trained_path, source, &trained);
    // The name stays: promoting indirect calls, even at link time, looks functions up by it too.
    char *old_name = fault ? NULL : trained_name(&trained, source);
    if (old_name)
        LLVMSetSourceFileName(unit->module, old_name, strlen(old_name));
    if (!fault && !*trained.profile) {
        static struct settings selecting_nothing;
        list_free(selecting_nothing.list);
        selecting_nothing = *unit->settings;
        selecting_nothing.list = trained_empty_list();
        unit->settings = &selecting_nothing;
    }
    free(old_name);
    free(trained.storage);
    free(source);
    return fault;
}
