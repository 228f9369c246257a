#include "cli/verdict/evidence.h"

#include "cli/store/saved_baseline.h"
#include "cli/store/saved_selection.h"
#include "cli/verdict/accounts.h"
#include "cli/verdict/excluded_paths.h"
#include "cli/verdict/relocation.h"
#include "select/path.h"

// NULL for a file that is no part of the change.
static struct file_evidence *file_at(struct evidence *evidence, const char *path, bool changed) {
    if (evidence->selection.origin == SELECTION_CHANGE && !changed)
        return map_get_text(&evidence->files, path);
    void **place = map_place_text(&evidence->files, path);
    if (!*place) {
        struct file_evidence *file = xcalloc(1, sizeof *file);
        file->path = evidence->files.items[evidence->files.count - 1].key;
        file->is_hit = mode_has_witnesses(evidence->selection.mode);
        *place = file;
    }
    return *place;
}

static void add_hash(struct file_evidence *file, uint64_t hash) {
    ARRAY_EACH (known, &file->hashes)
        if (*known == hash)
            return;
    if (hash)
        ARRAY_ADD(&file->hashes, hash);
}

static void add_unit(struct evidence *evidence, const struct record *unit, enum unit_reach reach) {
    bool has_code = false;
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct record_function *function = &unit->functions[i];
        has_code |= !(function->flags & RECORD_FUNCTION_UNUSED);
        struct file_evidence *file = file_at(evidence, unit->files[function->file].path, false);
        if (!file)
            continue;
        struct line_range range = {function->first_line, function->last_line};
        if (function->flags & RECORD_FUNCTION_UNUSED) {
            ARRAY_ADD(&file->unused_functions, range);
            continue;
        }
        ARRAY_ADD(&file->emitted_functions, range);
        file->reach = file->reach > reach ? file->reach : reach;
    }
    for (size_t i = 0; i < unit->file_count; i++) {
        const char *path = unit->files[i].path;
        struct file_evidence *file = unit->facts.size ? file_at(evidence, path, false)
                                                      : map_get_text(&evidence->files, path);
        if (file) {
            file->has_only_counts |= !unit->facts.size && has_code;
            file->compiled = true;
            file->has_clang_mapping |= file->covered && equal(unit->family, "clang");
            add_hash(file, unit->files[i].hash);
        }
    }
}

static void add_step(struct evidence *evidence, const struct step *step) {
    ARRAY_EACH (path, &step->files) {
        struct file_evidence *file = map_get_text(&evidence->files, *path);
        if (file) {
            file->compiled = true;
            file->escaped |= step->outcome == STEP_UNMEASURED;
            file->reader_count++;
        }
    }
    ARRAY_EACH (entry, &step->disabled) {
        const char *path = strchr(*entry, ':');
        struct file_evidence *file = path ? map_get_text(&evidence->files, path + 1) : NULL;
        uint32_t line = strtoul(*entry, NULL, 10);
        if (file) {
            void **count = map_place(&file->disabled, &line, sizeof line);
            *count = (void *)((uintptr_t)*count + 1);
            file->was_preprocessed = true;
        }
    }
}

static int compare_sites(const void *left, const void *right) {
    const struct covered_site *a = left, *b = right;
    return ORDER(a->entry.line, b->entry.line);
}

static void index_by_file(struct evidence *evidence) {
    ARRAY_EACH (selected, &evidence->selection.files)
        file_at(evidence, selected->path, true)->selected = selected;
    ARRAY_EACH (entry, &evidence->coverage.files) {
        struct file_evidence *file = file_at(evidence, entry->key, false);
        if (file)
            file->covered = entry->value;
    }
    ARRAY_SORT(&evidence->coverage.sites, compare_sites);
    ARRAY_EACH (site, &evidence->coverage.sites) {
        struct file_evidence *file = map_get_text(&evidence->files, site->path);
        struct covered_line *last =
            file && file->sites.count ? &file->sites.items[file->sites.count - 1] : NULL;
        if (last && last->line == site->entry.line)
            last->count = saturating_sum(last->count, site->entry.count);
        else if (file)
            ARRAY_ADD(&file->sites, site->entry);
    }
    for (size_t i = 0; i < evidence->results.units.count; i++)
        add_unit(evidence, &evidence->results.units.items[i], evidence->results.reach.items[i]);
    ARRAY_EACH (step, &evidence->results.steps)
        if (!step->is_configure_check)
            add_step(evidence, step);
}

// Without a saved selection, the units tell what little there is to know.
static void infer_selection(struct evidence *evidence) {
    const struct record *unit =
        evidence->results.units.count ? evidence->results.units.items : NULL;
    int mode = unit ? name_index(mode_names, unit->mode) : -1;
    selection_free(&evidence->selection);
    evidence->selection = (struct selection){
        .origin = SELECTION_ALL,
        .mode = mode < 0 ? MODE_COUNT : (enum mode)mode,
        .root = path_canonical(".", NULL),
    };
}

static char *locate(const char *path, bool *is_wanted, const void *context) {
    const struct evidence *evidence = context;
    const struct file_evidence *file = map_get_text(&evidence->files, path);
    *is_wanted = file && !path_is_excluded(file->path, &(struct strings){0}, &evidence->selection);
    char *moved =
        evidence->old_root ? moved_path(path, evidence->old_root, evidence->selection.root) : NULL;
    return moved ? moved : xstrdup(path);
}

struct reach_reader evidence_reader(const struct evidence *evidence) {
    return (struct reach_reader){.locate = locate, .context = evidence};
}

static bool join_facts(struct evidence *evidence, struct error *error) {
    const struct results *results = &evidence->results;
    struct reach_reader reader = evidence_reader(evidence);
    bool ok = reach_evaluate(&reader, results->units.items, results->units.count, &results->tally,
                             &evidence->reached, error);
    reach_reader_free(&reader);
    ARRAY_EACH (entry, &evidence->reached)
        ((struct file_evidence *)map_get_text(&evidence->files, entry->key))->reached =
            entry->value;
    return ok;
}

bool evidence_load(const char *dir, const char *root, struct evidence *evidence,
                   struct error *error) {
    bool ok = true;
    if (selection_is_saved(dir))
        ok = evidence->has_selection = selection_load(dir, &evidence->selection, error);
    ok = ok && baseline_load(dir, &evidence->selection, error);
    struct results *results = &evidence->results;
    ok = ok && results_load(dir, results, error) &&
         coverage_evaluate(results->units.items, results->units.count, &results->tally,
                           &evidence->coverage, error);
    if (!evidence->has_selection)
        infer_selection(evidence);
    adopt_compiled_files(evidence);
    if (ok)
        index_by_file(evidence);
    if (ok && evidence->has_selection)
        follow_moved_tree(dir, root, evidence);
    return ok && join_facts(evidence, error);
}

const struct covered_line *evidence_site(const struct file_evidence *file, uint32_t number) {
    return ARRAY_FIND(site, &file->sites, ORDER(site->line, number));
}

static const struct covered_line *first_between(const struct file_evidence *file, uint32_t first,
                                                uint32_t last) {
    size_t count = file->covered ? file->covered->lines.count : 0;
    size_t low = COUNT_LEADING(line, file->covered->lines.items, count, line->line < first);
    return low < count && file->covered->lines.items[low].line <= last
               ? &file->covered->lines.items[low]
               : NULL;
}

const struct covered_line *evidence_line(const struct file_evidence *file, uint32_t number) {
    return first_between(file, number, number);
}

bool evidence_has_count(const struct file_evidence *file, uint32_t first, uint32_t last) {
    return first_between(file, first, last);
}

static void free_file(void *value) {
    struct file_evidence *file = value;
    ARRAY_FREE(&file->emitted_functions);
    ARRAY_FREE(&file->unused_functions);
    ARRAY_FREE(&file->sites);
    ARRAY_FREE(&file->hashes);
    map_free(&file->disabled, NULL);
    free(file->moved_path);
    free(file);
}

void evidence_free(struct evidence *evidence) {
    map_free(&evidence->files, free_file);
    reached_files_free(&evidence->reached);
    free(evidence->old_root);
    coverage_free(&evidence->coverage);
    results_free(&evidence->results);
    selection_free(&evidence->selection);
}
