# A compiler with no plugin gets one in the user's cache, or else the build says what is missing.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc %build %project
import os
import shutil
import sys

from project import Project, instrumented, same

project = Project({".gitignore": ".prefix\n.cache\n"})
project.change_area()
prefix = project.root / ".prefix"
shutil.copytree(f"{sys.argv[3]}/bin", prefix / "bin")
(prefix / "lib/profctl").mkdir(parents=True)
shutil.copy(f"{sys.argv[3]}/lib/profctl/interposer.so", prefix / "lib/profctl")
os.environ.update(PATH=f"{prefix}/bin:{os.environ['PATH']}",
                  XDG_CACHE_HOME=str(project.root / ".cache"))

# The user's build is whole all the same, and it stays a failure though there is nothing to rebuild.
for _ in range(2):
    printed = project.build("make check", status=3)
    assert "area.c cannot be measured: there is no plugin for" in printed, printed
same(instrumented(), set())
project.run("profctl report", status=3)
assert "no plugin" in project.run("profctl flags --cc $CC --compile", status=3)
assert "FAIL" in project.run("profctl doctor --cc $CC", status=3)
assert "no compiler absent" in project.run("profctl doctor --cc absent", status=3)
assert "neither GCC nor clang" in project.run("profctl flags --cc true --link", status=2)

(prefix / "share/profctl").mkdir(parents=True)
os.symlink(sys.argv[4], prefix / "share/profctl/source")
project.edit("volume.c", "/ 2", ">> 1")
printed = project.run("profctl cover --base HEAD --fail-under 100 -- make -j4 check")
same(printed.count("building the plugin"), 1)
assert project.run("profctl doctor --cc $CC").startswith("ok")
