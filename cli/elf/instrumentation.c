#include "cli/elf/instrumentation.h"

#include "format/descriptor.h"

enum { COMMENT_SIZE_LIMIT = 1 << 14 };

// A program names the compiler of the C library's start files too, which is seldom the newer one.
static void keep_newest(char **version, const char *text) {
    size_t size = strspn(text, "0123456789.");
    if (!size || (*version && strverscmp(*version, text) >= 0))
        return;
    free(*version);
    *version = xstrndup(text, size);
}

// Such as "GCC: (Debian 12.2.0-14) 12.2.0" and "Debian clang version 19.1.7 (3)".
static void read_compilers(const struct elf_section *comment, struct instrumentation *found) {
    char text[COMMENT_SIZE_LIMIT + 1] = {0};
    size_t size = window_part(comment->body, 0, COMMENT_SIZE_LIMIT).size;
    size = window_read(comment->body, 0, text, size, NULL) ? size : 0;
    for (const char *line = text; line < text + size; line += strlen(line) + 1) {
        const char *clang = strstr(line, "clang version "), *gcc = strstr(line, ") ");
        if (clang)
            keep_newest(&found->clang_version, after_prefix(clang, "clang version "));
        else if (gcc && after_prefix(line, "GCC: "))
            keep_newest(&found->gcc_version, gcc + 2);
    }
}

bool instrumentation_of(const struct elf_file *file, struct instrumentation *found,
                        struct error *error) {
    if (!elf_add_to_summary(file, &found->summary, error))
        return false;
    found->is_linked = file->type == ET_EXEC || file->type == ET_DYN;
    const struct elf_section *data = elf_section_named(file, "__llvm_prf_data");
    found->counters_section |= found->summary.has_counters || (data && data->size);
    const struct elf_section *comment = elf_section_named(file, ".comment");
    if (comment)
        read_compilers(comment, found);
    return true;
}

static bool visit_file(const struct elf_file *file, void *found, struct error *error) {
    return instrumentation_of(file, found, error);
}

bool instrumentation_of_path(const char *path, struct instrumentation *found, struct error *error) {
    return elf_visit(path, visit_file, found, error);
}

void instrumentation_free(struct instrumentation *found) {
    elf_summary_free(&found->summary);
    free(found->gcc_version);
    free(found->clang_version);
    *found = (struct instrumentation){0};
}
