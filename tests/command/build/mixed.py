# GCC and clang in one build, and in one program, whichever of them links it.
# REQUIRES: have-gcc-12, have-clang-19
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %{gcc-12} %{clang-19}
import sys

from project import Project, same

project = Project()
project.change_area()
project.edit("volume.c", "/ 2", ">> 1")
gcc, clang = sys.argv[2:]
for linker in [gcc, clang]:
    same(project.cover(f"{gcc} -c area.c && {clang} -c volume.c &&"
                       f"{linker} main.c area.o volume.o && ./a.out"),
         {"area.c:5": True, "volume.c:3": True})
