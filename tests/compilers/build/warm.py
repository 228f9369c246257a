# A tree that was built without profctl rebuilds only what holds selected code, and a plain build
# undoes that.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc make
import sys
from pathlib import Path

from project import Project, contents, instrumented, same

project = Project()
if sys.argv[3] == "make":
    make, test, suffix = "make", "./main", ".o"
else:
    project.run(["cmake", "-B", "b", "-G", sys.argv[3], "-DCMAKE_C_FLAGS=-g"])
    make, test, suffix = "cmake --build b", "b/main", ".c.o"
area, volume = "area" + suffix, "volume" + suffix
both = f"{make} && {test}"

project.change_area()
project.run(make)
plain = contents()
source_time = Path("area.c").stat().st_mtime_ns

same(project.remade(lambda: same(project.cover(both), {"area.c:5": True})), {area, "main"})
same(instrumented(), {area, "main"})
same(Path("area.c").stat().st_mtime_ns, source_time)

# Nothing is left to do for the same selection, under `cover` or under `run`.
same(project.remade(lambda: same(project.cover(both), {"area.c:5": True})), set())
same(project.remade(lambda: project.run(["profctl", "run", "--", both])), set())

same(project.remade(lambda: project.run(make)), {area, "main"})
same(contents(), plain)

# The plain build has replaced what the log remembers.
same(project.remade(lambda: same(project.cover(both), {"area.c:5": True})), {area, "main"})

# Each unit is rebuilt when its own part of the selection changes, and only then.
for rules, remade, selected in [
    ("src:area.c", {area}, {area}),
    ("src:area.c\nline:volume.c:3", {volume}, {area, volume}),
    ("# the same\nline:volume.c:3\nsrc:area.c\nsrc:absent.c", set(), {area, volume}),
    ("line:volume.c:3", {area}, {volume}),
    ("line:volume.c:3\nsrc:*/area.c", {area}, {area, volume}),
]:
    project.write("rules", f"{rules}\ndefault:skip")
    same(project.remade(lambda: project.build(make, "--list", "rules")) - {"main"}, remade)
    same(instrumented(), selected | {"main"})
same(project.remade(lambda: project.build(make, "--list", "rules", "--mode", "count")),
     {area, volume, "main"})

# A name can be defined anywhere.
project.write("rules", "fun:volume")
project.build(make, "--list", "rules")
same(instrumented(), {volume, "main"})
same(project.remade(lambda: project.build(make, "--list", "rules")), set())

# Undoing needs nothing from the results directory.
project.run(f"rm -r .profctl && {make}")
same(contents(), plain)
