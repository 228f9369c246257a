"""Fails each system call that the runtime makes, in turn, and kills the program at each."""
# REQUIRES: have-gcc-12 && have-clang-19
# It is slow, and its subject is the runtime, which has no sanitized build.
# UNSUPPORTED: sanitized
# RUN: %python %s %{gcc-12} %t
# RUN: %python %s %{clang-19} %t
import collections
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import stock

cc, work = sys.argv[1], Path(sys.argv[2])
inputs = Path(__file__).parents[2] / "compilers/runtime/Inputs"
shutil.rmtree(work, ignore_errors=True)
work.mkdir(parents=True)
os.chdir(work)
ordinary = Path("default.profraw" if stock.is_clang(cc) else "work.gcda")
profdata = stock.llvm_tool(cc, "llvm-profdata") if stock.is_clang(cc) else None
os.environ.update(LLVM_PROFILE_FILE="default.profraw", GCOV_PREFIX="/")


def output(*command):
    return subprocess.check_output(command, text=True)


def flags(which):
    return shlex.split(output("profctl", "flags", "--cc", cc, "--all", which))


def stock_count(files):
    if stock.is_clang(cc):
        lines = output(profdata, "merge", "--text", "-o", "-", *files).splitlines()
        return int(lines[lines.index("work") + 6])
    return int(output(stock.sibling(cc, "gcov"), "-tb", *files).split("work called ")[1].split()[0])


def collected_count():
    ordinary.unlink(missing_ok=True)
    subprocess.run(["profctl", "collect"], capture_output=True)
    files = [*Path(".profctl/collected").glob("*.profraw"), *Path().glob("work.gcda")]
    return stock_count(files) if files else 0


def start_with(earlier_calls):
    for folder in "live", "collected":
        shutil.rmtree(f".profctl/{folder}", ignore_errors=True)
    ordinary.unlink(missing_ok=True)
    if earlier_calls:
        output("./program", str(earlier_calls))


def system_calls(program):
    output("strace", "-o", "trace", program, "10")
    return collections.Counter(line.split("(")[0] for line in open("trace") if "(" in line)


output(cc, *flags("--compile"), "-c", inputs / "work.c")
output(cc, "-c", inputs / "main.c")
output(cc, "-static", "main.o", "work.o", *flags("--link"), "-o", "program")
output(cc, "-static", "main.o", inputs / "work.c", "-o", "plain")
trials = 0
for earlier in 0, 100:
    start_with(earlier)
    ours, plain = system_calls("./program"), system_calls("./plain")
    for call in ours:
        # The kernel never fails getpid.
        faults = ["signal=KILL"] + ["error=EIO"] * (call != "getpid")
        for fault in faults:
            for nth in range(plain[call] + 1, ours[call] + 1):
                start_with(earlier)
                injection = f"inject={call}:{fault}:when={nth}"
                command = ["strace", "-o", "trace", "-e", injection, "./program", "10"]
                result = subprocess.run(command, capture_output=True, text=True, timeout=120)
                about = f"{injection} after {earlier} calls: {result}"
                copied = stock_count([ordinary]) if ordinary.exists() else 0
                assert copied in (0, earlier, 10, earlier + 10), about
                count = collected_count()
                if fault == "signal=KILL":
                    assert result.returncode == -9 and count in (earlier, earlier + 10), about
                else:
                    assert result.returncode == 0 and not result.stdout, about
                    is_reported = count == earlier and "Input/output error" in result.stderr
                    assert count == earlier + 10 or is_reported, f"{count}: {about}"
                    # The user named the ordinary profile, so it too is right or reported.
                    assert copied in (10, earlier + 10) or "cannot write" in result.stderr, about
                trials += 1
print(trials, "trials")
assert trials > 80
