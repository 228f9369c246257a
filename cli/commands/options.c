#include "cli/commands/options.h"

#include "cli/store/results_dir.h"

const struct option_spec selection_options[] = {
    BASE_OPTION,
    DIFF_OPTION,
    {"list", "FILE", "select what a profile list selects"},
    {"all", NULL, "select everything"},
    ROOT_OPTION,
    {0},
};

const struct option_spec instrumentation_options[] = {
    {"mode", "count|hit|probe|filter|pgo|use", "what the selected code gets; see 'help build'"},
    {"ignorelist", "FILE",
     "with --mode filter: leave out what clang's -fsanitize-ignorelist would"},
    {"hook", "auto|always|never", "which modules start the runtime (default: those with counters)"},
    {"runtime", "profctl|stock", "link profctl's runtime (default), or the compiler's own"},
    {"no-plugin", NULL, "use the compiler's own coverage, on whole units, in count mode"},
    {0},
};

const struct option_spec run_options[] = {
    {"label", "NAME", "name these tests, so that reports can say which tests ran a line"},
    {"per-test", NULL,
     "label each test with the name that CTest, Meson, Automake or prove gives it"},
    {"shard", "I/N", "this is shard I of N; a verdict then needs all N"},
    {0},
};

const struct option_spec gate_options[] = {
    {"fail-under", "N", "exit 1 unless at least N percent of the lines ran"},
    {"fail-under-branches", "N", "exit 1 unless at least N percent of the branches were taken"},
    {"max-missed", "N", "exit 1 if more than N lines were missed, unless --fail-under is met"},
    {"skip-unchanged", NULL, "leave out code that was only moved, indented, wrapped or commented"},
    {"skip-unbuilt", NULL,
     "leave out what #if disabled, and files that the build does not compile"},
    {"exclude-line", "REGEX", "leave out the statements that match; may be repeated"},
    {"exclude", "GLOB", "leave out the files or directories that match; may be repeated"},
    {0},
};

const struct option_spec output_options[] = {
    {"lcov", "FILE", "write an lcov tracefile (for any format, - is standard output)"},
    {"cobertura", "FILE", "write Cobertura XML"},
    {"json", "FILE", "write the whole verdict as JSON"},
    {"html", "FILE", "write one self-contained page"},
    {"markdown", "FILE", "write Markdown for a pull request"},
    {"github", "FILE", "write GitHub Actions annotations"},
    {0},
};

const struct option_spec config_options[] = {
    {"config", "FILE", "take defaults from FILE (default: the checkout's " CONFIG_FILE_NAME ")"},
    {"no-config", NULL, "take no defaults from a file"},
    {0},
};

const struct option_spec profile_options[] = {
    {"allow-stale", NULL, "PGO: build units that changed since the training without a profile"},
    {"context-sensitive", NULL, "PGO: train a second round after inlining (clang)"},
    {0},
};

bool read_defaults(const struct arguments *given, struct config *config, struct error *error) {
    extern const struct command cover_command, merge_command;
    return config_read((const struct command *const[]){&cover_command, &merge_command, NULL}, given,
                       config, error);
}

bool read_needed_defaults(const struct arguments *given, bool is_complete, struct config *config,
                          struct error *error) {
    if (!is_complete || option_value(given, "config"))
        return read_defaults(given, config, error);
    *config = (struct config){0};
    config_add_given(given, config);
    return true;
}

static bool select_code(const struct arguments *arguments, enum mode default_mode,
                        bool tree_is_optional, struct selection *selection, struct error *error) {
    char *dir = results_dir_path(arguments);
    bool ok =
        selection_make(&(struct selection_request){arguments, dir, default_mode, tree_is_optional},
                       selection, error);
    free(dir);
    return ok;
}

bool selection_from_arguments(const struct arguments *arguments, enum mode default_mode,
                              struct selection *selection, struct error *error) {
    return select_code(arguments, default_mode, false, selection, error);
}

bool selection_for_printing(const struct arguments *arguments, struct selection *selection,
                            struct error *error) {
    return select_code(arguments, MODE_COUNT, true, selection, error);
}
