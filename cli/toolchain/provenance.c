#include "cli/toolchain/provenance.h"

#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/toolchain/depfile.h"
#include "cli/toolchain/shaping_options.h"
#include "format/hash.h"
#include "select/path.h"

// Larger files, such as embedded data, are compared as they are.
enum { PORTABLE_SIZE_LIMIT = 16 << 20 };

// Whether `path` is at `at`, and not merely the start of a longer name.
static bool path_is_at(const char *at, const char *end, const char *path) {
    size_t size = strlen(path);
    if (size < 2 || (size_t)(end - at) < size || memcmp(at, path, size) != 0)
        return false;
    return at + size == end || strchr("/\"'\\:; \t\r\n", at[size]);
}

static void add_portably(const struct provenance *provenance, const char *text, size_t size,
                         struct buffer *out) {
    // The one that is inside the other must be tried first. So must the root if they are equal.
    bool root_is_first = strlen(provenance->root) >= strlen(provenance->directory);
    const char *const paths[] = {provenance->directory, provenance->root};
    static const char *const placeholders[] = {"<directory>", "<root>"};
    for (const char *end = text + size; text < end;) {
        const char *slash = memchr(text, '/', end - text);
        slash = slash ? slash : end;
        buffer_add(out, text, slash - text);
        int found = path_is_at(slash, end, paths[root_is_first])    ? root_is_first
                    : path_is_at(slash, end, paths[!root_is_first]) ? !root_is_first
                                                                    : -1;
        buffer_add_text(out, found >= 0 ? placeholders[found] : slash < end ? "/" : "");
        text = slash + (found >= 0 ? strlen(paths[found]) : slash < end);
    }
}

static char *portable_form(const struct provenance *provenance, const char *text) {
    struct buffer out = {0};
    add_portably(provenance, text, strlen(text), &out);
    return buffer_take(&out);
}

bool provenance_same_text(const struct provenance *then, const char *old_text,
                          const struct provenance *now, const char *new_text) {
    if (equal(old_text, new_text))
        return true;
    char *old_form = portable_form(then, old_text);
    char *new_form = portable_form(now, new_text);
    bool same = equal(old_form, new_form);
    free(new_form);
    free(old_form);
    return same;
}

static bool names_tree(const struct provenance *provenance, const struct buffer *contents) {
    const char *const paths[] = {provenance->root, provenance->directory};
    for (size_t i = 0; contents->size && i < LENGTH(paths); i++)
        if (memmem(contents->data, contents->size, paths[i], strlen(paths[i])))
            return true;
    return false;
}

// Configured headers often hold the path of the tree.
static void add_input(struct provenance *provenance, const char *spelling) {
    struct input input = {.spelling = xstrdup(spelling)};
    struct buffer contents = {0};
    struct buffer portable = {0};
    bool is_read = file_read(spelling, PORTABLE_SIZE_LIMIT, &contents, NULL);
    input.hash = is_read ? hash_bytes(0, contents.data, contents.size) : file_hash(spelling);
    if (is_read && names_tree(provenance, &contents))
        add_portably(provenance, contents.data, contents.size, &portable);
    input.portable_hash = portable.size ? hash_bytes(0, portable.data, portable.size) : input.hash;
    ARRAY_ADD(&provenance->inputs, input);
    buffer_free(&portable);
    buffer_free(&contents);
}

// The build's own dependency file would come too late, and often leaves out system headers.
static bool ask_for_headers(const struct call *call, size_t index, struct strings *headers) {
    struct strings argv = {0};
    strings_add(&argv, call->compiler);
    for (size_t i = 0; i < call->words.count; i++)
        if (i == index || call->words.items[i].role == ROLE_OPTION)
            strings_add(&argv, call->words.items[i].text);
    strings_add_all(&argv, (char *[]){"-M", "-w", NULL});
    struct buffer rules = {0};
    bool answered = process_output(argv.items, NULL, &rules, NULL) && rules.size;
    if (answered)
        depfile_parse(rules.data, headers);
    buffer_free(&rules);
    strings_free(&argv);
    return answered;
}

// A precompiled header holds times and paths. What it was made from is listed too.
static bool is_precompiled(const char *path) {
    return ends_with(path, ".pch") || ends_with(path, ".gch") || ends_with(path, ".pcm");
}

void provenance_take(const struct compile_facts *facts, size_t index,
                     struct provenance *provenance) {
    *provenance = (struct provenance){.compiler = xstrdup(facts->compiler),
                                      .root = xstrdup(facts->root),
                                      .directory = path_canonical(".", NULL),
                                      .output = xstrdup(facts->output)};
    add_shaping_options(facts->call, &provenance->options);
    const struct word *source = &facts->call->words.items[index];
    struct strings headers = {0};
    if (source->kind != INPUT_C || !ask_for_headers(facts->call, index, &headers))
        ARRAY_EACH (file, facts->reads)
            if (!file->is_source && !file->is_named)
                strings_add(&headers, file->spelling);
    add_input(provenance, source->text);
    const char *listed_source = after_prefix(source->text, "./");
    ARRAY_EACH (header, &headers)
        if (!equal(*header, listed_source ? listed_source : source->text) &&
            !equal(*header, source->text) && !is_precompiled(*header))
            add_input(provenance, *header);
    strings_free(&headers);
}

uint64_t provenance_digest(const struct provenance *provenance) {
    uint64_t digest = hash_text(hash_text(0, provenance->compiler), provenance->output);
    ARRAY_EACH (option, &provenance->options)
        digest = hash_text(digest, *option);
    ARRAY_EACH (input, &provenance->inputs)
        digest = hash_word(hash_text(digest, input->spelling), input->hash);
    return digest;
}

char *provenance_input_path(const struct provenance *provenance, size_t input) {
    return path_canonical(provenance->inputs.items[input].spelling, provenance->directory);
}

char *provenance_input_name(const struct provenance *provenance, size_t input) {
    char *path = provenance_input_path(provenance, input);
    const char *below = path_below(path, provenance->root);
    return below ? reconcat(path, below, NULL) : path;
}

void provenance_free(struct provenance *provenance) {
    free(provenance->compiler);
    free(provenance->root);
    free(provenance->directory);
    free(provenance->output);
    free(provenance->stem);
    strings_free(&provenance->options);
    ARRAY_EACH (input, &provenance->inputs)
        free(input->spelling);
    ARRAY_FREE(&provenance->inputs);
}
