#include "cli/toolchain/startup.h"

bool lacks_libc(const struct call *call) {
    return call->omits_libc && !call->names_libc;
}

// The driver passes -e, -z and -shared on as they are, so its words and the linker's mean the same.
static void list_options(const struct call *call, struct strings *options) {
    ARRAY_EACH (word, &call->words) {
        const char *list = after_prefix(word->text, "-Wl,");
        if (!list) {
            if (!equal(word->text, "-Xlinker"))
                strings_add(options, word->text);
            continue;
        }
        char *copy = xstrdup(list);
        for (char *rest = copy, *option; (option = strsep(&rest, ","));)
            strings_add(options, option);
        free(copy);
    }
}

// The symbol that -e, --entry or one of their other spellings names, or NULL.
static const char *entry_named(const char *option, const char *next) {
    const char *name = option + (after_prefix(option, "--") != NULL);
    if (equal(name, "-e") || equal(name, "-entry"))
        return next;
    if (after_prefix(name, "-entry="))
        return after_prefix(name, "-entry=");
    // Other options that start so, such as -export-dynamic, have a hyphen in them.
    const char *symbol = after_prefix(option, "-e");
    return symbol && !strchr(symbol, '-') ? symbol : NULL;
}

struct link_facts {
    bool is_library, is_static, must_resolve;
    bool omits_start_files, names_start_files, names_entry;
};

static void note_option(struct link_facts *facts, const char *option, const char *next) {
    const char *name = option + (after_prefix(option, "--") != NULL);
    const char *entry = entry_named(option, next);
    facts->is_library |= equal(name, "-shared");
    facts->is_static |= equal(name, "-static") || equal(name, "-static-pie");
    facts->must_resolve |= equal(name, "-no-undefined") || equal(option, "-zdefs") ||
                           (equal(option, "-z") && equal(next, "defs"));
    facts->omits_start_files |= equal(name, "-nostartfiles") || equal(name, "-nostdlib");
    facts->names_start_files |= ends_with(option, "crt1.o");
    facts->names_entry |= entry && !equal(entry, "_start");
}

static struct link_facts facts_of(const struct call *call) {
    struct strings options = {0};
    struct link_facts facts = {0};
    list_options(call, &options);
    for (size_t i = 0; i < options.count; i++)
        note_option(&facts, options.items[i], i + 1 < options.count ? options.items[i + 1] : "");
    strings_free(&options);
    return facts;
}

bool links_static_libc(const struct call *call) {
    struct link_facts facts = facts_of(call);
    return facts.is_static && !facts.is_library && startup_of(call) != STARTUP_NO_LIBC;
}

enum startup startup_of(const struct call *call) {
    struct link_facts facts = facts_of(call);
    // A library can leave the C library to the program that loads it.
    if (facts.is_library)
        return lacks_libc(call) && facts.must_resolve ? STARTUP_NO_LIBC : STARTUP_USUAL;
    bool lacks_start_files = facts.omits_start_files && !facts.names_start_files;
    // The parts of a static C library that the hook calls need the start files.
    if (lacks_libc(call) || (lacks_start_files && facts.is_static))
        return STARTUP_NO_LIBC;
    return lacks_start_files || facts.names_entry ? STARTUP_OWN_ENTRY : STARTUP_USUAL;
}
