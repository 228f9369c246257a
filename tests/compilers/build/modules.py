# The inline functions and templates of a C++20 module are measured in the units that import them.
# clang has had -fmodule-output since 16. GCC 11 cannot compile this project.
# REQUIRES: gcc-12+ || clang-16+
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cxx %family
import os
import sys

from module_project import EDITS, edit, start
from project import contents, instrumented, same

LINK = """\
check: app
\t./app
app: part.o shapes.o cube.o app.o
\t$(CC) $^ -o $@
"""
ONE_PHASE = """\
%.o: %.cppm
\t$(CC) $(FLAGS) $(INTERFACE) -c $< -o $@
%.o: %.cpp
\t$(CC) $(FLAGS) -c $< -o $@
shapes.o: part.o clamp.h
cube.o app.o: shapes.o
"""
TWO_PHASES = """\
.SECONDARY:
%.pcm: %.cppm
\t$(CC) $(FLAGS) --precompile $< -o $@
part.o shapes.o: %.o: %.pcm
\t$(CC) $(FLAGS) -c $< -o $@
%.o: %.cpp
\t$(CC) $(FLAGS) -c $< -o $@
shapes.pcm: part.pcm clamp.h
cube.o app.o: shapes.pcm
"""
CLANG = "FLAGS = -std=c++20 -fmodule-file=shapes:part=part.pcm -fprebuilt-module-path=.\n"
makefiles = {
    "gcc": ["FLAGS = -std=c++20 -fmodules-ts\nINTERFACE = -x c++\n" + LINK + ONE_PHASE],
    "clang": [CLANG + "INTERFACE = -fmodule-output\n" + LINK + ONE_PHASE,
              CLANG + LINK + TWO_PHASES],
}[sys.argv[3]]

for makefile in makefiles:
    project = start({"Makefile": makefile})
    for edits in [EDITS[:2], EDITS[2:4], EDITS[4:]]:
        expected = edit(project, edits)
        project.run("make")  # so that no file is out of date
        plain = {name: data for name, data in contents().items() if ".gcm" not in name}  # dated
        same(project.cover("make"), expected)
        same(project.remade(lambda: project.cover("make")), set())
    project.run("make")
    same(contents(), plain)

    project.write("rules", "src:part.cppm\n")
    lines = project.cover("make", "--list", "rules")
    same((lines["part.cppm:4"], lines["part.cppm:5"], "app.cpp:3" in lines), (False, True, False))
    same(instrumented(), {"app.o", "app"})

    # A module that nothing builds stays "never compiled", although app.o might have imported it.
    project.write("unbuilt.ccm", "export module unbuilt;\nexport int f() {\n    return 1;\n}\n")
    printed = project.run("profctl cover --base HEAD -- make", status=3)
    assert "unbuilt.ccm:3: never compiled" in printed, printed
    os.chdir("/")
