# Rules that compile nothing run under profctl if and only if they run without it.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from pathlib import Path

from project import Project, instrumented, same

# These depend on a selected source, and on one that includes a selected header.
project = Project({"Makefile": """\
all: main area.txt volume.txt area.deps
main: main.o area.o volume.o
area.txt: area.c
\techo for gcc and c++ && date +%N >> $@
%.txt: %.c
\tdate +%N >> $@
area.deps: area.c
\t$(CC) -MM $< >> $@
"""})
project.change_area()
project.edit("shape.h", "n * 2", "n + n")
project.run("make")
before = project.run("cat area.txt volume.txt area.deps")
same(project.cover("make && ./main"), {"area.c:5": True, "shape.h:4": True})
same(project.run("cat area.txt volume.txt area.deps"), before)

# A selected source that is out of date is generated, whatever its generator is called.
project = Project({"Makefile": "made.o: made.c\nmade.c: recipe\n\tcp recipe made.c\n",
                   "recipe": "int made(void) { return 1; }\n"})
project.run("make && touch -d '1 minute ago' made.c made.o")
project.edit("recipe", "1", "2")
project.write("rules", "src:made.c")
project.build("make", "--list", "rules")
assert "2" in Path("made.c").read_text()
same(instrumented(), {"made.o"})

# A grammar is measured through the source that names it, which is generated only if it is gone.
for keeps in [True, False]:
    project = Project({
        "Makefile": "parser: parser.o\n%.c: %.y\n\tdate +%N >> generated\n"
                    "\t(echo '#line 1 \"$<\"'; cat $<) > $@\n" + ".PRECIOUS: %.c\n" * keeps,
        "parser.y": "int main(void) {\n    return 1;\n}\n", ".gitignore": "parser.c\n"})
    project.edit("parser.y", "1", "0")
    project.run("make")
    project.build("make")
    same(instrumented(), {"parser.o", "parser"})
    same(len(Path("generated").read_text().split()), 1 if keeps else 2)
