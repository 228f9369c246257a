# A profile is stale for another compiler, even one that could read it.
# REQUIRES: have-gcc-11, have-gcc-12, have-clang-19
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %{gcc-12} %{gcc-11} %{clang-19}
import sys

from training import code, enter, instrument, run, same, says, train, use

for other, name in zip(sys.argv[3:], ("gcc-11", "clang-19")):
    enter("tree", "codec")
    instrument("make")
    train("./codec 100")
    says(use(f"make CC={other}", status=3),
         rf"stale profile for digest.c: the compiler changed from gcc-12\S+ to {name}\S+\n")
    use(f"make CC={other}", "--allow-stale")
    allowed = code("codec")
    run(f"make clean && make CC={other}")
    same(allowed, code("codec"))
