// Marks the conditions that the programmer wrote.
//
// Only an operand that has no && or || at its top gets a mark, so the control-flow graph keeps its
// shape. That mark also speaks for each condition around it that it decides: in `if (a && b)`,
// a being false proves that the whole was.
//
// An operand may have no location, so a fact has that of the statement or operator that tests it.
#include "gcc-plugin/marker.h"
#include "gcc-plugin/unfolded.h"

namespace profctl {

static bool is_logic(tree node) {
    return TREE_CODE(node) == TRUTH_ANDIF_EXPR || TREE_CODE(node) == TRUTH_ORIF_EXPR;
}

static bool compares_with_zero(tree node) {
    return (TREE_CODE(node) == NE_EXPR || TREE_CODE(node) == EQ_EXPR) &&
           integer_zerop(TREE_OPERAND(node, 1));
}

// The && or || that is all of the operand, or null. Sets whether it stands under a negation.
static tree *find_logic(tree *slot, bool &is_negated) {
    for (is_negated = false; !is_logic(*slot); slot = &TREE_OPERAND(*slot, 0)) {
        tree node = *slot;
        if (TREE_CODE(node) == TRUTH_NOT_EXPR ||
            (compares_with_zero(node) && TREE_CODE(node) == EQ_EXPR))
            is_negated = !is_negated;
        else if (!compares_with_zero(node) && !is_shield(node) && !CONVERT_EXPR_P(node) &&
                 TREE_CODE(node) != NON_LVALUE_EXPR && TREE_CODE(node) != CLEANUP_POINT_EXPR)
            return nullptr;
    }
    return slot;
}

static location_t first_location(tree node) {
    while (!EXPR_HAS_LOCATION(node) && EXPR_P(node) && TREE_OPERAND_LENGTH(node) &&
           TREE_OPERAND(node, 0))
        node = TREE_OPERAND(node, 0);
    return EXPR_LOCATION(node);
}

void Marker::add_branch(Claims &claims, location_t owner, uint32_t flags, bool is_inverted,
                        const char *name, bool at_uses) {
    for (const Place &place : form->places_of(owner)) {
        if (member ? place.frame || !(flags & FACT_VAGUE) : !at_uses && !place.is_written)
            continue;
        uint32_t fact = form->add(FACT_BRANCH, flags, place, name);
        claims[is_inverted].push_back({fact, 0});
        claims[!is_inverted].push_back({fact, 1});
    }
}

// Those that only make a truth value of a condition. C moves them into the arms of a ?: and past a
// comma.
void Marker::pass_over_comparisons(tree node) {
    if (compares_with_zero(node))
        conversions.add(node);
    if (TREE_CODE(node) == COMPOUND_EXPR || TREE_CODE(node) == COND_EXPR)
        for (int i = 1; i < TREE_OPERAND_LENGTH(node) && TREE_OPERAND(node, i); i++)
            pass_over_comparisons(TREE_OPERAND(node, i));
}

void Marker::leaf(tree *slot, Claims claims) {
    bool is_shielded = compares_with_zero(*slot) && is_shield(TREE_OPERAND(*slot, 0));
    // The operator that tested it may be gone, as with `a && 1`.
    if (is_shielded)
        add_branch(claims, first_location(TREE_OPERAND(*slot, 0)), FACT_MAY_BE_INSIDE,
                   TREE_CODE(*slot) == EQ_EXPR);
    tree *inner = is_shielded ? &TREE_OPERAND(TREE_OPERAND(*slot, 0), 0) : slot;
    pass_over_comparisons(*inner);
    expression(compares_with_zero(*inner) ? &TREE_OPERAND(*inner, 0) : inner);
    if (member)
        add_branch(claims, DECL_SOURCE_LOCATION(member), FACT_VAGUE, false);
    if (claims[0].empty() && claims[1].empty())
        return;
    tree node = *slot, value = TREE_CODE(TREE_TYPE(node)) == BOOLEAN_TYPE
                                   ? node
                                   : fold_convert(boolean_type_node, node);
    tree call = mark_call({form, {claims[0], claims[1]}}, value);
    SET_EXPR_LOCATION(call, EXPR_LOCATION(node));
    visited.add(call);
    *slot = TREE_TYPE(node) == boolean_type_node ? call : build1(NOP_EXPR, TREE_TYPE(node), call);
}

// In `!IS_BLANK(c)`, the macro's || becomes an && with the location of the `!`. Then only its
// operands lie in the definition.
void Marker::add_operand_branch(Claims &claims, tree node, location_t owner, uint32_t flags) {
    while (EXPR_P(node) && EXPR_LOCATION(node) == owner && TREE_OPERAND_LENGTH(node))
        node = TREE_OPERAND(node, 0);
    std::vector<Place> places = form->places_of(first_location(node)),
                       around = form->places_of(owner);
    auto own = std::find_if(places.rbegin(), places.rend(), [&](const Place &place) {
        return std::none_of(around.begin(), around.end(),
                            [&](const Place &other) { return other.frame == place.frame; });
    });
    if (member || around.empty() || own == places.rend() || (is_logic(node) && own->is_written))
        return;
    uint32_t fact = form->add(FACT_BRANCH, flags | FACT_IN_OPERAND, *own);
    claims[0].push_back({fact, 0});
    claims[1].push_back({fact, 1});
}

// `claims` are what follows from its being true and false.
void Marker::operand(tree *slot, Claims claims, location_t owner, uint32_t side) {
    if (side && is_constant_condition(slot))
        return;
    bool is_negated;
    tree *logic = find_logic(slot, is_negated);
    // In `a && b && c`, the first two are no condition of their own.
    bool is_chain = logic == slot && side & FACT_TESTS_FIRST &&
                    (TREE_CODE(*logic) == TRUTH_ORIF_EXPR) == bool(side & FACT_IN_ANY) &&
                    !from_macro_expansion_at(EXPR_LOCATION(*logic));
    if (side && !is_chain)
        add_branch(claims, owner, side, false);
    if (side && !is_chain)
        add_operand_branch(claims, logic ? *logic : *slot, owner, side);
    if (!logic)
        return leaf(slot, std::move(claims));
    tree node = *logic;
    visited.add(node);
    if (is_negated)
        std::swap(claims[0], claims[1]);
    bool decides_if = TREE_CODE(node) == TRUTH_ANDIF_EXPR; // 1 for false
    uint32_t kind = decides_if ? 0 : FACT_IN_ANY;
    Claims early;
    early[decides_if] = claims[decides_if];
    operand(&TREE_OPERAND(node, 0), std::move(early), EXPR_LOCATION(node), kind | FACT_TESTS_FIRST);
    operand(&TREE_OPERAND(node, 1), std::move(claims), EXPR_LOCATION(node),
            kind | FACT_TESTS_SECOND);
    TREE_SIDE_EFFECTS(node) = 1;
}

void Marker::test(tree *slot, location_t owner, bool is_inverted) {
    while (*slot && TREE_CODE(*slot) == ANNOTATE_EXPR)
        slot = &TREE_OPERAND(*slot, 0);
    Claims claims;
    if (!*slot || is_constant_condition(slot))
        return;
    if (owner)
        add_branch(claims, owner, FACT_TESTS_FIRST | FACT_MAY_BE_INSIDE, is_inverted);
    else
        add_branch(claims, first_location(*slot), FACT_MAY_BE_INSIDE, false, nullptr, true);
    operand(slot, claims, owner, 0);
}

static tree bare(tree node) {
    while (CONVERT_EXPR_P(node) || TREE_CODE(node) == NON_LVALUE_EXPR ||
           TREE_CODE(node) == VIEW_CONVERT_EXPR)
        node = TREE_OPERAND(node, 0);
    return node;
}

// In an initializer, C++ leaves no trace of a swap. So the fact says which arm it means: by a place
// in it, or by the variable that it is.
void Marker::add_arm_branch(Claims &claims, tree node) {
    tree first = COND_EXPR_THEN(node), second = COND_EXPR_ELSE(node);
    location_t location = EXPR_LOCATION(node),
               in_first = first ? first_location(first) : UNKNOWN_LOCATION;
    bool may_be_swapped =
        first && second && !location_wrapper_p(second) && !TREE_CONSTANT(first) &&
        (TREE_CONSTANT(second) || (DECL_P(bare(second)) && !EXPR_HAS_LOCATION(second)));
    // One in an arm of another may have lost its location.
    if (!may_be_swapped && !location)
        return add_branch(claims, first_location(COND_EXPR_COND(node)), FACT_MAY_BE_INSIDE, false);
    if (!may_be_swapped)
        return add_branch(claims, location, FACT_TESTS_FIRST, false);
    std::vector<Place> places = form->places_of(location);
    for (const Place &place : form->places_of(in_first))
        if (!places.empty() && places[0].is_written && place.frame == places[0].frame &&
            place.location > places[0].location && !member) {
            uint32_t fact = form->add(FACT_BRANCH, FACT_IN_ARM,
                                      {place.frame, place.location, true, places[0].in_argument});
            claims = {{{{fact, 0}}, {{fact, 1}}}};
            return;
        }
    tree variable = bare(first);
    while (TREE_CODE(variable) == INDIRECT_REF || TREE_CODE(variable) == ADDR_EXPR)
        variable = bare(TREE_OPERAND(variable, 0));
    tree name = DECL_P(variable) && !DECL_ARTIFICIAL(variable) ? DECL_NAME(variable) : NULL_TREE;
    add_branch(claims, location, FACT_TESTS_FIRST, false,
               name ? IDENTIFIER_POINTER(name) : nullptr);
}

// An `if` of C, or a ?:. Where GCC has simplified that already, it may have swapped the arms, to
// have the simpler one last.
void Marker::choice(tree node) {
    location_t location = EXPR_LOCATION(node);
    tree *condition = &COND_EXPR_COND(node);
    bool is_statement = VOID_TYPE_P(TREE_TYPE(node)) &&
                        (get_start(location) == get_finish(location) || is_simplified());
    if (is_statement) {
        test(condition, location);
        statement(&COND_EXPR_THEN(node));
        statement(&COND_EXPR_ELSE(node));
        TREE_SIDE_EFFECTS(node) = 1;
        return;
    }
    if (!VECTOR_TYPE_P(TREE_TYPE(*condition)) && !is_constant_condition(condition)) {
        Claims claims;
        bool is_swapped = !lang_GNU_CXX() && (TREE_CODE(*condition) == EQ_EXPR ||
                                              TREE_CODE(*condition) == TRUTH_NOT_EXPR);
        // C gives a ?: the location of any operator that it moves into the arms.
        if (lang_GNU_CXX())
            add_arm_branch(claims, node);
        else
            add_branch(claims, first_location(*condition), FACT_MAY_BE_INSIDE, is_swapped, nullptr,
                       true);
        operand(condition, claims, location, 0);
    }
    expression(&COND_EXPR_THEN(node));
    expression(&COND_EXPR_ELSE(node));
}

// Marks the conditions of a value that no statement tests. False if it is none such.
bool Marker::value(tree *slot) {
    tree node = *slot;
    if (is_logic(node) && !is_constant_condition(slot)) {
        operand(slot, {}, UNKNOWN_LOCATION, 0);
        return true;
    }
    // This may be what is left of `a ? 1 : 0`, and then has the location of the ?:.
    if (!lang_GNU_CXX() && compares_with_zero(node) && !is_shield(TREE_OPERAND(node, 0)) &&
        !conversions.contains(node)) {
        Claims claims;
        add_branch(claims, EXPR_LOCATION(node), FACT_TESTS_FIRST | FACT_IF_CHOICE,
                   TREE_CODE(node) == EQ_EXPR);
        leaf(slot, claims);
        return true;
    }
    // What is left of `a < b ? 1 : 0`, or of `a && 0`.
    if (is_shield(node)) {
        Claims claims;
        add_branch(claims, first_location(node), FACT_MAY_BE_INSIDE, false);
        operand(&TREE_OPERAND(node, 0), claims, UNKNOWN_LOCATION, 0);
    }
    return is_shield(node);
}

} // namespace profctl
