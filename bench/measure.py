"""Clocks and counters. As a script: measure.py ROUNDS PROGRAM... prints each one's median time."""
import os
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import harness


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def paired(rounds: int, trials: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Medians of trials that take turns, so that a busy moment hits all of them alike."""
    samples: dict[str, list[float]] = {name: [] for name in trials}
    for number in range(rounds):
        for name in list(trials)[::-1 if number % 2 else 1]:
            samples[name].append(trials[name]())
    return {name: statistics.median(values) for name, values in samples.items()}


# Runs a shell command, and returns what it printed.
Runner = Callable[[str], str]


def system_calls(run: Runner, program: str) -> int:
    """Of the second run, when whatever the first one had to create is there."""
    return int(run(f"{program} && strace -f -o trace {program} && wc -l < trace").split()[0])


def instructions(run: Runner, program: str) -> int:
    output = run(f"valgrind --tool=callgrind --callgrind-out-file=/dev/null {program}")
    return int(re.findall(r"Collected : (\d+)", output)[0])


def peak_megabytes(run: Runner, command: str) -> float:
    output = run(f"/usr/bin/time -f 'peak %M' {command}")
    return int(re.findall(r"^peak (\d+)$", output, re.M)[0]) / 1024


def section_bytes(program: Path, *names: str) -> int:
    sizes = subprocess.check_output(["size", "-A", program], text=True)
    return sum(int(size) for name, size in re.findall(r"^(\.\w+)\S*\s+(\d+)", sizes, re.M)
               if name in names)


def loaded_bytes(program: Path) -> int:
    """Of every section that is in memory when it runs."""
    return int(subprocess.check_output(["size", program], text=True).splitlines()[1].split()[3])


def cpu_seconds(action: Callable[[], object]) -> float:
    """Of the processes that the action waits for."""
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    start = so_far()
    action()
    return so_far() - start


def stripped_bytes(program: Path) -> int:
    harness.run(["strip", "-o", "stripped", program.name], program.parent)
    return program.with_name("stripped").stat().st_size


def process_time(program: str) -> Callable[[], float]:
    environment = dict(os.environ)
    return lambda: seconds(lambda: os.waitpid(os.posix_spawn(program, [program], environment), 0))


if __name__ == "__main__":
    print(*paired(int(sys.argv[1]), {name: process_time(name) for name in sys.argv[2:]}).values())
