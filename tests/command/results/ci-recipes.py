# Each recipe in docs/ci.md gives the right verdict on a change whose target branch has moved on.
# REQUIRES: have-gcc-12, have-clang-19
# RUN: env CC=%cc %python %s %t %project/docs/ci.md %{gcc-12} %{clang-19}
import os
import re
import sys
from pathlib import Path

from checkout import Checkout, expect
from pipelines import GitHub, GitLab, read_recipes

PROJECT = """cmake_minimum_required(VERSION 3.21)
set(CMAKE_C_COMPILER_WORKS ON)
project(recipe C)
enable_testing()
add_executable(pick pick.c)
foreach(n 1 2 3 4)
  add_test(pick${n} pick ${n})
endforeach()
"""
BASE = """\
#include <stdlib.h>

int main(int argc, char **argv) {
    int n = atoi(argv[argc - 1]);
    return n - 4;
}
"""
# Three tests each reach a line that no other does. Line 12 never runs.
CHANGE = "".join(f"    if (n == {n})\n        return 0;\n" for n in (1, 2, 3)) + """\
    if (n > 4)
        abort();
#ifdef NDEBUG
    n = abs(n);
#endif
"""
# What the target branch gained meanwhile: lines above the change, which no test runs.
OTHERS = "int unused(int n) {\n" + "".join(f"    n += rand() % {n};\n" for n in range(2, 9)) + \
    "    return n;\n}\n"

scratch = os.path.realpath(sys.argv[1])
origin = Checkout(f"{scratch}/origin")
origin.write("CMakeLists.txt", PROJECT)
origin.write("pick.c", BASE)
origin.sh("profctl init")
origin.commit()
origin.git("checkout", "-qb", "change")
origin.edit("pick.c", "    return n - 4", CHANGE + "    return n - 4")
origin.commit()
origin.git("checkout", "-q", "main")
origin.edit("pick.c", "\n\n", "\n\n" + OTHERS + "\n")
origin.commit()
origin.sh("git checkout -qb merged && git merge -q --no-edit change")

compilers = {"gcc": sys.argv[3], "clang": sys.argv[4]}
recipes = read_recipes(Path(sys.argv[2]).read_text())
workflows = [recipe for recipe in recipes if "jobs" in recipe]
pipelines = [recipe for recipe in recipes if isinstance(recipe, dict) and "jobs" not in recipe]
expect((len(workflows), len(pipelines)), (3, 3))


def says(output, pattern):
    assert re.search(pattern, output), f"{pattern!r} is not in:\n{output}"


# Only the matrix has a job that compiles the line for NDEBUG.
TOTALS = r"\b7 of 8\b", r"\b8 of 9\b", r"\b7 of 8\b"
for workflow, total in zip(workflows, TOTALS):
    output = GitHub(scratch, origin.path, compilers).run(workflow)
    says(output, total)
    says(output, "::warning file=pick.c,line=12,")
for pipeline, total in zip(pipelines, TOTALS):
    says(GitLab(scratch, origin.path, compilers).run(pipeline, is_merged=True), total)
says(GitLab(scratch, origin.path, compilers).run(pipelines[0], is_merged=False), TOTALS[0])
