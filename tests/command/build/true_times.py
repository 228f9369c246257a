# Every program in the command sees the true times of instrumented files.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
import os
import sys
import zipfile

from project import Project, same

project = Project({
    "newer.c": """\
#include <stdlib.h>
#include <sys/stat.h>
int main(int count, char **paths) {
    struct stat a, b;
    if (count != 3 || stat(paths[1], &a) || stat(paths[2], &b) || getenv("LD_PRELOAD"))
        return 2;
    return a.st_mtim.tv_sec < b.st_mtim.tv_sec;
}
""",
    "pack.py": """\
import io, os, tarfile, time, zipfile
with zipfile.ZipFile(io.BytesIO(), "w") as packed, tarfile.open("a.tar", "w") as tar:
    packed.write("main")
    assert packed.getinfo("main").date_time[0] > 2000
    assert tar.gettarinfo("main").mtime > os.stat("area.c").st_mtime
    assert os.fstat(os.open("area.o", os.O_RDONLY)).st_mtime > os.stat("area.c").st_mtime
""",
})
project.run("make && $CC newer.c -o newer && cp main staged")
project.edit("area.c", "side * side", "side + 1")  # which makes the test fail

for stage in ["cp -u main staged", "install -C main staged",
              "if [ main -nt staged ]; then cp main staged; fi",
              "bash -c '[[ main -ot staged ]] || cp main staged'",
              "find main -newer staged -exec cp main staged ';'",
              "perl -e '-M q(main) < -M q(staged) and system q(cp main staged)'",
              "tar cf a.tar --newer-mtime=2001-01-01 main && tar xOf a.tar > staged"]:
    project.run("cp other staged && touch -d '1 minute ago' staged")
    printed = project.run(["profctl", "cover", "--base", "HEAD", "--",
                           f"make && {stage} && test -s staged && ./staged"], status=1)
    same(printed.count("the tree is instrumented until its next plain build"), 1)
    assert "1 of 1 changed line ran" in printed, printed

project.cover(f"make; ./main; {sys.executable} pack.py && ./newer main area.c")
project.run("profctl run -- ./newer area.o area.c")

# On disk the time is false, but one that a zip archive can hold.
project.run("./newer main area.c", status=1)
with zipfile.ZipFile("a.zip", "w") as packed:
    packed.write("main")

# It is older than a source out of such an archive, too.
os.utime("area.c", (315532800, 315532800))
project.build("rm area.o && make")
project.run("make && profctl inspect --expect-plain area.o main")

project.run("git checkout -q area.c && make && rm staged")
assert "instrumented" not in project.run("profctl cover --base HEAD -- make check")
