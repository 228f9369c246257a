#include "cli/toolchain/includes.h"

#include "cli/base/file.h"
#include "intercept/names.h"
#include "select/path.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

// Of a larger file, the compiler has to say what it includes.
enum { SOURCE_SIZE_LIMIT = 64 << 20 };

struct scan {
    const struct call *call;
    struct reads *reads;
    ARRAY(struct include_dir) dirs;
    struct strings environment_dirs;
    struct map searched; // names that were tried in every directory
    struct map scanned;  // each file once for each real directory that it was found in
    bool is_fortran;
};

struct read_file *reads_add(struct reads *reads, const char *spelling) {
    void **seen = map_place_text(&reads->seen, spelling);
    if (*seen)
        return NULL;
    *seen = reads;
    return ARRAY_ADD(reads,
                     {.spelling = xstrdup(spelling), .path = path_canonical(spelling, NULL)});
}

void reads_free(struct reads *reads) {
    ARRAY_EACH (file, reads) {
        free(file->spelling);
        free(file->path);
    }
    map_free(&reads->seen, NULL);
    ARRAY_FREE(reads);
}

static void try_file(struct scan *scan, const char *folder, int folder_length, const char *name,
                     bool is_system) {
    bool needs_slash = folder_length && folder[folder_length - 1] != '/';
    char *path = name[0] == '/'
                     ? xstrdup(name)
                     : xasprintf("%.*s%s%s", folder_length, folder, needs_slash ? "/" : "", name);
    struct stat status;
    if (!map_get_text(&scan->reads->seen, path) && stat(path, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        reads_add(scan->reads, path);
        scan->reads->has_unlisted |= is_system && scan->call->depfile_omits_system;
    }
    free(path);
}

static void follow(struct scan *scan, const char *includer, const char *name, bool is_quoted) {
    if (is_quoted || name[0] == '/')
        try_file(scan, includer, (int)(name_of(includer) - includer), name, false);
    if (scan->reads->skips_headers && input_kind_of(name) == INPUT_OTHER)
        return;
    void **searched = map_place_text(&scan->searched, name);
    if (*searched)
        return;
    *searched = scan;
    ARRAY_EACH (dir, &scan->dirs)
        try_file(scan, dir->path, (int)strlen(dir->path), name, dir->is_system);
}

// Also skips comments and spliced line ends, which may stand anywhere in a directive.
static const char *skip_blanks(const char *at) {
    for (const char *end;;) {
        at += strspn(at, " \t\f\v\r");
        if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        else if (at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
    }
}

// The text between the delimiters that start at `at`, or NULL.
static char *delimited(const char *at) {
    if (*at != '"' && *at != '<' && *at != '\'')
        return NULL;
    char close = (char)(*at == '<' ? '>' : *at);
    size_t length = strcspn(at + 1, (char[]){close, '\n', 0});
    return at[1 + length] == close && length ? xstrndup(at + 1, length) : NULL;
}

static void scan_line_directive(struct scan *scan, const char *at) {
    at = skip_blanks(at);
    char *name =
        isdigit((unsigned char)*at) ? delimited(skip_blanks(at + strspn(at, "0123456789"))) : NULL;
    struct read_file *file = name && name[0] != '<' ? reads_add(scan->reads, name) : NULL;
    if (file)
        file->is_named = true;
    free(name);
}

static void scan_directive(struct scan *scan, const char *includer, const char *at) {
    at = skip_blanks(at);
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
    if (length == 0 || (length == 4 && after_prefix(at, "line"))) {
        scan_line_directive(scan, at + length);
    } else if (after_prefix(at, "include") || after_prefix(at, "import")) {
        at = skip_blanks(at + length);
        char *name = delimited(at);
        if (name)
            follow(scan, includer, name, *at != '<');
        scan->reads->incomplete |= !name;
        free(name);
    } else if (at[length] == '\\' && at[0] == 'i') {
        scan->reads->incomplete = true; // the name itself is spliced
    }
}

static bool starts_line(const char *text, const char *at) {
    while (at > text && strchr(" \t\f\v", at[-1]))
        at--;
    return at == text || at[-1] == '\n' || at[-1] == '\r' ||
           (at - text >= 2 && at[-2] == '*' && at[-1] == '/');
}

static void scan_fortran_includes(struct scan *scan, const char *includer, const char *text) {
    for (const char *at = text; (at = strcasestr(at, "include")); at++) {
        char *name = starts_line(text, at) ? delimited(skip_blanks(at + strlen("include"))) : NULL;
        if (name) {
            follow(scan, includer, name, true);
            follow(scan, scan->reads->items[0].spelling, name, true);
        }
        free(name);
    }
}

// Like a directive, `[export] import NAME;` starts its line, and no macro can make it.
static bool has_declaration(const char *text, const char *keyword) {
    for (const char *at = text; (at = strstr(at, keyword)); at++) {
        const char *start = at, *end = at + strlen(keyword), *name = skip_blanks(end);
        while (start > text && strchr(" \t@", start[-1])) // Objective-C has @import
            start--;
        if (start - text >= (int)strlen("export") &&
            starts_with(start - strlen("export"), "export"))
            start -= strlen("export");
        bool has_name =
            *name && (strchr("<\":", *name) || (name > end && !ispunct((unsigned char)*name)) ||
                      (name > end && *name == '_'));
        if (starts_line(text, start) && has_name && name[strcspn(name, ";\n")] == ';')
            return true;
    }
    return false;
}

bool is_module_source(const char *path) {
    struct buffer text = {0};
    bool found = file_read(path, SOURCE_SIZE_LIMIT, &text, NULL) &&
                 has_declaration(text.data + byte_order_mark_size(text.data, text.size), "module");
    buffer_free(&text);
    return found;
}

static void scan_file(struct scan *scan, const char *spelling) {
    struct buffer contents = {0};
    bool is_read = file_read(spelling, SOURCE_SIZE_LIMIT, &contents, NULL);
    scan->reads->incomplete |= !is_read;
    if (is_read) {
        const char *text = contents.data, *end = text + contents.size;
        text += byte_order_mark_size(text, contents.size);
        for (const char *at = text; (at = memchr(at, '#', end - at)); at++)
            if (starts_line(text, at))
                scan_directive(scan, spelling, at + 1);
        for (const char *at = text; (at = memmem(at, end - at, "%:", 2)); at++)
            if (starts_line(text, at))
                scan_directive(scan, spelling, at + 2);
        if (scan->call->may_import)
            scan->reads->imports |=
                has_declaration(text, "import") || has_declaration(text, "module");
        if (scan->is_fortran)
            scan_fortran_includes(scan, spelling, text);
    }
    buffer_free(&contents);
}

// Headers that include each other through ".." have no end of spellings.
static bool is_first_visit(struct scan *scan, const struct read_file *file) {
    char *folder = path_parent(file->spelling);
    struct stat status = {0};
    stat(folder, &status);
    char *key = xasprintf("%llu %s", (unsigned long long)status.st_ino, file->path);
    void **visited = map_place_text(&scan->scanned, key);
    bool is_first = !*visited;
    *visited = scan;
    free(key);
    free(folder);
    return is_first;
}

static void add_environment_dirs(struct scan *scan, const char *variable, bool is_system) {
    const char *at = getenv(variable);
    for (size_t length; at && *at; at += length + (at[length] == ':')) {
        length = strcspn(at, ":");
        char *path = xstrndup(at, length);
        strings_adopt(&scan->environment_dirs, path);
        ARRAY_ADD(&scan->dirs, {path, is_system});
    }
}

static bool has_precompiled_form(const char *header) {
    char *gch = concat(header, ".gch", NULL);
    bool exists = access(gch, F_OK) == 0;
    free(gch);
    return exists;
}

void reads_scan(const struct call *call, struct reads *reads) {
    struct scan scan = {.call = call, .reads = reads};
    ARRAY_EACH (dir, &call->include_dirs)
        ARRAY_ADD(&scan.dirs, *dir);
    add_environment_dirs(&scan, "CPATH", false);
    add_environment_dirs(&scan, "C_INCLUDE_PATH", true);
    add_environment_dirs(&scan, "CPLUS_INCLUDE_PATH", true);
    ARRAY_EACH (word, &call->words) {
        struct read_file *file = word->kind ? reads_add(reads, word->text) : NULL;
        if (file)
            file->is_source = true;
        if (file && word->kind == INPUT_INTERFACE) {
            is_first_visit(&scan, file); // so that it is not scanned, for it is no text
            reads->imports = true;
        }
        scan.is_fortran |= word->kind == INPUT_FORTRAN;
    }
    ARRAY_EACH (name, &call->forced_includes)
        follow(&scan, "", *name, true);
    reads->incomplete = call->hides_includes;
    reads->has_unlisted |= call->forced_includes.count > 0;
    size_t first_level_end = 0;
    for (size_t i = 0; i < reads->count; i++) {
        struct read_file file = reads->items[i];
        if (!file.is_named && is_first_visit(&scan, &file))
            scan_file(&scan, file.spelling);
        if (file.is_source)
            first_level_end = reads->count;
        else if (i < first_level_end)
            reads->has_unlisted |= has_precompiled_form(file.spelling);
    }
    map_free(&scan.scanned, NULL);
    map_free(&scan.searched, NULL);
    strings_free(&scan.environment_dirs);
    ARRAY_FREE(&scan.dirs);
}
