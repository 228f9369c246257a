# A program that adds options and starts the compiler, as mpicc does, is followed wherever it lies.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/Inputs %python %s %t/work %cc
import os

from project import Project, same

project = Project({"wrapper.c": """\
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) {
    words[0] = getenv("REAL_CC");
    return count && execv(words[0], words);
}
"""})
project.run("mkdir -p ../opt tools && $CC wrapper.c -o ../opt/mpicc && cp ../opt/mpicc tools &&"
            "cp ../opt/mpicc ../opt/translate")
os.environ["REAL_CC"] = project.cc
project.change_area()
outside = os.path.abspath("../opt")
for make in [f"make CC={outside}/mpicc", f"PATH={outside}:$PATH make CC=mpicc",
             f"make CC={outside}/translate", "make CC=tools/mpicc"]:
    project.run("rm -f *.o main")
    same(project.cover(f"{make} check"), {"area.c:5": True})
