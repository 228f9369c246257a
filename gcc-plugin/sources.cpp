#include "gcc-plugin/sources.h"

namespace profctl {

static std::map<std::string, Source, std::less<>> sources;
static std::map<std::string, const Source *, std::less<>> by_name_in_notes;

static std::vector<const Source *> by_number = {nullptr};

const Source *source_numbered(unsigned number) {
    return by_number[number];
}

const Source *source_named(const char *spelling) {
    static const Source *last;
    if (last && last->spelling == spelling)
        return last;
    auto found = sources.find(spelling);
    if (found != sources.end())
        return last = &found->second;

    Source &source = sources[spelling];
    source.number = by_number.size();
    by_number.push_back(&source);
    source.spelling = spelling;
    source.path = take_string(path_canonical(spelling, get_src_pwd()));
    source.in_notes = profile_file_name(spelling);
    if (profile_abs_path_flag && source.in_notes[0] != '/')
        source.in_notes = take_string(path_canonical(".", nullptr)) + "/" + source.in_notes;
    source.may_be_selected =
        !user.list || list_may_select_file(user.list, spelling, source.path.c_str());
    by_name_in_notes.emplace(source.in_notes, &source);
    return last = &source;
}

const Source *source_in_notes(const char *name) {
    auto found = by_name_in_notes.find(name);
    return found == by_name_in_notes.end() ? nullptr : found->second;
}

Line line_at(location_t location) {
    if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION)
        return {};
    expanded_location place = expand_location(location);
    if (!place.file)
        return {};
    return {source_named(place.file), static_cast<unsigned>(std::max(place.line, 1))};
}

bool read_whole_file(const std::string &path, std::string &contents) {
    // #line can name anything, such as a pipe.
    struct stat status;
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int fd = open(path.c_str(), O_RDONLY);
    if (fd < 0)
        return false;
    char chunk[65536];
    ssize_t size;
    contents.clear();
    while ((size = read(fd, chunk, sizeof chunk)) > 0)
        contents.append(chunk, size);
    close(fd);
    return size == 0;
}

} // namespace profctl
