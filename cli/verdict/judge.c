#include "cli/verdict/judge.h"

#include "cli/base/parallel.h"
#include "cli/source/language.h"
#include "cli/store/build_log.h"
#include "cli/verdict/accounts.h"
#include "cli/verdict/excluded_paths.h"
#include "cli/verdict/file_verdict.h"
#include "cli/verdict/history.h"
#include "cli/verdict/labels.h"
#include "cli/verdict/unused_rules.h"
#include "format/hash.h"

#include <inttypes.h>

struct file_job {
    const struct file_evidence *evidence;
    const struct selection *selection;
    struct verdict part;
    enum omission refusal;
};

static int compare_jobs(const void *left, const void *right) {
    const struct file_job *a = left, *b = right;
    return strcmp(a->evidence->path, b->evidence->path);
}

static void run_job(size_t index, size_t worker, void *jobs) {
    (void)worker;
    struct file_job *job = (struct file_job *)jobs + index;
    // The files of a change were examined when it was selected.
    if (job->selection->origin != SELECTION_CHANGE &&
        (job->evidence->selected || job->evidence->covered))
        job->refusal = source_facts_of(job->evidence->path).refusal;
    if (job->refusal == OMISSION_LONE_CR || job->refusal == OMISSION_TOO_LARGE)
        return;
    job->refusal = OMISSION_NONE;
    judge_file(job->evidence, job->selection, &job->part);
    ARRAY_EACH (file, &job->part.files)
        mark_unread_code(job->evidence, file);
}

static void add_files(const struct evidence *evidence, const struct strings *excluded,
                      struct verdict *verdict) {
    ARRAY(struct file_job) jobs = {0};
    ARRAY_EACH (entry, &evidence->files) {
        const struct file_evidence *file = entry->value;
        if (!path_is_excluded(file->path, excluded, &evidence->selection))
            ARRAY_ADD(&jobs, {.evidence = file, .selection = &evidence->selection});
        else if ((file->selected || file->emitted_functions.count) &&
                 exclude_file(verdict, file->path, excluded, &evidence->selection) &&
                 verdict->origin == SELECTION_CHANGE)
            leave_out_file(verdict, file->path, OMISSION_EXCLUDED);
    }
    ARRAY_SORT(&jobs, compare_jobs);
    parallel_for(jobs.count, run_job, jobs.items, "reading sources");
    ARRAY_EACH (job, &jobs) {
        if (job->refusal)
            leave_out_file(verdict, job->evidence->path, job->refusal);
        ARRAY_EACH (file, &job->part.files)
            ARRAY_ADD(&verdict->files, *file);
        ARRAY_EACH (problem, &job->part.problems)
            ARRAY_ADD(&verdict->problems, *problem);
        ARRAY_EACH (waiver, &job->part.waivers)
            ARRAY_ADD(&verdict->waivers, *waiver);
        ARRAY_FREE(&job->part.waivers);
        ARRAY_FREE(&job->part.files);
        ARRAY_FREE(&job->part.problems);
    }
    ARRAY_FREE(&jobs);
}

static void add_messages(struct verdict *verdict, enum severity severity, const char *kind,
                         const struct strings *messages) {
    ARRAY_EACH (message, messages)
        verdict_add_problem(verdict, severity, kind, NULL, "%s", *message);
}

static bool may_hide_selected_code(const struct step *step, const struct evidence *evidence,
                                   const struct judging *judging, const struct verdict *verdict) {
    bool whole_files = evidence->selection.origin != SELECTION_CHANGE;
    if (!step->files.count)
        return whole_files || verdict->totals.lines.total;
    ARRAY_EACH (path, &step->files) {
        const struct verdict_file *file =
            ARRAY_FIND(other, &verdict->files, strcmp(other->path, *path));
        // Such a module hides nothing if other programs ran all its lines.
        if (step->may_skip_hook && !(file && file->totals.states[LINE_NOT_MEASURED]))
            continue;
        if (whole_files ? !path_is_excluded(*path, judging->excluded, &evidence->selection)
                        : file && file->totals.lines.total)
            return true;
    }
    return false;
}

struct cause {
    const struct step *first;
    size_t count;
};

// One problem for each cause, however many steps it struck.
static void add_unmeasured_steps(const struct evidence *evidence, const struct judging *judging,
                                 struct verdict *verdict) {
    struct map causes = {0};
    ARRAY_EACH (step, &evidence->results.steps) {
        if (step->is_configure_check || step->outcome != STEP_UNMEASURED ||
            !may_hide_selected_code(step, evidence, judging, verdict))
            continue;
        void **place = map_place_text(&causes, step->reason ? step->reason : "for no known cause");
        if (!*place)
            *place = xmemdup(&(struct cause){step, 0}, sizeof(struct cause), sizeof(struct cause));
        ((struct cause *)*place)->count++;
    }
    ARRAY_EACH (entry, &causes) {
        const struct cause *cause = entry->value;
        const struct step *step = cause->first;
        const char *name = name_in_report(
            step->sources.count ? step->sources.items[0] : step->output, verdict->root);
        if (cause->count == 1)
            verdict_add_problem(verdict, SEVERITY_ERROR, "not_measured", NULL,
                                "%s was not measured: %s", name, entry->key);
        else
            verdict_add_problem(verdict, SEVERITY_ERROR, "not_measured", NULL,
                                "%s and %zu more were not measured: %s", name, cause->count - 1,
                                entry->key);
    }
    map_free(&causes, free);
}

static bool any_compile(const struct evidence *evidence) {
    ARRAY_EACH (step, &evidence->results.steps)
        if (step->compiles && !step->is_configure_check)
            return true;
    return evidence->results.units.count;
}

// Only profctl's own options carry a digest, and it saves a selection whenever it makes them.
static bool lacks_its_selection(const struct evidence *evidence) {
    ARRAY_EACH (unit, &evidence->results.units)
        if (*unit->digest)
            return !evidence->has_selection;
    return false;
}

// The cases in which there is no sign of a fault, because there is no sign of anything.
static void add_absences(const struct evidence *evidence, const struct judging *judging,
                         struct verdict *verdict) {
    const struct totals *totals = &verdict->totals;
    if (lacks_its_selection(evidence))
        verdict_add_problem(verdict, judging->gated ? SEVERITY_ERROR : SEVERITY_WARNING,
                            "no_selection", NULL,
                            "%s holds results, but not the selection that they were built with\n"
                            "collect them into the results directory of the build",
                            judging->dir);
    if (totals->states[LINE_NOT_RUN] && !evidence->results.anything_ran)
        verdict_add_problem(verdict, SEVERITY_ERROR, "no_run", NULL,
                            "%s holds a build, but no results: nothing has run since\n"
                            "run the tests with 'profctl run -- CMD'",
                            judging->dir);
    if (verdict->origin == SELECTION_CHANGE || verdict_status(verdict) == STATUS_DATA ||
        totals->lines.total || totals->states[LINE_EXCLUDED])
        return;

    if (!evidence->has_selection && !evidence->results.units.count)
        verdict_add_problem(verdict, SEVERITY_ERROR, "no_build", NULL,
                            "%s holds no build to report on\n"
                            "use 'profctl cover', or 'profctl build' and then 'profctl run'",
                            judging->dir);
    else if (!any_compile(evidence) && evidence->results.failures.count)
        verdict_add_problem(verdict, SEVERITY_ERROR, "compile_failed", NULL,
                            "the compiler failed before it had built any selected code\n"
                            "its errors are in the output of the build");
    else if (!any_compile(evidence))
        verdict_add_problem(verdict, SEVERITY_ERROR, "no_build", NULL,
                            "no compiler was seen to compile any selected code\n"
                            "the command has to build it; see 'profctl help build'");
    else
        verdict_add_problem(verdict, judging->gated ? SEVERITY_ERROR : SEVERITY_WARNING,
                            "nothing_selected", NULL, "%s",
                            evidence->coverage.files.count
                                ? "every file that was measured is excluded"
                                : "the selection matched no function that was compiled");
}

static void add_unstored_faults(const struct evidence *evidence, const struct judging *judging,
                                struct verdict *verdict) {
    bool build_fault_is_stored = false;
    ARRAY_EACH (step, &evidence->results.steps)
        build_fault_is_stored |= !step->is_configure_check && step->outcome == STEP_UNMEASURED;
    if (judging->build_fault && !build_fault_is_stored)
        verdict_add_problem(verdict, SEVERITY_ERROR, "lost", NULL, "%s", judging->build_fault);
    if (judging->run_fault && !evidence->results.problems.count)
        verdict_add_problem(verdict, SEVERITY_ERROR, "lost", NULL, "%s", judging->run_fault);
}

static void weigh(const struct evidence *evidence, const struct judging *judging,
                  struct verdict *verdict, struct error *error) {
    add_messages(verdict, SEVERITY_NOTE, "run", &evidence->results.notes);
    add_messages(verdict, SEVERITY_ERROR, "lost", &evidence->results.problems);
    if (!mode_measures_lines(verdict->mode)) {
        error_set(error, STATUS_DATA,
                  "%s was built with --mode %s, which measures no lines\n"
                  "build with --mode hit or count, or see 'profctl check' for the runs",
                  judging->dir, mode_names[verdict->mode]);
        return;
    }
    struct build_log log = build_log_read(judging->dir);
    int build_status = judging->command_status ? judging->command_status : log.status;
    verdict->command_status = build_status ? build_status : evidence->results.command_status;
    verdict->saw_whole_build = log.saw_all;
    verdict->build_doubt = log.doubt;
    if (log.is_unfinished)
        verdict_add_problem(
            verdict, SEVERITY_WARNING, "unfinished", NULL,
            "the command has not ended, or profctl was killed, so some tests may not have run");
    add_files(evidence, judging->excluded, verdict);
    explain_unread_files(evidence, build_status, verdict);
    leave_out_other_files(&evidence->selection, judging->excluded, verdict);
    verdict_sum(verdict);
    history_add_removals(&evidence->selection, verdict);
    history_add_settings(&evidence->selection, verdict);
    if (judging->skips_unchanged || verdict->totals.lines.covered < verdict->totals.lines.total)
        history_add_unchanged(&evidence->selection, verdict);
    if (judging->with_labels)
        labels_add(evidence, verdict, error);
    add_unmeasured_steps(evidence, judging, verdict);
    if (verdict->origin == SELECTION_LIST)
        warn_of_unused_rules(evidence, any_compile(evidence), verdict);
    if (evidence->selection.no_plugin)
        verdict_add_problem(verdict, SEVERITY_NOTE, "no_plugin", NULL,
                            "with --no-plugin, these are the stock compiler's lines and counts, "
                            "and a run that did not exit is missing from them");
    else if (judging->gated && verdict->mode == MODE_COUNT && verdict->totals.lines.total)
        verdict_add_problem(verdict, SEVERITY_WARNING, "count_mode", NULL,
                            "--mode count shows the compiler's own counts, which can say that a "
                            "line ran when it did not; gate on --mode hit");
    add_absences(evidence, judging, verdict);
}

static void list_inputs(const struct selection *selection, struct strings *inputs) {
    bool is_change = selection->origin == SELECTION_CHANGE;
    strings_adopt(inputs, xasprintf("their selection\n%d %" PRIx64, selection->origin,
                                    is_change ? 0 : selection_key(selection)));
    // A file that is no source by its name is one only to the jobs that compiled it.
    ARRAY_EACH (file, &selection->files)
        if (is_change && language_of(file->path) >= LANGUAGE_C)
            strings_adopt(inputs,
                          xasprintf("%s\n%" PRIx64, name_in_report(file->path, selection->root),
                                    hash_bytes(file->hash, file->lines.items,
                                               file->lines.count * sizeof *file->lines.items)));
    strings_sort_unique(inputs);
}

void judge(const struct judging *judging, struct verdict *verdict) {
    struct evidence evidence = {0};
    struct error error = {0};
    bool loaded = evidence_load(judging->dir, judging->root, &evidence, &error);
    verdict->origin = evidence.selection.origin;
    verdict->mode = evidence.selection.mode;
    verdict->root = xstrdup(evidence.selection.root);
    verdict->command_status = judging->command_status;
    if (judging->inputs)
        list_inputs(&evidence.selection, judging->inputs);
    add_unstored_faults(&evidence, judging, verdict);
    if (loaded)
        weigh(&evidence, judging, verdict, &error);
    if (error.message)
        verdict_add_problem(verdict, SEVERITY_ERROR, "unreadable", NULL, "%s", error.message);
    error_clear(&error);
    evidence_free(&evidence);
}
