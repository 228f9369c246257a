#include "cli/store/session.h"

#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/base/tree.h"
#include "cli/store/paths.h"
#include "format/slot.h"
#include "intercept/test_log.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static const char generation_format[] = "profctl-generation", session_format[] = "profctl-session";
static const char failure_format[] = "profctl-failed-run";
enum { FORMAT_VERSION = 1, ID_DIGITS = 16, TEST_LOG_SIZE_LIMIT = 1 << 30 };

uint64_t generation_read(const char *dir) {
    char *path = store_path(dir, STORE_GENERATION);
    json_object *document = json_read_document(path, generation_format, FORMAT_VERSION, NULL);
    uint64_t generation = json_get_id(document, "id");
    json_object_put(document);
    free(path);
    return generation;
}

uint64_t generation_new(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return hash_word(hash_word(hash_word(1, now.tv_sec), now.tv_nsec), getpid()) | 1;
}

bool generation_write(const char *dir, uint64_t generation, struct error *error) {
    char *path = store_path(dir, STORE_GENERATION);
    json_object *document = json_new_document(generation_format, FORMAT_VERSION);
    json_set_id(document, "id", generation);
    bool ok = json_write_file(path, document, error);
    json_object_put(document);
    free(path);
    return ok;
}

bool generation_disowns(uint64_t generation, const char *path) {
    static const char start[] = "/" SLOT_FOLDER "/run-";
    const char *digits = NULL;
    for (const char *at = path; (at = strstr(at, start)); at++)
        digits = at + strlen(start);
    if (!generation || !digits || strspn(digits, "0123456789abcdef") != ID_DIGITS)
        return false;
    uint64_t owner = strtoull(digits, NULL, 16);
    return owner && owner != generation;
}

static uint64_t hash_words(uint64_t hash, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash, words[i]);
    return hash;
}

uint64_t directory_identity(const char *dir) {
    struct utsname machine = {0};
    struct statx status = {0};
    uname(&machine);
    statx(AT_FDCWD, dir, 0, STATX_INO | STATX_BTIME, &status);
    if (!(status.stx_mask & STATX_BTIME))
        status.stx_btime = (struct statx_timestamp){0};
    const uint64_t facts[] = {status.stx_dev_major, status.stx_dev_minor, status.stx_ino,
                              (uint64_t)status.stx_btime.tv_sec, status.stx_btime.tv_nsec};
    uint64_t hash = hash_text(0, machine.nodename);
    return hash_words(hash_text(hash, dir), facts, LENGTH(facts));
}

// Machines started from one image can agree in all else.
static uint64_t boot_id(void) {
    return file_hash("/proc/sys/kernel/random/boot_id");
}

void session_name_folder(struct session *session, const char *dir, uint64_t generation) {
    const uint64_t facts[] = {boot_id(), geteuid(), session->shard, session->shard_count,
                              session->selection_key};
    uint64_t hash = hash_words(directory_identity(dir), facts, LENGTH(facts));
    if (session->label)
        hash = hash_text(hash, session->label);
    free(session->folder);
    session->folder =
        store_path_in(dir, STORE_LIVE, "run-%016" PRIx64 "-%016" PRIx64, generation, hash);
}

bool session_write(const struct session *session, struct error *error) {
    char *path = store_path(session->folder, STORE_SESSION_DESCRIPTION);
    json_object *document = json_new_document(session_format, FORMAT_VERSION);
    json_set_text(document, "label", session->label);
    json_set_number(document, "shard", session->shard);
    json_set_number(document, "shard_count", session->shard_count);
    json_set_id(document, "selection", session->selection_key);
    json_set_bool(document, "ignores_stock", session->ignores_stock);
    json_set_id(document, "build", session->build_key);
    json_set_bool(document, "awaits_receipt", session->shard && !session->finished);
    bool ok = json_write_file(path, document, error);
    json_object_put(document);
    free(path);
    return ok;
}

bool session_note_failure(const struct session *session, struct error *error) {
    if (!session->command_status)
        return true;
    char *path = store_path(session->folder, STORE_SESSION_FAILURE);
    json_object *document = json_new_document(failure_format, FORMAT_VERSION);
    json_set_number(document, "status", session->command_status);
    bool ok = json_write_file(path, document, error);
    json_object_put(document);
    free(path);
    return ok;
}

// The file's being there says enough, should it be damaged.
static int read_failure(const struct session *session) {
    if (!store_has(session->folder, STORE_SESSION_FAILURE))
        return 0;
    char *path = store_path(session->folder, STORE_SESSION_FAILURE);
    json_object *document = json_read_document(path, failure_format, FORMAT_VERSION, NULL);
    int status = document ? (int)json_get_number(document, "status") : 1;
    json_object_put(document);
    free(path);
    return status;
}

bool session_create(const struct session *session, struct error *error) {
    bool ok =
        store_has(session->folder, STORE_SESSION_DESCRIPTION) || session_write(session, error);
    // The children of a server that has dropped root's privileges need slots of their own.
    if (ok && geteuid() == 0 && !session->imported)
        chmod(session->folder, S_ISVTX | ACCESSPERMS);
    return ok;
}

char *session_test_log(const struct session *session) {
    return path_join(session->folder, TEST_LOG_FILE);
}

// Two runs may both add a header. The second then reads as a test that left no counts.
bool session_start_test_log(const struct session *session, struct error *error) {
    char *path = session_test_log(session);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
    bool ok = fd >= 0 && (lseek(fd, 0, SEEK_END) > 0 ||
                          write(fd, TEST_LOG_HEADER, sizeof TEST_LOG_HEADER) > 0);
    if (!ok)
        error_set(error, STATUS_DATA, "%s: %s", path, strerror(errno));
    // A container's command may drop root's privileges before it starts the runner.
    if (ok && geteuid() == 0)
        fchmod(fd, DEFFILEMODE);
    if (fd >= 0)
        close(fd);
    free(path);
    return ok;
}

static void add_test(struct session *session, const char *name) {
    char folder[TEST_FOLDER_SIZE];
    test_folder_name(name, folder);
    void **place = map_place_text(&session->tests, folder);
    if (!*place)
        *place = xstrdup(name);
}

static bool read_tests(struct session *session, struct error *error) {
    char *path = session_test_log(session);
    struct buffer log = {0};
    bool ok = !file_is_regular(path) || file_read(path, TEST_LOG_SIZE_LIMIT, &log, error);
    if (ok && log.size && !equal(log.data, TEST_LOG_HEADER))
        ok = fail(error, STATUS_DATA, "%s is damaged, or from a newer profctl", path);
    for (size_t at = sizeof TEST_LOG_HEADER; ok && at < log.size; at += strlen(log.data + at) + 1)
        add_test(session, log.data + at);
    buffer_free(&log);
    free(path);
    return ok;
}

// A stock runtime's files have the test's folder one level down, and more levels below it.
const char *session_test_of(const struct session *session, const char *path) {
    const char *below = session->tests.count ? after_prefix(path, session->folder) : NULL;
    const char *start = below ? strstr(below, "/" TEST_FOLDER_PREFIX) : NULL;
    return start ? map_get(&session->tests, start + 1, strcspn(start + 1, "/")) : NULL;
}

const char *session_label_of(const struct session *session, const char *path) {
    const char *test = session ? session_test_of(session, path) : NULL;
    return test || !session ? test : session->label;
}

bool session_read(struct session *session, struct error *error) {
    char *path = store_path(session->folder, STORE_SESSION_DESCRIPTION);
    bool ok = access(path, F_OK) != 0 && errno == ENOENT;
    json_object *document =
        ok ? NULL : json_read_document(path, session_format, FORMAT_VERSION, error);
    if (document) {
        uint64_t shard = json_get_number(document, "shard");
        uint64_t count = json_get_number(document, "shard_count");
        ok = (shard <= count && count <= SHARD_LIMIT && !shard == !count) ||
             fail(error, STATUS_DATA, "%s names an impossible shard", path);
        session->by_run = ok;
        session->label = json_get_text(document, "label");
        session->shard = ok ? shard : 0;
        session->shard_count = ok ? count : 0;
        session->selection_key = json_get_id(document, "selection");
        session->ignores_stock = json_get_bool(document, "ignores_stock");
        session->build_key = json_get_id(document, "build");
        session->command_status = read_failure(session);
        session->finished = !json_get_bool(document, "awaits_receipt") ||
                            store_has(session->folder, STORE_SESSION_RECEIPT);
        ok = ok && read_tests(session, error);
    }
    json_object_put(document);
    free(path);
    return ok;
}

static int open_folder(const struct session *session) {
    return open(session->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool session_is_active(const struct session *session) {
    int fd = open_folder(session);
    if (fd < 0)
        return false;
    // Asking takes no lock, which another who asks could mistake for a run's.
    struct flock lock = {.l_type = F_WRLCK};
    bool active = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return active;
}

int session_activate(const struct session *session) {
    int fd = open_folder(session);
    if (fd >= 0)
        fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    return fd;
}

void session_free(struct session *session) {
    free(session->folder);
    free(session->label);
    map_free(&session->tests, free);
    *session = (struct session){0};
}
