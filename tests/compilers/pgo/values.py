# Value profiles equal those of the stock runtime, and a kill loses none of them.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import shutil
from pathlib import Path

from training import (INPUTS, IS_CLANG, enter, gcda_contents, instrument, profdata_contents, run,
                      same, says, train)

BUILD = ("$CC -O2 $PGO -fPIC -shared far.c -o libfar.so && "
         "$CC -O2 $PGO -c values.c && $CC $PGO values.o ./libfar.so -o values")
RUNS = ["./values 1", "./values 2", "./values 3"]


def start(name):
    enter(name)
    shutil.copy(INPUTS / "values.c", ".")
    Path("far.c").write_text("unsigned elsewhere(unsigned x) { return x + 1; }\n")


def contents(folder):
    if IS_CLANG:
        return profdata_contents(Path(folder).glob("*.profraw"))
    [path] = Path(folder).glob("values*.gcda")
    return gcda_contents(path)


start("stock")
# With its default, compiler-rt runs out of room for these sites.
run(BUILD, PGO="-fprofile-generate" + " -mllvm -vp-counters-per-site=32" * IS_CLANG)
expected = []
for command in RUNS:
    run(command, LLVM_PROFILE_FILE="%p-%m.profraw")
    expected.append(contents("."))
if IS_CLANG:
    says(str(expected[0]), r"target17:\d+", r"'17:\d+")
else:
    says(str(expected[-1]), *(rf"COUNTERS {kind} \d+ counts +-?[1-9]" for kind in (
        "topn", "indirect_call", "average", "ior", "time_profiler")),
        r"COUNTERS pow2", r" -\d+ 32 ")

# What `collect` makes of a slot that the runs share.
start("slots")
instrument(BUILD)
for command, profile in zip(RUNS, expected):
    train(command)
    same(contents(".profctl/collected"), profile)

# The same runs, each killed where it would have returned. Only sum_max is not known exactly.
train("".join(f"KILL=1 {command}; " for command in RUNS) + "true", "--fresh")
same(contents(".profctl/collected")[not IS_CLANG:], expected[-1][not IS_CLANG:])
says(run("profctl check"), "cut short", "lost nothing", "value profiles")

# The ordinary files that programs write themselves, outside `run`.
start("by-hand")
flags = {step: run(f"profctl flags --cc $CC --mode pgo --{step}").strip()
         for step in ("compile", "link")}
run(f"$CC -O2 {flags['compile']} -fPIC -c far.c &&"
    f"$CC -shared far.o {flags['link']} -o libfar.so &&"
    f"$CC -O2 {flags['compile']} -c values.c && $CC values.o ./libfar.so {flags['link']} -o values")
for command, profile in zip(RUNS, expected):
    run(command, LLVM_PROFILE_FILE="%p-%m.profraw")
    same(contents("."), profile)
says(run("nm values"), "profctl_.*_table_add")
assert "malloc" not in run("nm values") and "calloc" not in run("nm values")

if not IS_CLANG:
    # A unit with GCC's own constructors, on our runtime.
    start("stock-units")
    run(BUILD, PGO=f"-fprofile-generate {flags['link'].split()[0]}")
    says(run("nm values"), "profctl_.*_table_add")
    run(RUNS[0] + " && " + RUNS[1])
    same([line for line in contents(".") if "indirect_call" not in line],
         [line for line in expected[1] if "indirect_call" not in line])

# Coverage links none of it.
start("coverage")
run(["profctl", "build", "--all", "--mode", "count", "--", BUILD])
symbols = run("nm values")
says(symbols, "profctl_.*_run_start")
assert "_table_" not in symbols and "profiler" not in symbols and "instrument_" not in symbols
