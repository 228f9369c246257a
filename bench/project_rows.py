"""What a whole build, test run or report pays."""
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import harness
import measure
import trees
import variants
from process_rows import MAKE
from row import Row
from variants import FULL, PLAIN, PROFCTL, Variant

import change
import stock

DIFF = ["--diff", "change.diff"]
CONFIGURE = "cmake -B b -G Ninja -DCMAKE_BUILD_TYPE=None"


def many_tests(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_change(cc, work, "unit0.c", DIFF)
    for way in ways.values():
        trees.write(way.tree, trees.many_programs(300, 20, 50, 100_000))
        trees.write_diff(way.tree, "unit0.c")
        way.build(MAKE)
    trials = {name: partial(measure.seconds, partial(way.run, "ctest -Q"))
              for name, way in ways.items()}
    yield Row("300 test programs, 15 reached: s", measure.paired(9, trials), 1.03, PLAIN)


def cold_build(package: str, file: str, statement: bytes, command: str, rounds: int, cc: str,
               work: Path) -> Iterator[Row]:
    def trial(way: Variant) -> float:
        shutil.rmtree(way.tree, ignore_errors=True)
        harness.copy_debian_source(package, way.tree)
        lines = [line.strip() for line in change.source_lines(way.tree / file)]
        trees.write_diff(way.tree, file, lines.index(statement) + 1)
        return measure.seconds(lambda: way.build(command))

    ways = variants.instrumenting_change(cc, work, file, DIFF)
    times = measure.paired(rounds, {name: partial(trial, way) for name, way in ways.items()})
    yield Row(f"Cold build of {package}, one function changed: s", times, 1.05, PLAIN)


cold_cjson = partial(cold_build, "cjson", "cJSON.c", b"return item->valuestring;",
                     f"{CONFIGURE} && ninja -C b", 3)
cold_fmtlib = partial(cold_build, "fmtlib", "src/os.cc", b"if (!file_) return;",
                      f"{CONFIGURE} -DFMT_DOC=OFF && ninja -C b args-test", 1)


def warm_tree(cc: str, work: Path) -> Iterator[Row]:
    """One tree, configured and built without profctl, serves both."""
    plain = Variant(cc, work)
    ours = Variant(cc, work, selection=["--base", "HEAD"])
    trees.write(work, trees.cmake_project(20, 50, 10))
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


def stock_export(cc: str) -> str:
    if not stock.is_clang(cc):
        return f"ls *.gcda | xargs {stock.sibling(cc, 'gcov')} --json-format --stdout > lines.json"
    return (f"{stock.llvm_tool(cc, 'llvm-profdata')} merge -o all.profdata raw && "
            "ls | sed -n 's/^test[0-9]*$/-object=&/p' > objects && "
            f"{stock.llvm_tool(cc, 'llvm-cov')} export -format=lcov -instr-profile=all.profdata "
            "@objects > lines.info")


def after_runs(way: Variant, programs: int) -> None:
    trees.write(way.tree, trees.many_programs(programs, 20, 50, 1))
    way.build(MAKE)
    way.run(f"for run in $(seq 10); do for n in $(seq 0 {programs - 1}); do ./test$n; done; done")


def collect_and_report(way: Variant) -> float:
    shutil.rmtree(way.tree / ".profctl/collected", ignore_errors=True)
    return measure.seconds(lambda: way.shell("profctl collect && profctl report --lcov lines.info"))


def results(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_all(cc, work)
    full, ours = ways[FULL], ways[PROFCTL]
    after_runs(full, 1000)
    after_runs(ours, 1000)
    export = partial(measure.seconds, partial(full.shell, stock_export(cc)))
    times = measure.paired(5, {FULL: export, PROFCTL: partial(collect_and_report, ours)})
    yield Row("`collect` and `report`, 1,000 programs, 10,000 runs: s", times, 0.2, FULL)
    peak = max(measure.peak_megabytes(ours.shell, f"profctl {name}")
               for name in ("collect", "report"))
    yield Row("The same: peak MB", {PROFCTL: peak}, 128)


def results_scaling(cc: str, work: Path) -> Iterator[Row]:
    ways = {size: variants.instrumenting_all(cc, work / str(size))[PROFCTL]
            for size in (1000, 10_000)}
    for size, way in ways.items():
        after_runs(way, size)
    times = measure.paired(3, {str(size): partial(collect_and_report, way)
                               for size, way in ways.items()})
    yield Row("The same at ten times the size: growth in time",
              {PROFCTL: times["10000"] / times["1000"]}, 12)
