"""What `probe` mode costs with everything selected, beside the cheapest stock mode."""
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import harness
import measure
import trees
from process_rows import MAKE, write_hot_programs
from row import Row
from variants import FULL, PLAIN, PROFCTL, Variant

import stock

WORKLOAD = harness.BENCH / "programs/workload.lua"
# Both print their time in seconds last.
LUA = f"""./lua -e 'for _ = 1, {{}} do dofile("{WORKLOAD}") end print(os.clock())'"""
SQUEEZE = "./squeeze {threads} {} deflate.c"


def all_ways(cc: str, work: Path) -> dict[str, Variant]:
    modes = {"default": stock.flags(cc)}
    if stock.is_clang(cc):
        modes["gcov"] = ["--coverage"]
        if "single-byte-coverage" in harness.run(
                f"{cc} -mllvm --help-hidden -c -x c /dev/null -o /dev/null", Path.cwd()):
            modes["single-byte"] = [*stock.flags(cc), "-mllvm", "-enable-single-byte-coverage"]
    return {PLAIN: Variant(cc, work / PLAIN),
            PROFCTL: Variant(cc, work / "ours", selection=["--all", "--mode", "probe"]),
            **{name: Variant(cc, work / name, flags) for name, flags in modes.items()}}


def beside_cheapest(work: str, values: Mapping[str, float], limit: float = 1,
                    peer: str = FULL) -> Row:
    cheapest = min(values.keys() - {PLAIN, PROFCTL}, key=lambda name: values[name])
    return Row(f"{work} (stock: {cheapest})",
               {PLAIN: values[PLAIN], FULL: values[cheapest], PROFCTL: values[PROFCTL]}, limit,
               peer)


def write_lua(tree: Path) -> None:
    sources = harness.copy_debian_source("lua5.4", tree.with_name(f"{tree.name}-debian")) / "src"
    shutil.move(sources, tree)
    units = sorted({path.stem for path in tree.glob("l*.c")} - {"luac"})
    # Lua seeds its hashes at random.
    options = ("CPPFLAGS = -w -DLUA_USE_LINUX '-Dluai_makeseed(L)=0'\n"
               "LDFLAGS += -Wl,--no-as-needed -lm -ldl\n")
    trees.write(tree, {"lua5.4-deb-multiarch.h": '#define DEB_HOST_MULTIARCH "any"\n',
                       "Makefile": trees.makefile({"lua": units}) + options})


def milliseconds(ways: Mapping[str, Variant], command: str) -> dict[str, float]:
    def trial(way: Variant) -> float:
        printed = way.run(f"{command} > printed && tail -n 1 printed")
        return float(printed.split()[0]) * 1000
    return measure.paired(11, {name: partial(trial, way) for name, way in ways.items()})


def program_rows(title: str, ways: Mapping[str, Variant], program: str, command: str,
                 repeats: int) -> Iterator[Row]:
    """`command` has a field for the number of repeats."""
    def build(way: Variant) -> float:
        way.shell(f"rm -f *.o {program}")
        return measure.cpu_seconds(lambda: way.build(f"{MAKE} {program}"))

    seconds = measure.paired(3, {name: partial(build, way) for name, way in ways.items()})
    yield beside_cheapest(f"{title}, `probe`: s of CPU to build", seconds)
    yield beside_cheapest(f"{title}, `probe`: loaded bytes", {
        name: measure.loaded_bytes(way.tree / program) for name, way in ways.items()})
    # valgrind cannot read the debug sections of some of clang's stock builds.
    for way in ways.values():
        way.shell(f"strip {program}")
    yield beside_cheapest(f"{title}, `probe`: million instructions", {
        name: measure.instructions(way.run, command.format(repeats // 10, threads=1)) / 1e6
        for name, way in ways.items()})
    yield beside_cheapest(f"{title}, `probe`: ms",
                          milliseconds(ways, command.format(repeats, threads=1)))


def probe(cc: str, work: Path) -> Iterator[Row]:
    ways = all_ways(cc, work / "lua")
    for way in ways.values():
        write_lua(way.tree)
    yield from program_rows("Lua", ways, "lua", LUA, 10)

    ways = all_ways(cc, work / "zlib")
    for way in ways.values():
        write_hot_programs(way.tree)
    yield from program_rows("zlib", ways, "squeeze", SQUEEZE, 30)
    yield beside_cheapest("zlib without -pthread, `probe`, two threads: ms",
                          milliseconds(ways, SQUEEZE.format(30, threads=2)))
    # Stock GCC would take -pthread for a wish for atomic counters, which are far from its cheapest.
    for name, way in ways.items():
        way.shell("rm -f *.o squeeze")
        single = "" if name in (PLAIN, PROFCTL) else "-fprofile-update=single"
        way.build(f"{MAKE} 'CPPFLAGS=-w -I. -pthread {single}' squeeze branches")
    commands = {"zlib": SQUEEZE.format(30, threads=2), "Tight loop": "./branches 2 300"}
    for title, command in commands.items():
        yield beside_cheapest(f"{title}, `probe`, two threads: ms", milliseconds(ways, command),
                              1.25, PLAIN)
