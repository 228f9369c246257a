// Hit mode: for each line of each region, finds the run that executes if and only if control gets
// there, and makes that run leave a trace.
//
// The runs with the region's flow are those that execute with it as long as every call returns.
// Which of them belongs to a line is a matter of where their code is. A counter that only one run
// increments is trace enough; other runs set a witness byte.
#include "format/descriptor.h"
#include "format/search.h"
#include "llvm-pass/fresh_lines.h"
#include "llvm-pass/runs.h"

struct planner {
    struct unit *unit;
    struct function *function;
    struct runs runs;
    struct value_map first_run;   // for each flow
    int32_t *next_run;            // with the same flow
    struct note note;             // that is being added
    const struct region **owners; // the innermost region around each point
    struct term_values flows;     // of the mapping's terms
    bool *fresh;                  // for each line of the view that is being planned
};

// What is known of one line of a region.
struct line_runs {
    int32_t earliest, latest; // of the runs with the region's flow that have code there
    int32_t own;              // the earliest other run with a statement of the region's own there
    bool works;               // a run with the region's flow has a statement there
};

static int32_t earlier(int32_t a, int32_t b) {
    return a == ABSENT || (b != ABSENT && b < a) ? b : a;
}

static int32_t first_run_with(const struct planner *planner, uint64_t flow) {
    return flow ? (int32_t)value_map_get(&planner->first_run, (const void *)(uintptr_t)flow)
                : ABSENT;
}

static size_t first_point_from(const struct runs *runs, source_place place) {
    return COUNT_LEADING(point, runs->points, runs->point_count, point->place < place);
}

static void index_runs(struct planner *planner) {
    const struct runs *runs = &planner->runs;
    planner->next_run = allocate_zeros(runs->count, sizeof *planner->next_run);
    for (size_t i = runs->count; i-- > 0;) {
        uint64_t flow = runs->items[i].flow;
        planner->next_run[i] = first_run_with(planner, flow);
        if (flow)
            value_map_put(&planner->first_run, (const void *)(uintptr_t)flow, i);
    }
    const struct mapping *mapping = &planner->function->mapping;
    planner->owners = allocate_zeros(runs->point_count, sizeof *planner->owners);
    for (size_t i = 0; i < mapping->views[0].region_count; i++) {
        const struct region *region = &mapping->regions[i];
        for (size_t point = first_point_from(runs, region->start);
             region_covers_lines(region) && point < runs->point_count &&
             runs->points[point].place < region->end;
             point++) {
            const struct region **owner = &planner->owners[point];
            if (!*owner || region->start > (*owner)->start || region->end < (*owner)->end)
                *owner = region;
        }
    }
}

// The run that follows once the call at the end of this one has returned, or else this one.
static int32_t run_after(const struct planner *planner, int32_t run) {
    int32_t next = planner->next_run[run];
    return planner->runs.items[run].ends_in_call && next != ABSENT ? next : run;
}

// For a stretch with no code of its own: the next run with that flow, or else the one before.
static int32_t nearest_run(const struct planner *planner, uint64_t flow, source_place place) {
    const struct runs *runs = &planner->runs;
    int32_t first = first_run_with(planner, flow), found = ABSENT;
    if (first == ABSENT || planner->next_run[first] == ABSENT)
        return first;
    size_t split = first_point_from(runs, place);
    for (size_t i = split; i < runs->point_count; i++) {
        if (found != ABSENT &&
            place_line(runs->points[i].place) > place_line(runs->points[i - 1].place))
            break;
        if (runs->items[runs->points[i].run].flow == flow)
            found = earlier(found, (int32_t)runs->points[i].run);
    }
    for (size_t i = split; found == ABSENT && i-- > 0;)
        if (runs->items[runs->points[i].run].flow == flow)
            found = run_after(planner, (int32_t)runs->points[i].run);
    return found == ABSENT ? first : found;
}

static void add_proof(size_t run_number, void *context) {
    struct planner *planner = context;
    struct run *run = &planner->runs.items[run_number];
    if (run->counter == ABSENT && run->witness == ABSENT) {
        run->witness = (int32_t)planner->unit->witness_count;
        // The other arm of a ?: sets the next byte, which nothing reads.
        planner->unit->witness_count += run->step ? 2 : 1;
    }
    planner->note.kind = run->counter == ABSENT ? NOTE_WITNESS : NOTE_COUNTER;
    planner->note.value = run->counter == ABSENT ? run->witness : run->counter;
    *APPEND(planner->function->notes, planner->function->note_count) = planner->note;
}

static void add_note(struct planner *planner, const struct region *region, uint32_t line,
                     int32_t run) {
    struct function *function = planner->function;
    planner->note = (struct note){0, NOTE_NEVER, region - function->mapping.regions, line, 0};
    if (run == ABSENT)
        *APPEND(function->notes, function->note_count) = planner->note;
    else
        runs_visit_stand_ins(&planner->runs, run, add_proof, planner);
}

static struct line_runs *survey(const struct planner *planner, const struct region *region,
                                uint64_t flow, size_t line_count) {
    const struct runs *runs = &planner->runs;
    struct line_runs *lines = allocate_zeros(line_count, sizeof *lines);
    for (size_t i = 0; i < line_count; i++)
        lines[i] = (struct line_runs){ABSENT, ABSENT, ABSENT, false};
    for (size_t i = first_point_from(runs, region->start);
         i < runs->point_count && runs->points[i].place < region->end; i++) {
        const struct point *point = &runs->points[i];
        struct line_runs *line = &lines[place_line(point->place) - place_line(region->start)];
        int32_t run = (int32_t)point->run;
        if (runs->items[run].flow == flow) {
            line->earliest = earlier(line->earliest, run);
            line->latest = run > line->latest ? run : line->latest;
            line->works |= point->solid;
        } else if (point->solid && planner->owners[i] == region && region->kind == REGION_CODE) {
            // clang's sum is wrong here, as after a setjmp or a call that it knows cannot return.
            line->own = earlier(line->own, run);
        }
    }
    return lines;
}

// The closing brace of a function is reached by returning.
static bool note_returns(struct planner *planner, const struct region *region, uint32_t line) {
    bool found = false;
    for (size_t i = 0; i < planner->runs.count; i++) {
        if (planner->runs.items[i].returns) {
            add_note(planner, region, line, (int32_t)i);
            found = true;
        }
    }
    return found;
}

static bool is_body(const struct function *function, const struct region *region) {
    return region->kind == REGION_CODE && region->count == TERM_COUNTER &&
           place_line(region->end) == function->last_line &&
           source_character(function->source, region->start) == '{';
}

// On the same line, or ABSENT.
static int32_t first_statement_after(const struct runs *runs, source_place place) {
    int32_t found = ABSENT;
    for (size_t i = first_point_from(runs, place);
         i < runs->point_count && place_line(runs->points[i].place) == place_line(place); i++)
        if (runs->points[i].solid)
            found = earlier(found, (int32_t)runs->points[i].run);
    return found;
}

// In `a ? b : c` or `if (a) b; else c;` on one line, control has reached the line once it gets to
// a. Returns the run of such an earlier statement, or ABSENT.
static int32_t run_earlier_on_line(const struct planner *planner, const struct region *region) {
    const struct runs *runs = &planner->runs;
    uint32_t line = place_line(region->start);
    size_t first = first_point_from(runs, place_at(line, 0));
    int32_t found = ABSENT;
    for (size_t i = first; i < runs->point_count && runs->points[i].place < region->start; i++)
        if (runs->points[i].solid)
            found = earlier(found, (int32_t)runs->points[i].run);
    return found;
}

// Whether the region leaves this line of its own to the regions that begin there.
static bool yields_line(const struct planner *planner, const struct region *region, uint32_t line) {
    const struct view *view = &planner->function->mapping.views[region->view];
    return region->kind != REGION_EXPANSION && line > place_line(region->start) &&
           line > view->first_line && line <= view->last_line &&
           planner->fresh[line - view->first_line];
}

// A `catch (...)` whose brace is on the next line lies in no region of the handler, yet is reached
// only with it. Returns the handler's first run, or ABSENT for any other line.
static int32_t handler_at(const struct planner *planner, uint32_t line) {
    const struct mapping *mapping = &planner->function->mapping;
    if (!starts_handler(planner->function->source, line))
        return ABSENT;
    for (size_t i = 0; i < mapping->views[0].region_count; i++) {
        const struct region *region = &mapping->regions[i];
        if (region->kind == REGION_CODE && place_line(region->start) == line + 1)
            return first_run_with(planner, term_value(&planner->flows, region->count));
    }
    return ABSENT;
}

static void plan_lines(struct planner *planner, const struct region *region, uint64_t flow) {
    uint32_t first_line = place_line(region->start);
    size_t line_count = place_line(region->end) - first_line + 1;
    struct line_runs *lines = survey(planner, region, flow, line_count);
    // A line is reached with the first run that has code on it or further down.
    int32_t *chosen = allocate_zeros(line_count, sizeof *chosen), below = ABSENT, last = ABSENT;
    for (size_t i = line_count; i-- > 0;) {
        const struct line_runs *line = &lines[i];
        if (last == ABSENT)
            last = line->latest == ABSENT ? line->own : line->latest;
        if (line->earliest == ABSENT && line->own != ABSENT)
            below = line->own;
        else if (line->earliest != ABSENT)
            below = below != ABSENT && planner->runs.items[below].flow == flow
                        ? earlier(below, line->earliest)
                        : line->earliest;
        chosen[i] = below;
    }
    int32_t rest =
        last == ABSENT ? nearest_run(planner, flow, region->start) : run_after(planner, last);
    if (rest == ABSENT && flow && region->kind == REGION_GAP)
        rest = first_statement_after(&planner->runs, region->end);
    // With no run to go by, the ordinary count stands.
    // A gap counts only for the lines that it runs into.
    size_t first = region->kind == REGION_GAP;
    for (size_t i = first; i < line_count && (rest != ABSENT || !flow); i++) {
        bool closes =
            i && i + 1 == line_count && chosen[i] == ABSENT && is_body(planner->function, region);
        if (closes && note_returns(planner, region, first_line + i))
            break;
        if (!flow)
            chosen[i] = lines[i].own;
        else if (chosen[i] == ABSENT)
            chosen[i] = rest;
        int32_t before = i == 0 && flow ? run_earlier_on_line(planner, region) : ABSENT;
        if (before != ABSENT && before < chosen[i] &&
            runs_dominates(&planner->runs, before, chosen[i]))
            chosen[i] = before;
        if (!lines[i].works && lines[i].own == ABSENT &&
            yields_line(planner, region, first_line + i))
            chosen[i] = ABSENT;
        int32_t handler = i ? handler_at(planner, first_line + i) : ABSENT;
        if (handler != ABSENT)
            chosen[i] = handler;
        if (i == first || chosen[i] != chosen[i - 1])
            add_note(planner, region, first_line + i, chosen[i]);
    }
    free(chosen);
    free(lines);
}

static bool is_reported(const struct function *function, const struct view *view) {
    for (size_t i = 0; i < function->note_count && function->notes[i].kind <= NOTE_HIDE; i++)
        if (function->notes[i].kind == NOTE_SHOW && function->notes[i].subject == view->file &&
            function->notes[i].line == view->first_line)
            return true;
    return view->file == function->mapping.views[0].file &&
           view->first_line <= function->last_line && view->last_line >= function->first_line;
}

// All the code of a macro is at the place where it is expanded, so its lines share a run.
static void plan_expanded(struct planner *planner, const struct region *region) {
    const struct mapping *mapping = &planner->function->mapping;
    const struct view *view = &mapping->views[region->view];
    if (region->kind == REGION_GAP && place_line(region->start) == place_line(region->end))
        return;
    const struct region *site = mapping_site(mapping, region);
    const struct region *whole = &mapping->regions[view->first_region];
    // The arms of a ?: need no witnesses of their own to tell whether the line was reached.
    bool on_first_line = whole->kind == REGION_CODE && region->start > whole->start &&
                         region->end <= whole->end &&
                         place_line(region->end) == place_line(whole->start);
    uint64_t flow = term_value(&planner->flows, on_first_line ? whole->count : region->count);
    int32_t run = nearest_run(planner, flow, site->view == 0 ? site->start : 0);
    if (run == ABSENT && flow)
        return;
    uint32_t first = place_line(region->start);
    for (uint32_t line = first; line <= place_line(region->end); line++) {
        bool yields = yields_line(planner, region, line);
        if (line == first || yields != yields_line(planner, region, line - 1))
            add_note(planner, region, line, yields ? ABSENT : run);
    }
}

// After `do { ... break; ... } while (0);` clang gives the gap a count of 0, and starts no region
// for the next statement. Returns the region that goes on after such a gap, or else NULL.
static const struct region *resumed_after(const struct mapping *mapping, const struct region *gap) {
    const struct view *view = &mapping->views[gap->view];
    const struct region *around = NULL;
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = &mapping->regions[view->first_region + i];
        if (region->kind > REGION_EXPANSION || region->start > gap->end || region->end < gap->end)
            continue;
        if (region->start > gap->start)
            return NULL;
        if (!around || region->start > around->start || region->end < around->end)
            around = region;
    }
    return around;
}

static bool plan_false_gap(struct planner *planner, const struct region *region) {
    // The gap that is a switch's body is rightly 0.
    if (region->kind != REGION_GAP || region->count != TERM_ZERO ||
        source_character(planner->function->source, region->start) == '{')
        return false;
    const struct region *around = resumed_after(&planner->function->mapping, region);
    int32_t run = around ? first_statement_after(&planner->runs, region->end) : ABSENT;
    if (around && run == ABSENT)
        run = nearest_run(planner, term_value(&planner->flows, around->count), region->end);
    if (run != ABSENT)
        add_note(planner, region, place_line(region->start), run);
    return run != ABSENT;
}

static void plan_view(struct planner *planner, const struct view *view) {
    const struct mapping *mapping = &planner->function->mapping;
    planner->fresh = find_fresh_lines(planner->unit, mapping, view);
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = &mapping->regions[view->first_region + i];
        if (!region_covers_lines(region) || region->kind == REGION_SKIPPED)
            continue;
        if (region->view != 0)
            plan_expanded(planner, region);
        else if (!plan_false_gap(planner, region))
            plan_lines(planner, region, term_value(&planner->flows, region->count));
    }
    free(planner->fresh);
}

static void plan_function(struct planner *planner) {
    const struct mapping *mapping = &planner->function->mapping;
    index_runs(planner);
    planner->flows =
        mapping_evaluate(mapping, planner->runs.counter_flows, planner->runs.counter_count);
    for (size_t i = 0; i < mapping->view_count; i++)
        if (i == 0 || is_reported(planner->function, &mapping->views[i]))
            plan_view(planner, &mapping->views[i]);
    free(planner->flows.operands);
    free(planner->next_run);
    free(planner->owners);
    value_map_free(&planner->first_run);
}

static void set_witness(const struct unit *unit, LLVMBuilderRef builder, const struct run *run) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetModuleContext(unit->module));
    LLVMValueRef address = byte_address(unit->witnesses, run->witness), step = run->step;
    LLVMPositionBuilderBefore(builder, run->first);
    if (step)
        address = LLVMBuildGEP2(builder, byte, address, &step, 1, "");
    LLVMSetVolatile(LLVMBuildStore(builder, LLVMConstInt(byte, 1, false), address), true);
}

char *witness_insert(struct unit *unit) {
    struct run *witnessed = NULL;
    size_t count = 0;
    for (size_t i = 0; i < unit->function_count; i++) {
        struct function *function = &unit->functions[i];
        if (!is_selected(function) || !function->code || !function->mapping.view_count)
            continue;
        if (!LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu"))
            return select_format(
                "mode=hit needs line numbers: add -g, or -Rpass=profctl-locations, "
                "which changes nothing else");
        struct planner planner = {unit, function, .runs = runs_find(unit, function)};
        plan_function(&planner);
        for (size_t run = 0; run < planner.runs.count; run++)
            if (planner.runs.items[run].witness != ABSENT)
                *APPEND(witnessed, count) = planner.runs.items[run];
        runs_free(&planner.runs);
    }
    if (!count)
        return NULL;
    // Whole counters, as the profile formats expect of that section.
    unit->witnesses = add_byte_array(unit->module, "__profctl_witnesses",
                                     (unit->witness_count + 7) & ~7U, LLVM_COUNTER_SECTION, 8);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(unit->module));
    for (size_t i = 0; i < count; i++)
        set_witness(unit, builder, &witnessed[i]);
    LLVMDisposeBuilder(builder);
    free(witnessed);
    return NULL;
}
