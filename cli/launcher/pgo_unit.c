#include "cli/launcher/pgo_unit.h"

#include "cli/base/file.h"
#include "cli/launcher/pgo_match.h"
#include "cli/store/collected.h"
#include "cli/store/paths.h"
#include "cli/store/records.h"
#include "cli/store/training_profile.h"
#include "format/descriptor.h"
#include "format/hash.h"
#include "select/trained.h"

// These come from GCC's optimisers, so counters and profiles change where they appear. They stay
// warnings.
static void tolerate_new_warnings(const struct pgo_unit *unit, struct strings *flags) {
    static const struct {
        const char *name;
        unsigned since;
    } warnings[] = {
        {"array-bounds", 11},        {"dangling-pointer", 12},
        {"format-overflow", 11},     {"format-truncation", 11},
        {"free-nonheap-object", 11}, {"inline", 11},
        {"maybe-uninitialized", 11}, {"nonnull", 11},
        {"null-dereference", 11},    {"restrict", 11},
        {"strict-overflow", 11},     {"stringop-overflow", 11},
        {"stringop-overread", 11},   {"stringop-truncation", 11},
        {"use-after-free", 12},
    };
    bool has_errors = false;
    bool has_fortran = false;
    ARRAY_EACH (word, &unit->call->words) {
        has_errors |= after_prefix(word->text, "-Werror") != NULL;
        has_fortran |= word->kind == INPUT_FORTRAN;
    }
    for (size_t i = 0; unit->toolchain->family == FAMILY_GCC && i < LENGTH(warnings); i++)
        if (has_errors && !has_fortran && unit->toolchain->major >= warnings[i].since)
            strings_adopt(flags, concat("-Wno-error=", warnings[i].name, NULL));
}

static void add_rename(struct buffer *names, const char *now, const char *then) {
    if (!equal(now, then)) {
        buffer_add_string(names, now);
        buffer_add_string(names, then);
    }
}

// select/trained.h has the format. `then` is NULL for a source that gets no profile.
static void add_trained_source(const char *dir, const struct provenance *now,
                               const struct provenance *then, struct buffer *names) {
    char *profile = then ? training_gcda_stem(dir, then->unit) : xstrdup("");
    buffer_add_string(names, now->inputs.items[0].spelling);
    buffer_add_string(names, profile);
    buffer_add_string(names, then ? then->stem : "");
    for (size_t i = 0; then && i < now->inputs.count; i++) {
        // A name that has stayed must not be caught by the prefixes below.
        const char *spelling = now->inputs.items[i].spelling;
        if (equal(spelling, then->inputs.items[i].spelling) && equal(now->root, then->root) &&
            equal(now->directory, then->directory))
            continue;
        buffer_add_string(names, spelling);
        buffer_add_string(names, then->inputs.items[i].spelling);
    }
    // For the names in #line directives.
    if (then && strlen(now->directory) > strlen(now->root))
        add_rename(names, now->directory, then->directory);
    if (then)
        add_rename(names, now->root, then->root);
    buffer_add_byte(names, 0);
    free(profile);
}

struct planning {
    const struct pgo_unit *unit;
    struct use_plan plan;
    struct buffer names, refusal;
    uint64_t first_unit; // that gets a profile
    bool has_profile;
};

static void note_stale(struct planning *planning, const struct provenance *now,
                       const char *difference) {
    char *name = provenance_input_name(now, 0);
    if (planning->plan.allows_stale)
        notify("%s is built without a profile: %s", name, difference);
    else
        buffer_printf(&planning->refusal, "%s" PGO_STALE_PREFIX "%s: %s",
                      planning->refusal.size ? "\n" : "", name, difference);
    free(name);
}

static bool plan_source(struct planning *planning, const struct provenance *now,
                        struct error *error) {
    const struct pgo_unit *unit = planning->unit;
    struct provenances candidates = {0};
    bool loaded = provenances_load(unit->dir, now, &candidates, error);
    struct match match =
        loaded ? match_source(unit->dir, now, &candidates) : (struct match){.fit = FIT_UNTRAINED};
    if (match.fit == FIT_STALE)
        note_stale(planning, now, match.difference);
    if (match.fit == FIT_UNKNOWN) {
        char *name = provenance_input_name(now, 0);
        notify("%s has no profile, since the training build did not compile it", name);
        free(name);
    }
    // clang finds functions by name, so a copy of the code that ran elsewhere serves too.
    bool gets_profile = match.fit == FIT_TRAINED ||
                        (match.fit == FIT_UNTRAINED && match.trained && match.trained->unit &&
                         unit->toolchain->family == FAMILY_CLANG && training_has_clang(unit->dir));
    add_trained_source(unit->dir, now, gets_profile ? match.trained : NULL, &planning->names);
    if (gets_profile && !planning->has_profile)
        planning->first_unit = match.trained->unit;
    planning->has_profile |= gets_profile;
    free(match.difference);
    provenances_free(&candidates);
    return loaded;
}

static bool add_use_flags(const struct planning *planning, struct strings *flags,
                          struct error *error) {
    const struct pgo_unit *unit = planning->unit;
    if (unit->toolchain->family == FAMILY_GCC) {
        // The plugin reads the profile; a compiler cache needs to see one named here.
        char *stem = training_gcda_stem(unit->dir, planning->first_unit);
        strings_adopt(flags, concat("-fprofile-use=", stem, ".gcda", NULL));
        free(stem);
        // After a kill, a fork or a race, not all that enters a block leaves it.
        strings_add_all(flags, (char *[]){"-fprofile-correction", "-Wno-missing-profile",
                                          "-Wno-error=coverage-mismatch", NULL});
        return true;
    }
    char *profile = training_profdata(unit->dir, &planning->plan, unit->toolchain, error);
    if (!profile)
        return false;
    strings_adopt(flags, reconcat(profile, "-fprofile-use=", profile, NULL));
    // Provenance has been checked, so a mismatch is another program's function of the same name.
    strings_add_all(flags,
                    (char *[]){"-Wno-backend-plugin", "-Wno-profile-instr-unprofiled", NULL});
    if (planning->plan.trains_again)
        strings_add(flags, "-fcs-profile-generate");
    return true;
}

static bool plan_use(struct planning *planning, const struct provenances *sources,
                     struct pgo_compile *compile, struct error *error) {
    const struct pgo_unit *unit = planning->unit;
    if (!use_plan_exists(unit->dir))
        return fail(error, STATUS_DATA,
                    "%s has no profile that is ready for use\n"
                    "run the build with 'profctl build --mode use'",
                    unit->dir);
    if (!use_plan_load(unit->dir, &planning->plan, error))
        return false;
    buffer_add_string(&planning->names, TRAINED_MAGIC);
    ARRAY_EACH (source, sources)
        if (!plan_source(planning, source, error))
            return false;
    if (planning->refusal.size)
        error_set(&compile->refusal, STATUS_DATA, "%s", planning->refusal.data);
    compile->is_plain = planning->refusal.size || !planning->has_profile ||
                        (planning->plan.trains_again && unit->toolchain->family == FAMILY_GCC);
    if (compile->is_plain)
        return true;
    compile->counts_at_link = planning->plan.trains_again && unit->call->emits_bitcode;
    uint64_t names_hash = hash_bytes(0, planning->names.data, planning->names.size);
    compile->digest = hash_word(planning->plan.key, names_hash);
    compile->trained_path = trained_names_path(unit->dir, names_hash);
    return add_use_flags(planning, &compile->flags, error) &&
           (file_is_regular(compile->trained_path) ||
            file_replace(compile->trained_path, buffer_span(&planning->names), error));
}

void pgo_plan_compile(const struct pgo_unit *unit, struct pgo_compile *compile) {
    if (unit->selection->mode != MODE_PGO && unit->selection->mode != MODE_USE)
        return;
    struct provenances sources = {0};
    const struct compile_facts facts = {unit->call, &unit->scope->reads, unit->toolchain->id,
                                        unit->selection->root, unit->output};
    for (size_t i = 0; i < unit->call->words.count; i++)
        if (unit->call->words.items[i].kind != INPUT_OTHER)
            provenance_take(&facts, i, ARRAY_ADD(&sources, {0}));
    tolerate_new_warnings(unit, &compile->flags);
    if (!pgo_uses_profile(unit->selection, unit->dir)) {
        // The digest goes into the unit's id, which thereby ties counts to their provenance.
        ARRAY_EACH (source, &sources)
            compile->digest = hash_word(compile->digest, provenance_digest(source));
        compile->sources = xmemdup(&sources, sizeof sources, sizeof sources);
        return;
    }
    struct planning planning = {.unit = unit};
    // The build goes on, so that profctl's status is not hidden behind that of make.
    if (!plan_use(&planning, &sources, compile, &compile->refusal))
        compile->is_plain = true;
    buffer_free(&planning.names);
    buffer_free(&planning.refusal);
    provenances_free(&sources);
}

// Gives the unit to each source that its record is about, and that has none yet.
static bool assign_unit(const char *dir, uint64_t id, struct provenances *sources,
                        struct error *error) {
    struct record record = {0};
    size_t size;
    char *bytes = record_load(dir, id, &size, &record, error);
    ARRAY_EACH (source, sources) {
        char *path = provenance_input_path(source, 0);
        // A preprocessed source has the name of its original.
        if (bytes && !source->unit && (equal(record.source, path) || sources->count == 1)) {
            source->unit = id;
            source->stem = xstrdup(record.stem);
        }
        free(path);
    }
    record_free(&record);
    free(bytes);
    return !error->message;
}

bool pgo_note_compile(const struct pgo_unit *unit, struct pgo_compile *compile,
                      const struct step *step, struct error *error) {
    if (!compile->sources)
        return true;
    for (size_t i = 0; step->outcome == STEP_INSTRUMENTED && i < step->units.count; i++)
        if (!assign_unit(unit->dir, step->units.items[i], compile->sources, error))
            return false;
    bool saved = true;
    ARRAY_EACH (source, compile->sources)
        saved = saved && provenance_save(unit->dir, source, error);
    return saved;
}

void pgo_compile_free(struct pgo_compile *compile) {
    error_clear(&compile->refusal);
    free(compile->trained_path);
    strings_free(&compile->flags);
    if (compile->sources)
        provenances_free(compile->sources);
    free(compile->sources);
}

// GCC's objects carry all that their link needs, and so do clang's after one round.
void pgo_add_link_flags(const struct pgo_unit *unit, struct strings *flags) {
    struct use_plan plan = {0};
    struct error error = {0};
    if (unit->toolchain->family == FAMILY_CLANG && unit->call->emits_bitcode &&
        pgo_uses_profile(unit->selection, unit->dir) && use_plan_load(unit->dir, &plan, NULL)) {
        char *profile = plan.is_context_sensitive
                            ? training_profdata(unit->dir, &plan, unit->toolchain, &error)
                            : NULL;
        if (profile)
            strings_adopt(flags, reconcat(profile, "-fprofile-use=", profile, NULL));
        if (error.message)
            notify("%s is linked without its profile: %s", unit->output, error.message);
        error_clear(&error);
        // No plugin runs in the linker, so no descriptor refers to the hook.
        if (plan.trains_again)
            strings_add_all(flags, (char *[]){"-fcs-profile-generate", "-noprofilelib",
                                              "-Wl,-u," LLVM_HOOK_SYMBOL, NULL});
    }
}

void pgo_add_flags_by_hand(const struct toolchain *toolchain, const char *dir,
                           struct strings *flags) {
    char *merged = store_path_in(dir, STORE_COLLECTED, MERGED_PROFDATA);
    if (toolchain->family == FAMILY_GCC)
        strings_add_all(flags, (char *[]){"-fprofile-use", "-fprofile-correction", NULL});
    else if (file_is_regular(merged))
        strings_adopt(flags, concat("-fprofile-use=", merged, NULL));
    else
        notify("%s does not exist, so these options name no profile\nrun 'profctl collect' first",
               merged);
    free(merged);
}
