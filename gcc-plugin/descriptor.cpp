#include "gcc-plugin/descriptor.h"

#include "gcc-plugin/counters.h"
#include "gcc-plugin/witnesses.h"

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

    void emit() {
        tree word_type = build_nonstandard_integer_type(32, false);
        tree variable = new_variable("__profctl_unit", word_type, words.size());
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
        TREE_READONLY(variable) = 1;
        keep_in_section(variable, GCOV_DESCRIPTOR_SECTION, 4);
        varpool_node::finalize_decl(variable);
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
    tree hook =
        build_fn_decl(GCOV_HOOK_SYMBOL, build_function_type_list(void_type_node, NULL_TREE));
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

} // namespace

void emit_descriptor(const StockUnit &unit, uint64_t id) {
    LiveBounds bounds = place_live_variables(live_variables(unit));
    tree witnesses = witness_variable();

    gcov_descriptor head = {};
    head.unit.version = DESCRIPTOR_VERSION;
    head.unit.flags = (witnesses ? DESCRIPTOR_HIT : 0) |
                      (user.mode == MODE_PGO || flag_profile_values ? DESCRIPTOR_PGO : 0);
    head.unit.id_low = id;
    head.unit.id_high = id >> 32;
    head.unit.witness_count = witnesses ? tree_to_uhwi(DECL_SIZE_UNIT(witnesses)) : 0;
    head.gcov_version = unit.version;
    head.stamp = unit.stamp;
    head.checksum = unit.checksum;
    head.counter_kinds = unit.kinds;
    head.function_count = unit.functions.size();

    Words words;
    words.add(head);
    if (user.hook != HOOK_NEVER)
        words.point(offsetof(descriptor, hook), hook_function());
    words.point(offsetof(descriptor, live_begin), bounds.begin);
    words.point(offsetof(descriptor, live_end), bounds.end);
    words.point(offsetof(descriptor, witnesses), witnesses);
    for (const StockUnit::Function &function : unit.functions) {
        words.add(function.identity);
        for (const StockUnit::Counters &counters : function.counters) {
            words.point(words.size() + offsetof(gcov_counter_array, values), counters.variable);
            words.add(gcov_counter_array{0, counters.count});
        }
    }
    words.set(offsetof(gcov_descriptor, gcda_path), words.add_string(unit.gcda_path));
    if (user.results_dir)
        words.set(offsetof(descriptor, results_dir),
                  words.add_string(take_string(path_canonical(user.results_dir, nullptr))));
    words.set(offsetof(descriptor, size), words.size());
    words.emit();
}

} // namespace profctl
