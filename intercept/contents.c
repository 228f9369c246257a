#include "intercept/contents.h"

#include "format/affix.h"
#include "format/descriptor.h"
#include "format/filter.h"
#include "format/record.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int open_quietly(const char *path) {
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool is_compiled(const char *path) {
    static const char *const beginnings[] = {"\177ELF",           "!<arch>\n", "!<thin>\n",
                                             "BC\xc0\xde",        "CPCH",      "\t.file\t",
                                             "\t.text\n\t.file\t"};
    char head[NAME_MAX + 32] = {0};
    int fd = open_quietly(path);
    if (fd < 0)
        return false;
    bool found =
        pread(fd, head, sizeof head - 1, 0) > 0 && strstr(head, " a libtool object file\n");
    close(fd);
    for (size_t i = 0; i < sizeof beginnings / sizeof *beginnings; i++)
        found |= starts_with(head, beginnings[i]);
    return found;
}

bool part_has_name(int fd, int64_t start, int64_t size, const char *const *names) {
    off_t end = lseek(fd, 0, SEEK_END);
    if (start < 0 || start >= end || size <= 0)
        return false;
    size = size < end - start ? size : end - start;
    char *bytes = mmap(NULL, start + size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (bytes == MAP_FAILED)
        return false;
    while (*names && !memmem(bytes + start, size, *names, strlen(*names) + 1))
        names++;
    munmap(bytes, start + size);
    return *names != NULL;
}

static bool has_any_name(const char *path, const char *const *names) {
    int fd = open_quietly(path);
    if (fd < 0)
        return false;
    bool found = part_has_name(fd, 0, lseek(fd, 0, SEEK_END), names);
    close(fd);
    return found;
}

static const char *const own_sections[] = {RECORD_SECTION, GCOV_DESCRIPTOR_SECTION,
                                           LLVM_DESCRIPTOR_SECTION, FILTERED_SECTION, NULL};

bool is_instrumented(const char *path) {
    return has_any_name(path, own_sections);
}

bool part_is_instrumented(int fd, int64_t start, int64_t size) {
    return part_has_name(fd, start, size, own_sections);
}

// Each driver has the name of a variable that is its own.
bool is_compiler_driver(const char *path) {
    return has_any_name(path,
                        (const char *[]){"GCC_COMPARE_DEBUG", "CCC_OVERRIDE_OPTIONS", NULL}) &&
           !is_instrumented(path);
}
