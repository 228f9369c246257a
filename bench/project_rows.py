"""What a whole build or test run pays."""
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import harness
import measure
import trees
import variants
from process_rows import MAKE
from row import Row
from variants import FILTERED, FULL, PLAIN, PROFCTL, Variant

import change

DIFF = ["--diff", "change.diff"]
CONFIGURE = "cmake -B b -G Ninja -DCMAKE_BUILD_TYPE=None"


def beside_stock(rounds: int, ways: dict[str, Variant],
                 trial: Callable[[Variant], float]) -> dict[str, float]:
    """No target rests on the stock columns, so one round does for them."""
    times = {name: trial(ways[name]) for name in (FULL, FILTERED)}
    return times | measure.paired(rounds, {name: partial(trial, ways[name])
                                           for name in (PLAIN, PROFCTL)})


def many_tests(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_change(cc, work, "unit0.c", DIFF)
    for way in ways.values():
        trees.write(way.tree, trees.many_programs(300, 20, 20_000))
        trees.write_diff(way.tree, "unit0.c")
        way.build(MAKE)
    times = beside_stock(21, ways, lambda way: measure.seconds(lambda: way.run("ctest -Q")))
    yield Row("300 test programs, 15 reached: s", times, 1.03, PLAIN)


def cold_build(package: str, file: str, statement: bytes, command: str, rounds: int, cc: str,
               work: Path) -> Iterator[Row]:
    def trial(way: Variant) -> float:
        shutil.rmtree(way.tree, ignore_errors=True)
        harness.copy_debian_source(package, way.tree)
        lines = [line.strip() for line in change.source_lines(way.tree / file)]
        trees.write_diff(way.tree, file, lines.index(statement) + 1)
        return measure.seconds(lambda: way.build(command))

    ways = variants.instrumenting_change(cc, work, file, DIFF)
    times = beside_stock(rounds, ways, trial)
    yield Row(f"Cold build of {package}, one function changed: s", times, 1.05, PLAIN)


cold_cjson = partial(cold_build, "cjson", "cJSON.c", b"return item->valuestring;",
                     f"{CONFIGURE} && ninja -C b", 5)
cold_fmtlib = partial(cold_build, "fmtlib", "src/os.cc", b"if (!file_) return;",
                      f'CXXFLAGS="$CXXFLAGS -O0" {CONFIGURE} -DFMT_DOC=OFF && ninja -C b args-test',
                      2)


def large_function(cc: str, work: Path) -> Iterator[Row]:
    """Some of a compiler's passes take more than linear time in the size of one function."""
    ways = variants.instrumenting_all(cc, work)
    ways[PROFCTL].selection = ["--all", "--mode", "hit"]

    def trial(way: Variant) -> float:
        trees.write(way.tree, {"large.c": trees.large_function(1000)})
        return measure.cpu_seconds(lambda: way.build("$CC $CFLAGS -c large.c"))

    times = measure.paired(3, {name: partial(trial, way) for name, way in ways.items()})
    yield Row("Compiling one function of 1,000 branches in `hit` mode: s of CPU", times, 2, FULL)


def warm_tree(cc: str, work: Path) -> Iterator[Row]:
    """One tree, configured and built without profctl, serves both."""
    plain = Variant(cc, work)
    ours = Variant(cc, work, selection=["--base", "HEAD"])
    trees.write(work, trees.cmake_project(20, 50))
    plain.shell("git init -q && git add . && git -c user.name=bench "
                f"-c user.email=bench@example.invalid commit -qm base && {CONFIGURE}")
    source = work / "unit0.c"
    original = source.read_text()

    def trial(way: Variant) -> float:
        source.write_text(original)
        plain.shell("ninja -C b")
        source.write_text(original.replace("x * 5 + 1", "x * 5 + 3", 1))
        return measure.seconds(lambda: way.cover("cmake --build b && ctest --test-dir b"))

    times = measure.paired(15, {PLAIN: partial(trial, plain), PROFCTL: partial(trial, ours)})
    yield Row("Warm tree of 1,000 units: build, test and report, s", times, 1.15, PLAIN)
