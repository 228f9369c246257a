// One call of a compiler on its way through the launcher, and what compiles and links share.
#ifndef PROFCTL_CLI_LAUNCHER_JOB_H
#define PROFCTL_CLI_LAUNCHER_JOB_H

#include "cli/launcher/pgo_unit.h"
#include "cli/selection/scope.h"
#include "cli/store/step.h"
#include "cli/toolchain/toolchain.h"

struct job {
    const struct call *call;
    const struct selection *selection;
    const char *dir;
    bool is_intercepted;  // so the build tool understands backdates
    char *output;         // as the call spells it
    bool refuses_runtime; // the link failed with it, and now gets the idle hook
    struct scope scope;
    struct toolchain toolchain; // all zeros until job_identify
    struct step step;           // as far as it is known
};

// Runs a call that makes one output, and logs its step. Returns the exit status.
int job_run(const struct call *call, const struct selection *selection, const char *dir,
            bool is_intercepted, struct error *error);

bool job_identify(struct job *job, struct error *error);

static inline struct pgo_unit job_pgo_unit(const struct job *job) {
    return (struct pgo_unit){job->call,      &job->scope, &job->toolchain,
                             job->selection, job->dir,    job->step.output};
}

// What a quiet program prints is shown only if it fails.
enum voice { VOICE_NORMAL, VOICE_QUIET, VOICE_SILENT };

// A NULL environment stands for our own. Returns the exit status.
int run_compiler(char *const *argv, char *const *environment, enum voice voice);

// The user's own command, with the runtime if it links.
int job_run_plainly(struct job *job, enum voice voice);

// Notes that selected code goes unmeasured, and clears the error that says why.
void job_give_up(struct job *job, struct error *reason);

// Backdates the output, which is still at `draft`, if it is instrumented; logs the step; and gives
// the output its name.
NEEDS_ERROR(3)
bool job_finish(struct job *job, const char *draft, struct error *error);

#endif
