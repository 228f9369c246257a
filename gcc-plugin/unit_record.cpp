#include "gcc-plugin/unit_record.h"

#include "gcc-plugin/places.h"
#include "gcc-plugin/witnesses.h"

#include <version.h>

namespace profctl {
namespace {

class Files {
  public:
    std::vector<record_file> entries;

    uint32_t number_of(const Source *source) {
        auto [place, is_new] = numbers.emplace(source, entries.size());
        if (is_new) {
            std::string text;
            bool is_read = read_whole_file(source->path, text);
            entries.push_back({source->path.c_str(), source->in_notes.c_str(),
                               is_read ? hash_bytes(0, text.data(), text.size()) : 0});
        }
        return place->second;
    }

    // A profile is stale if any of them changes.
    void add_all_inputs() {
        for (unsigned i = 0; i < LINEMAPS_ORDINARY_USED(line_table); i++) {
            const line_map_ordinary *map = LINEMAPS_ORDINARY_MAP_AT(line_table, i);
            const char *name = ORDINARY_MAP_FILE_NAME(map);
            if (name && name[0] && name[0] != '<' && name[strlen(name) - 1] != '/')
                number_of(source_named(name));
        }
    }

  private:
    std::map<const Source *, uint32_t> numbers;
};

bool shapes_counters(const cl_decoded_option &option) {
    if (option.opt_index >= cl_options_count)
        return false;
    const cl_option &kind = cl_options[option.opt_index];
    auto is = [&](const char *prefix) { return starts_with(kind.opt_text, prefix); };
    if (is("-fprofile") || is("-fplugin") || is("-fdiagnostics") || is("-fmessage") ||
        is("-fdump") || is("-frandom-seed") || strstr(kind.opt_text, "prefix-map"))
        return false;
    return is("-O") || is("-D") || is("-U") || is("-f") || is("-m") || is("-std") || is("--param");
}

std::string shaping_options() {
    std::string text;
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (!shapes_counters(option))
            continue;
        text += text.empty() ? "" : " ";
        for (size_t word = 0; word < option.canonical_option_num_elements; word++)
            text += option.canonical_option[word];
    }
    return text;
}

bool has_line_in(const std::set<Line> &lines, const Range &range) {
    auto next = lines.lower_bound({range.source, range.first});
    return next != lines.end() && range.contains(*next);
}

void add_idents(std::vector<record_function> &functions) {
    std::map<std::string, uint32_t> idents;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
        if (node->profile_id && !DECL_EXTERNAL(node->decl))
            idents[node->asm_name()] = node->profile_id;
    for (record_function &function : functions)
        function.key = idents[function.name];
}

void append_to_copy(const buffer &encoded) {
    const char *path = getenv(RECORD_COPY_VARIABLE);
    if (!path || !*path)
        return;
    int fd = open(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
    if (fd < 0 || write(fd, encoded.data, encoded.size) != static_cast<ssize_t>(encoded.size) ||
        close(fd) != 0)
        error_at(UNKNOWN_LOCATION, "profctl: cannot write the unit record to %qs: %m", path);
}

void add_to_object(const buffer &encoded) {
    buffer text = {};
    record_to_assembly(buffer_span(&encoded), &text);
    // The linker takes nothing from a slim LTO object but its bytecode, so that one needs both.
    if (flag_lto)
        add_toplevel_asm(text.data, text.size);
    if (!flag_lto || !flag_fat_lto_objects)
        fputs(text.data, asm_out_file);
    buffer_free(&text);
}

} // namespace

uint64_t emit_record(const StockUnit &unit, const Notes &notes) {
    Files files;
    const std::set<Line> &measured = notes.lines;
    buffer facts = {};
    plan_encode(
        &unit_plan,
        [](uint32_t source, void *files) {
            return static_cast<Files *>(files)->number_of(source_numbered(source));
        },
        &files, &facts);

    std::vector<record_function> functions;
    for (const auto &function : selected_functions()) {
        uint32_t entry = entry_witness(function.get());
        bool is_unused = !function->has_body || (!notes.bytes.empty() && entry == NO_WITNESS &&
                                                 !has_line_in(measured, function->ranges[0]));
        for (const Range &range : function->ranges) {
            bool is_part = &range != function->ranges.data();
            uint32_t flags =
                (function->is_local ? RECORD_FUNCTION_LOCAL : 0) |
                (is_part ? RECORD_FUNCTION_PART : 0) |
                (is_unused && !has_line_in(measured, range) ? RECORD_FUNCTION_UNUSED : 0);
            functions.push_back(
                {function->name.c_str(),
                 files.number_of(range.source),
                 range.first,
                 range.last,
                 flags,
                 entry == NO_WITNESS || !function->is_written ? 0 : entry + uint64_t{1},
                 0,
                 {}});
        }
    }
    bool is_training = user.mode == MODE_PGO || flag_profile_values;
    if (is_training) {
        files.add_all_inputs();
        add_idents(functions);
    }

    std::string options = shaping_options();
    record contents = {};
    contents.family = "gcc";
    contents.compiler = version_string;
    contents.kind = "gcov";
    contents.mode = mode_names[is_training && !flag_test_coverage ? MODE_PGO : user.mode];
    contents.source = source_named(main_input_filename)->path.c_str();
    contents.root = user.root;
    contents.digest = user.digest;
    contents.options = options.c_str();
    contents.stem = is_training ? aux_base_name : nullptr;
    contents.gcda_path = unit.gcda_path.c_str();
    contents.notes = {reinterpret_cast<const uint8_t *>(notes.bytes.data()), notes.bytes.size()};
    contents.files = files.entries.data();
    contents.file_count = files.entries.size();
    contents.functions = functions.data();
    contents.function_count = functions.size();
    contents.facts = buffer_span(&facts);

    buffer encoded = {};
    record_encode(&contents, &encoded);
    add_to_object(encoded);
    append_to_copy(encoded);
    buffer_free(&encoded);
    buffer_free(&facts);
    return contents.id;
}

} // namespace profctl
