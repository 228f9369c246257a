# `cover` judges the tree that it builds, whatever it has built before.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from project import Project, same

project = Project({
    "one/Makefile": "VPATH = ..\nmain: main.o area.o volume.o\n",
    "two/Makefile": "VPATH = ..\nCFLAGS = -DCHECKED\nmain: main.o area.o volume.o\n",
})
project.edit("area.c", "    return side * side;",
             "#ifdef CHECKED\n    side += 0;\n#endif\n    return side * side + 0;")
one, both = {"area.c:8": True}, {"area.c:6": True, "area.c:8": True}


def statements(lines):
    """clang counts the directives too."""
    return {name: ran for name, ran in lines.items() if name in both}


same(statements(project.cover("make -C two && two/main")), both)
same(statements(project.cover("make -C one && one/main")), one)
same(statements(project.cover("make -C two && two/main")), both)

# A tree counts if it is built, even with nothing to do, or if its programs run.
same(statements(project.cover("make -C one && make -C two && one/main")),
     {**both, "area.c:6": False})
same(statements(project.cover("make -C one && one/main && two/main")), both)

project.build("make -C two")
project.build("make -C one")
project.run("profctl run --fresh -- one/main")
same(statements(project.report()), {**both, "area.c:6": False})
