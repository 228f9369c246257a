#include "cli/inspect/plain.h"

#include "cli/base/parallel.h"
#include "cli/base/tree.h"
#include "cli/elf/traces.h"
#include "cli/inspect/subject.h"

#include <stdio.h>

struct finding {
    const char *path;
    bool is_code;
    char *instrumentation; // NULL for none
    struct error error;
};

static void examine(size_t index, size_t worker, void *findings) {
    (void)worker;
    struct finding *finding = (struct finding *)findings + index;
    struct window file;
    if (!window_open(&file, finding->path, &finding->error))
        return;
    finding->is_code = elf_container_of(file) != ELF_NONE || is_bitcode(file);
    struct subject subject = {.path = finding->path, .facts = json_object_new_object()};
    if (finding->is_code && inspect_code(file, &subject, &finding->error)) {
        char *kind = json_get_text(subject.facts, "instrumentation");
        finding->instrumentation = equal(kind, "none") ? NULL : xstrdup(kind);
        free(kind);
    }
    subject_free(&subject);
    window_close(&file);
}

// A link in a package may lead out of it, to a file of the machine that builds it.
static bool skip_links(const char *path, enum tree_entry entry, const void *context) {
    (void)path, (void)context;
    return entry != TREE_LINK_TO_FILE;
}

struct outcome {
    size_t examined, instrumented, unreadable;
};

static void examine_all(const struct strings *files, struct outcome *outcome) {
    struct finding *findings = xcalloc(files->count, sizeof *findings);
    for (size_t i = 0; i < files->count; i++)
        findings[i].path = files->items[i];
    parallel_for(files->count, examine, findings, "inspecting files");
    for (struct finding *finding = findings; finding < findings + files->count; finding++) {
        if (finding->error.message)
            notify("%s", finding->error.message);
        if (finding->instrumentation)
            notify("%s holds %s instrumentation", finding->path, finding->instrumentation);
        outcome->examined += finding->is_code;
        outcome->instrumented += finding->instrumentation != NULL;
        outcome->unreadable += finding->error.message != NULL;
        free(finding->instrumentation);
        error_clear(&finding->error);
    }
    free(findings);
}

static bool examine_path(const char *path, struct outcome *outcome, struct error *error) {
    struct strings files = {0};
    bool ok = true, whole_directory = is_directory(path);
    if (whole_directory)
        ok = tree_list(path, skip_links, NULL, &files, error);
    else
        strings_add(&files, path);
    strings_sort_unique(&files);
    struct outcome before = *outcome;
    examine_all(&files, outcome);
    strings_free(&files);
    if (ok && !whole_directory && outcome->examined == before.examined)
        ok = fail(error, STATUS_USAGE,
                  "%s is no binary, object or archive that can be read\n"
                  "unpack a package first",
                  path);
    return ok;
}

int expect_plain(const struct strings *paths, struct error *error) {
    struct outcome outcome = {0};
    ARRAY_EACH (path, paths)
        if (!examine_path(*path, &outcome, error))
            return (int)error->status;
    if (outcome.instrumented)
        return STATUS_GATE;
    if (outcome.unreadable)
        return STATUS_DATA;
    if (!outcome.examined) {
        error_set(error, STATUS_DATA, "found no binary, object or archive to inspect");
        return STATUS_DATA;
    }
    printf("no instrumentation in %zu file%s\n", outcome.examined,
           outcome.examined == 1 ? "" : "s");
    return STATUS_OK;
}
