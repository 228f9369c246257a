// What marks.cpp and conditions.cpp share: the state of marking one function.
#ifndef PROFCTL_GCC_PLUGIN_MARKER_H
#define PROFCTL_GCC_PLUGIN_MARKER_H

#include "gcc-plugin/marks.h"

namespace profctl {

// A call that stands for the mark. With a condition, it has that value.
tree mark_call(Mark mark, tree condition = NULL_TREE);

class Marker {
  public:
    explicit Marker(Form *form) : form(form) {}
    void statement(tree *slot);
    void expression(tree *slot);

  private:
    using Claims = std::array<std::vector<Claim>, 2>;

    Form *form;
    std::set<std::pair<uint32_t, location_t>> marked_sites;
    hash_set<tree> visited, conversions;
    bool is_in_member = false; // in its default initializer
    tree member = NULL_TREE;   // that one, if the locations in its initializer are lost

    tree mark_for(location_t location);
    tree mark_before(tree statement);
    void inside(tree *slot);
    void handlers(tree list);

    // conditions.cpp
    void add_branch(Claims &claims, location_t owner, uint32_t flags, bool is_inverted,
                    const char *name = nullptr, bool at_uses = false);
    void add_operand_branch(Claims &claims, tree node, location_t owner, uint32_t flags);
    void add_arm_branch(Claims &claims, tree node);
    void test(tree *slot, location_t owner, bool is_inverted = false);
    void keep_argument_locations(tree call);
    void choice(tree node);
    void operand(tree *slot, Claims claims, location_t owner, uint32_t side);
    void pass_over_comparisons(tree node);
    void leaf(tree *slot, Claims claims);
    bool value(tree *slot);
};

} // namespace profctl

#endif
