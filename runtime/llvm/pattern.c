#include "runtime/llvm/pattern.h"
#include "runtime/module.h"
#include "runtime/system.h"

#include <sys/utsname.h>

// A percent sign, an optional number, and a letter.
struct specifier {
    char letter;
    unsigned number;
};

// Reads the one at `*at`, and moves past it. Returns false, and stays, if there is none.
static bool read_specifier(const char **at, struct specifier *specifier) {
    const char *text = *at;
    if (text[0] != '%' || !text[1])
        return false;
    specifier->number = 0;
    for (text++; *text >= '0' && *text <= '9' && text[1]; text++)
        specifier->number = specifier->number * 10 + (unsigned)(*text - '0');
    specifier->letter = *text;
    *at = text + 1;
    return true;
}

void pattern_set(struct pattern *pattern, const char *text) {
    path_release(&pattern->path);
    // ordinary_update refuses a privileged program's relative path, so it must stay relative.
    bool is_untrusted = *text != '/' && is_privileged();
    if (*text != '/' && !is_untrusted)
        path_init_absolute(&pattern->path, "");
    pattern->directory_size = pattern->path.size;
    path_add(&pattern->path, text);

    pattern->merges = pattern->continuous = false;
    while (*text) {
        struct specifier specifier;
        if (!read_specifier(&text, &specifier))
            text++;
        else if (specifier.letter == 'm')
            pattern->merges = true;
        else if (specifier.letter == 'c')
            pattern->continuous = !is_untrusted;
    }
}

static void add_host_name(struct path *path) {
    struct utsname host;
    if (!system_call(SYS_uname, &host))
        path_add(path, host.nodename);
}

static void add_temporary_directory(struct path *path, bool is_first) {
    const char *directory = environment_value("TMPDIR");
    if (!directory)
        return;
    // At the start, it replaces the current directory.
    if (is_first && *directory == '/')
        path_cut(path, 0);
    path_add(path, directory);
}

// %Nm spreads the processes over N files. Slots are as many as are needed.
static unsigned pool_member(unsigned pool_size, int slot_index) {
    if (slot_index != NOT_A_SLOT)
        return (unsigned)slot_index;
    return pool_size ? (unsigned)system_call(SYS_getpid) % pool_size : 0;
}

static void add_value(struct path *path, struct specifier specifier, bool is_first,
                      int slot_index) {
    switch (specifier.letter) {
    case 'p':
        path_add_decimal(path, (unsigned)system_call(SYS_getpid));
        break;
    case 'h':
        add_host_name(path);
        break;
    case 't':
        add_temporary_directory(path, is_first);
        break;
    case 'm':
        path_add_hex(path, module.identity, 16);
        path_add_byte(path, '_');
        path_add_decimal(path, pool_member(specifier.number, slot_index));
        break;
    case 'b':
        for (size_t i = 0; i < module.build_id_size; i++)
            path_add_hex(path, ((const uint8_t *)module.build_id)[i], 2);
        break;
    default:
        break;
    }
}

void pattern_expand(const struct pattern *pattern, int slot_index, struct path *path) {
    path_init_copy(path, &pattern->path, pattern->directory_size);
    const char *start = pattern->path.text + pattern->directory_size;
    for (const char *at = start; *at;) {
        bool is_first = at == start;
        struct specifier specifier;
        if (read_specifier(&at, &specifier))
            add_value(path, specifier, is_first, slot_index);
        else
            path_add_byte(path, *at++);
    }
    if (slot_index > 0 && !pattern->merges) {
        path_add_byte(path, '.');
        path_add_decimal(path, (unsigned)slot_index);
        path_add(path, ".profraw");
    }
    if (pattern->path.error)
        path->error = pattern->path.error;
}
