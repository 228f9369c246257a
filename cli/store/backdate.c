#include "cli/store/backdate.h"

#include "cli/base/file.h"
#include "cli/store/paths.h"
#include "format/hash.h"
#include "intercept/backdate.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char *backdate_file(const char *dir, const char *backdate) {
    return store_path_in(dir, STORE_BACKDATES, "%s", backdate);
}

// A generated source that is backdated itself will be made again, so its true time counts.
static enum era era_before(const char *dir, const struct strings *sources) {
    time_t oldest = ERA_1980 + ERA_SECONDS;
    ARRAY_EACH (source, sources) {
        struct timespec time;
        if (time_on_disk(*source, &time) && !backdate_resolve(dir, &time) && time.tv_sec < oldest)
            oldest = time.tv_sec;
    }
    return oldest < ERA_1970 + ERA_SECONDS   ? ERA_FIRST_SECOND
           : oldest < ERA_1980 + ERA_SECONDS ? ERA_1970
                                             : ERA_1980;
}

char *backdate_create(const char *dir, const char *path, const struct strings *sources,
                      struct error *error) {
    enum era era = era_before(dir, sources);
    backdate_claim_era(dir, era);
    char name[BACKDATE_NAME_SIZE];
    if (backdate_apply(dir, path, era, name))
        return xstrdup(name);
    error_set(error, STATUS_DATA, "cannot mark %s as instrumented in %s: %s", path, dir,
              strerror(errno));
    return NULL;
}

// The path in the entry, or NULL.
static char *entered_place(const char *entry) {
    struct buffer place = {0};
    if (!file_is_regular(entry) || !file_read(entry, PATH_MAX, &place, NULL) || !place.size)
        buffer_free(&place);
    return place.data;
}

static bool is_in_use(const char *dir, const char *backdate) {
    char *entry = backdate_file(dir, backdate), *place = entered_place(entry);
    struct timespec time;
    bool found = place && time_on_disk(place, &time) && time.tv_sec == atoll(backdate);
    free(place);
    free(entry);
    return found;
}

static bool list_entries(const char *dir, struct strings *names, struct error *error) {
    char *folder = store_path(dir, STORE_BACKDATES);
    bool listed = directory_list(folder, names, error);
    free(folder);
    return listed;
}

bool backdates_tidy(const char *dir, const struct map *kept, struct error *error) {
    struct strings names = {0};
    bool listed = list_entries(dir, &names, error);
    ARRAY_EACH (name, &names) {
        char *entry = backdate_file(dir, *name);
        if (!map_get_text(kept, *name) && !is_in_use(dir, *name))
            unlink(entry);
        free(entry);
    }
    strings_free(&names);
    return listed;
}

bool backdates_are_in_use(const char *dir) {
    struct strings names = {0};
    list_entries(dir, &names, NULL);
    bool found = false;
    for (size_t i = 0; !found && i < names.count; i++)
        found = is_in_use(dir, names.items[i]);
    strings_free(&names);
    return found;
}

bool backdate_was_seen(const char *dir, const char *backdate) {
    char *file = backdate_file(dir, backdate), *start = store_path(dir, STORE_BUILD_START);
    struct stat seen, begun;
    bool is_unseen =
        stat(file, &seen) == 0 && stat(start, &begun) == 0 && is_later(begun.st_mtim, seen.st_ctim);
    free(start);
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
    char *entry = step->backdate ? backdate_file(dir, step->backdate) : NULL;
    char *place = entry ? entered_place(entry) : NULL;
    free(entry);
    if (place && output_state(place) == step->output_state)
        return place;
    free(place);
    return xstrdup(step->output);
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
