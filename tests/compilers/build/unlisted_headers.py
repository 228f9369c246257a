# A changed header is measured in a built tree whose Makefile does not know who includes it.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from project import Project, instrumented, same

project = Project({
    "Makefile": "main: main.o area.o volume.o idle.o\n",
    "volume.c": '#include "lib/solid.h"\nint volume(int side) { return twice(side * side); }\n',
    "lib/solid.h": '#include "../shape.h"\n',
    "idle.c": "int idle;\n",
})
project.edit("shape.h", "n * 2", "n + n")
project.run("make")


def cover():
    same(project.cover("make && ./main"), {"shape.h:4": True})


# The first time, it takes a compile to learn that an includer has none of the header's code.
for includers in [{"main.o", "area.o"}, set()]:
    same(project.remade(cover), includers | {"volume.o", "main"})
    same(instrumented(), {"volume.o", "main"})
    same(project.remade(cover), set())
    project.run("make")
    same(instrumented(), set())
