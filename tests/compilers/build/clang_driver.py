# clang without compiler-rt, and with text that it did not preprocess itself.
# REQUIRES: clang
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from project import Project, same

project = Project()
project.change_area()
project.write("bare/clang",
              f'#!/bin/sh\nexec {project.cc} -resource-dir {project.root}/bare "$@"\n')
sources = "main.c area.c volume.c"
same(project.cover(f"bare/clang -Werror {sources} && ./a.out"), {"area.c:5": True})

project.run("rm -r .profctl")
project.run(f"bare/clang -Werror $(profctl flags --cc bare/clang --base HEAD --compile) {sources} "
            "$(profctl flags --cc bare/clang --link) && profctl run -- ./a.out")
same(project.report(), {"area.c:5": True})

for command in ["$CC -E area.c -o area.i && $CC -c area.i", "$CC -save-temps -c area.c"]:
    assert "clang cannot trace preprocessed text" in project.build(command, status=3)
