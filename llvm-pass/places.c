// From debug locations and the views of the mapping to the places and frames of facts.
#include "format/hash.h"
#include "llvm-pass/witness.h"

#include <llvm/Config/llvm-config.h>

struct position position_of(struct unit *unit, LLVMValueRef instruction) {
    uint32_t line = LLVMGetDebugLocLine(instruction);
    struct source *source = line ? sources_find_location(&unit->sources, instruction) : NULL;
    uint32_t column = LLVMIsAInstruction(instruction) ? LLVMGetDebugLocColumn(instruction) : 0;
    source_place place = place_at(line, column);
    // Since clang 22 the code of a macro's argument lies in the argument. The facts of one use are
    // told apart by their order, so all must have one place.
    if (LLVM_VERSION_MAJOR >= 22 && source && column)
        place = named_macros_use_around(unit, source, place);
    return (struct position){source, place};
}

uint32_t add_fact(struct study *study, struct fact fact, struct position position) {
    struct unit *unit = study->unit;
    if (!position.source->fact_file) {
        *APPEND(unit->fact_files, unit->fact_file_count) = position.source;
        position.source->fact_file = unit->fact_file_count;
    }
    fact.file = position.source->fact_file - 1;
    fact.line = place_line(position.place);
    // Columns mean nothing in text that #line says is from another file.
    if (fact.kind != FACT_SKIPPED && !source_claims_to_be(study->function->source, position.source))
        fact.column = (uint32_t)position.place;
    return plan_add_fact(&unit->plan, study->number, fact);
}

struct position outermost_use(const struct study *study, const struct region *region) {
    const struct mapping *mapping = &study->function->mapping;
    while (study->frames[region->view] && mapping->views[region->view].site != MAPPING_NONE)
        region = &mapping->regions[mapping->views[region->view].site];
    return study->made_at.source ? study->made_at : position_in(study, region->view, region->start);
}

// 1 if only the text was looked at, and showed no statement.
enum { USE_IS_PLAIN = 1, USE_IS_VAGUE };

static const void *key_of(struct position position) {
    return (const void *)(uintptr_t)(hash_word((uintptr_t)position.source, position.place) | 1);
}

// The report finds the frames of these macros by their names.
static bool names_selected_macro(struct study *study, struct position position, bool is_macro) {
    struct macro_search search = {0};
    bool leads =
        named_macros_search(study->unit, position.source, position.place, is_macro, &search);
    for (size_t i = 0; leads && i < search.count; i++) {
        const struct named_macro *macro = search.found[i];
        if (value_map_get(&study->named_macros, macro) != ABSENT)
            continue;
        value_map_put(&study->named_macros, macro, 0);
        add_fact(study,
                 (struct fact){.kind = FACT_DEFINITION,
                               FACT_VAGUE | (macro->is_selected ? FACT_SELECTED : 0)},
                 (struct position){macro->source, place_at(macro->first_line, 1)});
    }
    free(search.found);
    return leads;
}

static bool judge_use(struct study *study, struct position position, bool is_macro) {
    ptrdiff_t known = value_map_get(&study->vague_uses, key_of(position));
    if (known == ABSENT) {
        known = names_selected_macro(study, position, is_macro) ||
                        source_call_has_statement(position.source, position.place)
                    ? USE_IS_VAGUE
                    : USE_IS_PLAIN;
        value_map_put(&study->vague_uses, key_of(position), known);
    }
    return known == USE_IS_VAGUE;
}

bool is_vague_use(struct study *study, struct position position) {
    return judge_use(study, position, false);
}

static bool is_selected_view(const struct study *study, uint32_t number) {
    const struct view *view = &study->function->mapping.views[number];
    return choose_lines(study->unit, study->unit->mapped_files[view->file], view->first_line,
                        view->last_line);
}

static void add_frame(struct study *study, uint32_t number) {
    const struct mapping *mapping = &study->function->mapping;
    const struct view *view = &mapping->views[number];
    const struct region *site = view->site == MAPPING_NONE ? NULL : &mapping->regions[view->site];
    if (study->frames[number] != NO_FRAME || !view->first_line)
        return;
    if (site)
        add_frame(study, site->view);
    if (site && study->frames[site->view] == NO_FRAME)
        return;
    add_fact(study,
             (struct fact){.kind = FACT_EXPANSION, .frame = site ? study->frames[site->view] : 0},
             site ? position_in(study, site->view, site->start) : study->made_at);
    study->frames[number] = ++study->unit->frame_count;
    add_fact(study,
             (struct fact){.kind = FACT_DEFINITION,
                           is_selected_view(study, number) ? FACT_SELECTED : 0,
                           study->frames[number]},
             position_in(study, number, place_at(view->first_line, 1)));
}

// A use has frames for all of its views, or for none.
static void add_frames(struct study *study) {
    const struct mapping *mapping = &study->function->mapping;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < mapping->view_count; i++) {
            const struct view *view = &mapping->views[i];
            if (!study->frames[i] || !view->region_count || (view->site == MAPPING_NONE && i))
                continue;
            struct position use = outermost_use(study, &mapping->regions[view->first_region]);
            if (!pass && !judge_use(study, use, true) && view->first_line &&
                is_selected_view(study, i))
                value_map_put(&study->vague_uses, key_of(use), USE_IS_VAGUE);
            if (pass && is_vague_use(study, use))
                add_frame(study, i);
        }
    }
}

// What an #elif ends goes on to the start of the next line.
static uint32_t last_line_of(const struct region *region) {
    return place_line(region->end) - ((uint32_t)region->end == 1);
}

// The mapping says nothing of the lines before its first region.
static void add_skipped_lines(struct study *study, struct position name) {
    const struct function *function = study->function;
    if (place_line(name.place) + 1 < function->first_line)
        add_fact(study, (struct fact){.kind = FACT_SKIPPED, .column = function->first_line - 1},
                 (struct position){function->source, place_at(place_line(name.place) + 1, 0)});
    for (size_t i = 0; i < function->mapping.views[0].region_count; i++) {
        const struct region *region = &function->mapping.regions[i];
        if (region->kind == REGION_SKIPPED &&
            place_line(region->end) > place_line(region->start) + 1)
            add_fact(study, (struct fact){.kind = FACT_SKIPPED, .column = last_line_of(region)},
                     position_in(study, 0, region->start));
    }
}

static struct position last_token(const struct study *study) {
    const struct mapping *mapping = &study->function->mapping;
    source_place end = 1;
    for (size_t i = 0; i < mapping->views[0].region_count; i++)
        if (mapping->regions[i].kind <= REGION_EXPANSION && mapping->regions[i].end > end)
            end = mapping->regions[i].end;
    return position_in(study, 0, end - 1);
}

static struct position first_position(struct study *study) {
    EACH_INSTRUCTION (instruction, study->function->code)
        if (LLVMGetDebugLocLine(instruction))
            return position_of(study->unit, instruction);
    return position_of(study->unit, study->function->code);
}

static void add_entry(struct study *study, struct fact fact, struct position position,
                      uint32_t stretch) {
    plan_prove(&study->unit->plan, add_fact(study, fact, position), 0, stretch);
}

void places_begin(struct study *study, uint32_t entry_stretch, bool is_part) {
    const struct function *function = study->function;
    size_t view_count = function->mapping.view_count;
    study->frames = allocate_zeros(view_count, sizeof *study->frames);
    struct position name = position_of(study->unit, function->code);
    if (!name.source)
        name = (struct position){function->source, place_at(function->first_line, 0)};
    bool is_abroad = source_claims_to_be(function->source, name.source);
    bool is_written = !function->holds_initializers;
    // The mapping of a function that a macro makes lies in the definition, and so above its name.
    bool is_made =
        !view_count || (!is_abroad && (strcmp(name.source->path, function->source->path) != 0 ||
                                       place_line(name.place) > function->last_line));
    for (uint32_t i = 0; i < view_count; i++)
        study->frames[i] = i || is_made ? NO_FRAME : 0;
    if (is_written && is_made)
        study->made_at = first_position(study).source ? first_position(study) : name;

    struct fact entry = {.kind = FACT_ENTRY, is_written ? FACT_IS_WRITTEN : 0};
    bool is_own_text = is_written && !study->made_at.source && !is_abroad;
    if (!is_part) {
        struct fact first = entry;
        first.flags |=
            (study->made_at.source ? FACT_VAGUE : 0) | (is_own_text ? FACT_LISTS_SKIPPED : 0);
        add_entry(study, first,
                  study->made_at.source ? study->made_at
                  : is_own_text         ? last_token(study)
                                        : name,
                  entry_stretch);
        if (is_written)
            add_entry(study, (struct fact){.kind = FACT_REACH, FACT_IS_START}, name, entry_stretch);
        if (is_own_text)
            add_skipped_lines(study, name);
    }
    add_frames(study);
    if (!is_part && view_count && study->frames[0] && study->frames[0] != NO_FRAME) {
        entry.frame = study->frames[0];
        add_entry(study, entry, last_token(study), entry_stretch);
    }
}
