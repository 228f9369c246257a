"""What one process pays."""
import shutil
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import harness
import measure
import trees
import variants
from row import Row
from variants import FULL, PLAIN, PROFCTL, Variant

import stock

MAKE = "make -s -j$(nproc)"


def built(ways: dict[str, Variant], files: dict[str, str]) -> dict[str, Variant]:
    for way in ways.values():
        trees.write(way.tree, files)
        way.build(MAKE)
    return ways


def added(values: Mapping[str, float]) -> dict[str, float]:
    return {name: value - values[PLAIN] for name, value in values.items() if name != PLAIN}


def added_system_calls(ways: dict[str, Variant]) -> dict[str, float]:
    return added({name: measure.system_calls(way.run, "./program") for name, way in ways.items()})


def no_counters(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_change(cc, work, "other.c", ["--list", "other.list"])
    built(ways, {**trees.one_program(1, 1), "other.list": "default:skip\nsrc:other.c\n"})
    sizes = {name: measure.stripped_bytes(way.tree / "program") for name, way in ways.items()}
    yield Row("Program the change does not reach: bytes added", added(sizes), 0)
    yield Row("Program the change does not reach: system calls added", added_system_calls(ways), 0)


def start_up(cc: str, work: Path) -> Iterator[Row]:
    small = built(variants.instrumenting_all(cc, work / "small"), trees.one_program(0, 1))
    sizes = {name: measure.code_bytes(way.tree / "program") for name, way in small.items()}
    yield Row("Runtime: bytes of code", added(sizes), 6 * 1024)
    yield Row("1 unit: system calls added", added_system_calls(small), 8)
    large = built(variants.instrumenting_all(cc, work / "large"), trees.one_program(999, 1))
    yield Row("1,000 units: system calls added", added_system_calls(large), 8)


def many_functions(cc: str, work: Path) -> Iterator[Row]:
    files = trees.one_program(200, 100)
    files["Makefile"] += "override CFLAGS += -O0\n"
    ways = built(variants.instrumenting_all(cc, work), files)
    programs = " ".join(str(way.tree / "program") for way in ways.values())
    times = ways[PROFCTL].run(f"{sys.executable} {measure.__file__} 500 {programs} 2>&1").split()
    milliseconds = {name: float(time) * 1000 for name, time in zip(ways, times)}
    yield Row("Start and exit, 20,000 functions: ms added", added(milliseconds),
              0.5 if stock.is_clang(cc) else 0.1, FULL)


def hot_code(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_all(cc, work)
    ways["hit"] = Variant(cc, work / "hit", selection=["--all", "--mode", "hit"])
    ways["atomic"] = Variant(cc, work / "atomic", [*stock.flags(cc), "-fprofile-update=atomic"])
    if stock.is_clang(cc):
        relocation = [*stock.flags(cc), "-mllvm", "-runtime-counter-relocation"]
        ways["continuous"] = Variant(cc, work / "continuous", relocation, None, "%c%m.profraw")
    for way in ways.values():
        harness.copy_debian_source("zlib", way.tree)
        shutil.copy(harness.BENCH / "programs/squeeze.c", way.tree)
        way.build("$CC $CFLAGS -w -I. -o squeeze $(ls *.c | grep -v ^gz)")

    def compared(values: Mapping[str, float], peer: str, ours: str) -> dict[str, float]:
        return {PLAIN: values[PLAIN], FULL: values[peer], PROFCTL: values[ours]}

    millions = {name: measure.instructions(way.run, "./squeeze 1 5 deflate.c") / 1e6
                for name, way in ways.items() if name not in ("hit", "atomic")}
    yield Row("zlib, `count`: million instructions", compared(millions, FULL, PROFCTL), 1.04, FULL)
    if "continuous" in ways:
        yield Row("The same, stock in continuous mode", compared(millions, "continuous", PROFCTL),
                  1, FULL)

    def timed(threads: int, repeats: int, peer: str) -> dict[str, float]:
        def trial(way: Variant) -> float:
            return float(way.run(f"./squeeze {threads} {repeats} deflate.c").split()[0])
        times = measure.paired(9, {name: partial(trial, ways[name])
                                   for name in (PLAIN, peer, "hit")})
        return compared(times, peer, "hit")

    yield Row("zlib, `hit`, one thread: s", timed(1, 100, FULL), 1.15, FULL)
    yield Row("zlib, `hit`, two threads, stock atomic: s", timed(2, 30, "atomic"), 1 / 3, FULL)
