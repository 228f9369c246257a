
#include "cli/base/json.h"
#include "cli/base/tree.h"
#include "cli/formats/escape.h"
#include "cli/inspect/audit.h"
#include "cli/store/results_dir.h"
#include "select/path.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHECK_VERSION = 1 };

static void print_runs(struct runs runs) {
    printf("%7" PRIu64 " %7" PRIu64 " %10" PRIu64 " %7" PRIu64 "  ", runs.clean, runs.empty,
           runs.cut_short, runs.lost);
}

static void print_table(const struct results_audit *audit) {
    char *current = path_canonical(".", NULL);
    puts("  clean   empty  cut short    lost  module");
    ARRAY_EACH (row, &audit->rows) {
        const char *below = path_below(row->path, current);
        print_runs(row->runs);
        put_plain(stdout, below && *below ? below : row->path);
        if (row->runs.running)
            printf(" (%" PRIu64 " running)", row->runs.running);
        fputs(row->approximate ? " (approximate)\n" : "\n", stdout);
    }
    print_runs(audit->total);
    puts("total");
    fflush(stdout);
    free(current);
}

static void set_runs(json_object *object, struct runs runs) {
    json_set_number(object, "clean", runs.clean);
    json_set_number(object, "empty", runs.empty);
    json_set_number(object, "cut_short", runs.cut_short);
    json_set_number(object, "lost", runs.lost);
    json_set_number(object, "running", runs.running);
}

static json_object *to_json(const struct results_audit *audit) {
    json_object *document = json_new_document("profctl-check", CHECK_VERSION);
    json_set_bool(document, "ok", !audit->problems.count);
    set_runs(json_add_object(document, "total"), audit->total);
    json_object *modules = json_add_array(document, "modules");
    ARRAY_EACH (row, &audit->rows) {
        json_object *module = json_append_object(modules);
        json_set_text(module, "path", row->path);
        json_set_text(module, "build_id", row->build_id);
        json_set_text(module, "kind", row->kind);
        set_runs(module, row->runs);
        json_set_number(module, "files", row->files);
        json_set_bool(module, "approximate", row->approximate);
    }
    json_set_strings(document, "problems", &audit->problems);
    json_set_strings(document, "notes", &audit->notes);
    return document;
}

static bool show(const struct results_audit *audit, const char *json_path, struct error *error) {
    bool to_stdout = json_path && (!*json_path || equal(json_path, "-"));
    if (!to_stdout && audit->rows.count)
        print_table(audit);
    ARRAY_EACH (note, &audit->notes)
        notify("%s", *note);
    ARRAY_EACH (problem, &audit->problems)
        notify("%s", *problem);
    if (!json_path)
        return true;
    json_object *document = to_json(audit);
    if (to_stdout)
        json_print(document);
    bool ok = to_stdout || json_write_file(json_path, document, error);
    json_object_put(document);
    return ok;
}

// In `check --json DIR`, the directory is what to check and not where to write.
static const char *choose_paths(const struct arguments *arguments, struct strings *paths) {
    const char *json_path = option_value(arguments, "json");
    if (json_path && (is_directory(json_path) || has_profile_suffix(json_path))) {
        strings_adopt(paths, path_canonical(json_path, NULL));
        json_path = "-";
    }
    ARRAY_EACH (operand, &arguments->operands)
        strings_adopt(paths, path_canonical(*operand, NULL));
    if (!paths->count)
        strings_adopt(paths, results_dir_find(arguments));
    strings_sort_unique(paths);
    return json_path;
}

static int run_check(const struct arguments *arguments, struct error *error) {
    struct strings paths = {0};
    const char *json_path = choose_paths(arguments, &paths);
    struct results_audit audit = {0};
    ARRAY_EACH (path, &paths)
        if (!audit_add(&audit, *path, error)) {
            strings_add(&audit.problems, error->message);
            error_clear(error);
        }
    int status = show(&audit, json_path, error) && !audit.problems.count ? STATUS_OK : STATUS_DATA;
    results_audit_free(&audit);
    strings_free(&paths);
    return status;
}

static const struct option_spec check_options[] = {
    {"json", "[FILE]", "Write the audit as JSON, to standard output if no FILE is given"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .summary = "audit which modules ran, were empty, died or lost data",
    .usage = "[--json [FILE]] [PATH...]",
    .description =
        "Shows how the runs of each program and shared library ended. Writes nothing.\n"
        "  clean      it exited\n"
        "  empty      it was linked with no counters\n"
        "  cut short  it was killed, or called _exit or exec; its counts are complete\n"
        "  lost       its counts could not be stored, or their file is damaged\n"
        "\n"
        "A PATH is another results directory, a profile, or a directory of stock .profraw\n"
        "and .gcda files, in which any truncation is found. Exits 3 if data is lost,\n"
        "damaged or stale, or if there is none.",
    .examples = "profctl check\n"
                "profctl check --json\n"
                "profctl check build/",
    .options = {check_options},
    .operands = OPERANDS_FILES,
    .run = run_check,
};
