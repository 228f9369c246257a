// pgo/ in the results directory. It names nothing by its own path, so it can be moved.
//
//     inputs/NAME/ID.json       the provenance of each training compile of a source called NAME
//     superseded/ID             a unit whose output a later training compile replaced; holds NAME
//     profile/                  what the training amounts to; see cli/store/training_profile.h
//     plan.json                 how the current build uses that profile
//     names/                    the files for the plugins' trained= option
#ifndef PROFCTL_CLI_STORE_PGO_H
#define PROFCTL_CLI_STORE_PGO_H

#include "cli/selection/selection.h"
#include "cli/toolchain/provenance.h"

bool provenance_save(const char *dir, const struct provenance *provenance, struct error *error);
// Appends those of all sources that have the same file name as this one's.
bool provenances_load(const char *dir, const struct provenance *namesake, struct provenances *out,
                      struct error *error);
void provenances_free(struct provenances *provenances);

bool unit_is_superseded(const char *dir, uint64_t unit);
// Removes the provenance of those units, once their counts are gone.
bool superseded_forget(const char *dir, struct error *error);

struct use_plan {
    uint64_t key; // of the profile and of the other fields
    bool allows_stale;
    bool trains_again;         // clang's context-sensitive round
    bool is_context_sensitive; // the profile has such a round
};

bool use_plan_save(const char *dir, const struct use_plan *plan, struct error *error);
bool use_plan_remove(const char *dir, struct error *error);
bool use_plan_exists(const char *dir);
bool use_plan_load(const char *dir, struct use_plan *plan, struct error *error);

bool pgo_uses_profile(const struct selection *selection, const char *dir);
// Changes with the profile that a build uses, and so makes it compile again; 0 if it uses none.
uint64_t pgo_profile_key(const struct selection *selection, const char *dir);

#endif
