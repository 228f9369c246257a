# Of two equal functions, only the selected one keeps each kind of instrumentation.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family %major
from pathlib import Path

from filtering import CC, IS_CLANG, MAJOR, flags_for, functions_with, run, same, start

start("twins.c")
KINDS = {
    "-fsanitize=address": "__asan_",
    "-fsanitize=thread": "__tsan_(read|write)",
    "-fsanitize=undefined,float-cast-overflow": "__ubsan_",
    "-fsanitize=undefined -fno-sanitize-recover=null,shift-base": "__ubsan_",
    "-fsanitize-coverage=trace-pc,trace-cmp": "__sanitizer_cov_",
    "-finstrument-functions": "__cyg_profile_",
    "-pg": "mcount|__fentry__",
    "-pg -mfentry": "__fentry__",
}
if IS_CLANG:
    KINDS["-fsanitize=fuzzer-no-link"] = "__sancov_|__sanitizer_cov_"
    KINDS["-finstrument-functions-after-inlining"] = "__cyg_profile_"
    # A sled starts with a jump over nine bytes.
    KINDS["-fxray-instrument -fxray-instruction-threshold=1"] = r"\A.*:\teb 09 "

flags = flags_for("line:twins.c:6")
for kind, sign in KINDS.items():
    run(f"{CC} {kind} -c twins.c")
    assert functions_with(sign, "twins.o") >= {"chosen", "other"}, kind
    for level in ("-O0", "-O2"):
        same(run(f"{CC} -Wall -Wextra {level} {kind} {flags} -c twins.c"), "")
        same(functions_with(sign, "twins.o"), {"chosen"}, f"{level} {kind}")

# The program's own trap stays.
run(f"{CC} -fsanitize=shift,vla-bound -fsanitize-undefined-trap-on-error {flags} -O1 -c twins.c")
same(functions_with(r"\tud[12]", "twins.o"), {"chosen", "stop"})

# So does that of -ftrapv.
run(f"{CC} -ftrapv -fsanitize=null {flags} -O1 -c twins.c")
assert "other" in functions_with(r"\tud1|__addv", "twins.o")

# It adds nothing of its own.
run(f"{CC} -O2 -c twins.c -o plain.o && {CC} -O2 {flags} -c twins.c && cmp plain.o twins.o")
same(run(f"profctl flags --cc {CC} --mode filter --link"), "\n")

# So it needs no runtime for the target.
run(f"profctl cc --mode filter --list rules {CC} -m32 -fsanitize=undefined -c twins.c")
same(functions_with("__ubsan_", "twins.o"), {"chosen"})

printed = run(f"PROFCTL_EXPLAIN=1 {CC} -pg {flags} -c twins.c")
assert "twins.c:3: chosen: instrumented (" in printed and "line:twins.c:6)" in printed, printed
assert "twins.c:13: other: skipped (no rule matches)" in printed, printed

if IS_CLANG:
    for name in ("memory", "dataflow", "safe-stack"):
        assert f"-fsanitize={name} cannot be filtered" in run(
            f"{CC} -fsanitize={name} {flags} -c twins.c", 1)
    assert "-fsanitize=memory cannot be filtered" in run(
        f"profctl build --mode filter --list rules -- {CC} -fsanitize=memory -c twins.c", 2)
    run(f"{CC} -fsanitize=memory -fno-sanitize=all -pg {flags} -c twins.c")
    without_lines = flags.replace("-Rpass=profctl-locations", "")
    assert "need line numbers" in run(f"{CC} -pg {without_lines} -c twins.c", 1)
else:
    for kind in ["-fsanitize=thread"] + ["-fsanitize-coverage=trace-pc"] * (MAJOR == 11):
        assert f"cannot filter {kind.removesuffix('=trace-pc')} under -flto" in run(
            f"{CC} {kind} -flto {flags} -c twins.c", 1)
    # A failed compile is blamed on the filter only if it is the cause.
    for options, is_cause in [("-flto", True), ("-Dchosen=1", False)]:
        printed = run(f"profctl build --mode filter --list rules -- {CC} -fsanitize=thread "
                      f"{options} -c twins.c -o failed.o", 1)
        assert "nothing was filtered: the build failed" in printed, printed
        same("though not without them" in printed, is_cause, printed)
        assert not Path("failed.o").exists()
    plugin = next(word for word in flags.split() if word.startswith("-fplugin="))
    run(f"PROFCTL_MODE=filter PROFCTL_LIST=rules {CC} {plugin} -pg -MD -c twins.c")
    assert "rules" in Path("twins.d").read_text().split()
