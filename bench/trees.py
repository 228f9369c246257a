"""Generated source trees of a chosen size."""
from pathlib import Path

import change

# The line of a unit that holds the first function's return statement.
CHANGED_LINE = 8
HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
# For trees whose build is not what is measured.
QUICKLY = "override CFLAGS += -O0\n"


def unit(name: str, functions: int, headers: str = HEADERS) -> str:
    text = headers
    for number in range(functions):
        text += (f"unsigned {name}_{number}(unsigned x) {{\n"
                 f"    for (unsigned i = x % 3; i; i--)\n"
                 f"        if (x % {number + 5} == 1)\n"
                 f"            x = x * 31 + {number};\n"
                 f"    return x * 5 + 1;\n"
                 f"}}\n")
    return text


def large_function(branches: int) -> str:
    steps = "".join(f"    if (lookup(key) == {n})\n        total += lookup({n});\n"
                    for n in range(branches))
    return ("int lookup(int);\nint large(int key) {\n    int total = 0;\n"
            + steps + "    return total;\n}\n")


def main_calling(names: list[str], repeats: int = 1) -> str:
    return ("".join(f"unsigned {name}(unsigned);\n" for name in names)
            + "volatile unsigned sink;\nint main(void) {\n"
            + f"    for (int i = 0; i < {repeats}; i++) {{\n"
            + "".join(f"        sink = {name}(sink + i);\n" for name in names) + "    }\n}\n")


def write(tree: Path, files: dict[str, str]) -> None:
    tree.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (tree / name).write_text(text)


def write_diff(tree: Path, file: str, line: int = CHANGED_LINE) -> None:
    (tree / "change.diff").write_bytes(change.as_diff(tree, {file: {line}}))


def makefile(programs: dict[str, list[str]]) -> str:
    """`programs` has the units of each. A symbol makes programs of the same units differ."""
    return f"all: {' '.join(programs)}\n" + "".join(
        f"{name}: {' '.join(unit + '.o' for unit in units)}\n"
        "\t$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--defsym=is_$@=1 -o $@ $^\n"
        for name, units in programs.items())


def one_program(units: int, functions: int) -> dict[str, str]:
    names = [f"unit{number}" for number in range(units)]
    return {**{f"{name}.c": unit(name, functions, headers="") for name in names},
            "main.c": main_calling([f"{name}_0" for name in names]),
            "Makefile": makefile({"program": ["main", *names]}) + QUICKLY}


def many_programs(programs: int, mains: int, repeats: int) -> dict[str, str]:
    """Each program links one of the mains, and one of 20 units of 50 functions."""
    files = {f"unit{n}.c": unit(f"unit{n}", 50) for n in range(20)}
    for n in range(mains):
        files[f"main{n}.c"] = main_calling([f"unit{n % 20}_{f}" for f in range(4)], repeats)
    links = {f"test{n}": [f"main{n % mains}", f"unit{n % 20}"] for n in range(programs)}
    files["Makefile"] = makefile(links) + QUICKLY + "LDFLAGS = -fuse-ld=gold\n"
    files["CTestTestfile.cmake"] = "".join(f"add_test({name} ./{name})\n" for name in links)
    return files


def cmake_project(libraries: int, units_each: int) -> dict[str, str]:
    """Each library has one test program, which links all of it. Only unit0 is ever rebuilt."""
    files = {".gitignore": "/b/\n/raw/\n"}
    script = "cmake_minimum_required(VERSION 3.21)\nproject(large C)\nenable_testing()\n"
    for n in range(libraries):
        names = [f"unit{n * units_each + number}" for number in range(units_each)]
        files.update({f"{name}.c": unit(name, 10 if name == "unit0" else 1) for name in names})
        files[f"test{n}.c"] = main_calling([f"{name}_0" for name in names], 20_000)
        script += (f"add_library(part{n} {' '.join(name + '.c' for name in names)})\n"
                   f"add_executable(test{n} test{n}.c)\ntarget_link_libraries(test{n} part{n})\n"
                   f"add_test(NAME test{n} COMMAND test{n})\n")
    return {**files, "CMakeLists.txt": script}
