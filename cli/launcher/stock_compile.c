// A record can only be added to a real object. So these compiles use neither LTO nor a cache, and
// a call that compiles and links is split:
//
//     cc a.c b.c -o app   ->   cc -c a.c -o app-a.pco;  cc -c b.c -o app-b.pco;  cc *.pco -o app
#include "cli/launcher/stock_compile.h"

#include "cli/launcher/link.h"
#include "cli/launcher/stock_unit.h"
#include "cli/store/records.h"
#include "cli/toolchain/profile_filters.h"
#include "format/compilers.h"
#include "intercept/names.h"
#include "select/path.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// GCC names its notes by replacing an extension, and before version 11 only a short one.
#define OBJECT_EXTENSION ".pco"

struct stock_job {
    struct job *job;
    const struct strings *flags;
    struct list *list;
    struct error *trouble;
};

bool stock_can_compile(const struct job *job, struct error *error) {
    const struct toolchain *toolchain = &job->toolchain;
    bool is_gcc = toolchain->family == FAMILY_GCC;
    unsigned oldest = is_gcc ? OLDEST_GCC_NOTES : OLDEST_CLANG;
    unsigned newest = is_gcc ? NEWEST_GCC : NEWEST_CLANG;
    if (toolchain->major < oldest || toolchain->major > newest)
        return fail(
            error, STATUS_DATA,
            "profctl does not know the coverage formats of %s\n--no-plugin needs %s %u to %u",
            toolchain->id, family_names[toolchain->family], oldest, newest);
    if (toolchain->is_bare_metal)
        return fail(error, STATUS_DATA,
                    "--no-plugin cannot measure firmware, as the compiler's runtime writes files\n"
                    "leave that option out");
    bool moves_files = is_gcc && job->call->names_dump_files;
    ARRAY_EACH (word, &job->call->words)
        moves_files |= is_gcc && (starts_with(word->text, "-fprofile-dir") ||
                                  starts_with(word->text, "-fprofile-note"));
    if (moves_files)
        return fail(error, STATUS_DATA,
                    "--no-plugin needs GCC's coverage files beside the object\n"
                    "leave out -fprofile-dir, -fprofile-note, -dumpdir and -dumpbase");
    return job->call->stage != STAGE_ASSEMBLY ||
           fail(error, STATUS_DATA, "--no-plugin needs an object\ncompile with -c, not -S");
}

static bool is_source(const struct word *word) {
    return word->role == ROLE_INPUT && word->kind != INPUT_OTHER;
}

// The coverage tables must name the files as they are here.
static void add_word(const char *word, struct strings *argv) {
    const char *map = after_prefix(word, "-ffile-prefix-map=");
    if (map) {
        strings_adopt(argv, concat("-fdebug-prefix-map=", map, NULL));
        strings_adopt(argv, concat("-fmacro-prefix-map=", map, NULL));
    } else if (!starts_with(word, "-fcoverage-prefix-map=") &&
               !starts_with(word, "-fprofile-prefix-map=")) {
        strings_add(argv, word);
    }
}

static void add_dependency_options(const struct job *job, struct strings *argv) {
    const struct call *call = job->call;
    if (!call->writes_depfile ||
        (call->passes_depfile_option && job->toolchain.family == FAMILY_GCC))
        return;
    if (!call->depfile) {
        strings_add(argv, "-MF");
        strings_adopt(argv, call_depfile(call));
    }
    if (!call->names_depfile_target)
        strings_add_all(argv, (char *[]){"-MQ", job->output, NULL});
}

// With no `flags`, the compile is plain, and its warnings have been shown already.
static int compile(const struct job *job, const struct word *source, const struct strings *flags,
                   char *object) {
    struct strings argv = {0}, environment = {0};
    strings_add(&argv, job->call->compiler);
    ARRAY_EACH (word, &job->call->words)
        if (word == source || word->role == ROLE_OPTION || word->role == ROLE_DEPENDENCY)
            add_word(word->text, &argv);
    add_dependency_options(job, &argv);
    if (flags) {
        drop_profile_filters(&argv);
        strings_add_all(&argv, flags->items);
        strings_add(&argv, "-fno-lto");
    }
    if (job->toolchain.family == FAMILY_CLANG && job->call->stage != STAGE_OBJECT)
        strings_add(&argv, "-Qunused-arguments");
    strings_add_all(&argv, (char *[]){"-c", "-o", object, NULL});
    // The compiler may be a link to one of these.
    strings_add_all(&environment,
                    (char *[]){"CCACHE_DISABLE=1", "DISTCC_HOSTS=localhost", "ICECC=no", NULL});
    strings_add_all(&environment, environ);
    int status = run_compiler(argv.items, environment.items, flags ? VOICE_NORMAL : VOICE_QUIET);
    strings_free(&environment);
    strings_free(&argv);
    return status;
}

// Returns whether the object has selected code.
static bool add_record(const struct stock_job *stock, const struct word *source,
                       const char *object) {
    struct job *job = stock->job;
    bool is_gcc = job->toolchain.family == FAMILY_GCC;
    char *notes = with_extension(object, ".gcno"), *counts = with_extension(object, ".gcda");
    char *gcda_path = path_canonical(counts, NULL), *path = path_canonical(source->text, NULL);
    struct stock_unit unit = {.list = stock->list};
    struct record record = {.family = family_names[job->toolchain.family],
                            .compiler = job->toolchain.version,
                            .kind = is_gcc ? "gcov" : "frontend",
                            .mode = mode_names[MODE_COUNT],
                            .source = path,
                            .root = job->selection->root,
                            .gcda_path = is_gcc ? gcda_path : NULL};
    bool has_code =
        (is_gcc ? stock_unit_read_notes(&unit, notes, stock->trouble)
                : stock_unit_read_mapping(&unit, object, stock->trouble)) &&
        unit.functions.count && stock_unit_embed(&unit, record, object, stock->trouble) &&
        records_store(job->dir, object, &job->step, stock->trouble) && stock_unit_has_code(&unit);
    if (is_gcc && has_code)
        unlink(counts); // libgcov would complain of an older object's counts
    else if (is_gcc && !job->call->has_own_profiling)
        unlink(notes);
    stock_unit_free(&unit);
    free(path);
    free(gcda_path);
    free(counts);
    free(notes);
    return has_code;
}

static char *name_object(const struct job *job, const struct word *source,
                         const struct strings *taken) {
    if (job->call->stage == STAGE_OBJECT)
        return with_extension(job->output, OBJECT_EXTENSION);
    char *stem = with_extension(name_of(source->text), "");
    char *object = concat(job->output, "-", stem, OBJECT_EXTENSION, NULL);
    if (strings_contain(taken, object)) {
        free(object);
        object = xasprintf("%s-%s.%zu" OBJECT_EXTENSION, job->output, stem, taken->count);
    }
    free(stem);
    return object;
}

static int link_objects(struct job *job, char *const *objects, const char *draft) {
    struct strings argv = {0};
    strings_add(&argv, job->call->compiler);
    ARRAY_EACH (word, &job->call->words)
        if (is_source(word))
            strings_add_all(&argv, (char *[]){"-xnone", *objects++, NULL});
        else if (word->role == ROLE_OPTION || word->role == ROLE_INPUT)
            strings_add(&argv, word->text);
    if (job->toolchain.family == FAMILY_CLANG)
        strings_add(&argv, "-Qunused-arguments");
    strings_add_all(&argv, (char *[]){"-o", (char *)draft, NULL});
    if (job->step.links)
        link_add_runtimes(job, &argv);
    int status = run_compiler(argv.items, NULL, VOICE_NORMAL);
    strings_free(&argv);
    return status;
}

static int compile_all(const struct stock_job *stock, struct strings *objects) {
    struct job *job = stock->job;
    int status = 0;
    ARRAY_EACH (word, &job->call->words) {
        if (!is_source(word) || status || stock->trouble->message)
            continue;
        char *object = name_object(job, word, objects);
        strings_adopt(objects, object);
        status = compile(job, word, stock->flags, object);
        if (!status && !add_record(stock, word, object) && job->call->source_count > 1)
            status = compile(job, word, NULL, object);
    }
    return status;
}

static struct list *list_of(const struct job *job, struct error *trouble) {
    struct strings names = {0};
    scope_names(&job->scope, &names);
    char *text = scope_list(job->selection, &names), *message = NULL;
    struct list *list =
        text ? list_parse("the selection", text, strlen(text), job->selection->root, &message)
             : NULL;
    if (text && !list)
        error_set(trouble, STATUS_DATA, "%s", message);
    free(message);
    free(text);
    strings_free(&names);
    return list;
}

int stock_compile(struct job *job, const struct strings *flags, const char *draft,
                  struct error *trouble) {
    struct stock_job stock = {job, flags, list_of(job, trouble), trouble};
    struct strings objects = {0};
    int status = compile_all(&stock, &objects);
    if (objects.count && !status && !trouble->message && job->step.outcome == STEP_INSTRUMENTED) {
        link_note_toolchain(job);
        if (job->call->stage != STAGE_OBJECT)
            status = link_objects(job, objects.items, draft);
        else if (rename(objects.items[0], draft) != 0)
            error_set(trouble, STATUS_DATA, "cannot write %s: %s", draft, strerror(errno));
    }
    ARRAY_EACH (object, &objects)
        unlink(*object);
    strings_free(&objects);
    list_free(stock.list);
    return status;
}
