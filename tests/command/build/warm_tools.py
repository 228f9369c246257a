# Warm trees of other shapes: each rebuilds its selected unit alone, and a plain build undoes that.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
import os
from pathlib import Path

from project import Project, contents, instrumented, same


def check(files, configure, build, program, remade):
    project = Project(files)
    project.change_area()
    project.run(f"{configure} && {build}")
    plain = contents()
    command = f"{build} && {build} && {program}"
    same(project.remade(lambda: same(project.cover(command), {"area.c:5": True})), remade)
    project.run(build)
    same(contents(), plain)
    return project


# The library exports the same symbols as before, so Meson does not link the program again.
check({"meson.build": "project('shapes', 'c')\n"
                      "shapes = shared_library('shapes', 'area.c', 'volume.c')\n"
                      "test('main', executable('main', 'main.c', link_with: shapes))\n"},
      "meson setup b", "ninja -C b", "b/main", {"area.c.o", "libshapes.so"})

# Objects from long before the change are left to make, which knows their headers.
project = Project()
project.run("make && touch -d '1 minute ago' *")
project.edit("shape.h", "n * 2", "n + n")
project.run("make main.o volume.o")
same(project.remade(lambda: same(project.cover("make check"), {"shape.h:4": True})),
     {"area.o", "main.o", "volume.o", "main"})

# The inner make runs each time, and the outer one knows only the library.
check({"Makefile": "main: main.o lib/shapes.a\nlib/shapes.a: FORCE\n\t$(MAKE) -C lib\nFORCE:\n",
       "lib/Makefile": "VPATH = ..\nshapes.a: area.o volume.o\n\tar rc $@ $?\n"},
      "true", "make -j2", "./main", {"area.o", "main"})

# The outer rule names no source, and does not run each time.
check({"Makefile": "main: main.o lib/shapes.a\nlib/shapes.a: lib/Makefile\n\t$(MAKE) -C lib\n",
       "lib/Makefile": "VPATH = ..\nshapes.a: area.o volume.o\n\tar rc $@ $?\n"},
      "true", "make", "./main", {"area.o", "main"})

# Only the patterns tell which of two sources of one name each object is from.
check({"Makefile": "main: x/area.o y/area.o main.o volume.o\n\t$(CC) $^ -o $@\n"
                   "x/%.o: %.c\n\t$(CC) -c $< -o $@\n"
                   "y/%.o: x/%.c\n\t$(CC) -c $< -o $@ && cp $@ decoy.o\n",
       "x/area.c": "int decoy;\n"},
      "mkdir y", "make", "./main", {"area.o", "main"})

# The build knows the source by a link, and its directories through VPATH.
check({"b/Makefile": "VPATH = ..\nmain: main.o linked.o volume.o\n"},
      "ln -s area.c linked.c", "make -C b", "b/main", {"linked.o", "main"})

# All of this happens within a second or two, which is all that bmake can tell apart.
check({"Makefile": "copy: main\n\tcp main copy\nmain: main.o area.o volume.o\n"
                   "\t${CC} -o $@ ${.ALLSRC}\n"},
      "true", "bmake", "./copy", {"area.o", "main", "copy"})

# With restat, Ninja goes by its log and not by the time of the output.
check({"odd.ninja": """\
builddir = state
out_dir = ./out$ dir/x/..
include rules.ninja
subninja units.ninja
build $out_dir/main | $out_dir/main.map: link $
    ${out_dir}/area.o main.c volume.c || notes
  extra = -s "-Wl,-Map=$out_dir/main.map"
build notes: note area.c
""", "rules.ninja": """\
rule compile
  # a comment $
  command = $$CC -c $in -o $out
  restat = 1
rule link
  command = mkdir -p "$out_dir" && $$CC $in -o $out $extra
rule note
  command = test ! -e $out && touch $out
""", "units.ninja": "unit = area\r\nbuild $out_dir/$unit.o: compile $unit.c\r\n"},
      "mkdir -p 'out dir/x'", "ninja -f odd.ninja", "'out dir/main'", {"area.o", "main"})

# Release 1 dated its outputs 1970, and left their entries empty.
project = Project()
project.change_area()
project.run("make")
plain = contents()
project.build("make")
for number, (name, step) in enumerate(project.steps().items()):
    old = Path(".profctl/warm/stamps", step["stamp"])
    new = old.with_name(f"{2000000 + number}.000000000")
    new.write_text("")
    os.utime(new, ns=(0, old.stat().st_mtime_ns))
    os.utime(name, (0, 2000000 + number))
    old.unlink()
project.run("profctl run -- 'test main -nt area.c && ./main'")
same(project.cover("make check"), {"area.c:5": True})
same(instrumented(), {"area.o", "main"})
project.run("make")
same(contents(), plain)
