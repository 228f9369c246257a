#include "select/sanitizers.h"

#include "format/affix.h"
#include "select/memory.h"

enum group {
    UNDEFINED = 1 << 0,
    UNDEFINED_TRAP = 1 << 1,
    INTEGER = 1 << 2,
    SHIFT = 1 << 3,
    BOUNDS = 1 << 4,
    NULLABILITY = 1 << 5,
    CONVERSION = 1 << 6,
    TRUNCATION = 1 << 7,
    VALUE_CHANGE = 1 << 8,
    CFI = 1 << 9,
    MEMTAG = 1 << 10,
    UB = UNDEFINED | UNDEFINED_TRAP,
};

// In the order of their bits.
static const char *const group_names[] = {"undefined",
                                          "undefined-trap",
                                          "integer",
                                          "shift",
                                          "bounds",
                                          "nullability",
                                          "implicit-conversion",
                                          "implicit-integer-truncation",
                                          "implicit-integer-arithmetic-value-change",
                                          "cfi",
                                          "memtag",
                                          NULL};

static const char follows_values[] =
    "it follows values through all code, and would give false reports";
static const char protects[] = "it protects the program, and a part of it would protect nothing";

static const struct sanitizer {
    const char *name;
    unsigned groups;
    const char *why_refused;
} sanitizers[] = {
    {"address", 0, NULL},
    {"kernel-address", 0, NULL},
    {"hwaddress", 0, NULL},
    {"kernel-hwaddress", 0, NULL},
    {"thread", 0, NULL},
    {"alignment", UB, NULL},
    {"array-bounds", UB | BOUNDS, NULL},
    {"bool", UB, NULL},
    {"builtin", UB, NULL},
    {"enum", UB, NULL},
    {"float-cast-overflow", UB, NULL},
    {"float-divide-by-zero", 0, NULL},
    {"function", UB, NULL},
    {"implicit-bitfield-conversion", CONVERSION, NULL},
    {"implicit-integer-sign-change", INTEGER | CONVERSION | VALUE_CHANGE, NULL},
    {"implicit-signed-integer-truncation", INTEGER | CONVERSION | TRUNCATION | VALUE_CHANGE, NULL},
    {"implicit-unsigned-integer-truncation", INTEGER | CONVERSION | TRUNCATION, NULL},
    {"integer-divide-by-zero", UB | INTEGER, NULL},
    {"local-bounds", BOUNDS, NULL},
    {"nonnull-attribute", UB, NULL},
    {"null", UB, NULL},
    {"nullability-arg", NULLABILITY, NULL},
    {"nullability-assign", NULLABILITY, NULL},
    {"nullability-return", NULLABILITY, NULL},
    {"objc-cast", 0, NULL},
    {"object-size", UB, NULL},
    {"pointer-overflow", UB, NULL},
    {"return", UB, NULL},
    {"returns-nonnull-attribute", UB, NULL},
    {"shift-base", UB | INTEGER | SHIFT, NULL},
    {"shift-exponent", UB | INTEGER | SHIFT, NULL},
    {"signed-integer-overflow", UB | INTEGER, NULL},
    {"unreachable", UB, NULL},
    {"unsigned-integer-overflow", INTEGER, NULL},
    {"unsigned-shift-base", INTEGER, NULL},
    {"vla-bound", UB, NULL},
    {"vptr", UB, NULL},

    {"memory", 0, follows_values},
    {"kernel-memory", 0, follows_values},
    {"dataflow", 0, follows_values},
    {"numerical", 0, follows_values},
    {"type", 0, follows_values},
    {"realtime", 0, "it checks all that a marked function calls, wherever that is"},
    {"cfi-derived-cast", CFI, protects},
    {"cfi-icall", CFI, protects},
    {"cfi-mfcall", CFI, protects},
    {"cfi-nvcall", CFI, protects},
    {"cfi-unrelated-cast", CFI, protects},
    {"cfi-vcall", CFI, protects},
    {"kcfi", 0, protects},
    {"memtag-globals", MEMTAG, protects},
    {"memtag-heap", MEMTAG, protects},
    {"memtag-stack", MEMTAG, protects},
    {"safe-stack", 0, protects},
    {"shadow-call-stack", 0, protects},
};

enum { SANITIZER_COUNT = sizeof sanitizers / sizeof *sanitizers };
_Static_assert((int)SANITIZER_COUNT <= (int)SANITIZER_LIMIT, "a set has a bit for each");

sanitizer_set sanitizers_accepted(bool (*accepts)(const char *name, void *context), void *context) {
    bool accepts_all = accepts("all", context);
    unsigned groups = 0;
    for (int i = 0; group_names[i]; i++)
        groups |= (unsigned)accepts(group_names[i], context) << i;
    sanitizer_set found = 0;
    for (int i = 0; i < SANITIZER_COUNT; i++)
        if (accepts_all || sanitizers[i].groups & groups || accepts(sanitizers[i].name, context))
            found |= (sanitizer_set)1 << i;
    return found;
}

static bool is_among(const char *name, void *names) {
    for (const char *at = names; *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (strncmp(at, name, length) == 0 && !name[length])
            return true;
        at += length;
    }
    return false;
}

sanitizer_set sanitizers_named(const char *names) {
    return sanitizers_accepted(is_among, (void *)names);
}

void sanitizers_take_option(const char *option, sanitizer_set *enabled) {
    const char *added = after_prefix(option, "-fsanitize=");
    const char *removed = after_prefix(option, "-fno-sanitize=");
    if (added)
        *enabled |= sanitizers_named(added);
    else if (removed)
        *enabled &= ~sanitizers_named(removed);
}

char *sanitizers_refusal(sanitizer_set enabled) {
    for (int i = 0; i < SANITIZER_COUNT; i++)
        if (enabled >> i & 1 && sanitizers[i].why_refused)
            return select_format("-fsanitize=%s cannot be filtered: %s", sanitizers[i].name,
                                 sanitizers[i].why_refused);
    return NULL;
}

bool is_instrumenting_option(const char *option) {
    return starts_with(option, "-fsanitize") || starts_with(option, "-finstrument-function") ||
           strcmp(option, "-fxray-instrument") == 0 || strcmp(option, "-pg") == 0 ||
           strcmp(option, "-p") == 0;
}

bool call_leaves_frames(const char *callee, bool is_noreturn) {
    // Not _exit: after vfork, the parent goes on with the child's stack.
    static const char final_calls[] =
        "abort,exit,quick_exit,__assert_fail,trap,unreachable,__clang_call_terminate";
    if (!is_noreturn)
        return strcmp(callee, "setcontext") == 0;
    return !is_among(callee, (void *)final_calls) && !starts_with(callee, "__ubsan_");
}

bool constraint_needs_constant(const char *constraint, size_t size) {
    return size && strspn(constraint, "insEFIJKLMNOPeZ") >= size;
}
