#include "cli/launcher/job.h"

#include "cli/base/process.h"
#include "cli/launcher/compile.h"
#include "cli/launcher/link.h"
#include "cli/store/backdate.h"
#include "cli/store/failures.h"
#include "cli/store/paths.h"
#include "cli/store/pgo.h"
#include "cli/store/records.h"
#include "cli/toolchain/firmware.h"
#include "intercept/backdate.h"
#include "select/path.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool job_identify(struct job *job, struct error *error) {
    if (job->toolchain.id)
        return true;
    toolchain_free(&job->toolchain);
    struct strings command = {0};
    strings_add(&command, job->call->compiler);
    ARRAY_EACH (word, &job->call->target)
        strings_add(&command, *word);
    char *cache = store_path(job->dir, STORE_COMPILERS);
    bool known = toolchain_identify(command.items, cache, &job->toolchain, error);
    if (known && job->toolchain.is_bare_metal)
        call_add_processor_options(job->call, &job->toolchain.command);
    free(cache);
    strings_free(&command);
    return known;
}

int run_compiler(char *const *argv, char *const *environment, enum voice voice) {
    struct buffer printed = {0};
    struct process process = {.argv = argv, .environment = environment};
    if (voice != VOICE_NORMAL)
        process.out = process.err = &printed;
    struct error error = {0};
    if (!process_run(&process, &error)) {
        notify("%s", error.message);
        process.status = 127;
    } else if (process.status && voice == VOICE_QUIET) {
        fwrite(printed.data, 1, printed.size, stderr);
    }
    error_clear(&error);
    buffer_free(&printed);
    return process.status;
}

int job_run_plainly(struct job *job, enum voice voice) {
    return job->step.links ? link_plain_sources(job, voice)
                           : run_compiler(job->call->original, NULL, voice);
}

void job_give_up(struct job *job, struct error *reason) {
    job->step.outcome = STEP_UNMEASURED;
    free(job->step.reason);
    job->step.reason = xstrdup(reason->message);
    error_clear(reason);
}

// Of the files that a module could have brought, those that it did.
static void add_imported_files(struct job *job) {
    ARRAY_EACH (id, &job->step.units) {
        struct record record = {0};
        size_t size;
        char *bytes = record_load(job->dir, *id, &size, &record, NULL);
        for (size_t i = 0; bytes && job->step.compiles && i < record.function_count; i++)
            strings_add(&job->step.files, record.files[record.functions[i].file].path);
        record_free(&record);
        free(bytes);
    }
}

static void describe_reads(struct job *job) {
    struct step *step = &job->step;
    strings_free(&step->sources);
    strings_free(&step->files);
    strings_free(&step->reads);
    ARRAY_EACH (file, &job->scope.reads) {
        if (file->is_source)
            strings_add(&step->sources, file->path);
        if ((!file->may_be_imported || step->outcome == STEP_UNMEASURED) &&
            ARRAY_FIND(path, &job->scope.files, strcmp(*path, file->path)))
            strings_add(&step->files, file->path);
    }
    if (job->scope.reads.imports)
        add_imported_files(job);
    strings_sort_unique(&step->files);
    if (step->files.count)
        scope_names(&job->scope, &step->reads);
}

static bool give_name(const struct job *job, const char *draft, struct error *error) {
    if (equal(draft, job->output))
        return true;
    if (rename(draft, job->output) != 0)
        return fail(error, STATUS_DATA, "cannot write %s: %s", job->output, strerror(errno));
    backdate_meet(job->dir, job->output);
    return true;
}

bool job_finish(struct job *job, const char *draft, struct error *error) {
    struct step *step = &job->step;
    if ((step->links || job->call->stage == STAGE_PARTIAL_LINK) &&
        !link_describe(job, draft, error))
        return false;
    describe_reads(job);
    if (job->toolchain.id && !step->toolchain)
        step->toolchain = xstrdup(job->toolchain.id);
    bool has_hook = step->links && job->selection->hook == HOOK_ALWAYS &&
                    job->selection->mode != MODE_USE && !job->toolchain.is_bare_metal;
    if (job->is_intercepted &&
        (step->outcome == STEP_INSTRUMENTED || step->outcome == STEP_FILTERED || has_hook) &&
        !(step->backdate = backdate_create(job->dir, draft, &step->sources, error)))
        return false;
    step->selection_key =
        step_selection_key(job->selection, pgo_profile_key(job->selection, job->dir), step);
    step->output_state = output_state(draft);
    // Were a backdated output to appear first, a kill could leave it trusted and unlogged.
    if (step->backdate)
        return step_save(job->dir, step, error) && give_name(job, draft, error);
    if (!give_name(job, draft, error))
        return false;
    // A full or read-only results directory need not fail a call that has nothing selected.
    if (!step_save(job->dir, step, error) && !step->files.count && !step->units.count)
        error_clear(error);
    return !error->message;
}

// A device or a pipe cannot be replaced by a draft, and is never run.
static bool is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static int run_link(struct job *job, struct error *error) {
    int status = job_run_plainly(job, VOICE_NORMAL);
    return status || job_finish(job, job->output, error) ? status : (int)error->status;
}

int job_run(const struct call *call, const struct selection *selection, const char *dir,
            bool is_intercepted, struct error *error) {
    struct job job = {.call = call,
                      .selection = selection,
                      .dir = dir,
                      .is_intercepted = is_intercepted,
                      .output = call_output(call)};
    job.step = (struct step){.output = path_canonical(job.output, NULL),
                             .compiles = call->source_count && !call->reads_standard_input,
                             .links = call->stage == STAGE_LINK};
    int status = is_special_file(job.output) ? run_compiler(call->original, NULL, VOICE_NORMAL)
                 : job.step.compiles         ? compile_sources(&job, error)
                                             : run_link(&job, error);
    if (status)
        describe_reads(&job);
    failures_note(dir, &job.step, status != 0);
    // By hand, no build_end will tell of it.
    if (job.step.reason && !is_intercepted && !status)
        notify("%s is not measured: %s", job.output, job.step.reason);
    step_free(&job.step);
    toolchain_free(&job.toolchain);
    scope_free(&job.scope);
    free(job.output);
    return status;
}
