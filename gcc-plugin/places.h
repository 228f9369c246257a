// From GCC's locations to the places of facts (format/facts.h).
//
// A token that came out of a macro has several: one in each definition that it passed through, one
// where the outermost macro was used, and for an argument one where that was written. A function
// gets frames only for the expansions of selected macros, and for those that lead to them.
#ifndef PROFCTL_GCC_PLUGIN_PLACES_H
#define PROFCTL_GCC_PLUGIN_PLACES_H

#include "gcc-plugin/sources.h"

namespace profctl {

// The facts and witnesses of the whole unit. The file of a fact is a Source's number.
extern plan unit_plan;

// Before the unit is parsed.
void watch_preprocessor();

// Where the token stands, or the outermost macro that yields it. These compare in the order of the
// text.
location_t outermost_site(location_t location);
// Of its last token.
location_t end_of(tree function);
// The same if GCC does not know it, for a function from a C++ module. Otherwise 0.
location_t guessed_end_of(tree function);

bool is_selected_outside_functions(Range lines);
// Whether the function's text expands a selected macro. With null, whether any text so far does.
bool expands_selected_macro(tree function);
// Whether the token passed through one.
bool comes_from_selected_macro(location_t location);

struct Place {
    uint32_t frame;
    location_t location; // an ordinary one
    bool is_written;     // the token stands here, and not only a macro that yields it
    bool in_argument;
};

// One compiled form of a function, as the programmer wrote it.
class Form {
  public:
    Form(tree function, bool is_written);
    const std::vector<uint32_t> &entry_facts() const {
        return entries;
    }
    // Innermost first.
    std::vector<Place> places_of(location_t location);
    // For the selected macros that the token passed through, though no fact may lie there.
    void add_frames(location_t location);
    // Returns the fact's number.
    uint32_t add(fact_kind kind, uint32_t flags, const Place &place, const char *name = nullptr);

  private:
    uint32_t number;
    std::map<location_t, uint32_t> frames; // by the first location of their map
    std::vector<uint32_t> entries;

    void collect(location_t location, Place kind, const line_map_macro *giver,
                 std::vector<Place> &found);
    uint32_t frame_for(const line_map_macro *map);
    void add_skipped_lines(tree function);
};

} // namespace profctl

#endif
