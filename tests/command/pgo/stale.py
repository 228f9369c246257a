# A profile is used only for the compile that made it, wherever that is repeated.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
import os
import shutil
from pathlib import Path

from training import SCRATCH, code, edit, enter, instrument, run, same, says, train, use

WORKLOAD = "./codec 3000"
trained = enter("trained", "codec")
instrument("make")
train(WORKLOAD)


def copy():
    os.chdir(SCRATCH)
    shutil.rmtree("copy", ignore_errors=True)
    run(["cp", "-a", trained, "copy"])
    os.chdir("copy")


def is_stale(build, *patterns, fresh=()):
    """Also when asked again. With --allow-stale, those units are as in a plain build."""
    for _ in range(2):
        output = use(build, status=3)
        says(output, *patterns, "--allow-stale")
        assert not any(f"for {name}.c" in output for name in fresh), output
    says(use(build, "--allow-stale"), "digest.c is built without a profile")
    objects = {name: code(f"{name}.o") for name in ("digest", *fresh)}
    run(f"make clean && {build}")
    same(objects.pop("digest"), code("digest.o"))
    for name in fresh:
        assert objects[name] != code(f"{name}.o")


copy()
use("make")
optimized = code("codec")

# Neither compiler's own checksums see this edit, or the next.
copy()
edit("digest.c", "== 255", "== 254")
is_stale("make", "stale profile for digest.c: the source changed\n", fresh=["main"])

copy()
edit("codec.h", "bits > 3", "bits > 4")
is_stale("make", *(f"for {name}.c: the header codec.h changed\n" for name in ("digest", "main")))

copy()
is_stale("make CFLAGS='-O2 -D NDEBUG'", "for digest.c: the flag -DNDEBUG was added\n")
copy()
says(use("make CFLAGS=-O3", status=3), "the flag -O3 was added, the flag -O2 was removed")

# A header that was not there before hides one of the system's.
copy()
Path("first").mkdir()
Path("first/stdlib.h").write_text("#include_next <stdlib.h>\n")
output = use("make CFLAGS='-O2 -Ifirst'", status=3)
says(output, "for main.c: the header first/stdlib.h")
assert "for digest.c" not in output

# Warnings, debug information, times and places for headers change no code.
copy()
Path("digest.c").touch()
use("make CFLAGS='-g -O2 -pipe -I/nonexistent -Wshadow'")
same(code("codec"), optimized)

copy()
shutil.move(".profctl", SCRATCH / "moved results")
use("make", "--dir", str(SCRATCH / "moved results"))
same(code("codec"), optimized)
