#include "cli/runner/runner.h"

#include "cli/base/file.h"
#include "cli/collect/collect.h"
#include "cli/collect/markers.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/results/stock.h"
#include "cli/runner/per_test.h"
#include "cli/shards/receipt.h"
#include "cli/store/paths.h"
#include "cli/store/results_dir.h"
#include "cli/store/saved_selection.h"
#include "cli/warm/user_build.h"
#include "select/path.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

struct runner {
    char *dir;
    struct strings words; // of the command
    uint64_t generation;
    struct session session;
    int folder, description; // held open, so that no others can take their inode numbers
    int socket;
    bool nested;         // in another run of this directory, which will collect
    size_t known_losses; // before the command
    struct strings losses;
    struct per_test per_test;
};

static void runner_free(struct runner *runner) {
    const int descriptors[] = {runner->folder, runner->description, runner->socket};
    for (size_t i = 0; i < LENGTH(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    session_free(&runner->session);
    strings_free(&runner->losses);
    strings_free(&runner->words);
    free(runner->dir);
    free(runner);
}

static bool read_options(const struct arguments *arguments, struct session *session,
                         struct error *error) {
    const char *label = option_value(arguments, "label"), *shard = option_value(arguments, "shard");
    if (label && (!*label || strlen(label) > LABEL_SIZE_LIMIT))
        return fail(error, STATUS_USAGE, "--label takes a name of 1 to %d bytes", LABEL_SIZE_LIMIT);
    session->label = label ? xstrdup(label) : NULL;
    return !shard || shard_parse(shard, session, error);
}

static bool is_nested(const char *dir) {
    const char *outer_dir = getenv(RESULTS_DIR_VARIABLE), *name = getenv(SESSION_VARIABLE);
    if (!outer_dir || !name || !equal(outer_dir, dir))
        return false;
    // In a test of --per-test, the test's folder follows the name.
    struct session outer = {
        .folder = store_path_in(dir, STORE_LIVE, "%.*s", (int)strcspn(name, "/"), name)};
    bool active = session_is_active(&outer);
    session_free(&outer);
    return active;
}

static bool open_session(struct runner *runner, struct error *error) {
    bool ok = results_dir_create(runner->dir, error);
    // Others only ever read what exists, so they need not wait for a collection.
    int lock = -1;
    runner->generation = generation_read(runner->dir);
    session_name_folder(&runner->session, runner->dir, runner->generation);
    char *description = store_path(runner->session.folder, STORE_SESSION_DESCRIPTION);
    if (ok && access(description, F_OK) != 0) {
        lock = results_lock(runner->dir);
        if (!generation_read(runner->dir))
            ok = generation_write(runner->dir, generation_new(), error);
        runner->generation = generation_read(runner->dir);
        session_name_folder(&runner->session, runner->dir, runner->generation);
        free(description);
        description = store_path(runner->session.folder, STORE_SESSION_DESCRIPTION);
    }
    ok = ok && ledger_prepare(runner->dir, error) && session_create(&runner->session, error);
    if (lock >= 0)
        close(lock);
    if (ok && runner->session.shard)
        receipt_remove(&runner->session);
    runner->folder = ok ? session_activate(&runner->session) : -1;
    runner->description = ok ? open(description, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    free(description);
    return ok;
}

static bool is_inside(const char *path, const char *root) {
    return !root || equal(path, root) || path_below(path, root);
}

static void add_environment(struct runner *runner, const struct selection *selection,
                            struct strings *environment) {
    char *socket_name, *current = path_canonical(".", NULL);
    runner->socket = loss_socket_open(&socket_name);
    strings_adopt(environment, concat(RESULTS_DIR_VARIABLE "=", runner->dir, NULL));
    strings_adopt(environment,
                  concat(SESSION_VARIABLE "=", lbasename(runner->session.folder), NULL));
    strings_adopt(environment, concat(LOSS_SOCKET_VARIABLE "=", socket_name, NULL));
    // Files beside the objects cannot be told apart by label, or carried off with the directory.
    bool away = !is_inside(current, selection->root) && !is_inside(runner->dir, selection->root);
    if (!runner->session.ignores_stock)
        stock_environment(&runner->session,
                          !selection->stock_runtime || away || runner->session.label ||
                              runner->session.shard || runner->per_test.is_on,
                          environment);
    free(current);
    free(socket_name);
}

static void read_ledger(const struct runner *runner, struct strings *losses) {
    losses_read(runner->dir, runner->generation, losses, NULL);
}

struct runner *runner_prepare(const char *dir, const struct arguments *arguments,
                              struct strings *environment, struct error *error) {
    struct runner *runner = xmalloc(sizeof *runner);
    *runner = (struct runner){xstrdup(dir), .folder = -1, .description = -1, .socket = -1,
                              .nested = is_nested(dir)};
    ARRAY_EACH (word, &arguments->operands)
        strings_add(&runner->words, *word);
    struct selection selection = {0};
    bool ok = read_options(arguments, &runner->session, error) &&
              (!selection_is_saved(dir) || selection_load(dir, &selection, error));
    runner->session.selection_key = selection_key(&selection);
    const char *runtime = option_value(arguments, "runtime");
    runner->session.ignores_stock =
        !selection.stock_runtime && !(runtime && equal(runtime, "stock"));
    runner->per_test.is_on = option_value(arguments, "per-test");
    ok = ok && (!runner->per_test.is_on || build_ensure_interposer(dir, environment, error));
    // On a full or read-only disk the tests still run, and the loss is told afterwards.
    if (ok && !(open_session(runner, error) &&
                per_test_begin(&runner->per_test, &runner->session, environment, error))) {
        ok = error->status == STATUS_DATA;
        if (ok) {
            strings_add(&runner->losses, error->message);
            error_clear(error);
        }
    }
    if (ok) {
        struct strings known = {0};
        read_ledger(runner, &known);
        runner->known_losses = known.count;
        strings_free(&known);
        add_environment(runner, &selection, environment);
    }
    selection_free(&selection);
    if (!ok)
        runner_free(runner);
    return ok ? runner : NULL;
}

static bool session_survived(const struct runner *runner) {
    struct stat held, found;
    char *path = store_path(runner->session.folder, STORE_SESSION_DESCRIPTION);
    bool same = fstat(runner->description, &held) == 0 && stat(path, &found) == 0 &&
                held.st_ino == found.st_ino && held.st_dev == found.st_dev;
    free(path);
    return same;
}

// Puts back enough of the directory to hold the news.
static void note_deletion(struct runner *runner) {
    strings_adopt(&runner->losses, xasprintf("%s: it was deleted or replaced while the tests ran",
                                             runner->session.folder));
    if (results_dir_create(runner->dir, NULL) && !generation_read(runner->dir))
        generation_write(runner->dir, runner->generation, NULL);
}

// A full ledger takes no more entries, so any of them may stand for a new loss.
static void gather_losses(struct runner *runner, struct strings *problems) {
    loss_socket_drain(runner->socket, &runner->losses);
    if (runner->description >= 0 && !session_survived(runner))
        note_deletion(runner);
    struct strings ledger = {0};
    read_ledger(runner, &ledger);
    size_t known = runner->known_losses;
    for (size_t i = known <= ledger.count && known < LOSS_ENTRY_COUNT ? known : 0; i < ledger.count;
         i++)
        strings_adopt(problems, describe_loss(ledger.items[i]));
    ARRAY_EACH (loss, &runner->losses) {
        ledger_add(runner->dir, *loss);
        strings_adopt(problems, describe_loss(*loss));
    }
    strings_free(&ledger);
}

// With flags by hand, no step log says which programs were linked.
static void mark_empty_programs(const struct runner *runner, struct strings *problems) {
    struct empty_modules modules = {0};
    if (!store_has(runner->dir, STORE_STEPS) && runner->description >= 0)
        empty_modules_of_command(&runner->words, &modules);
    ARRAY_EACH (module, &modules) {
        struct strings names = {0};
        marker_names(module, &names);
        ARRAY_EACH (name, &names) {
            char *path = path_join(runner->session.folder, *name);
            struct error error = {0};
            if (!marker_write(module, path, &error))
                strings_adopt(problems, error.message);
            free(path);
        }
        strings_free(&names);
    }
    empty_modules_free(&modules);
}

static void collect_run(const struct runner *runner, struct strings *problems) {
    int lock = results_lock(runner->dir);
    struct collection collection;
    struct error error = {0};
    if (collection_make(runner->dir, false, &collection, &error)) {
        find_unsaved_runs(&collection.profile_index, runner->session.folder, problems);
        ARRAY_EACH (file, &collection.profile_index.bad_files)
            strings_add(problems, file->reason);
        ARRAY_EACH (failure, &collection.failures)
            strings_add(problems, *failure);
    } else {
        strings_adopt(problems, error.message);
    }
    collection_free(&collection);
    if (lock >= 0)
        close(lock);
}

// Tests that failed have run, but a runner that was stopped or never started left some out.
static void leave_receipt(const struct runner *runner, const struct user_command *command,
                          struct strings *problems) {
    bool finished = !command->interrupted && command->status != 126 && command->status != 127;
    struct error error = {0};
    if (runner->session.shard && finished && runner->description >= 0 && session_survived(runner) &&
        !receipt_write(runner->dir, &runner->session, &error))
        strings_adopt(problems, error.message);
}

bool runner_finish(struct runner *runner, const struct user_command *command, struct error *error) {
    struct strings problems = {0};
    // Under a file size limit, our own writes should fail instead of killing us.
    void (*on_file_size)(int) = signal(SIGXFSZ, SIG_IGN);
    if (runner->folder >= 0)
        close(runner->folder);
    runner->folder = -1;
    per_test_end(&runner->per_test, &runner->session);
    gather_losses(runner, &problems);
    if (!problems.count)
        mark_empty_programs(runner, &problems);
    if (!runner->nested)
        collect_run(runner, &problems);
    runner->session.command_status = command->status;
    if (runner->description >= 0 && session_survived(runner))
        session_note_failure(&runner->session, NULL); // our own status tells it too
    leave_receipt(runner, command, &problems);
    signal(SIGXFSZ, on_file_size);
    strings_sort_unique(&problems);
    bool ok = fail_with_problems(&problems, error);
    strings_free(&problems);
    runner_free(runner);
    return ok;
}
