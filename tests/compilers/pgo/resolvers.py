# An ifunc resolver runs before constructors, relocations and thread-local storage. It survives
# every mode, and what it ran is counted.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import json
from pathlib import Path

from training import IS_CLANG, enter, instrument, pgo, run, same, says, train

SHARED = "$CC -O2 -fPIC -shared library.c cpu.c -o library.so && $CC main.c ./library.so -o app"
STATIC = "$CC -static {} library.c cpu.c main.c -o app"
# LLVM's own LTO crashes on these sources, even in a plain build.
OPTIMIZED = "-O2" if IS_CLANG else "-O2 -flto"

for build in SHARED, STATIC.format("-O0"), STATIC.format(OPTIMIZED):
    enter("pgo", "resolvers")
    says(pgo(build, "./app"), r"Training: 1 process \(1 clean", r"choose_width|has_feature")
    run("./app")

# With no hook, only the resolver itself is safe.
enter("no-hook", "resolvers")
Path("only.list").write_text("default:skip\nsrc:library.c\n")
instrument(STATIC.format("-O2"), "--hook", "never", "--list", "only.list")
train("./app")

for mode, build in ("hit", SHARED), ("hit", STATIC.format("-O2")), ("count", STATIC.format("-O2")):
    enter("coverage", "resolvers")
    run(["profctl", "cover", "--all", "--mode", mode, "--json", "report.json",
         "--", f"{build} && ./app"])
    states = {Path(file["path"]).read_text().splitlines()[line["line"] - 1].strip(): line["state"]
              for file in json.loads(Path("report.json").read_text())["files"]
              for line in file["lines"]}
    texts = "return wide;", "return 1;", "return 10;", "total += i;"
    same([states[text] for text in texts], ["ran", "not_run", "ran", "ran"])
