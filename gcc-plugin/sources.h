// Source files, and GCC's locations as lines of them.
#ifndef PROFCTL_GCC_PLUGIN_SOURCES_H
#define PROFCTL_GCC_PLUGIN_SOURCES_H

#include "gcc-plugin/plugin.h"

namespace profctl {

// One for each way that the compiler spelled a file. They live until the compiler exits.
struct Source {
    std::string spelling;
    std::string path;     // canonical
    std::string in_notes; // after the options that change names in the .gcno
    bool may_be_selected;
    unsigned number; // in order of appearance
};

struct Line {
    const Source *source; // null if there is no such line
    unsigned number;

    bool operator<(const Line &other) const {
        return source != other.source ? source->number < other.source->number
                                      : number < other.number;
    }
};

struct Range {
    const Source *source;
    unsigned first, last;

    bool contains(Line line) const {
        return line.source == source && first <= line.number && line.number <= last;
    }
};

const Source *source_named(const char *spelling);
const Source *source_numbered(unsigned number);
// Null if no location was seen in such a file.
const Source *source_in_notes(const char *name);

// A macro's code belongs to the line that expands it, as in gcov.
Line line_at(location_t location);

// A file's contents, or false if it is not a regular file that can be read.
bool read_whole_file(const std::string &path, std::string &contents);

} // namespace profctl

#endif
