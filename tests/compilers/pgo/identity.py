# Each source gets the profile of its own latest training, wherever the tree is now.
# RUN: env LDFLAGS=%lto_linker PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import os
import shutil

from training import code, edit, enter, instrument, pgo, run, same, says, train, use

WORKLOAD = "./codec 3000"

# The instrumented build was repeated after an edit, but the training was not.
first = enter("trained", "codec")
instrument("make")
train(WORKLOAD)
os.chdir(first.rename(first.with_name("retrained")))
edit("digest.c", "== 255", "== 254")
instrument("make")
says(use("make", status=3), "stale profile for digest.c: the source changed")
instrument("make")
train(WORKLOAD)
use("make")
retrained = code("codec")
pgo("make", WORKLOAD)
same(code("codec"), retrained)

# In one call, only the stale source goes without.
enter("one-call", "codec")
build = "$CC -O2 main.c digest.c steps.c -o codec"
pgo(build, WORKLOAD)
whole, answer = code("codec"), run(WORKLOAD)
edit("digest.c", "No training", "Nothing")
says(use(build, status=3), "for digest.c: the source changed")
use(build, "--allow-stale")
partly = code("codec")
same(run(WORKLOAD), answer)
run(build)
same(len({whole, partly, code("codec")}), 3)

# CMake names sources by their absolute paths, which both compilers put into the names of static
# functions. The tree's path is also in a flag and in a configured header.
for options in ("", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"):
    build = f"cmake -B b -G Ninja {options} && ninja -C b"
    first = enter("first", "codec")
    pgo(build, "b/codec 3000")
    expected = code("b/codec")
    shutil.rmtree("b")
    os.chdir(enter("elsewhere") / "..")
    os.chdir(first.rename("elsewhere/a second name"))
    output = use(build)
    assert "warning" not in output, output
    same(code("b/codec"), expected)
