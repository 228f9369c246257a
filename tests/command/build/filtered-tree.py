# In a tree that is built already, filter mode reaches every unit, and the next plain build gives
# each its sanitizer back.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%project/tests/compilers/filter/Inputs:%project/tests/compilers/build/Inputs \
# RUN:   %python %s %t %cc %family %major
import os

from filtering import functions_with
from project import SOURCES, Project, contents, same

RULES = "\nstage/main: main\n\tmkdir -p stage && cp -u main stage/\nall: stage/main\n"
MAKEFILE = SOURCES["Makefile"].replace("-MMD", "-MMD $(LDFLAGS)") + RULES
project = Project({".gitignore": ".cache\nb\nstage\n", "Makefile": MAKEFILE})
os.environ.update(LDFLAGS="-fsanitize=undefined", CCACHE_DIR=str(project.root / ".cache"))
MAKE = "make CC=\"ccache $CC\" all check"
ALL = {"area", "volume", "twice", "main"}


def checked(program="stage/main"):
    return functions_with("call.*<__ubsan_handle", program) & ALL


def build(command, *options):
    return project.build(command, "--mode", "filter", *(options or ["--base", "HEAD"]))


project.change_area()
project.run(MAKE)
plain = contents()
same(checked(), ALL)

assert "filtered until its next plain build" in build(MAKE)
same(checked(), {"area"})
same(project.remade(lambda: build(MAKE)), set())
same(project.remade(lambda: project.run(["profctl", "run", "--", MAKE])), set())

# Only the units whose part of the selection changed are compiled again.
project.write("rules", "line:area.c:5\nline:volume.c:3\n")
build(MAKE, "--list", "rules")
project.write("rules", "line:area.c:5\n")
same(project.remade(lambda: build(MAKE, "--list", "rules")), {"volume.o", "main"})
project.write("rules", "line:shape.h:4\n")
build(MAKE, "--list", "rules")
same(checked(), {"twice"})

# The cache must see an ignore list change.
for name in ("area", "volume"):
    project.write("ignore", f"fun:{name}\n")
    build(MAKE, "--ignorelist", "ignore")
    same(checked(), ALL - {name})
project.run("rm -r .profctl && " + MAKE)
same(contents(), plain)

project.run("ccache -z")
build(MAKE)
same(checked(), {"area"})
assert "cache_miss\t0\n" in project.run("ccache --print-stats")

# Another mode undoes it too.
same(project.cover(MAKE), {"area.c:5": True})
same(checked(), ALL)

project.run("cmake -G Ninja -B b -DCMAKE_C_FLAGS=-fsanitize=undefined && ninja -C b")
build("ninja -C b")
same(checked("b/main"), {"area"})
project.run("ninja -C b")
same(checked("b/main"), ALL)

printed = build(f"{project.cc} -c other.c -o bare.o", "--all", "--dir", "b/results")
assert "nothing was filtered: no compile asked for a sanitizer" in printed, printed
