#include "gcc-plugin/witness_plan.h"

#include "gcc-plugin/operand_lines.h"

namespace profctl {
namespace {

// Bounds on the search for other runs that can stand in for one.
constexpr size_t most_stand_ins = 8;
constexpr int most_steps = 24;

struct Run {
    WitnessPlan::Site site;
    std::set<Line> lines;
    std::set<Line> marked;   // only by debug statements
    std::set<Line> worked;   // where it calls or loads
    std::set<Line> ended;    // where it ends the life of a variable
    std::set<Line> stated;   // where it has any other statement
    Line jump = {};          // of the break, goto or return that it leaves by
    bool can_stop = false;   // control may enter it and never leave
    bool has_effect = false; // others can tell that it ran
    enum { UNPLANNED, PLANNING, PLANNED } state = UNPLANNED;
    std::set<unsigned> sites;
};

bool is_ordinary(const_edge way) {
    return !(way->flags & (EDGE_COMPLEX | EDGE_FAKE));
}

bool ends_run(gimple *statement) {
    if (is_gimple_call(statement)) {
        bool is_builtin =
            gimple_call_internal_p(statement) || gimple_call_builtin_p(statement, BUILT_IN_NORMAL);
        return !is_builtin || !(gimple_call_flags(statement) & ECF_CONST) ||
               (gimple_call_flags(statement) & ECF_NORETURN);
    }
    return gimple_code(statement) == GIMPLE_ASM || stmt_could_throw_p(cfun, statement);
}

// GCC needs these at the very start of their blocks.
bool must_lead_block(gimple *statement) {
    return is_gimple_call(statement) &&
           (gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER) ||
            gimple_call_internal_p(statement, IFN_ABNORMAL_DISPATCHER) ||
            (gimple_call_flags(statement) & ECF_RETURNS_TWICE));
}

gimple *first_statement(basic_block block) {
    return gsi_stmt(gsi_start_nondebug_after_labels_bb(block));
}

// `break`, `continue` and `goto` are not statements but places on edges. gcov gives such an edge a
// block if it leaves a branch on another line.
void give_jumps_blocks() {
    std::vector<edge> jumps;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        Line last = {};
        for (auto at = gsi_last_nondebug_bb(block); !gsi_end_p(at) && !last.source;
             gsi_prev_nondebug(&at))
            last = line_at(gimple_location(gsi_stmt(at)));
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->succs) {
            Line jump = line_at(way->goto_locus);
            if (!single_succ_p(block) && is_ordinary(way) && jump.source && last.source &&
                (jump < last || last < jump))
                jumps.push_back(way);
        }
    }
    for (edge way : jumps) {
        location_t place = way->goto_locus;
        way->goto_locus = UNKNOWN_LOCATION;
        single_succ_edge(split_edge(way))->goto_locus = place;
    }
}

class Planner {
  public:
    explicit Planner(const Selected &function)
        : function(function), runs(last_basic_block_for_fn(cfun)) {}

    WitnessPlan plan() {
        basic_block block;
        FOR_EACH_BB_FN (block, cfun)
            find_runs(block);
        add_line(runs[single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun))->index].front().lines,
                 DECL_SOURCE_LOCATION(current_function_decl));
        FOR_EACH_BB_FN (block, cfun)
            for (Run &run : runs[block->index])
                for (Line line : run.lines)
                    holders[line].push_back(&run);
        for (auto &[line, candidates] : holders) {
            drop_shared_ends(line, candidates);
            keep_operand(line, candidates);
            add_first_test(line, candidates);
        }
        // When optimising with -g, gcov also has lines without code, such as declarations.
        FOR_EACH_BB_FN (block, cfun)
            for (Run &run : runs[block->index])
                for (Line line : run.marked)
                    holders.insert({line, {&run}});
        for (const auto &[line, candidates] : holders)
            for (Run *run : candidates)
                if (!follows_any(*run, candidates))
                    for (unsigned site : sites_of(*run))
                        result.proofs.insert({line, site});
        return result;
    }

  private:
    const Selected &function;
    std::vector<std::vector<Run>> runs; // by block index
    std::map<Line, std::vector<Run *>> holders;
    WitnessPlan result;

    void add_line(std::set<Line> &lines, location_t location) const {
        Line line = line_at(location);
        if (function.contains(line))
            lines.insert(line);
    }

    void find_runs(basic_block block) {
        std::vector<Run> &found = runs[block->index];
        found.emplace_back().site = {block, nullptr};
        // GCC moves the debug statements at the end of a branch into the block where branches meet.
        bool trusts_marks = single_pred_p(block);
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            Run &run = found.back();
            if (is_gimple_debug(statement)) {
                if (trusts_marks)
                    add_line(run.marked, gimple_location(statement));
                continue;
            }
            add_line(run.lines, gimple_location(statement));
            add_line(gimple_clobber_p(statement) ? run.ended : run.stated,
                     gimple_location(statement));
            if (is_work(statement))
                add_line(run.worked, gimple_location(statement));
            trusts_marks |= gimple_code(statement) != GIMPLE_LABEL;
            if (gimple_clobber_p(statement))
                continue;
            bool is_last = ends_run(statement);
            run.can_stop |= can_stop_at(statement);
            run.has_effect |= gimple_store_p(statement) && !is_own_variable(statement);
            auto *call = dyn_cast<gcall *>(statement);
            if (is_last && !stmt_ends_bb_p(statement) && !(call && gimple_call_must_tail_p(call)))
                found.emplace_back().site = {block, statement};
        }
        if (!single_succ_p(block) || !is_ordinary(single_succ_edge(block)))
            return;
        // The jump follows a call that ends the block only if that call returns.
        gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
        if (last && stmt_ends_bb_p(last))
            return;
        add_line(found.back().lines, single_succ_edge(block)->goto_locus);
        found.back().jump = line_at(single_succ_edge(block)->goto_locus);
    }

    // A destructor belongs to the end of the whole statement.
    static bool is_work(gimple *statement) {
        if (!is_gimple_call(statement))
            return gimple_assign_load_p(statement) && !is_gimple_reg(gimple_assign_rhs1(statement));
        tree callee = gimple_call_fndecl(statement);
        return !callee || !DECL_CXX_DESTRUCTOR_P(callee);
    }

    // All the jumps out of a scope share the end of its variables, which has the line of one.
    static void drop_shared_ends(Line line, std::vector<Run *> &candidates) {
        auto is_shared_end = [&](const Run *run) {
            return run->ended.count(line) && !run->stated.count(line) &&
                   !single_pred_p(run->site.block);
        };
        auto jumps_there = [&](const Run *run) {
            return run->jump.source && !(run->jump < line) && !(line < run->jump) &&
                   !is_shared_end(run);
        };
        if (std::any_of(candidates.begin(), candidates.end(), jumps_there))
            candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_shared_end),
                             candidates.end());
    }

    // In `return a &&` with more operators below, the line has the test of the second operand. That
    // of the first, which comes just before, has a later line.
    void add_first_test(Line line, std::vector<Run *> &candidates) {
        if (candidates.size() != 1 || candidates[0]->worked.count(line) ||
            !test_line(candidates[0]->site.block).source)
            return;
        basic_block block = candidates[0]->site.block;
        do
            block = get_immediate_dominator(CDI_DOMINATORS, block);
        while (block && !test_line(block).source);
        Line test = block ? test_line(block) : Line{};
        if (test.source == line.source && test.number > line.number && awaits_operand(line))
            candidates = {&runs[block->index].back()};
    }

    static Line test_line(basic_block block) {
        gimple *last =
            block->index < NUM_FIXED_BLOCKS ? nullptr : gsi_stmt(gsi_last_nondebug_bb(block));
        return last && gimple_code(last) == GIMPLE_COND ? line_at(gimple_location(last)) : Line{};
    }

    static void keep_operand(Line line, std::vector<Run *> &candidates) {
        std::vector<Run *> working;
        for (Run *run : candidates)
            if (run->worked.count(line))
                working.push_back(run);
        if (!working.empty() && working != candidates && holds_one_operand(line))
            candidates = working;
    }

    static bool is_own_variable(gimple *store) {
        tree base = get_base_address(gimple_get_lhs(store));
        return base && auto_var_in_fn_p(base, current_function_decl);
    }

    // Then the line is proved already. Lines with very many runs are not worth the search.
    static bool follows_any(const Run &run, const std::vector<Run *> &others) {
        size_t tried = 0;
        for (const Run *other : others) {
            if (other == &run || tried++ > most_steps)
                break;
            if (dominated_by_p(CDI_DOMINATORS, run.site.block, other->site.block))
                return true;
        }
        return false;
    }

    // Whether control that has started the last run of `from` cannot fail to arrive.
    bool surely_arrives(basic_block from, basic_block goal, int &steps) const {
        if (from->index < NUM_FIXED_BLOCKS || runs[from->index].back().can_stop ||
            EDGE_COUNT(from->succs) == 0 || ++steps > most_steps)
            return false;
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, from->succs)
            if (!is_ordinary(way) ||
                (way->dest != goal &&
                 (runs[way->dest->index].size() != 1 || !surely_arrives(way->dest, goal, steps))))
                return false;
        return true;
    }

    std::vector<Run *> earlier_stand_ins(const Run &run) {
        basic_block block = run.site.block;
        if (run.site.after)
            return {};
        basic_block dominator = get_immediate_dominator(CDI_DOMINATORS, block);
        int steps = 0;
        if (dominator && surely_arrives(dominator, block, steps) &&
            runs[dominator->index].back().state != Run::PLANNING)
            return {&runs[dominator->index].back()};
        std::vector<Run *> found;
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->preds) {
            if (dominated_by_p(CDI_DOMINATORS, way->src, block))
                continue;
            if (!single_succ_p(way->src) || !surely_arrives(way->src, block, steps))
                return {};
            found.push_back(&runs[way->src->index].back());
        }
        return found;
    }

    std::vector<Run *> later_stand_ins(const Run &run) {
        basic_block block = run.site.block;
        if (&run != &runs[block->index].back() || run.can_stop || run.has_effect ||
            single_succ_p(block))
            return {};
        std::vector<Run *> found;
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->succs) {
            if (!is_ordinary(way) || !single_pred_p(way->dest) || runs[way->dest->index].empty())
                return {};
            found.push_back(&runs[way->dest->index].front());
        }
        return found;
    }

    bool borrow_sites(Run &run, const std::vector<Run *> &stand_ins) {
        auto is_waiting = [](const Run *other) { return other->state == Run::PLANNING; };
        if (stand_ins.size() > most_stand_ins ||
            std::any_of(stand_ins.begin(), stand_ins.end(), is_waiting))
            return false;
        for (Run *other : stand_ins) {
            const std::set<unsigned> &sites = sites_of(*other);
            run.sites.insert(sites.begin(), sites.end());
        }
        if (run.sites.size() > most_stand_ins)
            run.sites.clear();
        return !run.sites.empty();
    }

    const std::set<unsigned> &sites_of(Run &run) {
        if (run.state != Run::UNPLANNED)
            return run.sites;
        run.state = Run::PLANNING;
        if (!borrow_sites(run, earlier_stand_ins(run)) && !borrow_sites(run, later_stand_ins(run)))
            add_sites(run);
        run.state = Run::PLANNED;
        return run.sites;
    }

    void add_site(Run &run, WitnessPlan::Site site) {
        run.sites.insert(result.sites.size());
        result.sites.push_back(site);
    }

    void add_sites(Run &run) {
        basic_block block = run.site.block;
        gimple *first = first_statement(block);
        if (run.site.after || !first || !must_lead_block(first))
            return add_site(run, run.site);
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->preds)
            if (is_ordinary(way))
                add_site(run, {way->src, nullptr});
    }
};

// Gives each ordinary way into a setjmp an empty block, where its witness can go.
void make_room_before_setjmp() {
    std::vector<edge> ways;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        gimple *first = first_statement(block);
        edge way;
        edge_iterator each;
        FOR_EACH_EDGE (way, each, block->preds)
            if (first && must_lead_block(first) && is_ordinary(way))
                ways.push_back(way);
    }
    for (edge way : ways)
        split_edge(way);
}

} // namespace

bool can_stop_at(gimple *statement) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement))
        return false;
    return ends_run(statement) || gimple_has_volatile_ops(statement) ||
           gimple_could_trap_p_1(statement, true, true);
}

WitnessPlan plan_witnesses(const Selected &function) {
    free_dominance_info(CDI_DOMINATORS);
    give_jumps_blocks();
    make_room_before_setjmp();
    calculate_dominance_info(CDI_DOMINATORS);
    WitnessPlan plan = Planner(function).plan();
    free_dominance_info(CDI_DOMINATORS);
    return plan;
}

} // namespace profctl
