#include "gcc-plugin/stretches.h"

#include "gcc-plugin/marks.h"
#include "gcc-plugin/tail_calls.h"

namespace profctl {
namespace {

bool is_ordinary(const_edge way) {
    return !(way->flags & (EDGE_COMPLEX | EDGE_FAKE));
}

// GCC needs these at the very start of their blocks.
bool must_lead(basic_block block) {
    gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
    return first && is_gimple_call(first) &&
           (gimple_call_builtin_p(first, BUILT_IN_SETJMP_RECEIVER) ||
            gimple_call_internal_p(first, IFN_ABNORMAL_DISPATCHER) ||
            (gimple_call_flags(first) & ECF_RETURNS_TWICE));
}

// Whether the statement's result is true exactly when the value is.
bool keeps_truth(gimple *statement, tree value) {
    if (gimple_call_builtin_p(statement, BUILT_IN_EXPECT))
        return gimple_call_lhs(statement) && gimple_call_arg(statement, 0) == value;
    return is_gimple_assign(statement) && gimple_assign_rhs1(statement) == value &&
           (gimple_assign_single_p(statement) || gimple_assign_cast_p(statement) ||
            (gimple_assign_rhs_code(statement) == NE_EXPR &&
             integer_zerop(gimple_assign_rhs2(statement))));
}

// Calls that follow each other on one line, with no statement between, share their witnesses.
struct Chain {
    Line line = {};
    uint32_t start = 0;          // the stretch that proves them made
    std::vector<uint32_t> calls; // facts that still need a proof that they returned
    bool follows_mark = false;   // with no branch since
};

class Cutter {
  public:
    explicit Cutter(const Selected *function) : function(function) {}

    std::vector<Site> cut() {
        replace_tests();
        if (function && lang_GNU_Fortran())
            form = new_form(current_function_decl);
        if (function && form) {
            find_ordinary_blocks();
            find_tails();
            basic_block block;
            starts.resize(last_basic_block_for_fn(cfun));
            uint32_t entry =
                add({0, single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), nullptr, nullptr},
                    STRETCH_ENTRY);
            FOR_EACH_BB_FN (block, cfun)
                starts[block->index] =
                    add({0, nullptr, block, nullptr},
                        must_lead(block) || tail_blocks.count(block) ? STRETCH_NO_ROOM : 0);
            plan_link(&unit_plan, entry, starts[single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))->index]);
            for (uint32_t fact : lang_GNU_Fortran() ? form->entry_facts() : std::vector<uint32_t>())
                plan_prove(&unit_plan, fact, 0, entry);
            FOR_EACH_BB_FN (block, cfun)
                cut_block(block);
        }
        for (gimple *mark : marks) {
            gimple_stmt_iterator at = gsi_for_stmt(mark);
            gsi_remove(&at, true);
        }
        return sites;
    }

  private:
    const Selected *function;
    Form *form = nullptr;
    std::vector<gimple *> marks;
    std::map<edge, std::vector<Claim>> edge_claims;
    std::set<basic_block> ordinary_blocks, tail_blocks;
    std::set<gimple *> tail_calls;
    std::set<edge> tail_edges;
    std::map<basic_block, Chain> inherited;
    std::vector<uint32_t> starts; // by block index
    std::vector<Site> sites;

    uint32_t add(Site site, unsigned flags) {
        site.stretch = plan_add_stretch(&unit_plan, flags);
        sites.push_back(site);
        return site.stretch;
    }

    static void prove(const std::vector<Claim> &claims, uint32_t stretch) {
        for (Claim claim : claims)
            plan_prove(&unit_plan, claim.fact, claim.proof, stretch);
    }

    // The branch that tests just this value next, or else a new one.
    static gcond *branch_on(gimple *copy) {
        tree value = gimple_assign_lhs(copy);
        gimple_stmt_iterator at = gsi_for_stmt(copy);
        for (gsi_next(&at); !gsi_end_p(at); gsi_next(&at)) {
            gimple *next = gsi_stmt(at);
            auto *test = dyn_cast<gcond *>(next);
            if (test && gimple_cond_lhs(test) == value && integer_zerop(gimple_cond_rhs(test)) &&
                (gimple_cond_code(test) == NE_EXPR || gimple_cond_code(test) == EQ_EXPR))
                return test;
            if (does_nothing(next) && !mark_in(next))
                continue;
            if (!keeps_truth(next, value))
                break;
            value = gimple_get_lhs(next);
        }
        gcond *test = gimple_build_cond(NE_EXPR, gimple_assign_lhs(copy), boolean_false_node,
                                        NULL_TREE, NULL_TREE);
        at = gsi_for_stmt(copy);
        gsi_insert_after(&at, test, GSI_SAME_STMT);
        edge if_true = split_block(gimple_bb(test), test);
        basic_block rest = if_true->dest;
        if_true = single_pred_edge(split_edge(if_true));
        if_true->flags = EDGE_TRUE_VALUE;
        // As on the other edges, or GCC would take the other way to be impossible.
        if_true->probability = profile_probability::uninitialized();
        make_edge(gimple_bb(test), rest, EDGE_FALSE_VALUE);
        return test;
    }

    void replace_tests() {
        std::vector<gimple *> tests;
        for_each_statement([&](gimple_stmt_iterator &at) {
            if (const Mark *mark = mark_in(gsi_stmt(at))) {
                form = mark->form;
                (gimple_call_num_args(gsi_stmt(at)) == 2 ? tests : marks).push_back(gsi_stmt(at));
            }
        });
        std::vector<std::pair<const Mark *, gimple *>> copies;
        for (gimple *test : tests) {
            const Mark *mark = mark_in(test);
            tree result =
                gimple_call_lhs(test) ? gimple_call_lhs(test) : create_tmp_reg(boolean_type_node);
            gimple *copy = gimple_build_assign(result, gimple_call_arg(test, 1));
            gimple_stmt_iterator at = gsi_for_stmt(test);
            gimple_set_location(copy, gimple_location(test));
            gsi_replace(&at, copy, false);
            if (function)
                copies.emplace_back(mark, copy);
        }
        for (auto [mark, copy] : copies) {
            gcond *branch = branch_on(copy);
            edge ways[2];
            extract_true_false_edges_from_block(gimple_bb(branch), &ways[0], &ways[1]);
            for (int i = 0; i < 2; i++) {
                std::vector<Claim> &claims =
                    edge_claims[ways[i ^ (gimple_cond_code(branch) == EQ_EXPR)]];
                claims.insert(claims.end(), mark->claims[i].begin(), mark->claims[i].end());
            }
        }
    }

    // The others only clean up after an exception.
    void find_ordinary_blocks() {
        std::vector<basic_block> waiting = {single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))};
        for (gimple *mark : marks)
            waiting.push_back(gimple_bb(mark));
        while (!waiting.empty()) {
            basic_block block = waiting.back();
            waiting.pop_back();
            edge way;
            edge_iterator each;
            if (ordinary_blocks.insert(block).second)
                FOR_EACH_EDGE (way, each, block->succs)
                    if (!(way->flags & EDGE_EH))
                        waiting.push_back(way->dest);
        }
    }

    void find_tails() {
        for_each_statement([&](gimple_stmt_iterator &at) {
            std::vector<edge> tail;
            gimple *call = gsi_stmt(at);
            if (!is_gimple_call(call) || !ends_stretch(call) || lookup_stmt_eh_lp(call) > 0 ||
                gimple_call_noreturn_p(call) || !find_tail(call, tail))
                return;
            tail_calls.insert(call);
            for (edge way : tail) {
                tail_edges.insert(way);
                tail_blocks.insert(way->dest);
            }
        });
    }

    static void end_chain(Chain &chain, uint32_t stretch) {
        for (uint32_t call : std::exchange(chain.calls, {}))
            plan_prove(&unit_plan, call, 1, stretch);
        chain.line = {};
    }

    void add_call(gimple *call, Chain &chain, uint32_t stretch) {
        tree callee = gimple_call_fndecl(call);
        if (callee && DECL_CXX_DESTRUCTOR_P(callee))
            return;
        std::vector<Place> places = form->places_of(gimple_location(call));
        // A call under a macro's own `if` does not tell whether the use was reached.
        places.erase(std::remove_if(places.begin(), places.end(),
                                    [&](const Place &place) {
                                        return !place.is_written && !chain.follows_mark;
                                    }),
                     places.end());
        if (places.empty())
            return;
        Line line = line_at(places[0].location);
        if (line.source != chain.line.source || line.number != chain.line.number) {
            end_chain(chain, stretch);
            chain.line = line;
            chain.start = stretch;
        }
        for (const Place &place : places) {
            chain.calls.push_back(form->add(FACT_CALL, 0, place));
            plan_prove(&unit_plan, chain.calls.back(), 0, chain.start);
        }
    }

    // Fortran gets no marks. Its facts are the lines that GCC gives its statements.
    void add_fortran_line(location_t location, uint32_t stretch) {
        if (lang_GNU_Fortran() && function->contains(line_at(location)))
            plan_prove(&unit_plan, form->add(FACT_REACH, 0, {0, location, true, false}), 0,
                       stretch);
    }

    void cut_block(basic_block block) {
        uint32_t stretch = starts[block->index];
        Chain chain = inherited[block];
        bool is_tail = tail_blocks.count(block);
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (const Mark *mark = mark_in(statement)) {
                end_chain(chain, stretch);
                chain.follows_mark = true;
                prove(mark->claims[0], stretch);
            }
            if (does_nothing(statement))
                continue;
            add_fortran_line(gimple_location(statement), stretch);
            if (is_gimple_call(statement) && ends_stretch(statement) &&
                ordinary_blocks.count(block) && !lang_GNU_Fortran())
                add_call(statement, chain, stretch);
            is_tail |= tail_calls.count(statement);
            if (is_tail || !can_stop_at(statement))
                continue;
            unit_plan.stretches[stretch].flags |= STRETCH_MAY_STOP;
            if (ends_stretch(statement) && !stmt_ends_bb_p(statement)) {
                uint32_t next = add({0, nullptr, block, statement}, 0);
                plan_link(&unit_plan, std::exchange(stretch, next), next);
            }
        }
        add_ways_out(block, stretch, chain);
    }

    void add_ways_out(basic_block block, uint32_t stretch, Chain &chain) {
        edge onward = find_fallthru_edge(block->succs);
        gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
        if (!onward && !(last && is_gimple_call(last))) // what follows has facts of its own
            for (uint32_t call : std::exchange(chain.calls, {}))
                unit_plan.facts[call].fact.flags |= FACT_OPEN;
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->succs) {
            if (way->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
                continue;
            uint32_t before = stretch;
            if (is_ordinary(way)) {
                before =
                    add({0, way, nullptr, nullptr}, tail_edges.count(way) ? STRETCH_NO_ROOM : 0);
                plan_link(&unit_plan, stretch, before);
                prove(edge_claims[way], before);
                add_fortran_line(way->goto_locus, before);
            } else {
                unit_plan.stretches[stretch].flags |= STRETCH_MAY_STOP;
                if (must_lead(way->dest) &&
                    !gimple_call_internal_p(
                        gsi_stmt(gsi_start_nondebug_after_labels_bb(way->dest))) &&
                    EDGE_COUNT(way->dest->preds) > 1)
                    continue;
            }
            plan_link(&unit_plan, before, starts[way->dest->index]);
            if (way == onward && single_pred_p(way->dest) && way->dest == block->next_bb)
                inherited[way->dest] = chain;
            else if (way == onward)
                end_chain(chain, before);
        }
    }
};

} // namespace

bool ends_stretch(gimple *statement) {
    if (is_gimple_call(statement)) {
        bool is_builtin =
            gimple_call_internal_p(statement) || gimple_call_builtin_p(statement, BUILT_IN_NORMAL);
        return !mark_in(statement) && (!is_builtin || !(gimple_call_flags(statement) & ECF_CONST) ||
                                       (gimple_call_flags(statement) & ECF_NORETURN));
    }
    return gimple_code(statement) == GIMPLE_ASM || stmt_could_throw_p(cfun, statement);
}

bool can_stop_at(gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement))
        return false;
    // A sanitizer may yet add a check to any computation.
    if (flag_sanitize && !does_nothing(statement))
        return true;
    return ends_stretch(statement) || gimple_has_volatile_ops(statement) ||
           gimple_could_trap_p_1(statement, true, true);
}

std::vector<Site> plan_stretches(const Selected *function) {
    return Cutter(function).cut();
}

} // namespace profctl
