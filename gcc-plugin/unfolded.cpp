#include "gcc-plugin/unfolded.h"

#include "gcc-plugin/selection.h"

// The C++ compiler has it if it saves constexpr bodies after it calls plugins, as GCC 16 does.
[[gnu::weak]] void cp_fold_function_non_odr_use(tree);

namespace profctl {

static bool has_held_back;
static bool has_shields;
static bool is_past_parsing;
static decltype(targetm.promoted_type) target_promoted_type;
static decltype(targetm.convert_to_type) target_convert_to_type;
static decltype(targetm.invalid_binary_op) target_invalid_binary_op;

bool has_held_back_folding() {
    return has_held_back;
}

// With the values of constant variables too, as clang has it.
static tree folded_quietly(tree expression) {
    bool may_be_constant = true;
    c_inhibit_evaluation_warnings++;
    tree folded = c_fully_fold(expression, true, &may_be_constant);
    c_inhibit_evaluation_warnings--;
    return folded;
}

// C promotes each operand of &&, || and ?:, and first asks the target for the type. If that is
// another one, it lets the target convert the operand, and so shows it.
static tree another_int; // the type int keeps it from the garbage collector

static tree operands[2]; // the last two, while their function is being parsed

static tree ask_to_see_operand(const_tree type) {
    if (type != integer_type_node || !current_function_decl || !parsed_code_may_be_selected())
        return target_promoted_type(type);
    return another_int ? another_int : (another_int = build_variant_type_copy(integer_type_node));
}

static tree shield_operand(tree type, tree operand) {
    if (type != another_int)
        return target_convert_to_type(type, operand);
    operands[0] = operands[1];
    operands[1] = operand;
    tree value = operand;
    while (TREE_CODE(value) == COMPOUND_EXPR)
        value = TREE_OPERAND(value, 1);
    if (!truth_value_p(TREE_CODE(value)) || TREE_CONSTANT(operand) ||
        is_shield(TREE_OPERAND(value, 0)))
        return operand;
    tree folded = folded_quietly(operand);
    if (TREE_CONSTANT(folded))
        return operand;
    tree shield = build1_loc(EXPR_LOCATION(operand), SAVE_EXPR, integer_type_node, operand);
    TREE_PRIVATE(shield) = 1;
    // GCC would drop the shield of what reads only `const` objects, when it folds that.
    if (TREE_READONLY(folded)) {
        bool may_be_constant = true;
        TREE_OPERAND(shield, 0) = c_fully_fold(operand, false, &may_be_constant);
        TREE_READONLY(shield) = 0;
        if (EXPR_P(TREE_OPERAND(shield, 0)))
            TREE_READONLY(TREE_OPERAND(shield, 0)) = 0;
        TREE_LANG_FLAG_1(shield) = 1; // C's SAVE_EXPR_FOLDED_P
    }
    has_shields = has_held_back = true;
    return operands[1] = build2_loc(EXPR_LOCATION(operand), NE_EXPR, integer_type_node, shield,
                                    integer_zero_node);
}

// Or else GCC would drop the first operand of `x && 0`, which has branches all the same.
static const char *keep_first_operand(int code, const_tree left, const_tree right) {
    tree first = std::exchange(operands[0], NULL_TREE),
         second = std::exchange(operands[1], NULL_TREE);
    if ((code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR) && first && second &&
        TREE_CODE(first) == NE_EXPR && is_shield(TREE_OPERAND(first, 0)) &&
        TREE_CODE(second) == INTEGER_CST && integer_zerop(second) == (code == TRUTH_ANDIF_EXPR))
        TREE_SIDE_EFFECTS(first) = TREE_SIDE_EFFECTS(TREE_OPERAND(first, 0)) = 1;
    return target_invalid_binary_op(code, left, right);
}

bool is_shield(tree node) {
    return TREE_CODE(node) == SAVE_EXPR && TREE_PRIVATE(node);
}

void remove_shields(tree function) {
    operands[0] = operands[1] = NULL_TREE;
    if (!has_shields)
        return;
    walk_tree(
        &DECL_SAVED_TREE(function),
        [](tree *slot, int *, void *) -> tree {
            while (is_shield(*slot))
                *slot = TREE_OPERAND(*slot, 0);
            return NULL_TREE;
        },
        nullptr, nullptr);
    has_shields = decl_function_context(function);
}

// C++ simplifies early only the initializers of variables, and merges their conditions only when
// it optimises. So it does not, from an && or || to the end of the declaration.
static int suspended_level;

static const char *suspend_optimization(int code, const_tree left, const_tree right) {
    if ((code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR) && optimize &&
        !processing_template_decl && parsed_code_may_be_selected()) {
        suspended_level = std::exchange(optimize, 0);
        has_held_back = true;
    }
    return target_invalid_binary_op(code, left, right);
}

static void resume_optimization(void *, void *) {
    if (suspended_level)
        optimize = std::exchange(suspended_level, 0);
}

// When it may inline, C++ also evaluates each call of a constexpr function that it can. A selected
// one would then never run.
static bool has_suspended_inlining;

static void keep_calls_of(void *data, void *) {
    tree function = static_cast<tree>(data);
    if (flag_no_inline || TREE_CODE(function) != FUNCTION_DECL || !DECL_LANG_SPECIFIC(function) ||
        !DECL_DECLARED_CONSTEXPR_P(function) || !is_users_code(function) ||
        DECL_IN_SYSTEM_HEADER(function) || !is_listed_definition(function))
        return;
    flag_no_inline = 1;
    has_suspended_inlining = has_held_back = true;
}

void save_constexpr_body(tree function) {
    if (!cp_fold_function_non_odr_use || is_past_parsing || function != current_function_decl ||
        !cp_function_chain ||
        !(DECL_DECLARED_CONSTEXPR_P(function) || DECL_DECLARED_INLINE_P(function)))
        return;
    cp_fold_function_non_odr_use(function);
    maybe_save_constexpr_fundef(function);
    cp_function_chain->invalid_constexpr = true; // so that GCC does not save it again
}

bool is_simplified() {
    return is_past_parsing;
}

void resume_folding() {
    is_past_parsing = true;
    resume_optimization(nullptr, nullptr);
    if (std::exchange(has_suspended_inlining, false))
        flag_no_inline = 0;
}

void keep_conditions_unfolded(const char *plugin) {
    if (lang_GNU_C()) {
        target_promoted_type = std::exchange(targetm.promoted_type, ask_to_see_operand);
        target_convert_to_type = std::exchange(targetm.convert_to_type, shield_operand);
        target_invalid_binary_op = std::exchange(targetm.invalid_binary_op, keep_first_operand);
    } else if (lang_GNU_CXX()) {
        target_invalid_binary_op = std::exchange(targetm.invalid_binary_op, suspend_optimization);
        for (int event : {PLUGIN_FINISH_DECL, PLUGIN_START_PARSE_FUNCTION, PLUGIN_PRE_GENERICIZE})
            register_callback(plugin, event, resume_optimization, nullptr);
        register_callback(plugin, PLUGIN_FINISH_PARSE_FUNCTION, keep_calls_of, nullptr);
    }
}

void forget_folding() {
    if (lang_GNU_CXX())
        clear_fold_cache();
}

bool is_constant_condition(tree *slot) {
    if (TREE_CONSTANT(*slot))
        return true;
    if (lang_GNU_CXX()) // as if a constant were needed, so that std::is_constant_evaluated() is one
        return !is_past_parsing &&
               TREE_CODE(fold_non_dependent_expr(*slot, tf_none, true)) == INTEGER_CST;
    tree folded = is_past_parsing || TREE_SIDE_EFFECTS(*slot) ? *slot : folded_quietly(*slot);
    if (TREE_CODE(folded) == INTEGER_CST)
        *slot = folded;
    return TREE_CODE(folded) == INTEGER_CST;
}

} // namespace profctl
