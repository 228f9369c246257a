#include "gcc-plugin/places.h"

namespace profctl {

plan unit_plan;

static std::vector<location_t> line_starts; // the first token of each line that was not skipped
static void (*front_end_line_change)(cpp_reader *, const cpp_token *, int);

static void note_line(cpp_reader *reader, const cpp_token *token, int in_arguments) {
    line_starts.push_back(get_pure_location(token->src_loc));
    if (front_end_line_change)
        front_end_line_change(reader, token, in_arguments);
}

static bool is_c_family() {
    return &parse_in && parse_in;
}

void watch_preprocessor() {
    if (!is_c_family())
        return;
    front_end_line_change = std::exchange(cpp_get_callbacks(parse_in)->line_change, note_line);
    cpp_get_options(parse_in)->track_macro_expansion = 2;
}

// Columns mean nothing in text that was preprocessed, or that #line says is from another file.
static bool has_columns(const Source *source) {
    static std::set<const Source *> entered;
    static size_t seen_maps;
    for (; seen_maps < LINEMAPS_ORDINARY_USED(line_table); seen_maps++) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, seen_maps);
        if (map->reason == LC_ENTER && ORDINARY_MAP_FILE_NAME(map))
            entered.insert(source_named(ORDINARY_MAP_FILE_NAME(map)));
    }
    return is_c_family() && !cpp_get_options(parse_in)->preprocessed && entered.count(source);
}

bool is_selected_outside_functions(Range lines) {
    if (!lines.source || !lines.source->may_be_selected)
        return false;
    list_function query = {
        "",          nullptr,   lines.source->spelling.c_str(), lines.source->path.c_str(),
        lines.first, lines.last};
    return settings_select_lines(&user, query, lines.source == source_named(main_input_filename));
}

// Null unless the location is that of a token which came out of a macro.
static const line_map_macro *expansion_of(location_t location) {
    location = LOCATION_LOCUS(location);
    return linemap_location_from_macro_expansion_p(line_table, location)
               ? linemap_check_macro(linemap_lookup(line_table, location))
               : nullptr;
}

location_t outermost_site(location_t location) {
    return get_pure_location(
        linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr));
}

// Each token of an expansion has two locations: where it was spelled, and where it or its parameter
// stands in the definition.
static location_t in_definition(const line_map_macro *map, size_t token) {
    return get_pure_location(map->macro_locations[2 * token + 1]);
}

static location_t first_in_definition(const line_map_macro *map) {
    for (size_t i = 0; i < map->n_tokens; i++)
        if (in_definition(map, i) > BUILTINS_LOCATION && !expansion_of(in_definition(map, i)))
            return in_definition(map, i);
    return UNKNOWN_LOCATION;
}

static bool is_selected_macro(const line_map_macro *map) {
    static std::map<location_t, bool> decisions;
    location_t first = first_in_definition(map);
    auto [decision, is_new] = decisions.emplace(first, false);
    Line start = is_new && (user.list || !in_system_header_at(first)) ? line_at(first) : Line{};
    if (!start.source || !start.source->may_be_selected || start.source->spelling[0] == '<')
        return decision->second;
    Range lines = {start.source, start.number, start.number};
    for (size_t i = 0; i < map->n_tokens; i++)
        if (Line line =
                expansion_of(in_definition(map, i)) ? Line{} : line_at(in_definition(map, i));
            line.source == start.source)
            lines.last = std::max(lines.last, line.number);
    return decision->second = is_selected_outside_functions(lines);
}

// From where the outermost macro was used to the first location of a selected one's expansion.
static const std::multimap<location_t, location_t> &selected_expansions() {
    static std::multimap<location_t, location_t> found;
    static size_t seen_maps;
    for (; seen_maps < LINEMAPS_MACRO_USED(line_table); seen_maps++) {
        const line_map_macro *map = LINEMAPS_MACRO_MAP_AT(line_table, seen_maps);
        if (map->n_tokens && is_selected_macro(map))
            found.emplace(outermost_site(MAP_START_LOCATION(map)), MAP_START_LOCATION(map));
    }
    return found;
}

static void extend_to_last_token(tree function, location_t *end) {
    walk_tree_without_duplicates(
        &DECL_SAVED_TREE(function),
        [](tree *slot, int *, void *data) -> tree {
            location_t location = outermost_site(get_finish(EXPR_LOCATION(*slot)));
            auto *end = static_cast<location_t *>(data);
            if (location > *end && line_at(location).source == line_at(*end).source)
                *end = location;
            return NULL_TREE;
        },
        end);
}

// Before GCC 14, a module does not say where its functions end. The result outlives their trees.
location_t guessed_end_of(tree function) {
    static std::map<unsigned, location_t> ends;
    const struct function *body = DECL_STRUCT_FUNCTION(function);
    location_t start = outermost_site(DECL_SOURCE_LOCATION(function));
    if (!flag_modules || DECL_LAMBDA_FUNCTION_P(function) || !body)
        return UNKNOWN_LOCATION;
    location_t stated = outermost_site(body->function_end_locus);
    if (stated > start && line_at(stated).source == line_at(start).source)
        return UNKNOWN_LOCATION;
    auto [end, is_new] = ends.emplace(DECL_UID(function), start);
    if (is_new)
        extend_to_last_token(function, &end->second);
    return end->second;
}

// A lambda in a template ends where it starts, as far as GCC says. Its code tells more.
location_t end_of(tree function) {
    if (location_t guess = guessed_end_of(function))
        return guess;
    const struct function *body = DECL_STRUCT_FUNCTION(function);
    location_t start = DECL_SOURCE_LOCATION(function);
    location_t end =
        body && body->function_end_locus > BUILTINS_LOCATION ? body->function_end_locus : start;
    if (DECL_LAMBDA_FUNCTION_P(function) && outermost_site(end) <= outermost_site(start) &&
        !expansion_of(start))
        extend_to_last_token(function, &(end = get_pure_location(start)));
    return end;
}

template <typename Visit> static void for_each_selected_expansion(tree function, Visit visit) {
    const auto &all = selected_expansions();
    location_t last = outermost_site(end_of(function));
    for (auto at = all.lower_bound(outermost_site(DECL_SOURCE_LOCATION(function)));
         at != all.end() && at->first <= last; ++at)
        visit(expansion_of(at->second));
}

bool expands_selected_macro(tree function) {
    bool found = !function && !selected_expansions().empty();
    if (function)
        for_each_selected_expansion(function, [&](const line_map_macro *) { found = true; });
    return found;
}

bool comes_from_selected_macro(location_t location) {
    const line_map_macro *map = expansion_of(location);
    if (!map)
        return false;
    size_t token = LOCATION_LOCUS(location) - MAP_START_LOCATION(map);
    return is_selected_macro(map) || comes_from_selected_macro(map->macro_locations[2 * token]) ||
           comes_from_selected_macro(expansion_point(map));
}

// `giver` is the expansion that wrote the argument which the token is in, if one did.
void Form::collect(location_t location, Place kind, const line_map_macro *giver,
                   std::vector<Place> &found) {
    const line_map_macro *map = expansion_of(location);
    if (!map) {
        if (LOCATION_LOCUS(location) > BUILTINS_LOCATION)
            found.push_back({0, get_pure_location(location), kind.is_written, kind.in_argument});
        return;
    }
    size_t token = LOCATION_LOCUS(location) - MAP_START_LOCATION(map);
    location_t spelled = map->macro_locations[2 * token];
    bool is_argument = get_pure_location(spelled) != in_definition(map, token);
    // An initializer has no range of text in which to look for its macros beforehand.
    if (!entries.empty() && is_selected_macro(map))
        frame_for(map);
    if (is_argument)
        collect(spelled, {0, 0, kind.is_written, true}, expansion_of(expansion_point(map)), found);
    if (auto frame = frames.find(MAP_START_LOCATION(map));
        frame != frames.end() && !expansion_of(in_definition(map, token)))
        found.push_back({frame->second, in_definition(map, token), kind.is_written && !is_argument,
                         map == giver});
    collect(expansion_point(map), {0, 0, false, kind.in_argument}, giver, found);
}

std::vector<Place> Form::places_of(location_t location) {
    std::vector<Place> all, found;
    collect(location, {0, 0, true, false}, nullptr, all);
    // The way through an argument may lead to the same use as the way through the macro.
    for (const Place &place : all) {
        auto same = std::find_if(found.begin(), found.end(), [&](const Place &other) {
            return other.frame == place.frame && other.location == place.location;
        });
        if (same == found.end())
            found.push_back(place);
        else
            *same = {place.frame, place.location, same->is_written && place.is_written,
                     same->in_argument && place.in_argument};
    }
    return found;
}

void Form::add_frames(location_t location) {
    if (!selected_expansions().empty())
        places_of(location);
}

uint32_t Form::add(fact_kind kind, uint32_t flags, const Place &place, const char *name) {
    expanded_location at = expand_location(place.location);
    const Source *source = source_named(at.file ? at.file : main_input_filename);
    fact added = {};
    added.kind = kind;
    added.flags = flags | (place.in_argument ? FACT_IN_ARGUMENT : 0);
    added.frame = place.frame;
    added.file = source->number;
    added.line = at.line;
    added.column = has_columns(source) ? at.column : 0;
    added.name = name;
    return plan_add_fact(&unit_plan, number, added);
}

uint32_t Form::frame_for(const line_map_macro *map) {
    if (auto known = frames.find(MAP_START_LOCATION(map)); known != frames.end())
        return known->second;
    Place site = {0, expansion_point(map), true, false};
    while (const line_map_macro *outer = expansion_of(site.location)) {
        size_t token = LOCATION_LOCUS(site.location) - MAP_START_LOCATION(outer);
        site.location = outer->macro_locations[2 * token];
        if (get_pure_location(site.location) == in_definition(outer, token)) {
            site.frame = frame_for(outer);
            break;
        }
    }
    uint32_t frame = frames.size() + 1;
    add(FACT_EXPANSION, 0, site);
    add(FACT_DEFINITION, is_selected_macro(map) ? FACT_SELECTED : 0,
        {frame, first_in_definition(map), true, false});
    return frames[MAP_START_LOCATION(map)] = frame;
}

// A precompiled header has left no trace of its lines.
void Form::add_skipped_lines(tree function) {
    location_t start = outermost_site(DECL_SOURCE_LOCATION(function)),
               end = outermost_site(end_of(function));
    Line seen = line_at(start);
    for (auto at = std::upper_bound(line_starts.begin(), line_starts.end(), start);
         at != line_starts.end() && *at <= end; ++at) {
        Line line = line_at(*at);
        unit_plan.facts[entries[0]].fact.flags |= FACT_LISTS_SKIPPED;
        if (line.source != seen.source)
            continue;
        if (line.number > seen.number + 3) { // or else there is no room for #if, code and #endif
            uint32_t number = add(FACT_SKIPPED, 0, {0, *at, true, false});
            unit_plan.facts[number].fact.line = seen.number + 1;
            unit_plan.facts[number].fact.column = line.number - 1;
        }
        seen = line;
    }
}

Form::Form(tree function, bool is_written) {
    static uint32_t count;
    number = count++;
    uint32_t flags = is_written ? FACT_IS_WRITTEN : 0;
    location_t end = is_c_family() ? end_of(function) : DECL_SOURCE_LOCATION(function);
    // Its last known token may lie in a lambda.
    if (is_c_family() && guessed_end_of(function)) {
        end = DECL_SOURCE_LOCATION(function);
        flags |= FACT_IS_START;
    }
    std::vector<Place> places = places_of(end);
    Place own = places.empty() ? Place{0, UNKNOWN_LOCATION, true, false} : places[0];
    entries = {add(FACT_ENTRY, flags | (own.is_written ? 0 : FACT_VAGUE), own)};
    if (!is_written)
        return;
    entries.push_back(add(FACT_REACH, FACT_IS_START,
                          {0, outermost_site(DECL_SOURCE_LOCATION(function)), true, false}));
    add_skipped_lines(function);
    for_each_selected_expansion(function, [&](const line_map_macro *map) { frame_for(map); });
    for (const Place &place : places_of(end))
        if (place.frame && place.is_written)
            entries.push_back(add(FACT_ENTRY, flags, place));
}

} // namespace profctl
