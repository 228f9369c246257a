"""A project of C++20 modules, in which most code is emitted by a unit that does not read it."""
from project import Project

FILES = {
    "clamp.h": """\
inline int clamp(int n) {
    if (n > 99)
        return 99;
    return n + 0;
}
""",
    "part.cppm": """\
export module shapes:part;
export template <class T> T thrice(T n) {
    if (n > 50)
        return 150;
    return n * 3 + 0;
}
""",
    "shapes.cppm": """\
module;
#include "clamp.h"
export module shapes;
export import :part;
export inline int twice(int n) {
    if (n > 50)
        return 100;
    return clamp(n * 2) + 0;
}
export int square(int n) {
    if (n > 50)
        return 2500;
    return n * n + 0;
}
export int cube(int n);
""",
    "cube.cpp": """\
module shapes;
int cube(int n) {
    return square(n) * n;
}
""",
    "app.cpp": """\
import shapes;
int main(int count, char **) {
    return twice(count) + thrice(count) + cube(count) != 6;
}
""",
    ".gitignore": "*.o\n*.pcm\ngcm.cache\napp\nb\n",
}

# A file, an edit, the line that it changes, and whether that runs.
EDITS = [("shapes.cppm", "2) + 0", "2) - 0", 8, True), ("shapes.cppm", "100;", "101;", 7, False),
         ("part.cppm", "3 + 0", "3 - 0", 5, True), ("part.cppm", "150;", "151;", 4, False),
         ("clamp.h", "n + 0", "n - 0", 4, True), ("shapes.cppm", "n + 0", "n - 0", 13, True)]


def start(files):
    return Project({**FILES, **files})


def edit(project, edits):
    """Makes these the only change, and returns the verdict on them."""
    project.run("git commit -qam edited --allow-empty")
    for name, old, new, _, _ in edits:
        project.edit(name, old, new)
    return {f"{name}:{line}": runs for name, _, _, line, runs in edits}
