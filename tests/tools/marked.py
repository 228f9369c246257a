#!/usr/bin/python3
"""Covers sources whose comments say what must come out, and compares with a stock full build.

  marked.py CC WORK COMMAND SOURCE... [--modes count,hit] [--no-stock]

Each SOURCE, a file or a folder's contents, is copied into WORK, where COMMAND builds with $CC or
$CXX and runs. The change is the lines that end in one of these comments:

  // ran      // missed      // changed (whatever the stock build says)

A comment may name a family, as in `// ran: clang`. Unless --no-stock is given, each changed line
must also be as in the stock build.
"""
import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import change
import stock

Marks = dict[tuple[str, int], str]


def copy(sources: list[Path], tree: Path) -> None:
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir(parents=True)
    for source in sources:
        if source.is_dir():
            shutil.copytree(source, tree, dirs_exist_ok=True)
        else:
            shutil.copy(source, tree)


def read_marks(tree: Path, family: str) -> Marks:
    marks = {}
    for path in sorted(path for path in tree.rglob("*") if path.is_file()):
        for number, text in enumerate(path.read_text().split("\n"), 1):
            found = re.search(r"(?://|/\*) (ran|missed|changed)(?:: (\w+))?(?: \*/ *\\?)?$", text)
            if found and found[2] in (None, family):
                marks[str(path.relative_to(tree)), number] = found[1]
    return marks


def cover(cc: str, tree: Path, changed: change.Change, mode: str, command: str) -> stock.Counts:
    diff, lcov = tree.with_suffix(".diff"), tree.with_suffix(".info")
    diff.write_bytes(change.as_diff(tree, changed))
    subprocess.run(["profctl", "cover", "--diff", diff, "--mode", mode, "--lcov", lcov, "--",
                    command], cwd=tree, check=True, stdout=subprocess.DEVNULL,
                   env={**os.environ, "CC": cc, "CXX": stock.cxx(cc)})
    return stock.read_lcov(lcov.read_text(), tree)


def unmet(marks: Marks, counts: stock.Counts) -> list[str]:
    found = []
    for (file, line), mark in marks.items():
        count = counts.get(file, {}).get(line)
        if mark != "changed" and (count is None or bool(count) != (mark == "ran")):
            found.append(f"{file}:{line}: marked '{mark}', but has the count {count}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cc")
    parser.add_argument("work", type=Path)
    parser.add_argument("command")
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--modes", default="count,hit")
    parser.add_argument("--no-stock", action="store_true")
    options = parser.parse_args()
    work, cc = options.work.resolve(), options.cc

    copy(options.sources, work / "stock")
    marks = read_marks(work / "stock", "clang" if stock.is_clang(cc) else "gcc")
    changed: change.Change = {}
    for file, line in marks:
        changed.setdefault(file, set()).add(line)
    if not options.no_stock:
        stock.build(cc, work / "stock", options.command)
        full = stock.line_counts(cc, work / "stock")
    problems = [] if marks else ["no line is marked"]
    for mode in options.modes.split(","):
        copy(options.sources, work / mode)
        ours = cover(cc, work / mode, changed, mode, options.command)
        found = unmet(marks, ours)
        if not options.no_stock:
            found += change.mistakes(ours, full, changed, mode == "hit")
        problems += [f"{mode}: {problem}" for problem in found]
    print(*problems, sep="\n", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
