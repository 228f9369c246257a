#include "cli/launcher/draft.h"

#include "cli/toolchain/profile_filters.h"
#include "intercept/names.h"

#include <signal.h>
#include <unistd.h>

// Compilers name side files by replacing the extension, so only that differs.
char *draft_path(const struct job *job) {
    char *stem = with_extension(job->output, "");
    const char *extension = job->output + strlen(stem);
    char *draft = concat(stem, ".profctl-", *extension ? extension + 1 : "draft", NULL);
    free(stem);
    return draft;
}

static const char *volatile guarded_draft;

static void remove_draft_and_end(int number) {
    if (guarded_draft)
        unlink(guarded_draft);
    raise(number); // NOLINT(cert-err33-c): the default action is back, and ends the process
}

void draft_guard(const char *draft) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    guarded_draft = draft;
    struct sigaction old, action = {.sa_handler = remove_draft_and_end, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; draft && i < LENGTH(signals); i++)
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
}

// When GCC compiles and links at once, it names side files after the program and the source.
static char *dump_prefix(const struct job *job) {
    const char *name = name_of(job->output);
    bool drops_extension = equal(name, "a.out") || ends_with(name, ".exe");
    char *prefix = drops_extension ? with_extension(job->output, "") : xstrdup(job->output);
    bool is_named_after_source = false;
    ARRAY_EACH (word, &job->call->words) {
        char *stem = with_extension(name_of(word->text), "");
        is_named_after_source |= word->role == ROLE_INPUT && equal(stem, name_of(prefix));
        free(stem);
    }
    if (is_named_after_source && job->call->input_count == 1) {
        prefix[name - job->output] = 0;
        return prefix;
    }
    return reconcat(prefix, prefix, "-", NULL);
}

void draft_add_words(const struct job *job, const char *draft, struct strings *argv) {
    const struct call *call = job->call;
    bool is_gcc = job->toolchain.family == FAMILY_GCC;
    call_add_words(call, 1 << ROLE_OUTPUT | 1 << ROLE_DATABASE, argv);
    if (mode_measures_lines(job->selection->mode))
        drop_profile_filters(argv);
    strings_add_all(argv, (char *[]){"-o", (char *)draft, NULL});
    // Given -Wp,-MD, GCC's preprocessor never learns the name of the output.
    if (call->writes_depfile && !call->names_depfile_target &&
        !(is_gcc && call->passes_depfile_option))
        strings_add_all(argv, (char *[]){"-MQ", job->output, NULL});
    if (is_gcc && call->stage >= STAGE_PARTIAL_LINK && !call->names_dump_files) {
        char *prefix = dump_prefix(job);
        strings_add_all(argv, (char *[]){"-dumpdir", *prefix ? prefix : "./", NULL});
        free(prefix);
    }
}
