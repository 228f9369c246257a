# When a module has no room for more values, `check` says so, and the profile is still used.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
from pathlib import Path

from training import enter, instrument, run, says, train, use

TARGETS, SITES = 24, 480
enter("tree")
Path("wide.c").write_text(
    "".join(f"static void target{n}(void) {{}}\n" for n in range(TARGETS)) +
    "void (*volatile targets[])(void) = {" + ",".join(f"target{n}" for n in range(TARGETS)) +
    "};\nint main(int argc, char **argv) {\n"
    f"for (int i = 0; i < (argc > 1 ? {TARGETS} : 2); i++) {{\n" + "targets[i]();\n" * SITES + "}}")
BUILD = "$CC -O1 wide.c -o wide"
instrument(BUILD)
train("./wide")
assert "value profiles" not in run("profctl check")
train("./wide all")
says(run("profctl check"), "could not keep all its value profiles")
output = use(BUILD)
assert "warning" not in output, output
says(output, "could not keep all its value profiles")
