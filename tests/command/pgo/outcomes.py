# No failure of a step is silent.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
from pathlib import Path

from training import IS_CLANG, enter, instrument, pgo, run, says, train, use

enter("tree", "codec")
says(use("make", status=3), "executed nothing")
says(pgo("make", "true", status=3), "executed nothing")
# What the build itself runs is no training.
says(pgo("make && ./codec 10", "true", status=3), "executed nothing")
Path("cold.list").write_text("fun:report\n")
says(pgo("make", "./codec 10", "--list", "cold.list", status=3), "no instrumented function ran")

says(pgo("exit 7", "true", status=7), "instrumented build failed with status 7")
says(pgo("make", "./codec 10; exit 9", status=9), "training failed with status 9")
says(use("true", status=3), "compiled nothing with the profile")
says(run("profctl pgo --summary"), r"Training: 1 process \(1 clean")
says(run("profctl pgo --build make", 2), "--train")
says(run("profctl build --all --allow-stale -- make", 2), "--mode pgo or use")

if not IS_CLANG:
    says(pgo("make", "./codec 10", "--context-sensitive", status=2), "is for clang")

# A unit that the training build never saw has nothing stale about it.
Path("extra.c").write_text("int extra(void) { return 1; }\n")
says(use("make codec extra.o"), "extra.c has no profile")

instrument("make")
train("./codec 10")
for provenance in Path(".profctl/pgo/inputs/main.c").iterdir():
    provenance.write_text(provenance.read_text()[:100])
says(use("make", status=3), r"inputs/main.c/\w+\.json")

enter("lost", "codec")
instrument("make")
train("./codec 10")
[slot] = [path for path in Path(".profctl/live").glob("*/*")
          if path.suffix in (".journal", ".slot")]
slot.write_bytes(slot.read_bytes()[:5000])
says(use("make", status=3), "damaged")
