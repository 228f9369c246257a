# Plain units hit what a plain build cached. Selected ones are cached too, and never stale.
# One compiler of each family is enough, since this is about the launcher.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
import os
import shutil

from project import Project, instrumented, same

project = Project({".gitignore": ".cache\n"})
os.environ["CCACHE_DIR"] = str(project.root / ".cache")
project.change_area()


def hits_and_misses(action):
    project.run("rm -f *.o main other && ccache -z")
    action()
    counts = dict(line.split() for line in project.run("ccache --print-stats").splitlines())
    return (int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]),
            int(counts["cache_miss"]))


make = "make CC=\"ccache $CC\" check"


def cover(expected, *options):
    return hits_and_misses(lambda: same(project.cover(make, *options), expected))


same(hits_and_misses(lambda: project.run(make)), (0, 4))
same(cover({"area.c:5": True}), (3, 1))
project.run("rm -r .profctl")
same(cover({"area.c:5": True}), (4, 0))

# Another unit's selection costs this one nothing.
project.edit("volume.c", "/ 2", ">> 1")
same(cover({"area.c:5": True, "volume.c:3": True}), (3, 1))

# The same file of rules with other contents, and a comment that only the record's hash can see.
project.write("rules", "line:area.c:4")
assert not project.cover(make, "--list", "rules")["area.c:4"]
project.write("rules", "line:area.c:1\nline:volume.c:3")
project.cover(f"rm *.o && {make}", "--list", "rules")
same(instrumented(), {"volume.o", "main"})
project.edit("area.c", "+ 0;", "+ 0; // edited")
cover({"area.c:5": True, "volume.c:3": True})

# ccache in the compiler's place, and objects for LTO.
project.run(["mkdir", ".posing"])
os.symlink(shutil.which("ccache"), ".posing/" + os.path.basename(project.cc))
make = f"PATH=$PWD/.posing:$PATH make CC='{os.path.basename(project.cc)} -flto' check"
same(cover({"area.c:5": True, "volume.c:3": True}), (0, 4))
project.run("rm -r .profctl")
same(cover({"area.c:5": True, "volume.c:3": True}), (4, 0))
