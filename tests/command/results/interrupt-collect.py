# `collect` is killed at each system call that can change a file, and each of those and of its reads
# is made to fail. It never passes with wrong results, and the next one ends as a first one would.
# ASan's own system calls would be hit too.
# UNSUPPORTED: sanitized
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %S/../Inputs/v1/results
import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHANGES = "write", "rename", "mkdir", "unlink", "flock"
READS = "openat", "pread64", "getdents64", "close"
PROFCTL = shutil.which("profctl")
# strace counts the calls of each thread apart. With no PATH, llvm-profdata is left out.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
STRACE = [shutil.which("strace"), "-o", "trace"]


def collect(*prefix):
    return subprocess.run([*prefix, PROFCTL, "collect", "--dir", "home", "shard"],
                          env={"PATH": "/nonexistent"}, capture_output=True).returncode


def outputs():
    return {path.name: path.read_bytes() for path in Path("home/collected").glob("[!.]*")}


shutil.copytree(sys.argv[1], "shard")
assert collect() == 0
expected = outputs()
assert len(expected) == 3, expected.keys()

trials = 0
faults = [(call, "signal=KILL") for call in CHANGES]
faults += [(call, "error=EIO") for call in CHANGES + READS]
for call, fault in faults:
    for number in itertools.count(1):
        shutil.rmtree("home", ignore_errors=True)
        status = collect(*STRACE, f"-etrace={call}", f"-einject={call}:{fault}:when={number}")
        trace = Path("trace").read_text()
        if "INJECTED" not in trace and "SIGKILL" not in trace:
            break
        case = call, fault, number, status
        assert outputs().items() <= expected.items(), case
        assert status != 0 or outputs() == expected, case
        assert status in (0, 3, 127) or fault == "signal=KILL", case
        assert collect() == 0 and outputs() == expected, case
        assert not Path("home/rejected").exists(), case
        trials += 1
assert trials > 100, trials
print(trials, "trials")
