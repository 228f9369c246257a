# A program that is only named like a compiler runs as often as the command says, and as it says.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
from pathlib import Path

from project import Project, same

project = Project({"echo.c": """\
#include <stdio.h>
int main(int count, char **words) {
    FILE *calls = fopen("calls", "a");
    for (int i = 1; i < count; i++)
        fprintf(calls, "%s ", words[i]);
    return fputs("\\n", calls) < 0;
}
"""})
project.edit("echo.c", "i++", "++i")
project.change_area()
for name in ["test-cc", "gcc", "x-clang++-19", "ccache"]:
    Path("calls").write_text("")
    project.build(f"$CC echo.c -o {name} && ./{name} area.c && ./{name} -c area.c main.c &&"
                  f"PATH=$PWD {name} area.o; rm {name}")
    same(Path("calls").read_text(), "area.c \n-c area.c main.c \narea.o \n")

# So it is with one that has no counters, and with a script.
project.write("script-cc", '#!/bin/sh\necho "$@" >> calls\n')
project.run("$CC echo.c -o plain-cc && rm calls")
project.build("./plain-cc area.c && ./script-cc area.c")
same(Path("calls").read_text(), "area.c \narea.c\n")
