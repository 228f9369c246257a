#include "cli/store/losses.h"

#include "cli/base/file.h"
#include "cli/base/window.h"
#include "cli/store/paths.h"
#include "cli/store/session.h"
#include "format/slot.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { LEDGER_SIZE = LOSS_ENTRY_SIZE * LOSS_ENTRY_COUNT };

static void add_entry(struct strings *losses, const char entry[LOSS_ENTRY_SIZE]) {
    size_t size = strnlen(entry, LOSS_ENTRY_SIZE);
    if (size)
        strings_adopt(losses, xstrndup(entry, size - (entry[size - 1] == '\n')));
}

static void encode_entry(const char *loss, char entry[LOSS_ENTRY_SIZE]) {
    memset(entry, 0, LOSS_ENTRY_SIZE);
    snprintf(entry, LOSS_ENTRY_SIZE, "%s\n", loss);
}

bool losses_read_ledger(const char *path, struct strings *losses, struct error *error) {
    struct window ledger;
    if (!window_open(&ledger, path, error)) {
        bool missing = errno == ENOENT || errno == ENOTDIR;
        if (missing)
            error_clear(error);
        return missing;
    }
    char entries[LEDGER_SIZE] = {0};
    bool ok = window_read(ledger, 0, entries, window_part(ledger, 0, LEDGER_SIZE).size, error);
    for (size_t at = 0; ok && at < LEDGER_SIZE; at += LOSS_ENTRY_SIZE)
        add_entry(losses, entries + at);
    window_close(&ledger);
    return ok;
}

static char *spare_path(const char *dir) {
    return xasprintf("/tmp/profctl-%u-%016" PRIx64 "." LOSS_FILE, geteuid(),
                     hash_word(directory_identity(dir), generation_read(dir)));
}

// Anyone may create files in /tmp.
static bool is_ours(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_uid == geteuid() && status->st_nlink == 1;
}

bool losses_read(const char *dir, uint64_t generation, struct strings *losses,
                 struct error *error) {
    char *own = store_path(dir, STORE_LEDGER), *spare = spare_path(dir);
    struct strings found = {0};
    struct stat status;
    bool ok = losses_read_ledger(own, &found, error) &&
              (lstat(spare, &status) != 0 || !is_ours(&status) ||
               losses_read_ledger(spare, &found, error));
    ARRAY_EACH (loss, &found)
        if (!generation_disowns(generation, *loss))
            strings_add(losses, *loss);
    strings_free(&found);
    free(own);
    free(spare);
    return ok;
}

void losses_encode(const struct strings *losses, struct buffer *ledger) {
    for (size_t i = 0; i < losses->count && i < LOSS_ENTRY_COUNT; i++) {
        char entry[LOSS_ENTRY_SIZE];
        encode_entry(losses->items[i], entry);
        buffer_add(ledger, entry, sizeof entry);
    }
}

// Grows the ledger in place, so that a program which has it open loses nothing.
static bool give_blocks(int fd) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    if (status.st_size >= LEDGER_SIZE)
        return true;
    // A program may have dropped root's privileges by the time it has a loss to tell of.
    if (geteuid() == 0)
        fchmod(fd, DEFFILEMODE);
    errno = posix_fallocate(fd, 0, LEDGER_SIZE);
    return errno == 0;
}

static int open_ledger(const char *path, mode_t mode) {
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, mode);
}

bool ledger_prepare(const char *dir, struct error *error) {
    char *path = store_path(dir, STORE_LEDGER);
    int fd = open_ledger(path, DEFFILEMODE);
    bool ok = (fd >= 0 && give_blocks(fd)) ||
              fail(error, STATUS_DATA, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    free(path);
    return ok;
}

// A full ledger tells of a loss well enough.
static bool write_entry(int fd, const char *loss) {
    char entry[LOSS_ENTRY_SIZE];
    encode_entry(loss, entry);
    flock(fd, LOCK_EX);
    for (off_t at = 0; at < LEDGER_SIZE; at += LOSS_ENTRY_SIZE) {
        char first = 0;
        if (pread(fd, &first, 1, at) < 0)
            return false;
        if (!first)
            return pwrite(fd, entry, sizeof entry, at) > 0;
    }
    return true;
}

static bool add_to(char *path, bool is_spare, const char *loss) {
    int fd = open_ledger(path, is_spare ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    struct stat status;
    bool ok = fd >= 0 && fstat(fd, &status) == 0 &&
              (is_spare ? is_ours(&status) : S_ISREG(status.st_mode)) && write_entry(fd, loss);
    ok = (fd < 0 || close(fd) == 0) && ok;
    free(path);
    return ok;
}

bool ledger_add(const char *dir, const char *loss) {
    return add_to(store_path(dir, STORE_LEDGER), false, loss) ||
           (access(dir, F_OK) == 0 && add_to(spare_path(dir), true, loss));
}

bool ledger_clear(const char *dir, struct error *error) {
    char *own = store_path(dir, STORE_LEDGER), *spare = spare_path(dir);
    unlink(spare);
    bool ok = tree_remove(own, error);
    free(own);
    free(spare);
    return ok;
}

int loss_socket_open(char **name) {
    *name = xasprintf("profctl-%016" PRIx64, generation_new());
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t size = strlen(*name);
    memcpy(address.sun_path + 1, *name, size);
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address,
                       offsetof(struct sockaddr_un, sun_path) + 1 + size) == 0)
        return fd;
    close(fd);
    return -1;
}

void loss_socket_drain(int fd, struct strings *losses) {
    for (size_t i = 0; fd >= 0 && i < LOSS_ENTRY_COUNT; i++) {
        char entry[LOSS_ENTRY_SIZE] = {0};
        if (recv(fd, entry, sizeof entry, 0) < 0)
            return;
        add_entry(losses, entry);
    }
}
