#include "gcc-plugin/marks.h"

#include "gcc-plugin/marker.h"
#include "gcc-plugin/members.h"
#include "gcc-plugin/selection.h"
#include "gcc-plugin/unfolded.h"

namespace profctl {

static std::vector<Mark> marks;
static std::vector<std::unique_ptr<Form>> forms;
static tree callees[2]; // for statements, and for tests

static tree mark_callee(bool is_test) {
    tree &callee = callees[is_test];
    if (!callee) {
        tree type = is_test
                        ? build_function_type_list(boolean_type_node, unsigned_type_node,
                                                   boolean_type_node, NULL_TREE)
                        : build_function_type_list(void_type_node, unsigned_type_node, NULL_TREE);
        callee = build_fn_decl(is_test ? "__profctl_test" : "__profctl_mark", type);
        SET_DECL_ASSEMBLER_NAME(callee, DECL_NAME(callee));
        DECL_ATTRIBUTES(callee) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
        // From GCC 14 on, C++20 asks of every callee whether it is a defaulted member.
        if (lang_GNU_CXX())
            retrofit_lang_decl(callee);
    }
    return callee;
}

static tree number_of(Mark mark) {
    marks.push_back(std::move(mark));
    return build_int_cst(unsigned_type_node, marks.size() - 1);
}

tree mark_call(Mark mark, tree condition) {
    tree callee = mark_callee(condition), arguments[] = {number_of(std::move(mark)), condition};
    tree call = build_call_array(TREE_TYPE(TREE_TYPE(callee)), build_fold_addr_expr(callee),
                                 condition ? 2 : 1, arguments);
    TREE_NOTHROW(call) = 1;
    return call;
}

const Mark *mark_in(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && (callee == callees[0] || callee == callees[1])
               ? &marks[tree_to_uhwi(gimple_call_arg(statement, 0))]
               : nullptr;
}

static void prepend(tree *slot, tree mark) {
    tree list = alloc_stmt_list();
    append_to_statement_list_force(mark, &list);
    append_to_statement_list_force(*slot, &list);
    *slot = list;
}

// All the statements of a macro have the place of its use, and the first of them proves that.
tree Marker::mark_for(location_t location) {
    Mark mark = {form, {}};
    for (const Place &place : form->places_of(location))
        if (marked_sites.emplace(place.frame, place.location).second || place.is_written ||
            place.in_argument)
            mark.claims[0].push_back({form->add(FACT_REACH, FACT_IS_STATEMENT, place), 0});
    return mark.claims[0].empty() ? NULL_TREE : mark_call(std::move(mark));
}

static bool is_directive(tree statement) {
    return TREE_CODE(statement) >= OACC_PARALLEL && TREE_CODE(statement) <= OMP_MASTER;
}

static bool has_initializer(tree declaration) {
    return VAR_P(declaration) && DECL_INITIAL(declaration) && !TREE_STATIC(declaration) &&
           !DECL_EXTERNAL(declaration);
}

// Null if the statement does nothing, or only holds others.
tree Marker::mark_before(tree statement) {
    tree work = unwrapped(statement);
    switch (TREE_CODE(work)) {
    case DECL_EXPR:
        work = DECL_EXPR_DECL(work);
        return has_initializer(work) && !DECL_ARTIFICIAL(work)
                   ? mark_for(DECL_SOURCE_LOCATION(work))
                   : NULL_TREE;
    case STATEMENT_LIST:
    case BIND_EXPR:
    case TRY_BLOCK:
    case CLEANUP_STMT:
    case TRY_FINALLY_EXPR:
    case TRY_CATCH_EXPR:
    case EH_SPEC_BLOCK:
    case MUST_NOT_THROW_EXPR:
        if (work == statement || !TREE_SIDE_EFFECTS(work))
            return NULL_TREE;
        break;
    case DO_STMT:
    case LOOP_EXPR:
    case LABEL_EXPR:
    case CASE_LABEL_EXPR:
    case PREDICT_EXPR:
    case DEBUG_BEGIN_STMT:
    case USING_STMT:
        return NULL_TREE;
    case IF_STMT:
    case FOR_STMT:
    case WHILE_STMT:
    case SWITCH_STMT:
    case BREAK_STMT:
    case CONTINUE_STMT:
    case COND_EXPR:
        break;
    default:
        if (!TREE_SIDE_EFFECTS(work) || is_directive(work) ||
            (TREE_CODE(work) == CALL_EXPR && !CALL_EXPR_FN(work) &&
             CALL_EXPR_IFN(work) == IFN_FALLTHROUGH) ||
            (TREE_CODE(work) == MODIFY_EXPR && TREE_CLOBBER_P(TREE_OPERAND(work, 1))))
            return NULL_TREE;
    }
    if (tree field = defaulted_member(statement))
        return mark_for(DECL_SOURCE_LOCATION(field));
    while (!EXPR_HAS_LOCATION(statement) && statement != work)
        statement = TREE_OPERAND(statement, 0);
    return mark_for(EXPR_LOCATION(statement));
}

void Marker::handlers(tree list) {
    if (TREE_CODE(list) == STATEMENT_LIST) {
        for (tree_stmt_iterator at = tsi_start(list); !tsi_end_p(at); tsi_next(&at))
            handlers(tsi_stmt(at));
    } else if (TREE_CODE(list) == HANDLER || TREE_CODE(list) == CATCH_EXPR) {
        tree mark = mark_for(EXPR_LOCATION(list));
        statement(&TREE_OPERAND(list, 1));
        if (mark)
            prepend(&TREE_OPERAND(list, 1), mark);
    }
}

// `while (int n = next())` becomes `int n = next(); if (!n) break;`, all at one location.
static bool is_loop_exit(tree statement) {
    tree arm = THEN_CLAUSE(statement) ? expr_last(THEN_CLAUSE(statement)) : NULL_TREE;
    return arm && TREE_CODE(arm) == BREAK_STMT && EXPR_LOCATION(arm) == EXPR_LOCATION(statement);
}

// GCC does not warn of falling into a label that only leaves. A mark there would change that.
static void allow_fall_into(tree_stmt_iterator at) {
    tree label = CASE_LABEL(tsi_stmt(at));
    for (; !tsi_end_p(at); tsi_next(&at)) {
        tree next = unwrapped(tsi_stmt(at));
        tree_code code = TREE_CODE(next);
        if (code == BREAK_STMT || code == CONTINUE_STMT || code == GOTO_EXPR ||
            (code == RETURN_EXPR && !TREE_OPERAND(next, 0)))
            FALLTHROUGH_LABEL_P(label) = 1;
        if (code != CASE_LABEL_EXPR && code != LABEL_EXPR && code != PREDICT_EXPR &&
            code != DEBUG_BEGIN_STMT)
            return;
    }
}

void Marker::inside(tree *slot) {
    tree node = *slot;
    auto part = [&](int index) { return &TREE_OPERAND(node, index); };
    switch (TREE_CODE(node)) {
    case STATEMENT_LIST:
        for (tree_stmt_iterator at = tsi_start(node); !tsi_end_p(at); tsi_next(&at)) {
            if (TREE_CODE(tsi_stmt(at)) == CASE_LABEL_EXPR)
                allow_fall_into(at);
            if (tree mark = mark_before(tsi_stmt(at)))
                tsi_link_before(&at, mark, TSI_SAME_STMT);
            inside(tsi_stmt_ptr(at));
        }
        return;
    case BIND_EXPR:
        return statement(&BIND_EXPR_BODY(node));
    case TRY_BLOCK:
    case TRY_CATCH_EXPR:
        statement(part(0));
        return *part(1) ? handlers(*part(1)) : void();
    case CLEANUP_STMT:
    case TRY_FINALLY_EXPR:
    case EH_SPEC_BLOCK:
    case MUST_NOT_THROW_EXPR:
    case LOOP_EXPR:
        return VOID_TYPE_P(TREE_TYPE(node) ? TREE_TYPE(node) : void_type_node)
                   ? statement(part(0))
                   : expression(part(0));
    case IF_STMT:
        test(&IF_COND(node), EXPR_LOCATION(node), is_loop_exit(node));
        statement(&THEN_CLAUSE(node));
        return statement(&ELSE_CLAUSE(node));
    case FOR_STMT:
        test(&FOR_COND(node), EXPR_LOCATION(node));
        statement(&FOR_BODY(node));
        return statement(&FOR_EXPR(node));
    case WHILE_STMT:
    case DO_STMT:
        // C gives a `do` the location of its body.
        test(part(0), TREE_CODE(node) == DO_STMT && !lang_GNU_CXX() ? UNKNOWN_LOCATION
                                                                    : EXPR_LOCATION(node));
        return statement(part(1));
    case SWITCH_STMT:
    case SWITCH_EXPR:
        expression(part(0));
        return statement(part(1));
    case DECL_EXPR:
        return has_initializer(DECL_EXPR_DECL(node))
                   ? expression(&DECL_INITIAL(DECL_EXPR_DECL(node)))
                   : void();
    default:
        if (is_directive(node))
            return statement(part(0));
    }
    tree outer = member;
    bool was_in_member = is_in_member;
    if (tree field = is_in_member ? NULL_TREE : defaulted_member(node)) {
        is_in_member = true;
        member = restore_locations(slot, field) ? NULL_TREE : field;
    }
    if ((TREE_CODE(node) == CLEANUP_POINT_EXPR || TREE_CODE(node) == EXPR_STMT) && *part(0))
        inside(part(0));
    else
        expression(slot);
    member = outer;
    is_in_member = was_in_member;
}

void Marker::statement(tree *slot) {
    if (!*slot)
        return;
    tree mark = mark_before(*slot);
    inside(slot);
    if (mark)
        prepend(slot, mark);
}

static bool is_unevaluated(tree node) {
    if (TREE_CODE(node) == CALL_EXPR && !CALL_EXPR_FN(node))
        return strcmp(internal_fn_name(CALL_EXPR_IFN(node)), "ASSUME") == 0;
    tree callee = TREE_CODE(node) == CALL_EXPR ? get_callee_fndecl(node) : NULL_TREE;
    return TREE_CODE(node) == SIZEOF_EXPR || TREE_CODE(node) == ALIGNOF_EXPR ||
           TREE_CODE(node) == REQUIRES_EXPR ||
           (TREE_CODE(node) >= OMP_ATOMIC && TREE_CODE(node) <= OMP_ATOMIC_CAPTURE_NEW) ||
           (callee && (fndecl_built_in_p(callee, BUILT_IN_CONSTANT_P) ||
                       fndecl_built_in_p(callee, BUILT_IN_OBJECT_SIZE)));
}

// GCC later gives each argument the location of the call. A mark before it takes that instead.
void Marker::keep_argument_locations(tree call) {
    for (int i = 0; i < call_expr_nargs(call); i++) {
        tree &argument = CALL_EXPR_ARG(call, i), inner = tree_strip_nop_conversions(argument);
        tree callee = TREE_CODE(inner) == CALL_EXPR ? get_callee_fndecl(inner) : NULL_TREE;
        if (TREE_CODE(inner) != CALL_EXPR || !CALL_EXPR_FN(inner) ||
            AGGREGATE_TYPE_P(TREE_TYPE(inner)) || (callee && fndecl_built_in_p(callee)) ||
            from_macro_expansion_at(EXPR_LOCATION(inner)) ||
            line_at(EXPR_LOCATION(inner)).number == line_at(EXPR_LOCATION(call)).number)
            continue;
        tree mark = mark_call({form, {}});
        visited.add(mark);
        argument = build2(COMPOUND_EXPR, TREE_TYPE(argument), mark, argument);
    }
}

void Marker::expression(tree *slot) {
    walk_tree(
        slot,
        [](tree *slot, int *goes_on, void *data) -> tree {
            auto *marker = static_cast<Marker *>(data);
            tree node = *slot;
            tree_code code = TREE_CODE(node);
            *goes_on = false;
            if ((!EXPR_P(node) && code != CONSTRUCTOR && code != STATEMENT_LIST &&
                 code != TREE_LIST) ||
                TREE_CONSTANT(node) || is_unevaluated(node) || marker->visited.add(node))
                return NULL_TREE;
            marker->form->add_frames(EXPR_LOCATION(node));
            if (code == CALL_EXPR && CALL_EXPR_FN(node))
                marker->keep_argument_locations(node);
            // In moving a conversion out of both arms, GCC gives it the location of the ?:.
            if (CONVERT_EXPR_P(node) && TREE_CODE(TREE_OPERAND(node, 0)) == COND_EXPR &&
                !EXPR_HAS_LOCATION(TREE_OPERAND(node, 0)))
                SET_EXPR_LOCATION(TREE_OPERAND(node, 0), EXPR_LOCATION(node));
            if (code == STATEMENT_LIST || code == BIND_EXPR || code == DECL_EXPR ||
                code == TRY_CATCH_EXPR || code == TRY_FINALLY_EXPR || code == TRY_BLOCK ||
                code == CLEANUP_STMT || code == IF_STMT || code == FOR_STMT || code == WHILE_STMT ||
                code == DO_STMT || code == SWITCH_STMT)
                marker->inside(slot);
            else if (code == TARGET_EXPR)
                marker->expression(&TARGET_EXPR_INITIAL(node));
            else if (code == COND_EXPR)
                marker->choice(node);
            else
                *goes_on = !marker->value(slot);
            return NULL_TREE;
        },
        this, nullptr);
}

static bool is_clone(tree function) {
    const char *name = DECL_NAME(function) ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
    return (starts_with(name, "__ct_") || starts_with(name, "__dt_")) && name[5] != ' ' && name[5];
}

static void mark_body(tree function, Form *form, bool is_entry) {
    tree *body = &DECL_SAVED_TREE(function);
    Marker(form).statement(body);
    Mark entry = {form, {}};
    for (uint32_t fact : form->entry_facts())
        entry.claims[0].push_back({fact, 0});
    if (is_entry)
        prepend(TREE_CODE(*body) == BIND_EXPR ? &BIND_EXPR_BODY(*body) : body, mark_call(entry));
    forget_folding();
}

static std::set<unsigned> marked_functions; // by DECL_UID
static std::map<unsigned, Form *> forms_by_function;
static std::set<location_t> marked_places;

bool was_marked(tree function) {
    return marked_functions.count(DECL_UID(function)) ||
           (is_clone(function) && marked_places.count(DECL_SOURCE_LOCATION(function)));
}

Form *new_form(tree function) {
    return forms.emplace_back(std::make_unique<Form>(function, is_users_code(function))).get();
}

// A coroutine's body is in a function of its own, which GCC may make before or after the ramp.
static void mark_parts(tree function, bool may_mangle) {
    tree ramp = coro_get_ramp_function ? coro_get_ramp_function(function) : NULL_TREE;
    tree written = ramp ? ramp : function;
    if (!DECL_SAVED_TREE(function) || marked_functions.count(DECL_UID(function)) ||
        lookup_attribute("naked", DECL_ATTRIBUTES(function)) ||
        !may_be_selected(written, may_mangle))
        return;
    marked_functions.insert(DECL_UID(function));
    save_constexpr_body(function);
    Form *&form = forms_by_function[DECL_UID(written)];
    if (!form)
        form = new_form(written);
    marked_places.insert(DECL_SOURCE_LOCATION(function));
    mark_body(function, form, !ramp);
    tree actor = !ramp && coro_get_actor_function ? coro_get_actor_function(function) : NULL_TREE;
    if (actor)
        mark_parts(actor, may_mangle);
}

// The variants of a constructor are copies of one body, with its marks. What is saved in a
// precompiled header or a module must have none, since their numbers mean nothing elsewhere.
void mark_function(tree function) {
    if (!is_clone(function) && !pch_file && !flag_modules)
        mark_parts(function, false);
}

static decltype(lang_hooks.gimplify_expr) front_end_gimplify;

// The last chance, for a function that came from a precompiled header or that only its mangled name
// selects. GCC has simplified its conditions by now.
static int gimplify_with_marks(tree *expression, gimple_seq *before, gimple_seq *after) {
    tree function = current_function_decl;
    resume_folding();
    if (function && expression == &DECL_SAVED_TREE(function) && !was_marked(function) &&
        !(is_clone(function) && starts_with(IDENTIFIER_POINTER(DECL_NAME(function)), "__dt_del"))) {
        mark_parts(function, true);
        if (marked_functions.count(DECL_UID(function)))
            return GS_OK;
    }
    return front_end_gimplify(expression, before, after);
}

void prepare_marks(const char *plugin) {
    static const ggc_root_tab roots[] = {
        {callees, 2, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};
    register_callback(plugin, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                      const_cast<ggc_root_tab *>(roots));
    front_end_gimplify = std::exchange(lang_hooks.gimplify_expr, gimplify_with_marks);
}

namespace {

struct Labels {
    Form *form;
    std::map<tree, std::pair<location_t, bool>> cases; // and whether its switch has a choice
};

} // namespace

// A jump to the label passes one mark more than a fall from above.
static void mark_label(gimple_stmt_iterator *at, Form *form, location_t location, bool is_branch) {
    Mark reached = {form, {}}, jumped = {form, {}};
    for (const Place &place : form->places_of(location)) {
        if (!place.is_written)
            continue;
        uint32_t fact = form->add(FACT_LABEL, 0, place);
        reached.claims[0].push_back({fact, 0});
        if (is_branch)
            jumped.claims[0].push_back({fact, 1});
    }
    if (reached.claims[0].empty())
        return;
    tree below = create_artificial_label(location);
    gsi_insert_before(at, gimple_build_goto(below), GSI_SAME_STMT);
    gsi_insert_after(at, gimple_build_call(mark_callee(false), 1, number_of(jumped)), GSI_NEW_STMT);
    gsi_insert_after(at, gimple_build_label(below), GSI_NEW_STMT);
    gsi_insert_after(at, gimple_build_call(mark_callee(false), 1, number_of(reached)),
                     GSI_NEW_STMT);
}

void mark_case_labels() {
    if (marks.empty())
        return;
    Labels labels = {};
    walk_stmt_info info = {};
    info.info = &labels;
    gimple_seq body = gimple_body(current_function_decl);
    walk_gimple_seq_mod(
        &body,
        [](gimple_stmt_iterator *at, bool *, walk_stmt_info *info) -> tree {
            auto *labels = static_cast<Labels *>(info->info);
            gimple *statement = gsi_stmt(*at);
            if (const Mark *mark = mark_in(statement))
                labels->form = mark->form;
            if (auto *choice = dyn_cast<gswitch *>(statement))
                for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++)
                    if (tree label = gimple_switch_label(choice, i); EXPR_HAS_LOCATION(label))
                        labels->cases.try_emplace(CASE_LABEL(label), EXPR_LOCATION(label),
                                                  !TREE_CONSTANT(gimple_switch_index(choice)));
            auto *label = dyn_cast<glabel *>(statement);
            auto found =
                label ? labels->cases.find(gimple_label_label(label)) : labels->cases.end();
            if (found != labels->cases.end() && labels->form)
                mark_label(at, labels->form, found->second.first, found->second.second);
            return NULL_TREE;
        },
        nullptr, &info);
    gimple_set_body(current_function_decl, body);
}

} // namespace profctl
