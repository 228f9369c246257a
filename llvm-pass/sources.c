#include "llvm-pass/sources.h"

#include "format/hash.h"
#include "llvm-pass/shim.h"
#include "select/path.h"

#include <ctype.h>
#include <sys/stat.h>

struct prefix_map {
    char *real, *recorded;
};

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool read_file(const char *path, struct buffer *text) {
    FILE *file = is_file(path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char block[1 << 14];
    size_t size;
    do {
        size = fread(block, 1, sizeof block, file);
        buffer_add(text, block, size);
    } while (size == sizeof block);
    bool complete = !ferror(file);
    fclose(file);
    return complete;
}

static void take_prefix_map(const char *argument, void *context) {
    static const char *const options[] = {
        "-ffile-prefix-map=", "-fcoverage-prefix-map=", "-fdebug-prefix-map="};
    struct sources *sources = context;
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (!starts_with(argument, options[i]))
            continue;
        char *real = select_format("%s", argument + strlen(options[i]));
        char *recorded = real + strcspn(real, "=");
        if (*recorded)
            *recorded++ = '\0';
        *APPEND(sources->maps, sources->map_count) = (struct prefix_map){real, recorded};
    }
}

// A pass cannot see clang's options, but it runs in clang's process.
void each_compiler_argument(void (*visit)(const char *argument, void *context), void *context) {
    struct buffer text = {0};
    const char **arguments = NULL;
    size_t count = 0;
    if (read_file("/proc/self/cmdline", &text))
        for (size_t at = 0; at < text.size; at += strlen(text.data + at) + 1)
            *APPEND(arguments, count) = text.data + at;
    if (count)
        shim_each_argument((int)count, arguments, visit, context);
    free(arguments);
    buffer_free(&text);
}

// The file that a map would have given this name, or NULL.
static char *undo_prefix_maps(const struct sources *sources, const char *name) {
    for (size_t i = sources->map_count; i-- > 0;) {
        const struct prefix_map *map = &sources->maps[i];
        // Some versions drop the "./" that a map to "." leaves.
        bool dropped = name[0] != '/' && map->recorded[0] == '.' && !starts_with(name, "./");
        if (!dropped && !starts_with(name, map->recorded))
            continue;
        char *real = dropped ? select_format("%s/%s", map->real, name)
                             : select_format("%s%s", map->real, name + strlen(map->recorded));
        if (is_file(real))
            return real;
        free(real);
    }
    return NULL;
}

static void locate(struct sources *sources, struct source *source) {
    if (!sources->maps_read)
        each_compiler_argument(take_prefix_map, sources);
    sources->maps_read = true;
    bool relative = source->name[0] != '/' && source->directory[0];
    char *whole = relative ? select_format("%s/%s", source->directory, source->name)
                           : select_format("%s", source->name);
    char *real = undo_prefix_maps(sources, whole);
    if (!real && !is_file(whole))
        real = undo_prefix_maps(sources, source->name);
    // The recorded directory may be made up, as with -ffile-compilation-dir.
    const char *found = real                                       ? real
                        : !is_file(whole) && is_file(source->name) ? source->name
                                                                   : whole;
    source->path = path_canonical(found, NULL);
    source->spelling = select_format("%s", real && !relative ? real : source->name);
    free(real);
    free(whole);
}

static bool is_text(const char *text, struct span span) {
    return strlen(text) == span.size && (!span.size || memcmp(text, span.data, span.size) == 0);
}

static char *copy_text(struct span span) {
    return select_format("%.*s", (int)span.size, span.size ? (const char *)span.data : "");
}

struct source *sources_find(struct sources *sources, struct span directory, struct span name) {
    for (size_t i = sources->count; i-- > 0;) {
        struct source *source = sources->items[i];
        if (is_text(source->name, name) && is_text(source->directory, directory)) {
            // Requests come in runs, so the last answer is tried first.
            sources->items[i] = sources->items[sources->count - 1];
            return sources->items[sources->count - 1] = source;
        }
    }
    struct source *source = allocate_zeros(1, sizeof *source);
    source->directory = copy_text(directory);
    source->name = copy_text(name);
    source->record_file = ABSENT;
    locate(sources, source);
    return *APPEND(sources->items, sources->count) = source;
}

struct source *sources_find_location(struct sources *sources, LLVMValueRef value) {
    unsigned directory_size = 0, name_size = 0;
    const char *directory = LLVMGetDebugLocDirectory(value, &directory_size);
    const char *name = LLVMGetDebugLocFilename(value, &name_size);
    if (!name_size)
        return NULL;
    return sources_find(sources, (struct span){(const uint8_t *)directory, directory_size},
                        (struct span){(const uint8_t *)name, name_size});
}

void sources_free(struct sources *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        struct source *source = sources->items[i];
        for (size_t j = 0; j < source->claimed_count; j++)
            free(source->claimed_names[j]);
        void *parts[] = {source->directory,     source->name,       source->spelling,
                         source->path,          source->text.data,  source->line_starts,
                         source->claimed_names, source->use_bounds, source};
        for (size_t j = 0; j < sizeof parts / sizeof *parts; j++)
            free(parts[j]);
    }
    for (size_t i = 0; i < sources->map_count; i++)
        free(sources->maps[i].real);
    free(sources->items);
    free(sources->maps);
    *sources = (struct sources){0};
}

// What follows the # of a directive, or NULL.
static const char *directive_at(const char *line) {
    line = skip_blanks(line);
    for (const char *end;
         starts_with(line, "/*") && (end = memmem(line + 2, strcspn(line + 2, "\r\n"), "*/", 2));)
        line = skip_blanks(end + 2);
    return *line == '#' ? skip_blanks(line + 1) : NULL;
}

static void take_line_directive(struct source *source, const char *line) {
    const char *at = directive_at(line);
    if (at && starts_with(at, "line"))
        at = skip_blanks(at + strlen("line"));
    if (!at || !isdigit((unsigned char)*at))
        return;
    at += strcspn(at, "\"\n");
    char *path = select_format("%.*s", *at == '"' ? (int)strcspn(at + 1, "\"\n") : 0, at + 1);
    for (size_t i = 0; i < source->claimed_count && *path; i++)
        if (strcmp(source->claimed_names[i], basename(path)) == 0)
            *path = '\0';
    if (*path)
        *APPEND(source->claimed_names, source->claimed_count) = select_format("%s", basename(path));
    free(path);
}

static void load(struct source *source) {
    if (source->loaded)
        return;
    source->loaded = true;
    source->readable = read_file(source->path, &source->text);
    const char *text = source->text.data;
    for (size_t at = 0; at < source->text.size; at++) {
        if (at == 0 || text[at - 1] == '\n' || (text[at - 1] == '\r' && text[at] != '\n')) {
            *APPEND(source->line_starts, source->line_count) = at;
            take_line_directive(source, text + at);
        }
    }
}

uint64_t source_hash(struct source *source) {
    load(source);
    return source->readable ? hash_bytes(0, source->text.data, source->text.size) : 0;
}

const char *source_text_at(struct source *source, source_place place) {
    load(source);
    uint32_t line = place_line(place), column = (uint32_t)place;
    if (!line || line > source->line_count)
        return "";
    size_t offset = source->line_starts[line - 1] + (column ? column - 1 : 0);
    return offset < source->text.size ? source->text.data + offset : "";
}

const char *source_token_end(const char *at) {
    if (starts_with(at, "//"))
        return at + strcspn(at, "\n") - 1;
    const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    if (end)
        return end + 1;
    if (*at != '"' && *at != '\'')
        return at;
    for (end = at + 1; *end && *end != '\n'; end += end[0] == '\\' && end[1] ? 2 : 1)
        if (*end == *at)
            return end;
    return at;
}

source_place source_call_end(struct source *source, source_place place) {
    const char *start = source_text_at(source, place), *at = start;
    while (isalnum((unsigned char)*at) || (*at && strchr("_ \t", *at)))
        at++;
    if (*at != '(' || at == start)
        return place;
    for (int depth = 0; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        at = source_token_end(at);
        if (depth == 0) {
            size_t offset = at - source->text.data;
            uint32_t line = place_line(place);
            while (line < source->line_count && source->line_starts[line] <= offset)
                line++;
            return place_at(line, offset - source->line_starts[line - 1] + 1);
        }
    }
    return place;
}

bool source_call_has_statement(struct source *source, source_place place) {
    static const char *const keywords[] = {"if",    "for",      "while", "switch",   "return",
                                           "break", "continue", "goto",  "co_return"};
    const char *at = source_text_at(source, place),
               *end = source_text_at(source, source_call_end(source, place));
    for (; at < end; at = source_token_end(at) + 1) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        for (size_t i = 0; length && i < sizeof keywords / sizeof *keywords; i++)
            if (strlen(keywords[i]) == length && starts_with(at, keywords[i]))
                return true;
        if (*at == ';')
            return true;
        at += length ? length - 1 : 0;
    }
    return false;
}

static bool is_continued(const struct source *source, uint32_t line) {
    size_t end = line < source->line_count ? source->line_starts[line] : 0;
    while (end > source->line_starts[line - 1] &&
           isspace((unsigned char)source->text.data[end - 1]))
        end--;
    return end > source->line_starts[line - 1] && source->text.data[end - 1] == '\\';
}

const char *source_defined_name(struct source *source, uint32_t line) {
    const char *directive = directive_at(source_text_at(source, place_at(line, 1)));
    return directive && starts_with(directive, "define") ? skip_blanks(directive + strlen("define"))
                                                         : NULL;
}

uint32_t source_next_definition(struct source *source, uint32_t *line) {
    load(source);
    while (*line <= source->line_count && !source_defined_name(source, *line))
        ++*line;
    uint32_t last = *line;
    while (last <= source->line_count && is_continued(source, last))
        last++;
    return last <= source->line_count ? last : 0;
}

bool source_line_is_in_macro(struct source *source, uint32_t line) {
    load(source);
    if (!line || line > source->line_count)
        return false;
    while (line > 1 && is_continued(source, line - 1))
        line--;
    return source_defined_name(source, line);
}

bool source_claims_to_be(struct source *source, const struct source *other) {
    load(source);
    for (size_t i = 0; i < source->claimed_count; i++)
        if (strcmp(source->claimed_names[i], basename(other->path)) == 0)
            return strcmp(source->path, other->path) != 0;
    return false;
}

bool is_system_header(const struct source *source) {
    return starts_with(source->path, "/usr/include/") || strstr(source->path, "/include/c++/");
}
