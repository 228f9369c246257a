# CMake finds the order of modules while it builds, and names their interfaces in response files.
# REQUIRES: new-cmake && (gcc-14+ || clang-19)
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cxx %{new-cmake}
import sys

from module_project import EDITS, edit, start
from project import instrumented, same

project = start({"CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.28)
project(shapes CXX)
set(CMAKE_CXX_STANDARD 20)
add_library(shapes cube.cpp)
target_sources(shapes PUBLIC FILE_SET CXX_MODULES FILES shapes.cppm part.cppm)
add_executable(app app.cpp)
target_link_libraries(app shapes)
"""})
build = "ninja -C b && b/app"
expected = edit(project, EDITS[2:])
same(project.cover(f"CXX=$CC {sys.argv[3]} -B b -G Ninja && {build}"), expected)

expected = edit(project, EDITS[:2])
project.run(build)
same(instrumented(), set())
same(project.cover(build), expected)
project.run(build)
same(instrumented(), set())
