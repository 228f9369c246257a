# The real runtimes report the bugs of selected functions, wherever the optimiser puts their code,
# and no others.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%S/Inputs LTO="-flto %lto_linker" %python %s %t %cc %family %major
import os
import re
from pathlib import Path

from filtering import CC, IS_CLANG, flags_for, functions_with, run, same, start

start("bugs.c", "threads.c", "fuzzed.c", "clones.c")
Path("far.c").write_text("int far_bug(const int *p) {\n    return p[4];\n}\n")
flags = flags_for("fun:chosen_*\nfun:far_bug")

for options in ("-O3", "-O2 " + os.environ["LTO"]):
    run(f"{CC} {options} -fsanitize=address,signed-integer-overflow,shift "
        f"-fno-sanitize-recover=all -Werror=inline {flags} bugs.c far.c -pthread -o bugs")
    overflows = ("small", "always", "caller", "far", "flat", "inline", "constant")
    for bug, report in {**dict.fromkeys(overflows, "heap-buffer-overflow"),
                        "global": "global-buffer-overflow", "sum": "integer overflow"}.items():
        assert report in run(f"./bugs {bug}", 1), f"{options} {bug}"
    same(run("./bugs other"), "the end\n", options)
    # Frames that unselected code abandons leave no red zones on the stack.
    same(run("ASAN_OPTIONS=$ASAN_OPTIONS:detect_stack_use_after_return=0 ./bugs leave"),
         "the end\n", options)

# No attribute of a sanitizer keeps these from being inlined.
for kind, sign in [("-pg", "mcount|__fentry__"), ("-fsanitize-coverage=trace-pc", "_cov_trace")]:
    run(f"{CC} -O2 {kind} {flags} -c bugs.c")
    same(functions_with(sign, "bugs.o"),
         {"chosen_small", "chosen_sum", "chosen_caller", "chosen_inline", "chosen_frame",
          "other_inliner", "other_constant"}, kind)

# Unselected atomics still order the accesses of selected code. Old runtimes cannot start where
# addresses are very random.
for level in ["-O2"] + ["-O0"] * (not IS_CLANG):  # GCC has another pass for -O0
    run(f"{CC} {level} -fsanitize=thread {flags} threads.c -pthread -o threads")
    same(run("setarch -R ./threads"), "")
    assert "data race" in run("setarch -R ./threads race", 66)

# The clones that a program asks for are still made, and an intrinsic still gets its constant.
if not IS_CLANG:
    run(f"{CC} -O2 -fopenmp-simd -fsanitize=address {flags} -c clones.c")
    assert functions_with("__asan_report", "clones.o") >= {"chosen_targets", "_ZGVbN4v_chosen_simd"}

if IS_CLANG:
    run(f"{CC} -O2 -fsanitize=fuzzer,address {flags} fuzzed.c -o fuzzed")
    printed = run("./fuzzed -seed=1 -runs=5000000 -max_len=8", 1)
    assert "heap-buffer-overflow" in printed, printed
    assert next(Path().glob("crash-*")).read_bytes().startswith(b"bug")
    same(functions_with("__asan_report", "fuzzed") & {"LLVMFuzzerTestOneInput"}, set())
    assert re.search(r"\(\d inline 8-bit counters\)", printed), printed
