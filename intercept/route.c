#include "intercept/route.h"

#include "format/affix.h"
#include "intercept/contents.h"
#include "intercept/names.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_SIZE = 1024, INTERPRETER_DEPTH = 4 };

// The first bytes of a program: a "#!" line, or the ELF header and the program headers.
union head {
    ElfW(Ehdr) elf;
    char bytes[HEAD_SIZE + 1];
};

// The linker defines this in every module.
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

bool route_search(const char *name, char found[PATH_MAX]) {
    size_t name_size = strlen(name) + 1;
    const char *search = strchr(name, '/') ? "" : getenv("PATH");
    for (search = search ? search : "/bin:/usr/bin";; search++) {
        size_t length = strcspn(search, ":");
        if (length + name_size + 2 <= PATH_MAX) {
            char *end = mempcpy(found, search, length);
            if (!strchr(name, '/'))
                end = stpcpy(end, length ? "/" : "./");
            memcpy(end, name, name_size);
            if (access(found, X_OK) == 0)
                return true;
        }
        search += length;
        if (!*search)
            return false;
    }
}

static bool is_below(const char *path, const char *directory) {
    return starts_with(path, directory) && path[strlen(directory)] == '/';
}

static bool is_in_search_path(const char *search, const char *path) {
    size_t wanted = name_of(path) - path - 1;
    for (size_t length; *search; search += length + (search[length] == ':')) {
        length = strcspn(search, ":");
        size_t trimmed = length - (length > 1 && search[length - 1] == '/');
        if (*path == '/' && trimmed == wanted && memcmp(search, path, wanted) == 0)
            return true;
    }
    return false;
}

static bool find_segment(const union head *head, ElfW(Word) type, ElfW(Addr) address,
                         ElfW(Phdr) * segment) {
    for (size_t i = 0; i < head->elf.e_phnum && head->elf.e_phoff < HEAD_SIZE; i++) {
        size_t offset = head->elf.e_phoff + i * sizeof *segment;
        if (offset + sizeof *segment > HEAD_SIZE)
            break;
        memcpy(segment, head->bytes + offset, sizeof *segment);
        if (segment->p_type == type &&
            (type != PT_LOAD || address - segment->p_vaddr < segment->p_filesz))
            return true;
    }
    return false;
}

static bool text_at_has(int fd, off_t offset, const char *part) {
    char text[256] = {0};
    return pread(fd, text, sizeof text - 1, offset) > 0 && strstr(text, part);
}

// What a dynamic program needs from its libraries.
struct needs {
    off_t names, names_size; // in the file
    off_t first_library;     // its name, or 0
};

static struct needs find_needs(int fd, const union head *head) {
    ElfW(Phdr) segment;
    ElfW(Dyn) entries[128] = {0};
    struct needs needs = {0};
    if (!find_segment(head, PT_DYNAMIC, 0, &segment) ||
        pread(fd, entries, sizeof entries - sizeof *entries, (off_t)segment.p_offset) <= 0)
        return needs;
    for (const ElfW(Dyn) *entry = entries; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRSZ)
            needs.names_size = (off_t)entry->d_un.d_val;
        if (entry->d_tag == DT_STRTAB && find_segment(head, PT_LOAD, entry->d_un.d_ptr, &segment))
            needs.names = (off_t)(entry->d_un.d_ptr - segment.p_vaddr + segment.p_offset);
    }
    if (needs.names && entries[0].d_tag == DT_NEEDED)
        needs.first_library = needs.names + (off_t)entries[0].d_un.d_val;
    return needs;
}

// "stat" also ends lstat, fstat and __xstat. A sanitizer that is linked in has a stat of its own.
static bool asks_for_times(int fd, struct needs needs) {
    static const char *const calls[] = {"stat",     "stat64", "statat",
                                        "statat64", "statx",  "last_write_timeERKNS_7__cxx114pathE",
                                        NULL};
    static const char *const sanitizers[] = {"__sanitizer_set_report_path", NULL};
    return needs.names && part_has_name(fd, needs.names, needs.names_size, calls) &&
           !part_has_name(fd, needs.names, needs.names_size, sanitizers);
}

static bool is_installed(const struct interception *interception, const char *path,
                         const char *real) {
    if (is_system_file(real))
        return true;
    return !is_below(real, interception->root) && (is_in_search_path(interception->path, path) ||
                                                   is_in_search_path(interception->path, real));
}

// Searching a driver of 100 MB at each compile would cost too much, so the answer is kept.
static bool is_known_driver(const char *dir, const char *real) {
    struct stat status;
    char note[PATH_MAX];
    if (stat(real, &status) != 0)
        return false;
    snprintf(note, sizeof note, "%s/compilers/driver-%llx-%llx.%lx", dir,
             (unsigned long long)status.st_ino, (unsigned long long)status.st_ctim.tv_sec,
             status.st_ctim.tv_nsec);
    if (access(note, F_OK) == 0)
        return true;
    if (!is_compiler_driver(real))
        return false;
    mknod(note, S_IFREG | 0666, 0);
    return true;
}

// The launcher runs a compiler with options of its own, such as -v. So a name is not enough: the
// project may have built a `test-cc`, or be ccache.
static bool is_compiler(const struct interception *interception, const char *path,
                        const char *real) {
    if (names_wrapper(real))
        return is_installed(interception, path, real) || !is_instrumented(real);
    return (names_compiler(path) || names_compiler(real)) &&
           is_known_driver(interception->dir, real);
}

static bool names_compiler_input(const char *word) {
    static const char *const endings[] = {".c", ".cc",  ".cpp", ".cxx", ".C", ".cppm", ".f",
                                          ".F", ".f90", ".F90", ".o",   ".a", ".so"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (ends_with(word, endings[i]))
            return true;
    return word[0] == '@';
}

// A wrapper such as mpicc may lie anywhere, and is known by how it is called. Inside the project,
// where programs under test are, it takes the name of one as well.
static bool wraps_compiler(const struct interception *interception, const char *path,
                           const char *real, char *const *argv) {
    bool has_input = false, has_option = false;
    for (argv++; *argv; argv++) {
        has_input |= names_compiler_input(*argv);
        has_option |= strcmp(*argv, "-c") == 0 || starts_with(*argv, "-o");
    }
    return (names_like_compiler(path)
                ? has_input || has_option
                : has_input && has_option && !is_below(real, interception->root)) &&
           !is_instrumented(real);
}

static enum route route_binary(const struct interception *interception, const char *path, int fd,
                               const union head *head, char *const *argv) {
    char real[PATH_MAX];
    if (!realpath(path, real))
        return ROUTE_UNTOUCHED;
    bool has_build = interception_has_build(interception);
    if (strcmp(name_of(real), name_of(interception->launcher)) == 0)
        return argv[0] && argv[1] && strcmp(argv[1], "cc") == 0 ? ROUTE_LAUNCHER : ROUTE_UNTOUCHED;
    if (has_build && is_compiler(interception, path, real))
        return ROUTE_COMPILER;
    // The jobs of a compile server were seen on their way to it.
    if (strcmp(name_of(real), "distccd") == 0)
        return ROUTE_UNTOUCHED;
    bool is_known = names_build_tool(real);
    if (head->elf.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS] ||
        head->elf.e_machine != own_header.e_machine)
        return ROUTE_UNTOUCHED;
    ElfW(Phdr) loader;
    if (!find_segment(head, PT_INTERP, 0, &loader))
        return is_known ? ROUTE_TOOL : ROUTE_UNTOUCHED; // static: its children load the interposer
    // A shared sanitizer runtime insists on being loaded first, and is therefore the first need.
    struct needs needs = find_needs(fd, head);
    if (text_at_has(fd, (off_t)loader.p_offset, "musl") ||
        (needs.first_library && text_at_has(fd, needs.first_library, "san")))
        return ROUTE_UNTOUCHED;
    if (is_known || is_installed(interception, path, real))
        return ROUTE_TOOL;
    if (!has_build)
        return ROUTE_UNTOUCHED;
    // With a loader of its own, it has a C library that the interposer may not fit.
    char loader_name[sizeof "/lib"] = {0};
    bool has_our_libc = pread(fd, loader_name, strlen("/lib"), (off_t)loader.p_offset) > 0 &&
                        strcmp(loader_name, "/lib") == 0;
    if (has_our_libc && wraps_compiler(interception, path, real, argv))
        return ROUTE_TOOL;
    return has_our_libc && asks_for_times(fd, needs) ? ROUTE_OBSERVER : ROUTE_UNTOUCHED;
}

static enum route route_file(const struct interception *interception, const char *path,
                             char *const *argv, int depth) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return ROUTE_UNTOUCHED;
    union head head = {.bytes = {0}};
    enum route route = ROUTE_UNTOUCHED;
    bool readable = pread(fd, head.bytes, HEAD_SIZE, 0) >= 0;
    if (memcmp(head.bytes, ELFMAG, SELFMAG) == 0) {
        route = route_binary(interception, path, fd, &head, argv);
    } else if (starts_with(head.bytes, "#!") && depth < INTERPRETER_DEPTH) {
        // A script that stands for a compiler is followed to the real one.
        char *interpreter = head.bytes + 2 + strspn(head.bytes + 2, " \t");
        interpreter[strcspn(interpreter, " \t\n")] = 0;
        if (route_file(interception, interpreter, argv, depth + 1) == ROUTE_TOOL)
            route = ROUTE_TOOL;
    } else if (readable) {
        route = ROUTE_TOOL; // execvp gives it to sh
    }
    close(fd);
    return route;
}

enum route route_program(const struct interception *interception, const char *path,
                         char *const *argv) {
    enum route route = route_file(interception, path, argv, 0);
    // After a chroot, neither the interposer nor the launcher is there.
    return route != ROUTE_UNTOUCHED && access(interception->library, R_OK) == 0 ? route
                                                                                : ROUTE_UNTOUCHED;
}
