// Turns GCC's graphs and witnesses into lines, functions and branches, one unit at a time.
//
// A graph counts blocks, and one line can have several blocks in several functions. The result must
// be what gcov prints. In
//
//     7   template <class T> T twice(T x) { return x + x; }
//
// each instance has a share of line 7. If twice<int> ran twice and twice<long> once, the line gets
// 3.
#include "cli/base/text.h"
#include "cli/coverage/gcov_graph.h"
#include "format/gcda.h"

struct position {
    uint32_t file, line;
};

// What one function has on one line.
struct share {
    struct position position;
    // gcov counts the lines of functions that start on one line, such as the instances of a
    // template, each by itself. All other functions have group 0.
    size_t group;
    const struct gcov_graph *graph;
    uint32_t block;
    bool owns_block;
};

struct line {
    struct position position;
    uint64_t count;
    bool is_witnessed, is_reached;
};

struct range {
    struct position first;
    uint32_t last;
};

struct unit {
    const struct record *record;
    const struct tally *tally;
    struct coverage *coverage;
    uint32_t *file_numbers; // for each file, the first with the same path
    ARRAY(struct range) selected;
    struct map functions; // from a selected name to its record_function
    struct map lines;     // from a struct position to its struct line
    struct gcov_graphs graphs;
    ARRAY(struct share) shares;
};

static uint64_t not_negative(int64_t count) {
    return count < 0 ? 0 : count;
}

static int compare_positions(const void *left, const void *right) {
    const struct position *a = left, *b = right;
    return a->file != b->file ? ORDER(a->file, b->file) : ORDER(a->line, b->line);
}

static void index_record(struct unit *unit) {
    const struct record *record = unit->record;
    struct map by_path = {0};
    unit->file_numbers = xcalloc(record->file_count, sizeof *unit->file_numbers);
    for (size_t i = 0; i < record->file_count; i++) {
        void **first = map_place_text(&by_path, record->files[i].path);
        *first = *first ? *first : &record->files[i];
        unit->file_numbers[i] = (struct record_file *)*first - record->files;
    }
    map_free(&by_path, NULL);

    for (size_t i = 0; i < record->function_count; i++) {
        struct record_function *function = &record->functions[i];
        if (function->flags & RECORD_FUNCTION_UNUSED)
            continue;
        ARRAY_ADD(&unit->selected, {{unit->file_numbers[function->file], function->first_line},
                                    function->last_line});
        if (!(function->flags & RECORD_FUNCTION_PART))
            *map_place_text(&unit->functions, function->name) = function;
    }
    // Then the last range that starts at or before a line tells whether any holds it.
    ARRAY_SORT(&unit->selected, compare_positions);
    for (size_t i = 1; i < unit->selected.count; i++) {
        struct range *range = &unit->selected.items[i];
        if (range[-1].first.file == range->first.file && range[-1].last > range->last)
            range->last = range[-1].last;
    }
}

static bool is_selected(const struct unit *unit, struct position position) {
    const struct range *ranges = unit->selected.items;
    size_t low = COUNT_LEADING(range, ranges, unit->selected.count,
                               compare_positions(range, &position) <= 0);
    return low && ranges[low - 1].first.file == position.file &&
           position.line <= ranges[low - 1].last;
}

static struct line *line_at(struct unit *unit, struct position position) {
    void **place = map_place(&unit->lines, &position, sizeof position);
    if (!*place)
        *place =
            xmemdup(&(struct line){.position = position}, sizeof(struct line), sizeof(struct line));
    return *place;
}

static struct covered_file *file_at(const struct unit *unit, struct position position) {
    return coverage_file(unit->coverage, unit->record->files[position.file].path);
}

static const struct tally_values *counters_of(const struct unit *unit,
                                              const struct gcov_graph *graph, unsigned kind) {
    return tally_find(unit->tally, (struct tally_key){unit->record->id, graph->function.ident,
                                                      graph->function.cfg_checksum, kind});
}

static void read_witnesses(struct unit *unit) {
    const struct tally_values *bytes =
        tally_find(unit->tally, (struct tally_key){unit->record->id, 0, 0, TALLY_WITNESSES});
    for (size_t i = 0; i < unit->record->witness_count; i++) {
        const struct record_witness *witness = &unit->record->witnesses[i];
        struct line *line =
            line_at(unit, (struct position){unit->file_numbers[witness->file], witness->line});
        line->is_witnessed = true;
        line->is_reached |= bytes && witness->index < bytes->count && bytes->values[witness->index];
    }
}

// In hit mode, a line with no witness is a cleanup that cannot run, or what -g left of a
// declaration. Only a count could speak for it, and counts can lie.
static bool is_reported(const struct unit *unit, struct position position) {
    if (!unit->record->witness_count)
        return is_selected(unit, position);
    return map_get(&unit->lines, &position, sizeof position) != NULL;
}

static uint64_t believed(const struct line *line, uint64_t count) {
    return line->is_witnessed && !line->is_reached ? 0 : count;
}

static struct position start_of(const struct gcov_graph *graph) {
    return (struct position){graph->file, graph->function.first_line};
}

// gcov leaves out the functions that the compiler made, even those that hold the user's code: the
// bodies of coroutines and of OpenMP regions. The plugin lists those.
static bool is_counted(const struct unit *unit, const struct gcov_graph *graph) {
    return !graph->function.artificial || map_get_text(&unit->functions, graph->function.name);
}

static void find_shares(struct unit *unit) {
    struct map starts = {0}; // from a position to the last function that starts there
    bool *has_group = xcalloc(unit->graphs.count, sizeof *has_group);
    ARRAY_EACH (graph, &unit->graphs) {
        if (graph->function.artificial)
            continue;
        struct position start = start_of(graph);
        struct gcov_graph **other = (struct gcov_graph **)map_place(&starts, &start, sizeof start);
        if (*other)
            has_group[*other - unit->graphs.items] = has_group[graph - unit->graphs.items] = true;
        *other = graph;
    }
    for (size_t i = 0; i < unit->graphs.count; i++) {
        const struct gcov_graph *graph = &unit->graphs.items[i];
        if (!is_counted(unit, graph))
            continue;
        ARRAY_EACH (place, &graph->places) {
            struct position position = {place->file, place->line};
            bool is_own = place->file == graph->file && place->line >= graph->function.first_line &&
                          place->line <= graph->function.last_line;
            size_t group = graph->function.artificial ? SIZE_MAX
                           : has_group[i] && is_own   ? i + 1
                                                      : 0;
            if (is_reported(unit, position))
                ARRAY_ADD(&unit->shares, {position, group, graph, place->block, place->owns_block});
        }
    }
    free(has_group);
    map_free(&starts, NULL);
}

static int compare_shares(const void *left, const void *right) {
    const struct share *a = left, *b = right;
    int order = compare_positions(a, b);
    order = order ? order : ORDER(a->group, b->group);
    order = order ? order : ORDER(a->graph, b->graph);
    return order ? order : ORDER(a->block, b->block);
}

// Numbers the outcomes of one function on one line, so that its instances and copies add up.
struct outcomes {
    const struct line *line;
    struct covered_file *file;
    uint32_t branches, decisions;
};

static void add_branches(struct outcomes *outcomes, const struct share *share) {
    const struct gcov_block *block = &share->graph->blocks[share->block];
    const struct gcov_arc *arcs = share->graph->arcs.items;
    uint32_t end = block->first_out + block->out_count, real_count = 0, index = 0;
    for (uint32_t i = block->first_out; i < end; i++)
        real_count += !(arcs[i].flags & GCNO_ARC_FAKE);
    if (real_count < 2)
        return;
    for (uint32_t i = block->first_out; i < end; i++)
        if (!(arcs[i].flags & GCNO_ARC_FAKE))
            ARRAY_ADD(&outcomes->file->outcomes,
                      {OUTCOME_BRANCH, share->position.line, outcomes->branches, index++,
                       believed(outcomes->line, not_negative(arcs[i].count))});
    outcomes->branches++;
}

// A decision has two counters: the sets of its terms that decided it when true, and when false.
static void add_conditions(const struct unit *unit, struct outcomes *outcomes,
                           const struct share *share) {
    for (size_t i = 0; i < share->graph->decisions.count; i++) {
        const struct gcov_decision *decision = &share->graph->decisions.items[i];
        if (decision->block != share->block)
            continue;
        const struct tally_values *sets = counters_of(unit, share->graph, GCDA_CONDITIONS);
        for (uint32_t index = 0; index < decision->term_count * 2; index++) {
            size_t set = i * 2 + index % 2;
            bool is_shown = sets && set < sets->count && sets->values[set] >> index / 2 & 1;
            ARRAY_ADD(&outcomes->file->outcomes, {OUTCOME_CONDITION, share->position.line,
                                                  outcomes->decisions, index, is_shown});
        }
        outcomes->decisions++;
    }
}

// As gcov does: by flow if the line owns any block, or else as the sum of the blocks that touch it.
static uint64_t count_group(struct unit *unit, const struct share *first, const struct share *end) {
    struct outcomes outcomes = {line_at(unit, first->position), file_at(unit, first->position), 0,
                                0};
    ARRAY(uint32_t) owned = {0};
    int64_t by_flow = 0, by_sum = 0;
    bool owns_any = false;
    for (const struct share *share = first; share < end; share++) {
        by_sum = gcov_sum(by_sum, share->graph->blocks[share->block].count);
        if (share->owns_block) {
            owns_any = true;
            ARRAY_ADD(&owned, share->block);
            add_branches(&outcomes, share);
            add_conditions(unit, &outcomes, share);
        }
        if (owned.count && (share + 1 == end || share[1].graph != share->graph)) {
            by_flow = gcov_sum(by_flow, gcov_line_count(share->graph, owned.items, owned.count));
            owned.count = outcomes.branches = outcomes.decisions = 0;
        }
    }
    ARRAY_FREE(&owned);
    return not_negative(owns_any ? by_flow : by_sum);
}

static void count_lines(struct unit *unit) {
    ARRAY_SORT(&unit->shares, compare_shares);
    const struct share *shares = unit->shares.items;
    for (size_t first = 0, end = 0; first < unit->shares.count; first = end) {
        while (end < unit->shares.count && shares[end].group == shares[first].group &&
               compare_positions(&shares[end], &shares[first]) == 0)
            end++;
        // A function that the compiler made only adds the lines that gcov lacks.
        if (shares[first].group == SIZE_MAX && first &&
            compare_positions(&shares[first - 1], &shares[first]) == 0)
            continue;
        uint64_t count = count_group(unit, &shares[first], &shares[end]);
        struct line *line = line_at(unit, shares[first].position);
        line->count = line->count + count < count ? UINT64_MAX : line->count + count;
    }
    ARRAY_EACH (entry, &unit->lines) {
        struct line *line = entry->value;
        line->count = believed(line, line->count ? line->count : line->is_reached);
        ARRAY_ADD(&file_at(unit, line->position)->lines, {line->position.line, line->count});
    }
}

// A function that was inlined early has no graph.
static void add_witnessed_function(struct unit *unit, const struct record_function *function,
                                   const struct gcov_graph *graph) {
    bool is_entered = function_was_entered(unit->record, function, unit->tally);
    uint64_t count = graph && graph->blocks ? not_negative(graph->blocks[0].count) : 0;
    if (function->key)
        ARRAY_ADD(&file_at(unit, (struct position){function->file, 0})->functions,
                  {function->name, function->first_line, function->last_line,
                   !is_entered ? 0
                   : count     ? count
                               : 1});
}

static void add_function(struct unit *unit, const struct record_function *function,
                         const struct gcov_graph *graph, bool shares_line) {
    struct position start = {unit->file_numbers[function->file], function->first_line};
    if (unit->record->facts.size) {
        add_witnessed_function(unit, function, graph);
        return;
    }
    const struct line *line = map_get(&unit->lines, &start, sizeof start);
    bool is_witnessed = line && line->is_witnessed;
    if (graph ? graph->function.artificial : !is_witnessed)
        return;
    uint64_t count = graph ? not_negative(graph->blocks[0].count) : 0;
    if (is_witnessed)
        count = believed(line, count || (shares_line && graph) ? count : line->count);
    ARRAY_ADD(&file_at(unit, start)->functions,
              {function->name, function->first_line, function->last_line, count});
}

static void add_functions(struct unit *unit) {
    struct map graphs = {0}, starts = {0}; // the second maps a position to how many start there
    ARRAY_EACH (graph, &unit->graphs) {
        struct position start = start_of(graph);
        void **number = map_place(&starts, &start, sizeof start);
        *number = (void *)((uintptr_t)*number + !graph->function.artificial);
        *map_place_text(&graphs, graph->function.name) = graph;
    }
    ARRAY_EACH (entry, &unit->functions) {
        const struct gcov_graph *graph = map_get_text(&graphs, entry->key);
        struct position start = graph ? start_of(graph) : (struct position){0};
        add_function(unit, entry->value, graph,
                     (uintptr_t)map_get(&starts, &start, sizeof start) > 1);
    }
    map_free(&graphs, NULL);
    map_free(&starts, NULL);
}

static bool evaluate_unit(struct unit *unit, struct error *error) {
    if (!gcov_graphs_read(unit->record, &unit->graphs, error))
        return false;
    index_record(unit);
    ARRAY_EACH (graph, &unit->graphs)
        if (is_counted(unit, graph) &&
            !gcov_graph_solve(graph, counters_of(unit, graph, GCDA_ARCS)))
            return fail(error, STATUS_DATA,
                        "the counts of %s do not fit its graph in %s\nbuild and run it again",
                        graph->function.name, unit->record->source);
    read_witnesses(unit);
    find_shares(unit);
    count_lines(unit);
    add_functions(unit);
    return true;
}

bool gcov_evaluate(const struct record *units, size_t unit_count, const struct tally *tally,
                   struct coverage *coverage, struct error *error) {
    bool is_fine = true;
    for (size_t i = 0; i < unit_count && is_fine; i++) {
        if (!equal(units[i].family, "gcc") || !units[i].notes.size)
            continue;
        struct unit unit = {.record = &units[i], .tally = tally, .coverage = coverage};
        is_fine = evaluate_unit(&unit, error);
        free(unit.file_numbers);
        ARRAY_FREE(&unit.selected);
        map_free(&unit.functions, NULL);
        map_free(&unit.lines, free);
        gcov_graphs_free(&unit.graphs);
        ARRAY_FREE(&unit.shares);
    }
    return is_fine;
}
