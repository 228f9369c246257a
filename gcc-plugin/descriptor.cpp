#include "gcc-plugin/descriptor.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/witnesses.h"

#include "format/firmware.h"

namespace profctl {
namespace {

// It is a variable, not assembly, so that LTO can rename and move what it refers to.
class Words {
  public:
    uint32_t size() const {
        return words.size() * 4;
    }

    // The host's layout of a structure of 32-bit numbers is also the target's.
    template <typename Numbers> void add(const Numbers &numbers) {
        words.resize(words.size() + sizeof numbers / 4);
        memcpy(&words[words.size() - sizeof numbers / 4], &numbers, sizeof numbers);
    }

    void set(size_t offset, uint32_t value) {
        words[offset / 4] = value;
    }

    void point(size_t offset, tree target) {
        if (target)
            targets[offset / 4] = target;
    }

    // Returns its offset.
    uint32_t add_string(const std::string &text) {
        uint32_t offset = size();
        words.resize(words.size() + text.size() / 4 + 1);
        for (size_t i = 0; i < text.size(); i++)
            words[(offset + i) / 4] |= uint32_t{static_cast<uint8_t>(text[i])}
                                       << 8 * (BYTES_BIG_ENDIAN ? 3 - i % 4 : i % 4);
        return offset;
    }

    // The caller has yet to finalize it.
    tree make_variable(const char *name) {
        tree word_type = build_nonstandard_integer_type(32, false);
        tree variable = new_variable(name, word_type, words.size());
        vec<constructor_elt, va_gc> *values = nullptr;
        for (size_t i = 0; i < words.size(); i++)
            CONSTRUCTOR_APPEND_ELT(values, size_int(i),
                                   targets.count(i)
                                       ? distance(variable, i * 4, targets[i], word_type)
                                       : build_int_cst(word_type, words[i]));
        tree initializer = build_constructor(TREE_TYPE(variable), values);
        TREE_CONSTANT(initializer) = 1;
        TREE_STATIC(initializer) = 1;
        DECL_INITIAL(variable) = initializer;
        return variable;
    }

  private:
    std::vector<uint32_t> words;
    std::map<size_t, tree> targets;

    static tree distance(tree from, size_t offset, tree to, tree type) {
        auto address = [](tree symbol) {
            return build1(NOP_EXPR, ssizetype, build_fold_addr_expr(symbol));
        };
        // GCC turns any such sum into to - (from + offset), and for x86 prints no parentheses.
        ssize_t addend = targetm.asm_out.open_paren[0] ? -offset : offset;
        tree between = build2(MINUS_EXPR, ssizetype, address(to), address(from));
        return build1(NOP_EXPR, type, build2(PLUS_EXPR, ssizetype, between, ssize_int(addend)));
    }
};

tree hook_function() {
    tree hook = build_fn_decl(wants_probes ? GCOV_PROBE_HOOK_SYMBOL : GCOV_HOOK_SYMBOL,
                              build_function_type_list(void_type_node, NULL_TREE));
    SET_DECL_ASSEMBLER_NAME(hook, DECL_NAME(hook));
    DECL_VISIBILITY(hook) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(hook) = 1;
    return hook;
}

std::vector<tree> live_variables(const StockUnit &unit) {
    std::vector<tree> variables;
    for (const StockUnit::Function &function : unit.functions)
        for (const StockUnit::Counters &counters : function.counters)
            if (counters.variable)
                variables.push_back(counters.variable);
    if (witness_variable())
        variables.push_back(witness_variable());
    return variables;
}

tree emit_stamp(uint64_t id, tree guard) {
    Words words;
    words.add(firmware_stamp{static_cast<uint32_t>(id), 0});
    words.point(offsetof(firmware_stamp, guard), guard);
    tree stamp = words.make_variable("__profctl_stamp");
    varpool_node::finalize_decl(stamp);
    return stamp;
}

// Each variable is a block of its own, so neither section anchors nor LTO need keep them in order.
void add_firmware_blocks(Words &words, uint64_t id, std::vector<tree> variables) {
    tree guard = new_variable("__profctl_guard", unsigned_char_type_node, FIRMWARE_GUARD_SIZE);
    varpool_node::finalize_decl(guard);
    variables.insert(variables.begin(), guard);
    for (tree variable : variables) {
        if (user.section)
            set_decl_section_name(variable, user.section);
        DECL_PRESERVE_P(variable) = 1;
        varpool_node::get_create(variable)->force_output = true;
        words.point(words.size() + offsetof(firmware_block, begin), variable);
        words.add(firmware_block{0, static_cast<uint32_t>(tree_to_uhwi(DECL_SIZE_UNIT(variable)))});
    }
    words.point(words.size() + offsetof(firmware_trailer, stamp), emit_stamp(id, guard));
    words.add(firmware_trailer{static_cast<uint32_t>(variables.size()), 0});
    std::string text = take_string(xasprintf(FIRMWARE_UNIT_ASSEMBLY, static_cast<uint32_t>(id),
                                             static_cast<uint32_t>(id >> 32)));
    symtab->finalize_toplevel_asm(build_string(text.size(), text.c_str()));
}

void add_counters(Words &words, const descriptor &head, const StockUnit &unit) {
    words.add(gcov_descriptor{head, 0, unit.version, unit.stamp, unit.checksum, unit.kinds,
                              static_cast<uint32_t>(unit.functions.size())});
    for (const StockUnit::Function &function : unit.functions) {
        words.add(function.identity);
        for (const StockUnit::Counters &counters : function.counters) {
            words.point(words.size() + offsetof(gcov_counter_array, values), counters.variable);
            words.add(gcov_counter_array{0, counters.count});
        }
    }
    words.set(offsetof(gcov_descriptor, gcda_path), words.add_string(unit.gcda_path));
}

} // namespace

void emit_descriptor(const StockUnit &unit, uint64_t id) {
    LiveBounds bounds =
        user.is_firmware ? LiveBounds{} : place_live_variables(live_variables(unit));
    tree witnesses = witness_variable();

    descriptor head = {};
    head.version = DESCRIPTOR_VERSION;
    head.flags = (witnesses ? DESCRIPTOR_HIT : 0) | (wants_probes ? DESCRIPTOR_PROBE : 0) |
                 (user.is_firmware ? DESCRIPTOR_FIRMWARE : 0) |
                 (user.mode == MODE_PGO || flag_profile_values ? DESCRIPTOR_PGO : 0);
    head.id_low = id;
    head.id_high = id >> 32;
    head.witness_count = witnesses ? tree_to_uhwi(DECL_SIZE_UNIT(witnesses)) : 0;

    Words words;
    if (wants_probes)
        words.add(head);
    else
        add_counters(words, head, unit);
    if (user.hook != HOOK_NEVER)
        words.point(offsetof(descriptor, hook), hook_function());
    words.point(offsetof(descriptor, live_begin), bounds.begin);
    words.point(offsetof(descriptor, live_end), bounds.end);
    words.point(offsetof(descriptor, witnesses), witnesses);
    if (user.results_dir)
        words.set(offsetof(descriptor, results_dir),
                  words.add_string(take_string(path_canonical(user.results_dir, nullptr))));
    if (user.is_firmware)
        add_firmware_blocks(words, id, live_variables(unit));
    words.set(offsetof(descriptor, size), words.size());

    tree variable = words.make_variable("__profctl_unit");
    TREE_READONLY(variable) = 1;
    keep_in_section(variable,
                    user.is_firmware ? FIRMWARE_DESCRIPTOR_SECTION : GCOV_DESCRIPTOR_SECTION, 4);
    varpool_node::finalize_decl(variable);
}

} // namespace profctl
