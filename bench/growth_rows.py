"""How the cost of a change grows with its size: the CPU time at ten times the size."""
import resource
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

import harness
import trees
from row import Row
from variants import PROFCTL

COMMIT = ("git init -q && git add . && "
          "git -c user.name=bench -c user.email=bench@example.invalid commit -qm base")
COVER = "profctl cover --base HEAD -- "
LINEAR = 12


def cpu_seconds(command: str, tree: Path, cc: str, status: int = 0) -> float:
    """The median of three runs, with all that the command starts."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    samples = []
    for _ in range(3):
        before = used()
        harness.run(command, tree, harness.compiler_variables(cc), (status,))
        samples.append(used() - before)
    return statistics.median(samples)


def write_change(tree: Path, kept: dict[str, str], changed: dict[str, str]) -> None:
    """Each "return 1" of the changed files is new."""
    old = {name: text.replace("return 1", "return 0") for name, text in changed.items()}
    trees.write(tree, {".gitignore": "*.o\na.out\n", **kept, **old})
    harness.run(COMMIT, tree)
    trees.write(tree, changed)


def function(number: int, kind: str = "") -> str:
    return f"{kind}int f{number}(void)\n{{\n    return 1;\n}}\n"


def main_calling(count: int) -> str:
    return "int main(void)\n{\n" + "".join(f"    f{n}();\n" for n in range(count)) + "}\n"


def growth(size: int, work: Path,
           trial: Callable[[int, Path], dict[str, float]]) -> Iterator[Row]:
    small, large = (trial(count, work / str(count)) for count in (size // 10, size))
    for name in large:
        yield Row(f"{name}: growth in CPU time from a tenth, to {large[name]:.2f} s",
                  {PROFCTL: large[name] / small[name]}, LINEAR)


def changed_files(cc: str, work: Path) -> Iterator[Row]:
    def trial(count: int, tree: Path) -> dict[str, float]:
        write_change(tree, {}, {f"f{n}.c": function(n) for n in range(count)})
        build = f"'for n in $(seq {count // 50}); do $CC -c f$n.c; done'"
        return {"`cover`, 10,000 changed files": cpu_seconds(COVER + "true", tree, cc, 3),
                "The same, compiling one in fifty": cpu_seconds(COVER + build, tree, cc, 3)}

    return growth(10_000, work, trial)


def umbrella(cc: str, work: Path) -> Iterator[Row]:
    """As many units include the umbrella. To compile them all would be quadratic without us too."""
    def trial(count: int, tree: Path) -> dict[str, float]:
        kept = {f"unit{n}.c": '#include "all.h"\n' for n in range(count)}
        kept["all.h"] = "".join(f'#include "f{n}.h"\n' for n in range(count))
        kept["main.c"] = '#include "all.h"\n' + main_calling(count)
        kept["Makefile"] = "check: main.o\n\t$(CC) main.o && ./a.out\n"
        write_change(tree, kept, {f"f{n}.h": function(n, "static inline ") for n in range(count)})
        return {"`cover`, 3,000 changed headers behind one":
                cpu_seconds(COVER + "true", tree, cc, 3),
                "The same, with a unit that uses them all":
                cpu_seconds("rm -f main.o && " + COVER + "make check", tree, cc)}

    return growth(3000, work, trial)


def long_file(cc: str, work: Path) -> Iterator[Row]:
    def trial(lines: int, tree: Path) -> dict[str, float]:
        count = lines // 4
        write_change(tree, {"main.c": "int f0(void);\n" + main_calling(1)}, {})
        trees.write(tree, {"long.c": "".join(map(function, range(count)))})
        harness.run(COVER + "'$CC long.c main.c && ./a.out'", tree, harness.compiler_variables(cc))
        return {"`report`, a new file of 100,000 lines": cpu_seconds("profctl report", tree, cc)}

    return growth(100_000, work, trial)
