# A plain build undoes an archive that a Makefile makes straight from the sources.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from pathlib import Path

from project import Project, contents, same

project = Project({"Makefile": """\
main: main.o shapes.a
shapes.a: area.c volume.c
\t$(CC) -c $^
\tar rcD $@ area.o volume.o
\tranlib -D $@
"""})
project.change_area()
project.run("make")
plain, plain_archive = contents(), Path("shapes.a").read_bytes()


def cover():
    same(project.cover("make && ./main"), {"area.c:5": True})


cover()
same(project.remade(cover), set())
project.run("make")
same(contents(), plain)
same(Path("shapes.a").read_bytes(), plain_archive)

# So does a build for another selection.
cover()
project.write("rules", "src:main.c")
project.build("make", "--list", "rules")
same(Path("shapes.a").read_bytes(), plain_archive)
