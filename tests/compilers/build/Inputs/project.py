"""A scratch git project for the tests of `profctl build`."""
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

SOURCES = {
    "shape.h": """\
int area(int side);
int volume(int side);
static inline int twice(int n) {
    return n * 2;
}
""",
    "area.c": """\
#include "shape.h"
int area(int side) {
    if (side < 0)
        return 0;
    return side * side;
}
""",
    "volume.c": """\
#include "shape.h"
int volume(int side) {
    return twice(side * side * side) / 2;
}
""",
    "main.c": """\
#include "shape.h"
int main(void) {
    return area(2) + volume(2) != 12;
}
""",
    "other.c": "int main(void) {\n    return 0;\n}\n",
    "Makefile": """\
CFLAGS = -O0 -g -Werror -MMD
all: main other
main: main.o area.o volume.o
other: other.o
check: all
\t./main && ./other
-include *.d
""",
    "CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.20)
project(shapes C)
add_library(shapes STATIC area.c volume.c)
add_executable(main main.c)
target_link_libraries(main shapes)
add_executable(other other.c)
""",
}


class Project:
    """Works in the directory that is the first argument, with the compiler that is the second."""

    def __init__(self, files=None):
        self.root = Path(sys.argv[1]).resolve()
        self.cc = shutil.which(sys.argv[2])
        shutil.rmtree(self.root, ignore_errors=True)
        self.root.mkdir(parents=True)
        os.chdir(self.root)
        os.environ["CC"] = self.cc
        for name, text in {**SOURCES, **(files or {})}.items():
            self.write(name, text)
        self.run("git init -q && git add . && git commit -qm base")

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        if text.startswith("#!"):
            Path(name).chmod(0o755)

    def edit(self, name, old, new):
        text = Path(name).read_text()
        assert old in text, old
        time.sleep(0.01)  # file times are coarse
        Path(name).write_text(text.replace(old, new))

    def change_area(self):
        self.edit("area.c", "side * side", "side * side + 0")

    def run(self, command, status=0):
        """Returns all that the command printed."""
        result = subprocess.run(command, shell=isinstance(command, str), text=True, timeout=300,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == status, f"{command} gave {result.returncode}\n{result.stdout}"
        return result.stdout

    def build(self, command, *options, status=0):
        return self.run(["profctl", "build", *(options or ["--base", "HEAD"]), "--", command],
                        status)

    def cover(self, command, *options):
        """Returns whether each reported line ran, by "FILE:LINE"."""
        self.run(["profctl", "cover", *(options or ["--base", "HEAD"]), "--lcov", "out.info", "--",
                  command])
        return read_lines()

    def report(self):
        self.run("profctl report --lcov out.info")
        return read_lines()

    def steps(self):
        steps = [json.loads(path.read_text()) for path in Path(".profctl/steps").glob("*.json")]
        return {os.path.relpath(step["output"]): step for step in steps}

    def remade(self, action):
        """The names of the objects and programs that were written during the action."""
        before = {path: path.stat().st_ctime_ns for path in outputs()}
        action()
        return {path.name for path in outputs() if path.stat().st_ctime_ns != before.get(path)}


def read_lines():
    lines = {}
    for line in Path("out.info").read_text().splitlines():
        if line.startswith("SF:"):
            file = os.path.basename(line[3:])
        elif line.startswith("DA:"):
            number, count = line[3:].split(",")[:2]
            lines[f"{file}:{number}"] = count != "0"
    return lines


def outputs():
    found = []
    for folder, folders, names in os.walk("."):
        folders[:] = [name for name in folders if name == ".libs" or name[0] not in ".0123456789"]
        found += [Path(folder, name) for name in names]
    return [path for path in found
            if not path.is_symlink() and path.read_bytes().startswith(b"\x7fELF")]


def contents():
    return {str(path): path.read_bytes() for path in outputs()}


def instrumented():
    return {path.name for path in outputs() if b".profctl.record" in path.read_bytes()}


def same(actual, expected):
    if isinstance(actual, dict) and any(isinstance(value, bytes) for value in actual.values()):
        actual, expected = [key for key in expected if actual.get(key) != expected[key]], []
    assert actual == expected, f"\n  actual: {actual}\nexpected: {expected}"
