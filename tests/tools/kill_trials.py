"""Kills a random program at random moments, and compares each report with what really ran.

The program keeps the truth itself: each judged line sets its own byte of a shared file.
"""
import os
import random
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import stock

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
    pthread_t thread;
    for (int i = 0; i < atoi(argv[3]); i++)
        pthread_create(&thread, 0, spin, (void *)(start + i));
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
        self.judged: set[int] = set()
        self.impossible: set[int] = set()
        for number in range(6):
            self.text.append(f"{'__attribute__((noinline)) ' * (number % 2)}static unsigned "
                             f"f{number}(unsigned x) {{")
            self.block(number, 0, True)
            self.text += ["return x;", "}"]
        self.text += ["static void *spin(void *start) {", "for (unsigned x = (long)start;;) {",
                      *(f"x = f{number}(x);" for number in range(6)), "}", "}", *MAIN.splitlines()]

    def mark(self, possible: bool) -> None:
        line = len(self.text) + 1
        step = self.random.randrange(1 << 30) | 1
        self.text.append(f"seen[{line}] = 1, x = x * 1664525 + {step};")
        self.judged.add(line)
        if not possible:
            self.impossible.add(line)

    def block(self, callees: int, depth: int, possible: bool) -> None:
        self.mark(possible)
        for _ in range(max(0, 3 - depth)):
            # Compilers derive the counts of the branches that they expect to be taken.
            kind = self.random.choice(["if", "if", "else", "never", "loop", "call"])
            rare = f"x >> {32 - self.random.choice([1, 2, 4, 8, 11, 14, 17])} == 1"
            if kind == "call" and callees:
                self.text += [f"if ({rare})", f"x = f{self.random.randrange(callees)}(x);"]
            else:
                self.text.append({"never": "if (__builtin_expect(never, 1)) {",
                                  "loop": "for (unsigned n = x >> 30; n; n--) {"
                                  }.get(kind, f"if ({rare}) {{"))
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
    different_truths: int = 0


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

    built = profctl("build", "--all", "--mode", mode, "--", f"$CC {level} -pthread spin.c -lrt")
    assert built.returncode == 0, built.stderr
    outcome, truths = Outcome(), set()
    for _ in range(count):
        for old in "live", "collected":
            shutil.rmtree(tree / ".profctl" / old, ignore_errors=True)
        (tree / "seen").write_bytes(bytes(65536))
        ran = profctl("run", "--", "./a.out", str(generator.randrange(50_000, 4_000_000)),
                      str(generator.randrange(1 << 32)), str(threads))
        assert ran.returncode in ((0,) if threads else (137, -9)), (ran.returncode, ran.stderr)
        reported = profctl("report", "--lcov", "lcov")
        assert reported.returncode == 0, reported.stderr
        counts = stock.read_lcov((tree / "lcov").read_text(), tree)["spin.c"]
        seen = (tree / "seen").read_bytes()
        truth = frozenset(line for line in program.judged if seen[line])
        covered = {line for line in program.judged if counts.get(line)}
        # Each thread may have entered one line and not yet have set its byte.
        ahead = covered - truth - program.impossible
        outcome.false_hits += len(covered & program.impossible)
        outcome.false_hits += len(ahead) if len(ahead) > max(threads, 1) else 0
        outcome.false_misses += len(truth - covered)
        outcome.judged += len(program.judged)
        truths.add(truth)
    outcome.different_truths = len(truths)
    return outcome
