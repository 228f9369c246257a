"""Kills a random program at random moments, and compares each report with what really ran.

The program keeps the truth itself: each judged line sets its own byte of a shared file, and each
condition sets one of two bytes just before it branches.
"""
import json
import os
import random
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

BRANCH_BYTES = 32768  # where they start in the file

PROLOGUE = """\
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
static volatile char *seen;
static volatile int never;
"""

# With threads, main exits under them. Without, a timer sends SIGKILL.
MAIN = """\
int main(int argc, char **argv) {
    seen = mmap(0, 65536, PROT_WRITE, MAP_SHARED, open("seen", O_RDWR), 0);
    struct itimerspec delay = {.it_value.tv_nsec = atol(argv[1])};
    long start = atol(argv[2]);
#ifdef _REENTRANT
    pthread_t thread;
    for (int i = 0; i < atoi(argv[3]); i++)
        pthread_create(&thread, 0, spin, (void *)(start + i));
#endif
    if (atoi(argv[3]))
        return nanosleep(&delay.it_value, 0);
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &delay, 0);
    spin((void *)start);
}"""


class Program:
    """Its branches are taken with odds from 1/2 down to never, so lines keep being reached."""

    def __init__(self, generator: random.Random) -> None:
        self.random = generator
        self.text = PROLOGUE.splitlines()
        # Each judged line, and the first line of its run of statements with no branch or call.
        self.judged: dict[int, int] = {}
        self.conditions: set[int] = set()
        self.impossible: set[int] = set()
        for number in range(6):
            self.text.append(f"{'__attribute__((noinline)) ' * (number % 2)}static unsigned "
                             f"f{number}(unsigned x) {{")
            self.block(number, 0, True)
            self.text += ["return x;", "}"]
        self.text += ["static void *spin(void *start) {", "for (unsigned x = (long)start;;) {",
                      *(f"x = f{number}(x);" for number in range(6)), "}", "}", *MAIN.splitlines()]

    def mark(self, possible: bool) -> None:
        first = len(self.text) + 1
        for line in range(first, first + self.random.choice([1, 1, 1, 3])):
            step = self.random.randrange(1 << 30) | 1
            self.text.append(f"seen[{line}] = 1, x = x * 1664525 + {step};")
            self.judged[line] = first
            if not possible:
                self.impossible.add(line)

    def branch(self, statement: str, test: str) -> None:
        line = len(self.text) + 1
        self.conditions.add(line)
        self.text.append(statement % f"seen[{BRANCH_BYTES + 2 * line} + !({test})] = 1, {test}")

    def block(self, callees: int, depth: int, possible: bool) -> None:
        self.mark(possible)
        for _ in range(max(0, 3 - depth)):
            # Compilers derive the counts of the branches that they expect to be taken.
            kind = self.random.choice(["if", "if", "else", "never", "loop", "call"])
            rare = f"x >> {32 - self.random.choice([1, 2, 4, 8, 11, 14, 17])} == 1"
            if kind == "call" and callees:
                self.branch("if (%s)", rare)
                self.text.append(f"x = f{self.random.randrange(callees)}(x);")
            else:
                self.branch(*{"never": ("if (%s) {", "__builtin_expect(never, 1)"),
                              "loop": ("for (unsigned n = x >> 30; %s; n--) {", "n")
                              }.get(kind, ("if (%s) {", rare)))
                self.block(callees, depth + 1, possible and kind != "never")
                if kind in ("else", "never"):
                    self.text.append("} else {")
                    self.block(callees, depth + 1, possible)
                self.text.append("}")
            self.mark(possible)


@dataclass
class Outcome:
    judged: int = 0
    false_hits: int = 0
    false_misses: int = 0
    branches: int = 0
    false_branches: int = 0
    lost_branches: int = 0
    different_truths: int = 0

    def judge_lines(self, program: Program, seen: bytes, covered: set[int], threads: int) -> None:
        truth = {line for line in program.judged if seen[line]}
        covered = covered & program.judged.keys()
        # Each thread may be inside one run of statements, which is then credited to its end.
        ahead = covered - truth - program.impossible
        self.false_hits += len(covered & program.impossible)
        self.false_hits += len(ahead) if len({program.judged[n] for n in ahead}) > threads else 0
        self.false_misses += len(truth - covered)
        self.judged += len(program.judged)

    def judge_branches(self, program: Program, seen: bytes, counts: dict[int, list[int]],
                       threads: int) -> None:
        truth = {(line, way) for line in program.conditions for way in (0, 1)
                 if seen[BRANCH_BYTES + 2 * line + way]}
        taken = {(line, way) for line in program.conditions
                 for way, count in enumerate(counts.get(line, [])) if count}
        self.false_branches += len(taken - truth)
        # Each thread may have set the byte of one branch, and not yet have taken it.
        self.lost_branches += len(truth - taken) if len(truth - taken) > threads else 0
        self.branches += 2 * len(program.conditions)


def run(cc: str, tree: Path, mode: str, level: str, seed: int, count: int,
        threads: int) -> Outcome:
    generator = random.Random(seed)
    program = Program(generator)
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    (tree / "spin.c").write_text("\n".join(program.text) + "\n")

    def profctl(*words: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(["profctl", *words], cwd=tree, text=True, capture_output=True,
                              env={**os.environ, "CC": cc}, timeout=120)

    # Probe mode sets its witnesses in one way with threads, and in another without.
    level += " -pthread" if threads or seed % 2 else ""
    built = profctl("build", "--all", "--mode", mode, "--", f"$CC {level} spin.c -lrt")
    assert built.returncode == 0, built.stderr
    outcome, truths = Outcome(), set()
    for _ in range(count):
        for old in "live", "collected":
            shutil.rmtree(tree / ".profctl" / old, ignore_errors=True)
        (tree / "seen").write_bytes(bytes(65536))
        ran = profctl("run", "--", "./a.out", str(generator.randrange(50_000, 4_000_000)),
                      str(generator.randrange(1 << 32)), str(threads))
        assert ran.returncode in ((0,) if threads else (137, -9)), (ran.returncode, ran.stderr)
        reported = profctl("report", "--json", "report.json")
        assert reported.returncode == 0, reported.stderr
        [file] = json.loads((tree / "report.json").read_text())["files"]
        covered = {line["line"] for line in file["lines"] if line["state"] == "ran"}
        counts = {line["line"]: line.get("branches", []) for line in file["lines"]}
        seen = (tree / "seen").read_bytes()
        outcome.judge_lines(program, seen, covered, max(threads, 1))
        outcome.judge_branches(program, seen, counts, max(threads, 1))
        truths.add(seen)
    outcome.different_truths = len(truths)
    return outcome
