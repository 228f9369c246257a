#include "cli/store/backdate.h"

#include "cli/base/file.h"
#include "cli/store/paths.h"
#include "format/hash.h"
#include "intercept/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char *backdate_file(const char *dir, const char *backdate) {
    return store_path_in(dir, STORE_BACKDATES, "%s", backdate);
}

static bool set_time(const char *path, struct timespec time) {
    return utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, time}, 0) == 0;
}

char *backdate_create(const char *dir, const char *path, struct error *error) {
    struct stat status;
    struct timespec true_time = {0};
    bool failed = stat(path, &status) != 0;
    if (!failed)
        true_time = status.st_mtim;
    uint64_t random = hash_word(hash_word(getpid(), true_time.tv_sec), true_time.tv_nsec);
    while (!failed) {
        random = hash_word(random, 1);
        struct timespec time = {BACKDATE_FIRST_SECOND + (time_t)(random % BACKDATE_SECONDS),
                                (long)((random >> 32) % 1000000000)};
        // The name has the time as the file system rounded it.
        if (!set_time(path, time) || stat(path, &status) != 0)
            break;
        char *backdate = xasprintf(BACKDATE_NAME_FORMAT, (long long)status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec);
        char *file = backdate_file(dir, backdate);
        int fd = open(file, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        bool made = fd >= 0 && close(fd) == 0 && set_time(file, true_time);
        failed = !made && errno != EEXIST;
        free(file);
        if (made)
            return backdate;
        free(backdate);
    }
    error_set(error, STATUS_DATA, "cannot mark %s as instrumented in %s: %s", path, dir,
              strerror(errno));
    return NULL;
}

void backdate_remove(const char *dir, const char *backdate) {
    char *file = backdate_file(dir, backdate);
    unlink(file);
    free(file);
}

bool backdate_was_seen(const char *dir, const char *backdate) {
    char *file = backdate_file(dir, backdate), *table = store_path(dir, STORE_WATCH_TABLE);
    struct stat seen, begun;
    bool is_unseen =
        stat(file, &seen) == 0 && stat(table, &begun) == 0 && is_later(begun.st_mtim, seen.st_ctim);
    free(table);
    free(file);
    return !is_unseen;
}

uint64_t output_state(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return hash_word(hash_word(status.st_size, status.st_mtim.tv_sec), status.st_mtim.tv_nsec) | 1;
}

char *output_place(const char *dir, const struct step *step) {
    struct buffer moved = {0};
    char *file = step->backdate ? backdate_file(dir, step->backdate) : NULL;
    if (!file || !file_is_regular(file) || !file_read(file, PATH_MAX, &moved, NULL) ||
        !moved.size) {
        buffer_free(&moved);
        buffer_add_text(&moved, step->output);
    }
    free(file);
    return buffer_take(&moved);
}

bool is_later(struct timespec a, struct timespec b) {
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

bool is_newer_than_output(const char *path, const char *dir, const struct step *step,
                          const char *place) {
    char *dated = step->backdate ? backdate_file(dir, step->backdate) : xstrdup(place);
    struct stat input, output;
    bool known = stat(dated, &output) == 0;
    free(dated);
    if (!known || stat(path, &input) != 0)
        return !known;
    return is_later(input.st_mtim, output.st_mtim);
}

void output_age(const char *path) {
    set_time(path, (struct timespec){.tv_sec = 1});
}
