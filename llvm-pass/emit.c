#include "format/firmware.h"
#include "format/record.h"
#include "llvm-pass/unit.h"
#include "llvm-pass/versions.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Target.h>
#include <unistd.h>

static uint32_t file_number(struct record *record, struct source *source) {
    if (source->record_file == ABSENT) {
        source->record_file = (int32_t)record->file_count;
        *APPEND(record->files, record->file_count) =
            (struct record_file){source->path, source->spelling, source_hash(source)};
    }
    return source->record_file;
}

static bool is_probe(const struct unit *unit) {
    return unit->settings->mode == MODE_PROBE;
}

// Probe mode has no counters to find, so a function's key names the witness of its entry.
static void give_entry_keys(struct unit *unit) {
    for (size_t i = 0; i < unit->function_count; i++)
        unit->functions[i].key = unit->functions[i].hash = 0;
    const struct plan *plan = &unit->plan;
    for (size_t i = 0; i < plan->fact_count; i++) {
        const struct fact *fact = &plan->facts[i].fact;
        struct function *function = &unit->functions[plan->facts[i].function];
        if (fact->kind == FACT_ENTRY && fact->proofs[0].count && function->mapping.view_count)
            function->key = plan->witnesses[fact->proofs[0].first] + UINT64_C(1);
    }
}

// Adds its notes too. The caller frees the bytes.
static struct span encode_mapping(struct unit *unit, struct function *function,
                                  struct record *record, struct mapping_notes *notes) {
    for (size_t i = 0; i < function->note_count; i++) {
        struct note note = function->notes[i];
        note.function = record->function_count;
        if (note.kind == NOTE_SHOW || note.kind == NOTE_HIDE)
            note.subject = file_number(record, unit->mapped_files[note.subject]);
        *APPEND(notes->items, notes->count) = note;
    }
    struct buffer mapping = {0};
    for (size_t i = 0; i < function->mapping.view_count; i++) {
        struct view *view = &function->mapping.views[i];
        view->file = file_number(record, unit->mapped_files[view->file]);
    }
    if (function->mapping.view_count)
        mapping_encode(&function->mapping, &mapping);
    return (struct span){(const uint8_t *)mapping.data, mapping.size};
}

static void add_function(struct unit *unit, struct function *function, struct record *record,
                         struct mapping_notes *notes) {
    struct span mapping =
        is_probe(unit) ? (struct span){0} : encode_mapping(unit, function, record, notes);
    bool has_code = is_probe(unit) ? function->counters_name != NULL : function->counters != NULL;
    struct record_function entry = {
        .name = function->name,
        .file = file_number(record, function->source),
        .first_line = function->first_line,
        .last_line = function->last_line,
        .flags =
            (function->local ? RECORD_FUNCTION_LOCAL : 0) | (has_code ? 0 : RECORD_FUNCTION_UNUSED),
        .key = function->key,
        .hash = function->hash,
        .mapping = mapping,
    };
    *APPEND(record->functions, record->function_count) = entry;
    if (!function->site.source)
        return;
    entry.file = file_number(record, function->site.source);
    entry.first_line = function->site.first_line;
    entry.last_line = function->site.last_line;
    entry.flags |= RECORD_FUNCTION_PART;
    entry.key = entry.hash = 0;
    entry.mapping = (struct span){0};
    *APPEND(record->functions, record->function_count) = entry;
}

struct numbering {
    const struct unit *unit;
    struct record *record;
};

static uint32_t number_fact_file(uint32_t file, void *context) {
    const struct numbering *numbering = context;
    return file_number(numbering->record, numbering->unit->fact_files[file]);
}

// Leaves `out` empty if nothing was selected.
static void encode_record(struct unit *unit, struct buffer *out) {
    static const char *const kinds[] = {
        [LIST_FRONTEND] = "frontend", [LIST_IR] = "ir", [LIST_CS_IR] = "cs-ir"};
    const struct settings *settings = unit->settings;
    struct record record = {
        .family = "clang",
        .compiler = LLVM_VERSION_STRING,
        .kind = kinds[unit->section],
        .mode = mode_names[unit->section == LIST_FRONTEND ? settings->mode : MODE_PGO],
        .source = choose_main_file(unit)->path,
        .root = settings->root,
        .digest = settings->digest,
    };
    struct mapping_notes notes = {.mapping_version = unit->mapping_version};
    if (is_probe(unit))
        give_entry_keys(unit);
    for (size_t i = 0; i < unit->function_count; i++)
        if (is_selected(&unit->functions[i]) && (unit->functions[i].key || is_probe(unit)))
            add_function(unit, &unit->functions[i], &record, &notes);
    struct buffer encoded_notes = {0};
    if (unit->mapping_version && !is_probe(unit))
        mapping_notes_encode(&notes, &encoded_notes);
    record.notes = buffer_span(&encoded_notes);
    struct buffer facts = {0};
    plan_encode(&unit->plan, number_fact_file, &(struct numbering){unit, &record}, &facts);
    record.facts = buffer_span(&facts);
    if (record.function_count)
        record_encode(&record, out);
    unit->id = record.id;
    for (size_t i = 0; i < record.function_count; i++)
        free((void *)record.functions[i].mapping.data);
    record_free(&record);
    free(notes.items);
    buffer_free(&encoded_notes);
    buffer_free(&facts);
}

static void embed_record(LLVMModuleRef module, struct span record) {
    struct buffer assembly = {0};
    record_to_assembly(record, &assembly);
    LLVMAppendModuleInlineAsm(module, assembly.data, assembly.size);
    buffer_free(&assembly);

    // Bitcode packs assembly into odd bits, but keeps a metadata string as it is.
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMMetadataRef text = LLVMMDStringInContext2(context, (const char *)record.data, record.size);
    LLVMAddNamedMetadataOperand(
        module, "profctl.record",
        LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &text, 1)));
}

static char *copy_record(struct span record) {
    const char *path = getenv(RECORD_COPY_VARIABLE);
    if (!path || !*path)
        return NULL;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    for (ssize_t written = 0; file >= 0 && record.size && written >= 0;) {
        written = write(file, record.data, record.size);
        if (written > 0)
            record = (struct span){record.data + written, record.size - written};
    }
    if (file >= 0 && close(file) == 0 && !record.size)
        return NULL;
    return select_format("cannot write %s: %s", path, strerror(errno));
}

struct words {
    LLVMValueRef global, *items;
    size_t count;
    LLVMTypeRef word, address;
};

static void add_word(struct words *words, uint32_t value) {
    *APPEND(words->items, words->count) = LLVMConstInt(words->word, value, false);
}

static void add_pointer(struct words *words, LLVMValueRef target) {
    if (!target) {
        add_word(words, 0);
        return;
    }
    LLVMValueRef field = byte_address(words->global, words->count * sizeof(uint32_t));
    LLVMValueRef distance = LLVMConstSub(LLVMConstPtrToInt(target, words->address),
                                         LLVMConstPtrToInt(field, words->address));
    *APPEND(words->items, words->count) = LLVMConstTruncOrBitCast(distance, words->word);
}

static void add_text(struct words *words, const char *text, bool big_endian) {
    size_t size = strlen(text);
    for (size_t at = 0; at <= size; at += sizeof(uint32_t)) {
        uint32_t value = 0;
        for (size_t i = 0; i < sizeof value && at + i < size; i++)
            value |= (uint32_t)(uint8_t)text[at + i] << 8 * (big_endian ? 3 - i : i);
        add_word(words, value);
    }
}

static LLVMValueRef declare_hook(const struct unit *unit) {
    LLVMModuleRef module = unit->module;
    const char *name = is_probe(unit) ? LLVM_PROBE_HOOK_SYMBOL : LLVM_HOOK_SYMBOL;
    LLVMValueRef hook = LLVMGetNamedFunction(module, name);
    if (!hook) {
        LLVMTypeRef none = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
        hook = LLVMAddFunction(module, name, LLVMFunctionType(none, NULL, 0, false));
    }
    LLVMSetVisibility(hook, LLVMHiddenVisibility);
    return hook;
}

static struct words start_words(LLVMModuleRef module, const char *name, size_t size) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct words words = {.word = LLVMInt32TypeInContext(context),
                          .address =
                              LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module))};
    words.global = LLVMAddGlobal(module, LLVMArrayType(words.word, size / 4), name);
    return words;
}

static LLVMValueRef finish_words(struct words *words) {
    LLVMSetInitializer(words->global, LLVMConstArray(words->word, words->items, words->count));
    LLVMSetLinkage(words->global, LLVMInternalLinkage);
    LLVMSetAlignment(words->global, sizeof(uint32_t));
    free(words->items);
    return words->global;
}

static LLVMValueRef add_stamp(const struct unit *unit) {
    struct words words =
        start_words(unit->module, "__profctl_stamp", sizeof(struct firmware_stamp));
    add_word(&words, (uint32_t)unit->id);
    add_pointer(&words, unit->live);
    // Nothing writes to it, so the optimiser would move it to flash.
    edit_global_list(unit->module, "llvm.compiler.used", words.global, NULL);
    return finish_words(&words);
}

static size_t firmware_part_size(const struct unit *unit) {
    return unit->counted_functions * sizeof(struct firmware_llvm_function) +
           sizeof(struct firmware_block) + sizeof(struct firmware_trailer);
}

static void add_firmware_part(struct words *words, const struct unit *unit) {
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = &unit->functions[i];
        if (function->counters) {
            add_word(words, (uint32_t)function->hash);
            add_word(words, function->hash >> 32);
            add_word(words, function->counter_count);
            add_pointer(words, function->bitmap);
            add_word(words, function->bitmap_size);
        }
    }
    add_pointer(words, unit->live);
    add_word(words, unit->live_size);
    add_word(words, 1);
    add_pointer(words, add_stamp(unit));
    char *text =
        select_format(FIRMWARE_UNIT_ASSEMBLY, (uint32_t)unit->id, (uint32_t)(unit->id >> 32));
    LLVMAppendModuleInlineAsm(unit->module, text, strlen(text));
    free(text);
}

static uint32_t descriptor_flags(const struct unit *unit) {
    const struct settings *settings = unit->settings;
    bool for_pgo = unit->section != LIST_FRONTEND || settings->mode == MODE_PGO;
    uint32_t flags = for_pgo                              ? DESCRIPTOR_PGO
                     : mode_has_witnesses(settings->mode) ? DESCRIPTOR_HIT
                                                          : 0;
    flags |= is_probe(unit) ? DESCRIPTOR_PROBE : 0;
    return settings->is_firmware ? flags | DESCRIPTOR_FIRMWARE | DESCRIPTOR_CLANG : flags;
}

static void add_descriptor(const struct unit *unit) {
    uint32_t function_count = unit->counted_functions;
    const struct settings *settings = unit->settings;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(unit->module);
    LLVMValueRef live = settings->is_firmware ? NULL : unit->live;
    const char *directory = settings->results_dir;
    size_t text_offset = is_probe(unit) ? sizeof(struct descriptor)
                                        : sizeof(struct llvm_descriptor) +
                                              function_count * sizeof(struct llvm_function);
    size_t size = text_offset + (directory ? (strlen(directory) / 4 + 1) * 4 : 0) +
                  (settings->is_firmware ? firmware_part_size(unit) : 0);
    struct words words = start_words(unit->module, "__profctl_descriptor", size);

    add_word(&words, size);
    add_word(&words, DESCRIPTOR_VERSION);
    add_word(&words, descriptor_flags(unit));
    add_word(&words, (uint32_t)unit->id);
    add_word(&words, unit->id >> 32);
    add_pointer(&words, settings->hook == HOOK_NEVER ? NULL : declare_hook(unit));
    add_pointer(&words, live);
    add_pointer(&words, live ? byte_address(live, unit->live_size) : NULL);
    add_pointer(&words, unit->witnesses);
    add_word(&words, unit->witness_count);
    add_word(&words, directory ? text_offset : 0);
    if (!is_probe(unit))
        add_word(&words, function_count);
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = &unit->functions[i];
        if (function->counters) {
            add_word(&words, (uint32_t)function->key);
            add_word(&words, function->key >> 32);
            add_pointer(&words, function->counters);
        }
    }
    if (directory)
        add_text(&words, directory, LLVMByteOrder(layout) == LLVMBigEndian);
    if (settings->is_firmware)
        add_firmware_part(&words, unit);

    LLVMValueRef descriptor = finish_words(&words);
    LLVMSetGlobalConstant(descriptor, true);
    LLVMSetSection(descriptor,
                   settings->is_firmware ? FIRMWARE_DESCRIPTOR_SECTION : LLVM_DESCRIPTOR_SECTION);
    edit_global_list(unit->module, "llvm.used", descriptor, NULL);
}

// The descriptor has no way to say that counters are bytes, or that they are for training.
static bool suits_firmware(const struct unit *unit) {
    return unit->section == LIST_FRONTEND && LLVMIsNull(LLVMGetInitializer(unit->live));
}

char *emit_unit(struct unit *unit) {
    if (unit->settings->is_firmware && unit->counted_functions && !suits_firmware(unit))
        return select_format("on a bare-metal target, profctl needs the ordinary counters of "
                             "-fprofile-instr-generate");
    struct buffer record = {0};
    encode_record(unit, &record);
    if (!record.size)
        return NULL;
    embed_record(unit->module, buffer_span(&record));
    char *problem = copy_record(buffer_span(&record));
    buffer_free(&record);

    if (has_live_bytes(unit))
        add_descriptor(unit);
    return problem;
}
