#include "gcc-plugin/trained.h"

extern "C" {
#include "select/trained.h"
}

// GCC 11 does not install all that its coverage.h includes.
void coverage_init(const char *stem);

namespace profctl {

static trained training;
static std::vector<std::pair<size_t, const char *>> real_map_names;
static const char *real_main_name, *real_stem;

void load_trained_profile() {
    if (!user.trained_path)
        return;
    if (char *fault = trained_read(user.trained_path, main_input_filename, &training))
        fatal_error(UNKNOWN_LOCATION, "profctl: %s", fault);
    if (!*training.profile) {
        user.list = trained_empty_list();
        return;
    }
    // No option names one file: GCC derives the name from that of the object.
    profile_data_prefix = nullptr;
    coverage_init(training.profile);
}

static const char *name_in_training(const char *name) {
    // Line maps are scanned by the garbage collector, so they take only its strings.
    char *old_name = name ? trained_name(&training, name) : nullptr;
    return old_name ? ggc_strdup(take_string(old_name).c_str()) : name;
}

void show_trained_names() {
    if (!training.storage)
        return;
    for (size_t i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
        const char *&name = LINEMAPS_ORDINARY_MAP_AT(line_table, i)->to_file;
        real_map_names.emplace_back(i, std::exchange(name, name_in_training(name)));
    }
    real_main_name = std::exchange(main_input_filename, name_in_training(main_input_filename));
    real_stem = std::exchange(aux_base_name, training.stem);
}

void restore_names() {
    if (!real_main_name)
        return;
    for (const auto &[index, name] : real_map_names)
        LINEMAPS_ORDINARY_MAP_AT(line_table, index)->to_file = name;
    main_input_filename = real_main_name;
    aux_base_name = real_stem;
}

} // namespace profctl
