# A changed header that reaches its units through a precompiled one.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family
import sys

from project import Project, same

project = Project({"all.h": '#include "shape.h"\n'})
project.edit("shape.h", "n * 2", "n + n")
use = "-include all.h" if sys.argv[3] == "gcc" else "-include-pch all.h.gch"
project.write("volume.c", "int volume(int side) { return twice(side * 2); }\n")
project.write("change.diff", project.run("git diff shape.h"))
command = ("$CC -c -x c-header all.h -o all.h.gch "
           f"&& $CC -Werror -Winvalid-pch -MD {use} -c volume.c "
           "&& $CC main.c area.c volume.o && ./a.out")
same(project.cover(command, "--diff", "change.diff"), {"shape.h:4": True})
