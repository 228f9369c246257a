"""What `collect` and `report` pay for the results of many programs."""
import os
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import measure
import trees
import variants
from process_rows import built
from row import Row
from variants import FULL, PROFCTL, Variant

import stock

PROGRAMS = 1000


def stock_exports(cc: str) -> dict[str, str]:
    """Commands by name. The first gives an lcov file, as ours does."""
    if stock.is_clang(cc):
        return {"llvm-profdata and llvm-cov":
                f"{stock.llvm_tool(cc, 'llvm-profdata')} merge -o all.profdata raw && "
                "ls | sed -n 's/^test[0-9]*$/-object=&/p' > objects && "
                f"{stock.llvm_tool(cc, 'llvm-cov')} export -format=lcov "
                "-instr-profile=all.profdata @objects > lines.info"}
    gcov = stock.sibling(cc, "gcov")
    return {"lcov": f"lcov -q --capture -d . --gcov-tool {gcov} -o lines.info",
            "gcov alone": f"ls *.gcda | xargs {gcov} --json-format --stdout > lines.json"}


def run_ten_times(way: Variant, pattern: str) -> None:
    way.run(f"printf '%s\\n' {pattern} | xargs -P $(nproc) -n 100 sh -ec "
            "'for run in $(seq 10); do for program; do ./$program; done; done' sh")


def collect_and_report(way: Variant) -> float:
    return measure.seconds(lambda: way.shell("profctl collect && profctl report --lcov lines.info"))


def from_slots_alone(way: Variant) -> float:
    """Without the profiles that `run` has written already."""
    shutil.rmtree(way.tree / ".profctl/collected", ignore_errors=True)
    for path in way.tree.glob("*.gcda"):
        path.unlink()
    return collect_and_report(way)


def peak_row(way: Variant) -> Row:
    peak = max(measure.peak_megabytes(way.shell, f"profctl {name}")
               for name in ("collect", "report"))
    return Row("The same: peak MB", {PROFCTL: peak}, 128)


def copy_programs(tree: Path, copies: int) -> None:
    """Each copy has a build id and a logged link of its own, at a hundredth of a linker's price."""
    for step in list((tree / ".profctl/steps").iterdir()):
        text = step.read_text()
        link = re.search(r'"output": ".*/(test\d+)".*"build_id": "(\w+)"', text, re.S)
        if not link:
            continue
        name, build_id = link[1], bytes.fromhex(link[2])
        program = (tree / name).read_bytes()
        for number in range(copies):
            copy, new_id = tree / f"copy{number}{name}", os.urandom(len(build_id))
            copy.write_bytes(program.replace(build_id, new_id))
            copy.chmod(0o755)
            step.with_stem(new_id.hex()).write_text(
                text.replace(f'/{name}"', f'/{copy.name}"').replace(link[2], new_id.hex()))


def results(cc: str, work: Path) -> Iterator[Row]:
    ways = variants.instrumenting_all(cc, work)
    full, ours = ways[FULL], ways[PROFCTL]
    full.profile_name = "%p-%m.profraw"
    for way in built({FULL: full, PROFCTL: ours},
                     trees.many_programs(PROGRAMS, PROGRAMS, 1)).values():
        run_ten_times(way, "test*")
    peers = {name: measure.seconds(partial(full.shell, command))
             for name, command in stock_exports(cc).items()}
    times = measure.paired(5, {"after run": partial(collect_and_report, ours),
                               "from slots": partial(from_slots_alone, ours)})
    for name, peer in peers.items():
        yield Row(f"`collect` and `report`, 1,000 programs, 10,000 runs, beside {name}: s",
                  {FULL: peer, PROFCTL: times["after run"]}, 0.2, FULL)
    yield Row("The same, with every profile to be written again: s",
              {PROFCTL: times["from slots"]}, None)
    yield peak_row(ours)

    copy_programs(ours.tree, 9)
    run_ten_times(ours, "copy*")
    larger = measure.paired(3, {PROFCTL: partial(collect_and_report, ours)})[PROFCTL]
    yield Row("10,000 programs, 100,000 runs: growth in time",
              {PROFCTL: larger / times["after run"]}, 12)
    yield peak_row(ours)
