// Explains binaries and objects, by their sections alone: tools that rewrite a binary move its
// segments about, but keep those.
#include "cli/elf/firmware_image.h"
#include "cli/elf/instrumentation.h"
#include "cli/elf/traces.h"
#include "cli/inspect/subject.h"
#include "cli/profile/descriptor_reader.h"
#include "format/profraw.h"
#include "format/slot.h"

enum { SHOWN_SECTION_LIMIT = 100 };

// For an archive, the sum of its members.
struct code {
    struct subject *subject;
    const struct elf_file *file;
    uint64_t base; // the address of position 0 in the descriptors
    struct instrumentation found;
    unsigned traces;
    uint64_t members, functions, counters, witnesses;
    uint64_t counter_address; // of some counter, in a linked file
    bool is_gcov, lacks_contents, lacks_sections, counters_unknown;
    char *target;
    json_object *sections, *units;
};

static char *describe_target(const struct elf_file *file) {
    static const struct {
        uint16_t machine;
        const char *name;
    } names[] = {{EM_X86_64, "x86-64"}, {EM_386, "i386"},    {EM_AARCH64, "aarch64"},
                 {EM_ARM, "arm"},       {EM_S390, "s390"},   {EM_RISCV, "riscv"},
                 {EM_PPC64, "ppc64"},   {EM_PPC, "powerpc"}, {EM_MIPS, "mips"}};
    const char *name = "another machine";
    for (size_t i = 0; i < LENGTH(names); i++)
        name = names[i].machine == file->machine ? names[i].name : name;
    return xasprintf("%s, %d-bit, %s-endian", name, file->is_64_bit ? 64 : 32,
                     file->big_endian ? "big" : "little");
}

static bool count_unit(const struct unit_descriptor *descriptor, void *context,
                       struct error *error) {
    (void)error;
    struct code *code = context;
    code->witnesses += descriptor->witness_count;
    if (descriptor->flags & DESCRIPTOR_FIRMWARE)
        code->is_gcov = !(descriptor->flags & DESCRIPTOR_CLANG);
    struct firmware_function mapped;
    for (size_t i = 0; firmware_unit_function(descriptor, i, &mapped); i++, code->functions++)
        code->counters += mapped.counters.size / 8;
    if (descriptor->flags & DESCRIPTOR_PROBE)
        code->counter_address = code->base + descriptor->witnesses;
    struct llvm_unit_function first;
    struct gcov_unit unit;
    if (!code->is_gcov && llvm_unit_function(descriptor, 0, &first))
        code->counter_address = code->base + first.counters;
    if (!code->is_gcov || !gcov_unit_open(descriptor, &unit))
        return true;
    ARRAY_ADD(&code->subject->identity.stamps, unit.stamp);
    for (struct gcov_unit_function function; gcov_unit_next(&unit, &function); code->functions++) {
        for (unsigned kind = 0; kind < GCDA_KIND_COUNT; kind++)
            code->counters += function.counters[kind].count;
        code->counter_address = code->base + function.counters[GCDA_ARCS].position;
    }
    return true;
}

// Clang's data records say how many counters each function has, whichever plugin or runtime there
// is. None of the fields read here has a relocation. Zeros may lie between records.
static bool count_llvm_functions(struct code *code, const struct elf_section *data,
                                 struct error *error) {
    const char *clang = code->found.clang_version;
    unsigned word_size = code->file->is_64_bit ? 8 : 4;
    uint32_t version = profraw_version_of_clang(clang ? strtoul(clang, NULL, 10) : 0);
    code->counters_unknown |= !version;
    struct stream in;
    stream_start(&in, data->body, code->file->big_endian);
    for (stream_skip_zeros(&in); version && stream_left(&in); stream_skip_zeros(&in)) {
        uint64_t start = in.position & ~UINT64_C(7);
        stream_seek(&in, start);
        uint64_t key = stream_integer(&in, 8);
        code->subject->identity.functions += hash_word(key, stream_integer(&in, 8));
        stream_skip(&in, (uint64_t)word_size * profraw_record_words(version));
        code->counters += stream_integer(&in, 4);
        code->functions++;
        stream_seek(&in, start + profraw_record_size(version, word_size));
    }
    code->counters_unknown |= in.failed;
    return !in.cause ||
           fail(error, STATUS_DATA, "cannot read %s: %s", data->body.name, strerror(in.cause));
}

static bool count_section(struct code *code, const struct elf_section *section,
                          struct error *error) {
    bool is_gcov = equal(section->name, GCOV_DESCRIPTOR_SECTION);
    bool is_data = equal(section->name, "__llvm_prf_data");
    if (!is_gcov && !is_data && !equal(section->name, LLVM_DESCRIPTOR_SECTION))
        return true;
    code->lacks_contents |= section->size && section->type == SHT_NOBITS;
    if (is_data)
        return count_llvm_functions(code, section, error);
    code->is_gcov = is_gcov;
    code->base = section->address;
    return descriptors_visit(section->body, code->file->big_endian, count_unit, code, error);
}

static bool is_shown(const struct code *code, const struct elf_section *section) {
    bool holds_counters = code->found.is_linked && code->counter_address &&
                          section->flags & SHF_ALLOC && !(section->flags & SHF_TLS) &&
                          code->counter_address - section->address < section->size;
    return section->size && (holds_counters || strstr(section->name, "profctl") ||
                             after_prefix(section->name, "__llvm_prf_") ||
                             after_prefix(section->name, "__llvm_cov"));
}

// An object has a section of each name for every function.
static void add_section(struct code *code, const struct elf_section *section) {
    size_t count = json_object_array_length(code->sections);
    json_object *facts = NULL;
    for (size_t i = 0; i < count && !facts; i++) {
        char *name = json_get_text(json_object_array_get_idx(code->sections, i), "name");
        facts = equal(name, section->name) ? json_object_array_get_idx(code->sections, i) : NULL;
        free(name);
    }
    if (!facts && count == SHOWN_SECTION_LIMIT)
        return;
    facts = facts ? facts : json_append_object(code->sections);
    json_set_text(facts, "name", section->name);
    json_set_number(facts, "size", json_get_number(facts, "size") + section->size);
    if (section->address) {
        char *address = xasprintf("%#llx", (unsigned long long)section->address);
        json_set_text(facts, "address", address);
        free(address);
    }
}

static bool add_unit(uint64_t id, struct span record, void *context, struct error *error) {
    (void)id;
    struct code *code = context;
    const char *wrong = describe_unit(record, code->units, &code->subject->identity);
    return !wrong || fail(error, STATUS_DATA, "%s holds %s", code->file->whole.name, wrong);
}

static bool add_elf(const struct elf_file *file, void *context, struct error *error) {
    struct code *code = context;
    code->file = file;
    code->members++;
    code->lacks_sections |= !file->sections.count;
    if (!code->target)
        code->target = describe_target(file);
    bool ok = instrumentation_of(file, &code->found, error) &&
              traces_in_elf(file, &code->traces, error) &&
              elf_file_visit_records(file, add_unit, code, error) &&
              firmware_visit_units(file, count_unit, code, error);
    ARRAY_EACH (section, &file->sections)
        ok = ok && count_section(code, section, error);
    ARRAY_EACH (section, &file->sections)
        if (ok && is_shown(code, section))
            add_section(code, section);
    code->file = NULL;
    return ok;
}

static bool add_bitcode(struct window member, void *context, struct error *error) {
    struct code *code = context;
    if (!is_bitcode(member))
        return true;
    code->members++;
    unsigned traces = 0;
    bool ok = traces_in_bitcode(member, &traces, error);
    code->counters_unknown |= traces != 0;
    code->traces |= traces;
    return ok;
}

static bool is_ours(const struct code *code) {
    return code->found.summary.has_counters || code->found.summary.recorded_units.count ||
           code->traces & (TRACE_OUR_RUNTIME | TRACE_OUR_RECORD | TRACE_OUR_HOOK |
                           TRACE_GCOV_PROBE_HOOK | TRACE_LLVM_PROBE_HOOK);
}

static const char *describe_type(const struct code *code, struct window file) {
    if (elf_container_of(file) != ELF_SINGLE)
        return is_bitcode(file) ? "LLVM bitcode" : "archive";
    if (code->lacks_contents)
        return "split debug file";
    if (code->found.is_linked)
        return "program or shared library";
    return code->found.summary.type == ET_REL ? "object" : "ELF file";
}

static const char *describe_runtime(const struct code *code) {
    if (code->traces & TRACE_OUR_RUNTIME)
        return "profctl";
    if (code->traces & TRACE_LIBGCOV)
        return "libgcov";
    if (code->traces & TRACE_COMPILER_RT)
        return "compiler-rt";
    return code->lacks_contents ? "unknown" : "none";
}

static const char *describe_hook(const struct code *code) {
    const struct elf_summary *summary = &code->found.summary;
    bool has_runtime = code->traces & TRACE_OUR_RUNTIME;
    if (code->lacks_contents || (code->lacks_sections && has_runtime))
        return "unknown";
    if (!code->found.is_linked && code->traces & TRACE_OUR_HOOK)
        return GCOV_HOOK_SYMBOL;
    if (!code->found.is_linked && code->traces & (TRACE_GCOV_PROBE_HOOK | TRACE_LLVM_PROBE_HOOK))
        return code->traces & TRACE_GCOV_PROBE_HOOK ? GCOV_PROBE_HOOK_SYMBOL
                                                    : LLVM_PROBE_HOOK_SYMBOL;
    if (code->found.is_linked && summary->hooked_units && !code->functions &&
        summary->descriptor_flags & DESCRIPTOR_PROBE)
        return code->is_gcov ? GCOV_PROBE_HOOK_SYMBOL : LLVM_PROBE_HOOK_SYMBOL;
    if (code->found.is_linked && summary->hooked_units)
        return code->is_gcov ? GCOV_HOOK_SYMBOL : LLVM_HOOK_SYMBOL;
    if (code->found.is_linked && has_runtime && !summary->has_counters)
        return MARKER_HOOK_SYMBOL;
    if (code->traces & (TRACE_LIBGCOV | TRACE_COMPILER_RT))
        return "the stock runtime's constructors";
    if (!code->found.is_linked && code->traces & TRACE_LLVM_HOOK)
        return LLVM_HOOK_SYMBOL;
    return "none";
}

static void describe_counters(const struct code *code, json_object *facts) {
    const struct elf_summary *summary = &code->found.summary;
    // Stock GCC keeps its counts in structures that only relocations tie together.
    bool hidden = !code->counters && (code->traces & (TRACE_GCOV_CODE | TRACE_LIBGCOV) ||
                                      (code->lacks_sections && code->traces));
    if (code->lacks_contents || code->counters_unknown || hidden) {
        json_set_text(facts, "counters", NULL);
        code->subject->identity.is_opaque = !code->subject->identity.stamps.count;
        return;
    }
    json_set_number(facts, "counters", code->counters);
    json_set_number(facts, "functions", code->functions);
    if (summary->descriptor_flags & DESCRIPTOR_HIT)
        json_set_number(facts, "witnesses", code->witnesses);
}

static void describe(struct code *code, struct window file) {
    json_object *facts = code->subject->facts;
    const struct elf_summary *summary = &code->found.summary;
    json_set_text(facts, "type", describe_type(code, file));
    if (code->target)
        json_set_text(facts, "target", code->target);
    if (elf_container_of(file) != ELF_SINGLE && !is_bitcode(file))
        json_set_number(facts, "members", code->members);
    else if (code->found.is_linked)
        json_set_text(facts, "build_id", summary->build_id ? summary->build_id : "none");
    const char *clang = code->found.clang_version, *gcc = code->found.gcc_version;
    char *compiler = concat(clang ? "clang " : "gcc ", clang ? clang : gcc, NULL);
    json_set_text(facts, "compiler", clang || gcc ? compiler : NULL);
    free(compiler);
    const char *stock = code->traces ? "stock" : "none";
    json_set_text(facts, "instrumentation", is_ours(code) ? "profctl" : stock);
    json_set_text(facts, "hook", describe_hook(code));
    json_set_text(facts, "runtime", describe_runtime(code));
    describe_counters(code, facts);
    if (summary->has_counters)
        json_set_number(facts, "descriptor_version", DESCRIPTOR_VERSION);
    if (summary->results_dir)
        json_set_text(facts, "results_directory", summary->results_dir);
    json_object_object_add(facts, "sections", json_object_get(code->sections));
    json_object_object_add(facts, "units", json_object_get(code->units));
}

bool inspect_code(struct window file, struct subject *subject, struct error *error) {
    struct code code = {subject, .sections = json_object_new_array(),
                        .units = json_object_new_array()};
    bool ok = elf_visit_open(file, add_elf, add_bitcode, &code, error);
    if (ok) {
        describe(&code, file);
        struct elf_summary *summary = &code.found.summary;
        subject->role = ROLE_CODE;
        subject->identity.is_linked = code.found.is_linked;
        subject->identity.build_id = summary->build_id;
        summary->build_id = NULL;
        ARRAY_EACH (id, &summary->counted_units)
            ARRAY_ADD(&subject->identity.units, *id);
    }
    json_object_put(code.sections);
    json_object_put(code.units);
    instrumentation_free(&code.found);
    free(code.target);
    return ok;
}
