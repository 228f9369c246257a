#include "cli/elf/traces.h"

enum { BLOCK_SIZE = 1 << 18, NEEDLE_LIMIT = 64 };
enum place { IN_DATA = 1, IN_SYMBOLS = 2, IN_BITCODE = 4 };

// Each text is in two parts, so that profctl itself holds none of them.
static const struct needle {
    const char *start, *rest;
    bool whole_symbol;
    enum trace trace;
    unsigned places;
} needles[] = {
    {"profctl: cannot", " write ", false, TRACE_OUR_RUNTIME, IN_DATA},
    {"profiling:%s:", "Cannot open", false, TRACE_LIBGCOV, IN_DATA},
    {"profiling: %s: ", "cannot open", false, TRACE_COMPILER_RT, IN_DATA},
    {"LLVM Profile ", "Error: ", false, TRACE_COMPILER_RT, IN_DATA},
    {"__gcov_", "init", true, TRACE_GCOV_CODE, IN_SYMBOLS},
    {"__gcov_", "merge_add", true, TRACE_GCOV_CODE, IN_SYMBOLS},
    {"llvm_gcov_", "init", true, TRACE_GCOV_CODE, IN_SYMBOLS},
    {"__profctl_", "gcov_hook", true, TRACE_OUR_HOOK, IN_SYMBOLS},
    {"__profctl_", "gcov_probe_hook", true, TRACE_GCOV_PROBE_HOOK, IN_SYMBOLS},
    {"__profctl_", "llvm_probe_hook", true, TRACE_LLVM_PROBE_HOOK, IN_SYMBOLS},
    {"__llvm_profile_", "initialize", true, TRACE_LLVM_HOOK, IN_SYMBOLS},
    {"__llvm_gcov_", "ctr", false, TRACE_GCOV_CODE, IN_BITCODE},
    {"__prof", "c_", false, TRACE_LLVM_CODE, IN_BITCODE},
    {"PCTL", "UNIT", false, TRACE_OUR_RECORD, IN_BITCODE},
};

static unsigned traces_in_block(const char *block, size_t size, unsigned place) {
    unsigned traces = 0;
    for (const struct needle *needle = needles; needle < needles + LENGTH(needles); needle++) {
        char text[NEEDLE_LIMIT];
        size_t length = stpcpy(stpcpy(text, needle->start), needle->rest) - text;
        if (needle->places & place && memmem(block, size, text, length + needle->whole_symbol))
            traces |= needle->trace;
    }
    return traces;
}

static bool scan(struct window bytes, unsigned place, unsigned *traces, struct error *error) {
    char *block = xmalloc(BLOCK_SIZE);
    bool ok = true;
    // Blocks overlap, so that no text is missed for lying across two.
    for (uint64_t at = 0; ok && at < bytes.size; at += BLOCK_SIZE - NEEDLE_LIMIT) {
        size_t size = window_part(bytes, at, BLOCK_SIZE).size;
        ok = window_read(bytes, at, block, size, error);
        if (ok && !is_all_zeros(block, size))
            *traces |= traces_in_block(block, size, place);
    }
    free(block);
    return ok;
}

static unsigned place_of(const struct elf_section *section) {
    if (section->type == SHT_STRTAB || after_prefix(section->name, ".gnu.lto_.symtab"))
        return IN_SYMBOLS;
    bool is_constant = (section->flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) == SHF_ALLOC;
    return is_constant && section->type == SHT_PROGBITS ? IN_DATA : 0;
}

bool traces_in_elf(const struct elf_file *file, unsigned *traces, struct error *error) {
    if (!file->sections.count)
        return scan(file->whole, IN_DATA | IN_SYMBOLS, traces, error);
    ARRAY_EACH (section, &file->sections) {
        if (section->size && (after_prefix(section->name, "__llvm_prf_") ||
                              after_prefix(section->name, "__llvm_cov")))
            *traces |= TRACE_LLVM_CODE;
        if (place_of(section) && !scan(section->body, place_of(section), traces, error))
            return false;
    }
    return true;
}

bool traces_in_bitcode(struct window file, unsigned *traces, struct error *error) {
    return scan(file, IN_BITCODE, traces, error);
}

bool is_bitcode(struct window file) {
    char magic[4];
    bool found = window_read(file, 0, magic, sizeof magic, NULL) &&
                 memcmp(magic, "BC\xc0\xde", sizeof magic) == 0;
    return found;
}
