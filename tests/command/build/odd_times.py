# Builds in which the time of a file does not decide alone: old sources, members, fixed rules.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
import re
from pathlib import Path

from project import Project, contents, instrumented, same

RAN = {"area.c:5": True}
COVER = "profctl cover --base HEAD -- "
LINK = "main: main.o area.o volume.o\n"
NINJA = ("rule run\n  command = $$CC $in -o $out $options\n"
         "build area.o: run area.c\n  options = -c\nbuild main: run area.o main.c volume.c\n")


def start(files, date=None):
    project = Project(files)
    project.change_area()
    if date:
        project.run(f"touch -d '{date}' *.c *.h")
    return project


def round_trip(project, build, remade):
    """Measures a warm tree, and has a plain build restore it."""
    project.run(build)
    plain, printed = contents(), []
    command = f"{COVER}'{build} && ./main'"
    same(project.remade(lambda: printed.append(project.run(command))), remade)
    assert "100%  1 of 1  area.c" in printed[0] and "may keep" not in printed[0], printed
    project.run(build)
    same(contents(), plain)


# Archives and package managers give sources such dates. objcopy and strip write a file anew.
for date in "@1", "1980-01-01":
    for name, text, build, remade in [
        ("Makefile", LINK + "%.o: %.c\n\t$(CC) -c $< && objcopy -g $@\n", "make", {"area.o"}),
        ("Makefile", "main: main.c area.c volume.c\n\t$(CC) $^ -o $@ && strip $@\n", "make", set()),
        ("build.ninja", NINJA, "ninja", {"area.o"}),
    ]:
        round_trip(start({name: text}, date), build, {"main", *remade})

# ar's U keeps the dates by which make judges members.
for rules in ["main: lib.a\nlib.a: lib.a(volume.o area.o)\n",
              "main: lib.a(volume.o area.o)\n\t$(CC) main.o lib.a -o $@\n",
              "main: lib.a\nlib.a: lib.a(volume.o a_name_that_is_too_long.o)\n"
              "lib.a(a_name_that_is_too_long.o): area.c\n"
              "\t$(CC) -c $< -o $% && ar rU $@ $% && rm $%\n"]:
    project = start({"Makefile": f"ARFLAGS = rU\nmain: main.o\n{rules}"}, "1 minute ago")
    project.run("make")
    plain, volume = contents(), project.run("ar tv lib.a volume.o")
    printed = project.run(COVER + "'make && ./main'")
    assert "100%  1 of 1  area.c" in printed and "volume.c" not in printed, printed
    same(project.run("ar tv lib.a volume.o"), volume)
    project.run("make")
    same(contents(), plain)

# Ninja's aliases stand for their inputs.
round_trip(start({"build.ninja": "rule run\n  command = $$CC main.c area.c volume.c -o $out\n"
                                 "build main: run sources\nbuild sources: phony main.c shapes\n"
                                 "build shapes: phony area.c volume.c\n"}), "ninja", {"main"})

# No time gets these rules to run. profctl names the target on the way in and on the way out.
INNER = "main: main.o volume.o lib.a\nlib.a:{}\n\t$(CC) -c area.c && ar rc $@ area.o && rm area.o\n"
for name, text, build, date, target, cause in [
    ("Makefile", INNER.format(""), "make", None, "lib.a", "its rule does not depend on"),
    ("Makefile", INNER.format(" | ."), "make", None, "lib.a", "its rule does not depend on"),
    ("Makefile", LINK, "make", "@0", "area.o", "no file can look older than"),
    ("build.ninja", NINJA, "ninja", "@0", "area.o", "no file can look older than"),
]:
    project = start({name: text}, date)
    project.run(build)
    plain, command = contents(), f"{COVER}'{build} && ./main'"
    printed = project.run(command, 3)
    assert f"/{target} was not made again, since {cause} {project.root}/area.c" in printed, printed
    same(contents(), plain)
    Path(target).unlink()
    for _ in "first", "second":
        printed = project.run(command)
        assert "100%  1 of 1  area.c" in printed and "not made again" not in printed, printed
    project.run(re.search("when you have finished measuring, run: (.*)", printed)[1])
    project.run(build)
    same(contents(), plain)

# What profctl has instrumented, it can still replace.
project = start({"Makefile": LINK}, "@0")
same(project.cover("make && ./main"), RAN)
project.build("make", "--diff", "/dev/null")
same(instrumented(), set())

# Rules without inputs that always run need no warning.
for rules in ".PHONY: main\nmain:", "FORCE:\nmain: FORCE":
    project = start({"Makefile": rules + "\n\t$(CC) main.c area.c volume.c -o main\n"})
    round_trip(project, "make main", {"main"})
