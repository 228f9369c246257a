#include <cxxabi.h>

#include "gcc-plugin/filter_choice.h"

#include "gcc-plugin/places.h"

namespace profctl::filtering {

static const struct {
    const char *name; // clang's
    uint64_t bits;
} gcc_sanitizers[] = {
    {"address", SANITIZE_USER_ADDRESS},
    {"kernel-address", SANITIZE_KERNEL_ADDRESS},
    {"hwaddress", SANITIZE_USER_HWADDRESS},
    {"kernel-hwaddress", SANITIZE_KERNEL_HWADDRESS},
    {"thread", SANITIZE_THREAD},
    {"alignment", SANITIZE_ALIGNMENT},
    {"array-bounds", SANITIZE_BOUNDS | SANITIZE_BOUNDS_STRICT},
    {"bool", SANITIZE_BOOL},
    {"builtin", SANITIZE_BUILTIN},
    {"enum", SANITIZE_ENUM},
    {"float-cast-overflow", SANITIZE_FLOAT_CAST},
    {"float-divide-by-zero", SANITIZE_FLOAT_DIVIDE},
    {"integer-divide-by-zero", SANITIZE_DIVIDE},
    {"nonnull-attribute", SANITIZE_NONNULL_ATTRIBUTE},
    {"null", SANITIZE_NULL},
    {"object-size", SANITIZE_OBJECT_SIZE},
    {"pointer-overflow", SANITIZE_POINTER_OVERFLOW},
    {"return", SANITIZE_RETURN},
    {"returns-nonnull-attribute", SANITIZE_RETURNS_NONNULL_ATTRIBUTE},
    {"shift-base", SANITIZE_SHIFT_BASE},
    {"shift-exponent", SANITIZE_SHIFT_EXPONENT},
    {"signed-integer-overflow", SANITIZE_SI_OVERFLOW},
    {"unreachable", SANITIZE_UNREACHABLE},
    {"vla-bound", SANITIZE_VLA},
    {"vptr", SANITIZE_VPTR},
};

sanitizer_set enabled_sanitizers() {
    static const sanitizer_set enabled = [] {
        sanitizer_set found = 0;
        for (const auto &sanitizer : gcc_sanitizers)
            if (flag_sanitize & sanitizer.bits)
                found |= sanitizers_named(sanitizer.name);
        return found;
    }();
    return enabled;
}

uint64_t gcc_bits_of(sanitizer_set sanitizers) {
    static std::map<sanitizer_set, uint64_t> known;
    auto [entry, is_new] = known.emplace(sanitizers, 0);
    uint64_t &bits = entry->second;
    if (!is_new)
        return bits;
    for (const auto &sanitizer : gcc_sanitizers)
        if (sanitizers & sanitizers_named(sanitizer.name))
            bits |= sanitizer.bits;
    if (bits & (SANITIZE_USER_ADDRESS | SANITIZE_KERNEL_ADDRESS))
        bits |= SANITIZE_ADDRESS | SANITIZE_POINTER_COMPARE | SANITIZE_POINTER_SUBTRACT;
    if (bits & (SANITIZE_USER_HWADDRESS | SANITIZE_KERNEL_HWADDRESS))
        bits |= SANITIZE_HWADDRESS;
    return bits;
}

// The pieces that GCC makes of a function, such as f._omp_fn.0, go by its name.
static std::string symbol_of(tree decl) {
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    name += name[0] == '*';
    return {name, strcspn(name, ".")};
}

// A function as the profile list sees it.
class Described {
  public:
    explicit Described(tree function)
        : mangled(symbol_of(function)), first(line_at(DECL_SOURCE_LOCATION(function))) {
        Line end = line_at(end_of(function));
        last = end.source == first.source ? std::max(first.number, end.number) : first.number;
        if (!starts_with(mangled.c_str(), "_Z"))
            plain = DECL_NAME(function) ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
        else if (char *text = abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr))
            plain = take_string(text);
    }

    list_function query() const {
        return {mangled.c_str(),
                plain.empty() ? nullptr : plain.c_str(),
                first.source ? first.source->spelling.c_str() : nullptr,
                first.source ? first.source->path.c_str() : nullptr,
                first.number,
                last};
    }

    list_decision decide() const {
        list_function function = query();
        return settings_decide_quietly(&user, LIST_FRONTEND, &function);
    }

  private:
    std::string mangled, plain;
    Line first;
    unsigned last;
};

// Such lines are those of a macro, of an initializer, or of a file that the body includes.
static bool has_code_from_selected_lines(tree function) {
    auto visit = [](gimple_stmt_iterator *at, bool *is_handled, walk_stmt_info *) -> tree {
        location_t location = gimple_location(gsi_stmt(*at));
        Line line = line_at(location);
        *is_handled = is_selected_outside_functions({line.source, line.number, line.number}) ||
                      comes_from_selected_macro(location);
        return *is_handled ? integer_one_node : NULL_TREE;
    };
    walk_stmt_info info = {};
    walk_gimple_seq(gimple_body(function), visit, nullptr, &info);
    return info.callback_result;
}

// GCC gives the code of a member's default initializer the location of the constructor.
static bool initializes_selected_member(tree function) {
    tree type = DECL_CXX_CONSTRUCTOR_P(function) ? DECL_CONTEXT(function) : NULL_TREE;
    for (tree field = type ? TYPE_FIELDS(type) : NULL_TREE; field; field = DECL_CHAIN(field)) {
        Line line = TREE_CODE(field) == FIELD_DECL && DECL_INITIAL(field)
                        ? line_at(DECL_SOURCE_LOCATION(field))
                        : Line{};
        if (is_selected_outside_functions({line.source, line.number, line.number}))
            return true;
    }
    return false;
}

static std::map<unsigned, bool> chosen; // by DECL_UID

// The function around a lambda may come later, or not be needed at all.
static bool is_inside_selected(tree function) {
    for (tree outer = function; (outer = decl_function_context(outer));) {
        auto found = chosen.find(DECL_UID(outer));
        if (found != chosen.end())
            return found->second;
        list_decision decision = Described(outer).decide();
        if (decision.action == LIST_ALLOW || !list_decided_by_default(decision))
            return decision.action == LIST_ALLOW;
    }
    return false;
}

static const char *other_reason(tree function, tree written) {
    if (is_inside_selected(written))
        return "inside a selected function";
    if (!DECL_ARTIFICIAL(written) && expands_selected_macro(written))
        return "it expands a selected macro";
    return has_code_from_selected_lines(function) || initializes_selected_member(function)
               ? "it has code on a listed line outside its body"
               : nullptr;
}

// clang goes by the file that the text is in, whatever #line says. Null stands for the main file.
static const char *header_around(location_t location) {
    static std::vector<const char *> by_map, open;
    while (by_map.size() < LINEMAPS_ORDINARY_USED(line_table)) {
        const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, by_map.size());
        if (map->reason == LC_ENTER || map->reason == LC_MODULE)
            open.push_back(MAIN_FILE_P(map) ? nullptr : xstrdup(ORDINARY_MAP_FILE_NAME(map)));
        else if (map->reason == LC_LEAVE && !open.empty())
            open.pop_back();
        by_map.push_back(open.empty() ? nullptr : open.back());
        if (map->reason == LC_MODULE)
            open.pop_back();
    }
    const line_map_ordinary *map = nullptr;
    linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
    size_t index = map ? map - LINEMAPS_ORDINARY_MAP_AT(line_table, 0) : SIZE_MAX;
    return index < by_map.size() ? by_map[index] : map ? ORDINARY_MAP_FILE_NAME(map) : nullptr;
}

// For a header beside a main file that has no directory, clang says ./x.h where GCC says x.h.
static void search_files(tree decl, ignore_category category, ignored *found) {
    const char *header = header_around(DECL_SOURCE_LOCATION(decl));
    ignorelist_search(user.ignorelist, IGNORE_MAIN_FILE, category, main_input_filename, found);
    bool may_lack_dot = header && header[0] != '/' && !starts_with(header, "./") &&
                        !strchr(main_input_filename, '/');
    if (may_lack_dot)
        ignorelist_search(user.ignorelist, IGNORE_FILE, category,
                          (std::string("./") + header).c_str(), found);
    if (!may_lack_dot || strchr(header, '/'))
        ignorelist_search(user.ignorelist, IGNORE_FILE, category,
                          header ? header : main_input_filename, found);
}

// GCC moves the body of a coroutine into functions of its own making.
static tree as_written(tree function) {
    tree ramp = coro_get_ramp_function ? coro_get_ramp_function(function) : NULL_TREE;
    return ramp ? ramp : function;
}

Choice choose(tree function) {
    tree written = as_written(function);
    Described described(written);
    list_decision decision = described.decide();
    bool is_by_default = list_decided_by_default(decision);
    if (decision.action != LIST_ALLOW && is_by_default)
        if (const char *reason = other_reason(function, written)) {
            decision = {LIST_ALLOW, 0, reason};
            is_by_default = false;
        }
    list_function query = described.query();
    ignored found = {enabled_sanitizers(), 0, 0, nullptr};
    if (user.ignorelist) {
        search_files(function, IGNORE_WHOLLY, &found);
        ignorelist_search(user.ignorelist, IGNORE_FUNCTION, IGNORE_WHOLLY, query.mangled, &found);
    }
    settings_explain_filter(&user, &query, decision, &found);
    chosen[DECL_UID(function)] = decision.action == LIST_ALLOW;
    return {decision.action == LIST_ALLOW, is_by_default, found.sanitizers};
}

void explain_selected(tree function, const char *reason) {
    Described described(function);
    list_function query = described.query();
    settings_explain(&user, &query, true, reason);
}

// As clang prints it: "struct point" in C, and "geometry::point" in C++.
static std::string record_name(tree type) {
    tree name = TYPE_NAME(type);
    if (!RECORD_OR_UNION_TYPE_P(type) || !name || (DECL_P(name) && !DECL_NAME(name)))
        return "";
    if (TREE_CODE(name) == IDENTIFIER_NODE)
        return std::string(TREE_CODE(type) == UNION_TYPE ? "union " : "struct ") +
               IDENTIFIER_POINTER(name);
    return lang_GNU_CXX() ? type_as_string(type, TFF_PLAIN_IDENTIFIER)
                          : IDENTIFIER_POINTER(DECL_NAME(name));
}

// clang calls a function's static variable function.variable in C.
static std::string global_name(tree variable) {
    tree function = decl_function_context(variable);
    std::string symbol = symbol_of(variable);
    return function && !starts_with(symbol.c_str(), "_Z") ? symbol_of(function) + "." + symbol
                                                          : symbol;
}

bool is_ignored_global(tree variable, ignore_category category) {
    static const sanitizer_set address = sanitizers_named("address,kernel-address");
    ignored found = {enabled_sanitizers() & address, 0, 0, nullptr};
    search_files(variable, category, &found);
    ignorelist_search(user.ignorelist, IGNORE_GLOBAL, category, global_name(variable).c_str(),
                      &found);
    tree type = strip_array_types(TREE_TYPE(variable));
    // A structure with no tag goes by its typedef.
    std::string name =
        record_name(TYPE_NAME(TYPE_MAIN_VARIANT(type)) ? TYPE_MAIN_VARIANT(type) : type);
    if (!name.empty())
        ignorelist_search(user.ignorelist, IGNORE_TYPE, category, name.c_str(), &found);
    return found.sanitizers;
}

bool is_ignored_class(tree type_info) {
    static const sanitizer_set vptr = sanitizers_named("vptr");
    ignored found = {vptr, 0, 0, nullptr};
    if (user.ignorelist)
        ignorelist_search(user.ignorelist, IGNORE_TYPE, IGNORE_WHOLLY, symbol_of(type_info).c_str(),
                          &found);
    return found.sanitizers;
}

} // namespace profctl::filtering
