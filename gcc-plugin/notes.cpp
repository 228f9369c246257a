#include "gcc-plugin/notes.h"

#include "gcc-plugin/selection.h"

namespace profctl {

static void append(std::string &out, const uint8_t *from, const uint8_t *to) {
    out.append(reinterpret_cast<const char *>(from), to - from);
}

// GCC writes the notes in the byte order of its host.
static void append(std::string &out, uint32_t word) {
    out.append(reinterpret_cast<const char *>(&word), sizeof word);
}

namespace {
// Consecutive lines of one block in one file.
struct Stretch {
    const Source *source;
    const uint8_t *name_begin, *name_end;
    std::vector<uint32_t> lines;
};
} // namespace

static std::vector<Stretch> read_stretches(const gcno &reader, cursor &body) {
    std::vector<Stretch> stretches;
    uint32_t line;
    const char *file;
    for (const uint8_t *at = body.at; gcno_next_line(&reader, &body, &line, &file); at = body.at) {
        if (!line)
            stretches.push_back({source_in_notes(file), at, body.at, {}});
        else if (!stretches.empty())
            stretches.back().lines.push_back(line);
    }
    return stretches;
}

// gcov gives a block to the highest line of each stretch, and the counts of the stretch's other
// lines depend on that. So that line has to stay while any of them does.
static std::string selected_stretches(const std::vector<Stretch> &stretches, Notes &notes) {
    std::string out;
    const Stretch *previous = nullptr; // the last one with lines, if it was kept
    for (const Stretch &stretch : stretches) {
        std::string kept;
        bool is_wanted = stretch.lines.empty() && previous;
        for (const uint32_t &line : stretch.lines) {
            bool is_selected = is_selected_line({stretch.source, line});
            if (is_selected)
                notes.lines.insert({stretch.source, line});
            is_wanted |= is_selected;
            if (is_selected || std::none_of(stretch.lines.begin(), stretch.lines.end(),
                                            [&](uint32_t other) { return other > line; }))
                append(kept, line);
        }
        if (!stretch.lines.empty())
            previous = is_wanted ? &stretch : nullptr;
        if (is_wanted) {
            append(out, stretch.name_begin, stretch.name_end);
            out += kept;
        }
    }
    return out;
}

static std::string masked(gcno &reader, const uint8_t *start, Notes &notes) {
    std::string out, function;
    append(out, start, reader.in.at);
    bool has_lines = false;
    gcno_entry entry = {};
    for (const uint8_t *at = reader.in.at; gcno_next(&reader, &entry); at = reader.in.at) {
        if (entry.tag == GCNO_FUNCTION) {
            // gcov complains of a function with no lines, and passes over the counts of one that it
            // does not know.
            out += has_lines ? function : "";
            function.clear();
            has_lines = false;
        }
        if (entry.tag != GCNO_LINES) {
            append(function, at, reader.in.at);
            continue;
        }
        uint32_t block = cursor_u32(&entry.body);
        std::string lines = selected_stretches(read_stretches(reader, entry.body), notes);
        if (lines.empty())
            continue;
        has_lines = true;
        append(function, GCNO_LINES);
        append(function, gcda_length(reader.version, 1) * (lines.size() + 12) / 4);
        append(function, block);
        function += lines + std::string(8, '\0');
    }
    return has_lines ? out + function : out;
}

Notes finish_notes() {
    Notes notes;
    if (!flag_test_coverage || flag_compare_debug)
        return notes;
    std::string path =
        profile_note_location ? profile_note_location : std::string(aux_base_name) + ".gcno";
    std::string whole;
    gcno reader = {};
    bool is_read = read_whole_file(path, whole);
    const auto *start = reinterpret_cast<const uint8_t *>(whole.data());
    if (is_read && gcno_open(&reader, {start, whole.size()}) == GCNO_OK)
        notes.bytes = masked(reader, start, notes);
    if (notes.bytes.empty() || reader.in.failed) {
        error_at(UNKNOWN_LOCATION, "profctl: cannot read the coverage notes in %qs", path.c_str());
        return {};
    }
    notes.version = reader.version;
    notes.stamp = reader.stamp;
    if (!user.list)
        notes.bytes = whole;
    if (notes.bytes == whole)
        return notes;
    FILE *file = fopen(path.c_str(), "wb");
    bool is_written = file && fwrite(notes.bytes.data(), notes.bytes.size(), 1, file) == 1;
    if (!file || fclose(file) != 0 || !is_written)
        error_at(UNKNOWN_LOCATION, "profctl: cannot write %qs: %m", path.c_str());
    return notes;
}

} // namespace profctl
