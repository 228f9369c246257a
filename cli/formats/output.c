#include "cli/formats/output.h"

#include "cli/base/file.h"
#include "cli/formats/escape.h"
#include "cli/formats/formats.h"
#include "select/path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct format {
    const char *option;
    void (*write)(const struct verdict *verdict, FILE *out);
    bool shows_labels;
} formats[] = {
    {"lcov", write_lcov, false},         {"cobertura", write_cobertura, false},
    {"json", write_json, true},          {"html", write_html, true},
    {"markdown", write_markdown, false}, {"github", write_github, false},
};

// A device or a pipe, which is written to and never replaced.
static bool is_special_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

// An errno value, or 0. The directory need not exist: the build may make it, or else we do.
static int obstacle_in_directory_of(const char *path) {
    char *directory = path_parent(path);
    struct stat status;
    int cause = 0;
    if (stat(directory, &status) != 0)
        cause = errno == ENOENT ? obstacle_in_directory_of(directory) : errno;
    else if (!S_ISDIR(status.st_mode))
        cause = ENOTDIR;
    else if (access(directory, W_OK | X_OK) != 0)
        cause = errno;
    free(directory);
    return cause;
}

static int obstacle_to_writing(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? obstacle_in_directory_of(path) : errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    if (access(path, W_OK) != 0)
        return errno;
    return S_ISREG(status.st_mode) ? obstacle_in_directory_of(path) : 0;
}

static char *resolve(const char *name) {
    if (equal(name, "-") || equal(name, "/dev/stdout"))
        return NULL;
    // The link /dev/fd/N to a pipe leads to no path.
    return name[0] == '/' && is_special_file(name) ? xstrdup(name) : path_canonical(name, NULL);
}

static bool collide(const char *a, const char *b) {
    return a && b ? equal(a, b) && !is_special_file(a) : a == b;
}

bool outputs_from_arguments(const struct arguments *arguments, struct outputs *outputs,
                            struct error *error) {
    for (const struct format *format = formats; format < formats + LENGTH(formats); format++) {
        const char *name = option_value(arguments, format->option);
        if (!name)
            continue;
        const struct output *added = ARRAY_ADD(outputs, {format, resolve(name)});
        int cause = ends_with(name, "/") ? EISDIR
                    : added->path        ? obstacle_to_writing(added->path)
                                         : 0;
        if (cause)
            return fail(error, STATUS_USAGE, "--%s: cannot write %s: %s", format->option, name,
                        strerror(cause));
        for (const struct output *other = outputs->items; other < added; other++)
            if (collide(other->path, added->path))
                return fail(error, STATUS_USAGE, "--%s and --%s would both write to %s",
                            other->format->option, format->option,
                            added->path ? name : "standard output");
    }
    return true;
}

bool outputs_show_labels(const struct outputs *outputs) {
    ARRAY_EACH (output, outputs)
        if (output->format->shows_labels)
            return true;
    return false;
}

// Closes the stream, which is NULL if it could not be opened.
static bool write_stream(FILE *out, const struct output *output, const struct verdict *verdict,
                         struct error *error) {
    bool ok = out;
    if (out) {
        output->format->write(verdict, out);
        ok = !ferror(out);
        ok &= fclose(out) == 0;
    }
    return ok || fail(error, STATUS_DATA, "cannot write %s: %s", output->path, strerror(errno));
}

static bool write_file(const struct output *output, const struct verdict *verdict,
                       struct error *error) {
    if (is_special_file(output->path))
        return write_stream(fopen(output->path, "we"), output, verdict, error);
    struct new_file file;
    if (!new_file_open(&file, output->path, error))
        return false;
    int copy = dup(file.fd);
    if (write_stream(copy < 0 ? NULL : fdopen(copy, "w"), output, verdict, error))
        return new_file_commit(&file, error);
    new_file_discard(&file);
    return false;
}

static const char *advice_of(const struct problem *problem) {
    return strchrnul(problem->message, '\n');
}

// Neighbours with the same advice share it.
static void print_problems(const struct verdict *verdict) {
    static const struct replacement indentation[] = {{'\n', "\n         "}, {0}};
    fflush(stdout);
    ARRAY_EACH (problem, &verdict->problems) {
        fputs("profctl: ", stderr);
        if (problem->severity != SEVERITY_ERROR)
            fprintf(stderr, "%s: ", severity_names[problem->severity]);
        bool is_shared = problem + 1 < verdict->problems.items + verdict->problems.count &&
                         equal(advice_of(problem), advice_of(problem + 1));
        char *message = xstrdup(problem->message);
        if (is_shared)
            *strchrnul(message, '\n') = '\0';
        put_escaped(stderr, message, indentation);
        free(message);
        fputc('\n', stderr);
    }
}

bool outputs_write(const struct outputs *outputs, const struct verdict *verdict,
                   struct error *error) {
    bool ok = true;
    const struct format *on_standard_output = NULL;
    // Files go first: a reader of standard output that leaves early ends us.
    ARRAY_EACH (output, outputs) {
        if (output->path)
            ok &= write_file(output, verdict, error);
        else
            on_standard_output = output->format;
    }
    if (on_standard_output)
        on_standard_output->write(verdict, stdout);
    fflush(stdout);
    // Text is escaped a character at a time, which unbuffered would be a system call each.
    static char line[BUFSIZ];
    setvbuf(stderr, line, _IOLBF, sizeof line);
    write_text(verdict, on_standard_output ? stderr : stdout);
    print_problems(verdict);
    return ok;
}

void outputs_free(struct outputs *outputs) {
    ARRAY_EACH (output, outputs)
        free(output->path);
    ARRAY_FREE(outputs);
}
