#!/usr/bin/python3
"""The oracle: line counts of a stock full-coverage build, read by the compiler's own tools.

  stock.py build CC DIR COMMAND     runs COMMAND by sh in DIR, with $CC and $CXX instrumenting all
  stock.py lines CC DIR             prints FILE:LINE COUNT for that build
  stock.py compare CC DIR LCOV ROOT [--hit] [--whole FILE...]
      Fails unless LCOV, a report on a copy of the same sources in ROOT, has lines, and each has
      the stock count (with --hit: ran or not). Each --whole FILE must also have every stock line.
"""
import argparse
import collections
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

# {file relative to the tree: {line: count}}
Counts = dict[str, dict[int, int]]


def is_clang(cc: str) -> bool:
    return "clang" in Path(cc).name


def sibling(cc: str, tool: str) -> str:
    """The tool that belongs to a driver: gcc-12 has g++-12 and gcov-12."""
    return re.sub(r"(gcc|clang)(?=[^/]*$)", tool, cc, count=1)


def cxx(cc: str) -> str:
    return sibling(cc, "clang++" if is_clang(cc) else "g++")


def llvm_tool(cc: str, name: str) -> str:
    resources = subprocess.check_output([cc, "-print-resource-dir"], text=True).strip()
    return os.path.normpath(f"{resources}/../../../bin/{name}")


def flags(cc: str) -> list[str]:
    if is_clang(cc):
        return ["-fprofile-instr-generate", "-fcoverage-mapping"]
    return ["--coverage"]


def environment(cc: str, tree: Path, extra: tuple[str, ...] = ()) -> dict[str, str]:
    """Makes $CC and $CXX scripts, since not every build system takes a compiler with flags."""
    work = tree.resolve() / ".stock"
    work.mkdir(exist_ok=True)
    variables = {**os.environ, "LLVM_PROFILE_FILE": f"{work}/%p-%m.profraw"}
    for variable, compiler in ("CC", cc), ("CXX", cxx(cc)):
        script = work / Path(compiler).name
        script.write_text(f'#!/bin/sh\nexec {shlex.join([compiler, *flags(cc), *extra])} "$@"\n')
        script.chmod(0o755)
        variables[variable] = str(script)
    return variables


def build(cc: str, tree: Path, command: str) -> None:
    subprocess.run(command, shell=True, cwd=tree, env=environment(cc, tree), check=True)


def add(counts: Counts, tree: Path, file: str, line: int, count: int) -> None:
    name = os.path.relpath(os.path.realpath(file), tree.resolve())
    if not name.startswith("../"):
        lines = counts.setdefault(name, {})
        lines[line] = lines.get(line, 0) + count


def read_lcov(text: str, tree: Path) -> Counts:
    counts: Counts = {}
    file = ""
    for row in text.splitlines():
        if row.startswith("SF:"):
            file = str(tree / row[3:])
        elif row.startswith("DA:"):
            line, count = row[3:].split(",")[:2]
            add(counts, tree, file, int(line), int(count))
    return counts


def is_configure_check(path: Path) -> bool:
    return any(part.startswith("CompilerId") for part in path.parts)


def gcov_counts(cc: str, tree: Path) -> Counts:
    counts: Counts = {}
    for notes in sorted(tree.resolve().rglob("*.gcno")):
        if is_configure_check(notes):
            continue
        output = subprocess.run([sibling(cc, "gcov"), "--json-format", "--stdout", notes.name],
                                cwd=notes.parent, capture_output=True, check=True).stdout
        document = json.loads(output)
        for file in document["files"]:
            path = os.path.join(document["current_working_directory"], file["file"])
            totals: collections.Counter[int] = collections.Counter()
            for line in file["lines"]:
                totals[line["line_number"]] += line["count"]
            for number, count in totals.items():
                add(counts, tree, path, number, count)
    return counts


def is_covered_module(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or is_configure_check(path):
        return False
    with path.open("rb") as file:
        header = file.read(18)
        linked = header[:4] == b"\x7fELF" and header[16:] in (b"\2\0", b"\3\0")
        return linked and b"__llvm_covmap" in file.read()


def covered_modules(tree: Path) -> list[Path]:
    return [path for path in sorted(tree.rglob("*")) if is_covered_module(path)]


def raw_profiles(tree: Path) -> list[Path]:
    return list((tree / ".stock").glob("*.profraw"))


def llvm_export(cc: str, tree: Path, modules: list[Path], profiles: list[Path]) -> str:
    merged = tree / ".stock/merged.profdata"
    subprocess.run([llvm_tool(cc, "llvm-profdata"), "merge", "-o", merged, *profiles], check=True)
    first, *others = map(str, modules)
    export = [llvm_tool(cc, "llvm-cov"), "export", "-format=lcov", f"-instr-profile={merged}",
              "-skip-functions", "-skip-expansions", first,
              *(f"-object={other}" for other in others)]
    return subprocess.check_output(export, text=True)


def llvm_counts(cc: str, tree: Path) -> Counts:
    return read_lcov(llvm_export(cc, tree, covered_modules(tree), raw_profiles(tree)), tree)


def line_counts(cc: str, tree: Path) -> Counts:
    return llvm_counts(cc, tree) if is_clang(cc) else gcov_counts(cc, tree)


def agree(a: int | None, b: int | None, hit: bool) -> bool:
    return bool(a) == bool(b) if hit and a is not None and b is not None else a == b


def differences(ours: Counts, stock: Counts, required: dict[str, set[int]],
                hit: bool = False) -> list[str]:
    """Checks every line of ours, and that ours has each required line that stock has."""
    found = []
    for file in sorted({*ours, *required}):
        mine, theirs = ours.get(file, {}), stock.get(file, {})
        for line in sorted({*mine, *(required.get(file, set()) & theirs.keys())}):
            a, b = mine.get(line), theirs.get(line)
            if not agree(a, b, hit):
                found.append(f"{file}:{line}: profctl {a}, stock {b}")
    return found


def compare(cc: str, tree: Path, words: list[str]) -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("lcov", type=Path)
    parser.add_argument("root", type=Path)
    parser.add_argument("--hit", action="store_true")
    parser.add_argument("--whole", nargs="+", default=[])
    options = parser.parse_args(words)
    ours, stock = read_lcov(options.lcov.read_text(), options.root), line_counts(cc, tree)
    found = differences(ours, stock, {file: set(stock[file]) for file in options.whole},
                        options.hit)
    total = sum(map(len, ours.values()))
    print(*found, f"{total} lines compared, {len(found)} differ", sep="\n")
    return 1 if found or not total else 0


def main() -> int:
    action, cc, tree = *sys.argv[1:3], Path(sys.argv[3])
    if action == "compare":
        return compare(cc, tree, sys.argv[4:])
    if action == "build":
        build(cc, tree, sys.argv[4])
    elif action == "lines":
        for file, lines in sorted(line_counts(cc, tree).items()):
            print(*(f"{file}:{line} {count}" for line, count in sorted(lines.items())), sep="\n")
    else:
        sys.exit(__doc__)
    return 0


if __name__ == "__main__":
    sys.exit(main())
