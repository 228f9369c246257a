#include "cli/pgo/unit.h"

#include "cli/base/file.h"
#include "cli/build/stamp.h"

bool pgo_note_training_unit(const struct pgo_unit *unit, const struct step *step,
                            struct error *error) {
    (void)unit, (void)step, (void)error;
    return true;
}

bool pgo_add_use_flags(const struct pgo_unit *unit, struct strings *flags, struct error *error) {
    if (unit->toolchain->family == FAMILY_GCC) {
        strings_add_all(flags, (char *[]){"-fprofile-use", "-Wno-missing-profile", NULL});
        return true;
    }
    char *folder = path_join(unit->dir, "collected");
    struct strings names = {0};
    bool listed = directory_list(folder, &names, error);
    ARRAY_EACH(name, &names)
        if (ends_with(*name, ".profdata") && !flags->count)
            strings_adopt(flags, concat("-fprofile-use=", folder, "/", *name, NULL));
    strings_free(&names);
    free(folder);
    return listed && (flags->count || fail(error, STATUS_DATA, "%s has no profile", unit->dir));
}

uint64_t pgo_profile_key(const char *dir) {
    char *folder = path_join(dir, "collected");
    uint64_t key = output_state(folder);
    free(folder);
    return key;
}
