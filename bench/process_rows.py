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
HOT_PROGRAMS = {"branches": ["branches"],
                "squeeze": "squeeze adler32 compress crc32 deflate inffast inflate inftrees trees "
                           "uncompr zutil".split()}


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
    for what, sections in ("code", [".text", ".rodata"]), ("data", [".data", ".bss"]):
        sizes = {name: measure.section_bytes(way.tree / "program", *sections)
                 for name, way in small.items()}
        yield Row(f"Runtime: bytes of {what}", added(sizes), 16_000)
    yield Row("1 unit: system calls added", added_system_calls(small), 8)
    # A plain program makes the same calls however many units it has.
    large = built({PROFCTL: variants.instrumenting_all(cc, work / "large")[PROFCTL]},
                  trees.one_program(999, 1))
    yield Row("1,000 units: system calls added",
              added_system_calls({PLAIN: small[PLAIN], **large}), 8)


def many_functions(cc: str, work: Path) -> Iterator[Row]:
    ways = built(variants.instrumenting_all(cc, work), trees.one_program(200, 100))
    programs = " ".join(str(way.tree / "program") for way in ways.values())
    times = ways[PROFCTL].run(f"{sys.executable} {measure.__file__} 200 {programs} 2>&1").split()
    milliseconds = {name: float(time) * 1000 for name, time in zip(ways, times)}
    yield Row("Start and exit, 20,000 functions: ms added", added(milliseconds),
              0.5 if stock.is_clang(cc) else 0.1, FULL)
    yield Row("The same: system calls added", added_system_calls(ways), 8)


def live_children(cc: str, work: Path) -> Iterator[Row]:
    files = {"program.c": (harness.BENCH / "programs/children.c").read_text(),
             "Makefile": trees.makefile({"program": ["program"]})}
    ways = built(variants.instrumenting_all(cc, work), files)

    def cost(way: Variant, children: int) -> float:
        # Each round makes its slots anew, which is the dearer case.
        shutil.rmtree(way.tree / ".profctl/live", ignore_errors=True)
        return measure.cpu_seconds(lambda: way.run(f"./program {children}")) * 1000

    few, many = (measure.paired(5, {name: partial(cost, way, count) for name, way in ways.items()})
                 for count in (100, 1000))
    yield Row("1,000 children alive at once: ms of CPU", many, None, FULL)
    yield Row("The same, to 100 children", {name: many[name] / few[name] for name in ways}, 12)


def hot_ways(cc: str, work: Path) -> dict[str, Variant]:
    ways = variants.instrumenting_all(cc, work)
    ways["hit"] = Variant(cc, work / "hit", selection=["--all", "--mode", "hit"])
    ways["atomic"] = Variant(cc, work / "atomic", [*stock.flags(cc), "-fprofile-update=atomic"])
    if stock.is_clang(cc):
        relocation = [*stock.flags(cc), "-mllvm", "-runtime-counter-relocation"]
        ways["continuous"] = Variant(cc, work / "continuous", relocation, None, "%c%m.profraw")
    return ways


def hot_rows(ways: dict[str, Variant], work: str, command: str, repeats: int) -> Iterator[Row]:
    """`command` has fields for the numbers of threads and of repeats, and prints its time."""
    def compared(values: Mapping[str, float], peer: str, ours: str) -> dict[str, float]:
        return {PLAIN: values[PLAIN], FULL: values[peer], PROFCTL: values[ours]}

    millions = {name: measure.instructions(way.run, command.format(1, repeats // 10)) / 1e6
                for name, way in ways.items() if name not in ("hit", "atomic")}
    yield Row(f"{work}, `count`: million instructions", compared(millions, FULL, PROFCTL), 1.04,
              FULL)
    if "continuous" in ways:
        yield Row("The same, stock in continuous mode", compared(millions, "continuous", PROFCTL),
                  1, FULL)

    def timed(threads: int, repeats: int, names: list[str]) -> dict[str, float]:
        def trial(way: Variant) -> float:
            return float(way.run(command.format(threads, repeats)).split()[0]) * 1000
        return measure.paired(7, {name: partial(trial, ways[name]) for name in names})

    times = timed(1, repeats, [PLAIN, FULL, PROFCTL, "hit"])
    yield Row(f"{work}, `count`, one thread: ms", compared(times, FULL, PROFCTL), None, FULL)
    yield Row(f"{work}, `hit`, one thread: ms", compared(times, FULL, "hit"), 1.15, FULL)
    times = timed(2, repeats // 5, [PLAIN, "atomic", "hit"])
    yield Row(f"{work}, `hit`, two threads, stock atomic: ms", compared(times, "atomic", "hit"),
              1 / 3, FULL)


def write_hot_programs(tree: Path) -> None:
    harness.copy_debian_source("zlib", tree)
    for name in "squeeze.c", "branches.c", "timing.h":
        shutil.copy(harness.BENCH / "programs" / name, tree)
    trees.write(tree, {"Makefile": trees.makefile(HOT_PROGRAMS) + "CPPFLAGS = -w -I.\n"})


def hot_code(cc: str, work: Path) -> Iterator[Row]:
    ways = hot_ways(cc, work)
    for way in ways.values():
        write_hot_programs(way.tree)
        way.build(MAKE)
    yield from hot_rows(ways, "zlib", "./squeeze {} {} deflate.c", 30)
    yield from hot_rows(ways, "Tight loop", "./branches {} {}", 300)
