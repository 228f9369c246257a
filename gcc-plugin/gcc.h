// GCC's headers in the order that they need, and every difference between GCC 11 and 16.
#ifndef PROFCTL_GCC_PLUGIN_GCC_H
#define PROFCTL_GCC_PLUGIN_GCC_H

// GCC's headers poison names that these use.
#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

// clang-format off
#include <gcc-plugin.h>
#include <tree.h>
#include <cp/cp-tree.h>
#include <memmodel.h>
#include <gimple.h>
#include <gimple-iterator.h>
#include <gimple-walk.h>
#include <gimplify.h>
#include <tree-pass.h>
#include <context.h>
#include <stringpool.h>
#include <attribs.h>
#include <ssa.h>
#include <cgraph.h>
#include <cfgloop.h>
#include <cpplib.h>
#include <diagnostic.h>
#include <file-prefix-map.h>
#include <fold-const.h>
#include <internal-fn.h>
#include <langhooks.h>
#include <opts.h>
#include <output.h>
#include <stor-layout.h>
#include <target.h>
#include <toplev.h>
#include <tree-cfg.h>
#include <tree-eh.h>
#include <tree-into-ssa.h>
#include <tree-iterator.h>
#include <varasm.h>
// clang-format on

extern "C" {
#include "format/descriptor.h"
#include "format/gcda.h"
#include "format/gcno.h"
#include "format/hash.h"
#include "format/record.h"
#include "select/path.h"
#include "select/settings.h"
#include "witness/plan.h"
}

// These belong to some front ends or to later versions, and are null elsewhere.
extern cpp_reader *parse_in __attribute__((weak));
void deps_add_dep(class mkdeps *, const char *) __attribute__((weak));
// NOLINTBEGIN(readability-redundant-declaration): GCC 11 lacks them, and others need them weak.
tree coro_get_ramp_function(tree) __attribute__((weak));
tree coro_get_actor_function(tree) __attribute__((weak));
// NOLINTEND(readability-redundant-declaration)

// Where the macro was named.
inline location_t expansion_point(const line_map_macro *map) {
#if BUILDING_GCC_MAJOR >= 14
    return map->get_expansion_point_location();
#else
    return map->expansion;
#endif
}

// The name of a source file after -fprofile-prefix-map.
inline const char *profile_file_name(const char *name) {
#if BUILDING_GCC_MAJOR >= 12
    return remap_profile_filename(name);
#else
    return name;
#endif
}

// Whether the user collects the units' gcov_info objects with -fprofile-info-section.
inline bool has_profile_info_section() {
#if BUILDING_GCC_MAJOR >= 12
    return profile_info_section;
#else
    return false;
#endif
}

// Whether gcov_info has a checksum after its stamp.
constexpr bool gcov_info_has_checksum = BUILDING_GCC_MAJOR >= 12;

inline bool has_counter_options() {
    bool wanted = profile_arc_flag;
#if BUILDING_GCC_MAJOR >= 14
    wanted |= condition_coverage_flag;
#endif
#if BUILDING_GCC_MAJOR >= 15
    wanted |= path_coverage_flag;
#endif
    return wanted;
}

inline void switch_counters_off() {
    profile_arc_flag = 0;
    flag_test_coverage = 0;
#if BUILDING_GCC_MAJOR >= 14
    condition_coverage_flag = 0;
#endif
#if BUILDING_GCC_MAJOR >= 15
    path_coverage_flag = 0;
#endif
}

inline void add_toplevel_asm(const char *text, size_t size) {
    symtab->finalize_toplevel_asm(build_string(size, text));
}

#endif
