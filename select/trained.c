#include "select/trained.h"

#include "format/affix.h"
#include "select/memory.h"

#include <errno.h>
#include <sys/stat.h>

static const char *next_string(const char *text) {
    return text + strlen(text) + 1;
}

// Enough NULs follow the contents that a unit which is cut short ends among them.
static char *read_padded(const char *path, size_t *size) {
    enum { PADDING = 8 };
    FILE *in = fopen(path, "re");
    if (!in)
        return NULL;
    struct stat status;
    char *text = NULL;
    errno = EFBIG;
    if (fstat(fileno(in), &status) == 0 && status.st_size <= TRAINED_SIZE_LIMIT) {
        text = select_allocated(calloc(status.st_size + PADDING, 1));
        *size = fread(text, 1, status.st_size, in);
    }
    fclose(in);
    return text;
}

char *trained_read(const char *path, const char *source, struct trained *trained) {
    size_t size = 0;
    char *text = trained->storage = read_padded(path, &size);
    if (!text)
        return select_format("cannot read %s: %s", path, strerror(errno));
    if (strcmp(text, TRAINED_MAGIC) != 0)
        return select_format("%s was not written by this version of profctl", path);
    for (const char *at = next_string(text); at < text + size; at++) {
        bool is_wanted = strcmp(at, source) == 0;
        trained->profile = next_string(at);
        trained->stem = next_string(trained->profile);
        trained->renames = at = next_string(trained->stem);
        if (is_wanted)
            return NULL;
        while (*at)
            at = next_string(next_string(at));
    }
    return select_format("%s says nothing of %s", path, source);
}

char *trained_name(const struct trained *trained, const char *name) {
    // Dependency lists, which the pairs come from, drop a leading "./".
    int dots = starts_with(name, "./") ? 2 : 0;
    for (const char *now = trained->renames; *now; now = next_string(next_string(now))) {
        size_t size = strlen(now);
        int skipped = strncmp(name, now, size) == 0 ? 0 : dots;
        const char *rest = strncmp(name + skipped, now, size) == 0 ? name + skipped + size : NULL;
        if (rest && (!*rest || *rest == '/'))
            return select_format("%.*s%s%s", skipped, name, next_string(now), rest);
    }
    return NULL;
}

struct list *trained_empty_list(void) {
    char *unused = NULL;
    return list_parse("no profile", "", 0, "/", &unused);
}
