// Source-based coverage. clang has instrumented every function before any pass runs, so the pass
// cannot choose what to add, and must take away. For an unselected f it erases all three of
//
//     call @llvm.instrprof.increment(@__profn_f, ...)      each count
//     @__profn_f                                           its name
//     @__covrec_HASH                                       its mapping
#include "llvm-pass/shim.h"
#include "llvm-pass/unit.h"

#include <inttypes.h>

#define FILE_TABLE "__llvm_coverage_mapping"
#define UNUSED_NAMES "__llvm_coverage_names"

enum { RECORD_HASH = 2, RECORD_MAPPING = 4 }; // fields of a __covrec_ variable
enum { HEADER_VERSION = 3 };

bool frontend_is_instrumented(LLVMModuleRef module) {
    EACH_GLOBAL (global, module)
        if (starts_with(value_name(global), NAME_PREFIX))
            return true;
    return false;
}

bool frontend_has_conditions(LLVMModuleRef module) {
    return LLVMGetNamedFunction(module, "llvm.instrprof.mcdc.parameters");
}

// The first name is the directory that the others are relative to.
static bool read_file_names(struct unit *unit, struct span table) {
    struct cursor in = cursor_over(table);
    uint64_t count = cursor_uleb(&in), size = cursor_uleb(&in), packed_size = cursor_uleb(&in);
    uint8_t *unpacked = NULL;
    if (packed_size) {
        struct span packed = cursor_span(&in, packed_size);
        unpacked = allocate_zeros(size, 1);
        bool intact = !in.failed && shim_inflate(packed.data, packed.size, unpacked, size);
        in = cursor_over((struct span){unpacked, intact ? size : 0});
    }
    struct span directory = cursor_span(&in, cursor_uleb(&in));
    *APPEND(unit->mapped_files, unit->mapped_file_count) = choose_main_file(unit);
    while (unit->mapped_file_count < count && !in.failed) {
        struct span name = cursor_span(&in, cursor_uleb(&in));
        *APPEND(unit->mapped_files, unit->mapped_file_count) =
            sources_find(&unit->sources, directory, name);
    }
    free(unpacked);
    return !in.failed;
}

static char *read_file_table(struct unit *unit) {
    LLVMValueRef variable = LLVMGetNamedGlobal(unit->module, FILE_TABLE);
    if (!variable)
        return NULL;
    LLVMValueRef table = LLVMGetInitializer(variable);
    unit->mapping_version = constant_operand(LLVMGetOperand(table, 0), HEADER_VERSION) + 1;
    if (unit->mapping_version < MAPPING_OLDEST_VERSION ||
        unit->mapping_version > MAPPING_NEWEST_VERSION)
        return select_format("this clang writes coverage mapping version %u, and profctl reads "
                             "versions %d to %d",
                             unit->mapping_version, MAPPING_OLDEST_VERSION, MAPPING_NEWEST_VERSION);
    if (!read_file_names(unit, constant_bytes(LLVMGetOperand(table, 1))))
        return select_format("cannot read the file names in clang's coverage mapping");
    return NULL;
}

static bool is_profile_call(LLVMValueRef instruction) {
    return starts_with(callee_name(instruction), "llvm.instrprof.");
}

// With typed pointers, the calls use the name through a constant expression.
static LLVMValueRef first_profile_call(LLVMValueRef name) {
    EACH_USE (use, name) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user))
            user = LLVMGetFirstUse(user) ? first_profile_call(user) : NULL;
        if (user && is_profile_call(user))
            return user;
    }
    return NULL;
}

static char *read_mapping(struct unit *unit, struct function *function) {
    for (int used = 0; used < 2 && !function->mapping_variable; used++) {
        char name[32];
        snprintf(name, sizeof name, "__covrec_%" PRIX64 "%s", function->key, used ? "u" : "");
        function->mapping_variable = LLVMGetNamedGlobal(unit->module, name);
    }
    if (!function->mapping_variable)
        return NULL;
    LLVMValueRef record = LLVMGetInitializer(function->mapping_variable);
    function->hash = constant_operand(record, RECORD_HASH);
    const char *problem = mapping_decode(constant_bytes(LLVMGetOperand(record, RECORD_MAPPING)),
                                         unit->mapped_file_count, &function->mapping);
    if (problem)
        return select_format("clang gave %s %s", function->name, problem);
    const struct view *own = &function->mapping.views[0];
    function->source = unit->mapped_files[own->file];
    function->first_line = own->first_line;
    function->last_line = own->last_line;
    return NULL;
}

static char *read_function(struct unit *unit, LLVMValueRef name_variable) {
    struct span bytes = constant_bytes(LLVMGetInitializer(name_variable));
    const char *name = (const char *)bytes.data;
    // A static function's name starts with that of the main file.
    const char *colon = bytes.size ? memrchr(name, ':', bytes.size) : NULL;
    size_t skipped = colon ? (size_t)(colon + 1 - name) : 0;
    struct function *function = APPEND(unit->functions, unit->function_count);
    *function = (struct function){
        .name = select_format("%.*s", (int)(bytes.size - skipped), name + skipped),
        .local = colon,
        .key = shim_md5(name, bytes.size),
        .name_variable = name_variable,
    };
    LLVMValueRef call = first_profile_call(name_variable);
    if (call) {
        function->code = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
        function->hash = constant_operand(call, 1);
        function->counters_name = counters_name_for(name_variable);
    }
    char *problem = read_mapping(unit, function);
    if (!function->source)
        choose_locate(unit, function);
    return problem;
}

struct function *frontend_add_function(struct unit *unit, LLVMValueRef name_variable) {
    free(read_function(unit, name_variable));
    return &unit->functions[unit->function_count - 1];
}

char *frontend_read(struct unit *unit) {
    char *problem = read_file_table(unit);
    EACH_GLOBAL (global, unit->module)
        if (!problem && starts_with(value_name(global), NAME_PREFIX))
            problem = read_function(unit, global);
    return problem;
}

static void erase_calls(LLVMModuleRef module, const struct value_map *dropped) {
    EACH_FUNCTION (function, module) {
        EACH_INSTRUCTION (instruction, function) {
            if (is_profile_call(instruction) &&
                value_map_get(dropped, base_object(LLVMGetOperand(instruction, 0))) != ABSENT)
                LLVMInstructionEraseFromParent(instruction);
        }
    }
}

// llvm-cov rejects a whole binary for one mapping that has no name.
static void drop_function(const struct function *function, struct value_map *dropped) {
    value_map_put(dropped, function->name_variable, 0);
    if (function->mapping_variable)
        value_map_put(dropped, function->mapping_variable, 0);
}

// Frees `dropped`.
static void erase_dropped(LLVMModuleRef module, struct value_map *dropped, bool any_mapping) {
    LLVMValueRef file_table = LLVMGetNamedGlobal(module, FILE_TABLE);
    if (file_table && !any_mapping)
        value_map_put(dropped, file_table, 0);
    if (!dropped->count)
        return;

    erase_calls(module, dropped);
    edit_global_list(module, "llvm.used", NULL, dropped);
    edit_global_list(module, UNUSED_NAMES, NULL, dropped);
    for (size_t i = 0; i < dropped->capacity; i++)
        if (dropped->entries[i].key)
            LLVMDeleteGlobal((LLVMValueRef)dropped->entries[i].key);
    value_map_free(dropped);
}

void frontend_filter(struct unit *unit) {
    struct value_map dropped = {0};
    bool any_mapping = false;
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *function = &unit->functions[i];
        if (is_selected(function)) {
            any_mapping |= function->mapping_variable != NULL;
            continue;
        }
        if (function->decision.action == LIST_FORBID && function->code)
            add_attribute(function->code, "noprofile");
        drop_function(function, &dropped);
    }
    erase_dropped(unit->module, &dropped, any_mapping);
}

void frontend_remove_counters(struct unit *unit) {
    struct value_map dropped = {0};
    for (size_t i = 0; i < unit->function_count; i++)
        if (is_selected(&unit->functions[i]))
            drop_function(&unit->functions[i], &dropped);
    erase_dropped(unit->module, &dropped, false);
}
