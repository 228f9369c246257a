# `flags` and `cc` lead to a report with no `build`.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from pathlib import Path

from project import Project, instrumented, same

project = Project()
project.change_area()
ran = {"area.c:5": True}


def start_again():
    project.run("git clean -qfdx")


for options in ["", "--mode hit", "--runtime stock"]:
    start_again()
    flags = f"profctl flags --cc $CC {options}"
    project.run(f"$CC -Werror $({flags} --base HEAD --compile) -c area.c volume.c main.c &&"
                f"$CC -Werror *.o $({flags} --link) && profctl run -- ./a.out")
    same(project.report(), ran)

start_again()
project.run("make CC=\"profctl cc --base HEAD $CC\" && mkdir elsewhere && cd elsewhere && ../main")
same(instrumented(), {"area.o", "main"})
same(project.report(), ran)
same(project.remade(lambda: project.run("make")), set())

# With no selection at all, everything is selected; results are kept at the top of the work tree.
start_again()
project.run("mkdir b && cd b && profctl cc $CC ../other.c && ./a.out")
assert project.report()["other.c:2"]

# Under `build`, a launcher that is configured already instruments once.
start_again()
same(project.cover("make CC=\"profctl cc $CC\" check"), ran)
project.run("make")
same(instrumented(), set())

# The marker hook knows the results directory.
start_again()
project.run("$CC other.c $(profctl flags --cc $CC --hook always --link) && cd / && $OLDPWD/a.out")
assert [path for path in Path(".profctl/live").rglob("*") if path.is_file()]
