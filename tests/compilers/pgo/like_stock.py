# `profctl pgo` gives the machine code of hand-driven stock PGO, with each kind of build.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc %major
import os
import sys
from pathlib import Path

from training import (LTO, SCRATCH, code, enter, instrument, pgo, run, same, says, stock_pgo,
                      train, use)

CMAKE = 'cmake -B b -G Ninja -DCMAKE_C_FLAGS="$PGO" >/dev/null && ninja -C b'
MESON = '(test -f b/build.ninja || CFLAGS=$PGO LDFLAGS=$PGO meson setup b) && ninja -C b'
# The build, its program, the file to compare, and what cleans up.
BUILDS = {
    "make": ("make", "./codec", "codec", "make clean"),
    "lto": (f"make CFLAGS='-O2 -Werror {LTO}'", "./codec", "codec", "make clean"),
    "one call": ("$CC -O2 $PGO main.c digest.c steps.c -o codec", "./codec", "codec", "true"),
    "cmake": (CMAKE, "b/codec", "b/codec", "true"),
    "meson": (MESON, "b/codec", "b/libsteps.so", "rm -r b/build.ninja b/meson-*"),
}
# Build systems are the same for every version of a compiler.
if sys.argv[3] not in ("12", "19"):
    del BUILDS["cmake"], BUILDS["meson"], BUILDS["one call"]

for name, (build, program, product, clean) in BUILDS.items():
    print(name, flush=True)
    workload = f"{program} 3000 && {program} 500"
    enter("tree", "codec")
    stock_pgo(build, workload, clean)
    expected = code(product)
    enter("tree", "codec")
    # A tree that is already built.
    run(build)
    assert code(product) != expected
    output = pgo(build, workload)
    assert "warning" not in output, output
    same(code(product), expected)
    run(["profctl", "inspect", "--expect-plain", product])
    says(output, r"Training: 2 processes \(2 clean, 0 cut short\)",
         r"Functions reached: (\d+) of (?!\1 )", r"all counts:\n +\d+\.\d%  \w+  \w+\.c:\d+")
    if name != "one call":
        # What installs the program next must find it up to date.
        run(build)
        same(code(product), expected)

# A compiler cache must not answer with the objects of another profile.
enter("cached", "codec")
os.environ["CCACHE_DIR"] = str(SCRATCH / "ccache")
cached = 'make CC="ccache $CC"'
run(cached)
pgo(cached, "./codec 3000")
first = code("codec")
instrument(cached)
train("./codec 1 report", "--fresh")
use(cached)
second = code("codec")
assert second != first
pgo(cached, "./codec 3000")
same(code("codec"), first)
says(run("ccache --print-stats"), r"(direct|preprocessed)_cache_hit\t[1-9]")
enter("uncached", "codec")
pgo("make", "./codec 1 report")
same(code("codec"), second)

# Nothing is compiled again while the profile stays the same.
made = Path("digest.o").stat().st_mtime_ns
use("make")
same(Path("digest.o").stat().st_mtime_ns, made)
