#include "cli/setup/excludes.h"

#include "cli/base/map.h"
#include "cli/source/language.h"
#include "select/path.h"

#include <ctype.h>
#include <strings.h>

// More folders of one name than this get one pattern for all.
enum { LISTED_LIMIT = 4 };

// Deeper in a tree, a name such as "external" is as likely to hold the project's own code.
static const struct {
    enum exclude_kind kind;
    bool at_any_depth;
    const char *names[12];
} folders[] = {
    {EXCLUDE_VENDORED,
     true,
     {"third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "vendored"}},
    {EXCLUDE_VENDORED, false, {"vendor", "extern", "external", "externals", "deps", "subprojects"}},
    {EXCLUDE_TESTS, true, {"test", "tests", "unittest", "unittests", "unit_tests", "testsuite"}},
    {EXCLUDE_TESTS, false, {"testing", "regress"}},
    {EXCLUDE_SAMPLES, false, {"example", "examples", "samples", "demo", "demos", "doc", "docs"}},
    {EXCLUDE_SAMPLES,
     false,
     {"bench", "benchmark", "benchmarks", "fuzz", "fuzzer", "fuzzers", "fuzzing"}},
};

struct search {
    const char *prefix;                     // the project's directory below the top, or ""
    struct map by_name[EXCLUDE_KIND_COUNT]; // of maps, whose keys are the folders of that name
    struct excludes *excludes;
};

// The kind of a folder with that name, or EXCLUDE_KIND_COUNT.
static enum exclude_kind kind_of(const char *name, bool is_outermost) {
    for (size_t i = 0; i < LENGTH(folders); i++)
        for (const char *const *known = folders[i].names; *known; known++)
            if ((is_outermost || folders[i].at_any_depth) && strcasecmp(*known, name) == 0)
                return folders[i].kind;
    return EXCLUDE_KIND_COUNT;
}

// `inner` is the part of `path` below the project's directory.
static bool note_folder(struct search *search, const char *path, const char *inner) {
    enum exclude_kind kind = EXCLUDE_KIND_COUNT;
    for (const char *start = inner, *end; kind == EXCLUDE_KIND_COUNT && (end = strchr(start, '/'));
         start = end + 1) {
        char *name = xstrndup(start, end - start);
        kind = kind_of(name, start == inner);
        if (kind != EXCLUDE_KIND_COUNT) {
            void **paths = map_place_text(&search->by_name[kind], name);
            if (!*paths)
                *paths = xcalloc(1, sizeof(struct map));
            map_place(*paths, path, end - path);
        }
        free(name);
    }
    return kind != EXCLUDE_KIND_COUNT;
}

// Takes the path. Each byte that the configuration or a pattern gives a meaning becomes "?".
static char *as_pattern(char *path) {
    for (char *at = path; *at; at++)
        if (iscntrl((uint8_t)*at) || strchr("#\\*[\"'", *at) ||
            (*at == ' ' && (at == path || !at[1])))
            *at = '?';
    return path;
}

static char *pattern_below(const struct search *search, const char *wildcard, const char *name) {
    char *prefix = as_pattern(xstrdup(search->prefix));
    char *pattern = concat(prefix, *prefix ? "/" : "", wildcard, name, NULL);
    free(prefix);
    return pattern;
}

// Such as parser_test.cc beside parser.cc, or tests.c at the top.
static bool note_test_file(struct search *search, const char *path, const char *inner) {
    static const char *const endings[] = {"_test", "_tests", "_unittest", "-test", ".test"};
    const char *name = lbasename(path), *dot = strrchr(name, '.');
    if (file_role_of(name) != FILE_ROLE_UNIT)
        return false;
    if (after_prefix(inner, "test") == dot || after_prefix(inner, "tests") == dot) {
        strings_adopt(&search->excludes->patterns[EXCLUDE_TESTS], as_pattern(xstrdup(path)));
        return true;
    }
    for (size_t i = 0; i < LENGTH(endings); i++) {
        size_t length = strlen(endings[i]);
        if ((size_t)(dot - name) > length && after_prefix(dot - length, endings[i])) {
            strings_adopt(&search->excludes->patterns[EXCLUDE_TESTS],
                          pattern_below(search, "*", dot - length));
            return true;
        }
    }
    return false;
}

// The part of `path` below the project's directory, or NULL.
static const char *inner_part(const struct search *search, const char *path) {
    const char *rest = after_prefix(path, search->prefix);
    return !*search->prefix ? path : rest && *rest == '/' ? rest + 1 : NULL;
}

static void free_paths(void *paths) {
    map_free(paths, NULL);
    free(paths);
}

static void add_folder_patterns(struct search *search, enum exclude_kind kind) {
    struct strings *patterns = &search->excludes->patterns[kind];
    ARRAY_EACH (name, &search->by_name[kind]) {
        const struct map *paths = name->value;
        if (paths->count > LISTED_LIMIT)
            strings_adopt(patterns, pattern_below(search, "**/", name->key));
        else
            ARRAY_EACH (path, paths)
                strings_adopt(patterns, as_pattern(xstrdup(path->key)));
    }
    strings_sort_unique(patterns);
    map_free(&search->by_name[kind], free_paths);
}

void excludes_find(const struct project *project, const char *directory,
                   struct excludes *excludes) {
    *excludes = (struct excludes){0};
    const char *top = project->repository.top;
    struct search search = {.prefix = equal(directory, top) ? "" : path_below(directory, top),
                            .excludes = excludes};
    ARRAY_EACH (path, &project->files) {
        const char *inner = inner_part(&search, *path);
        if (inner && language_of(*path) >= LANGUAGE_C && !note_folder(&search, *path, inner) &&
            !note_test_file(&search, *path, inner))
            excludes->sources_left++;
    }
    ARRAY_EACH (path, &project->submodules) {
        const char *inner = inner_part(&search, *path);
        if (inner && !note_folder(&search, *path, inner))
            strings_adopt(&excludes->patterns[EXCLUDE_VENDORED], as_pattern(xstrdup(*path)));
    }
    for (enum exclude_kind kind = 0; kind < EXCLUDE_KIND_COUNT; kind++)
        add_folder_patterns(&search, kind);
}

void excludes_free(struct excludes *excludes) {
    for (enum exclude_kind kind = 0; kind < EXCLUDE_KIND_COUNT; kind++)
        strings_free(&excludes->patterns[kind]);
}
