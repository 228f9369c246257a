"""The counts of a stock full-coverage build, and the lines where its own data contradicts them."""
import collections
import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import harness  # noqa: F401 (puts the tests' tools on the path)

import change
import stock


class Segment(NamedTuple):
    """From this column on, llvm-cov gives the text this count."""
    column: int
    runs: int
    opens: bool


def llvm_segments(cc: str, tree: Path) -> dict[tuple[str, int], list[Segment]]:
    profiles = stock.raw_profiles(tree)
    export = stock.llvm_export(cc, tree, stock.covered_modules(tree), profiles, "text")
    segments = collections.defaultdict(list)
    for file in json.loads(export)["data"][0]["files"]:
        name = os.path.relpath(os.path.realpath(file["filename"]), tree)
        for line, column, count, counted, opens, is_gap in file["segments"]:
            if counted and not is_gap:
                segments[name, line].append(Segment(column, count, opens))
    return segments


def llvm_object_lines(cc: str, tree: Path) -> stock.Counts:
    objects = [path for path in tree.rglob("*.o") if b"__llvm_covmap" in path.read_bytes()]
    profiles = stock.raw_profiles(tree)
    return stock.read_lcov(stock.llvm_export(cc, tree, objects, profiles), tree)


# Text that holds no statement, though stock tools count it at times.
NO_CODE = {rb"\s*[{}]\s*(/[/*].*)?": "a lone brace",
           rb"\s*//.*": "a comment in a function that is not used",
           rb"(\s*template <.*>)?\s*(struct|class) [^(]*": "a class's inlined implicit member"}

# A better count, or None for no code, and the reason.
Mending = tuple[int | None, str]


class FullBuild:
    def __init__(self, cc: str, tree: Path):
        is_clang = stock.is_clang(cc)
        self.counts = stock.line_counts(cc, tree)
        self.by_module = stock.llvm_counts_by_module(cc, tree) if is_clang else {}
        self.in_objects = llvm_object_lines(cc, tree) if is_clang else {}
        self.segments = llvm_segments(cc, tree) if is_clang else {}

    def reached(self, file: str, line: int, text: bytes) -> Mending | None:
        lines, segments = self.counts[file], self.segments.get((file, line), [])
        following = lines.get(min((n for n in lines if n > line), default=0))
        opened = [segment for segment in segments if segment.opens]
        if not lines[line] and following and re.fullmatch(rb"\s*\w+:\s*", text):
            return following, "stock has 0 for a label whose statement ran"
        if not lines[line] and any(segment.runs for segment in segments):
            return 1, "stock has 0 for the line, but a count for its statement"
        if (opened and not any(segment.runs for segment in opened)
                and re.fullmatch(rb"[\s}?:&|]*(else\s*)?", text[:opened[0].column - 1])):
            return 0, "stock has 0 for all the code on the line, but credits it from above"
        return None

    def second_look(self, file: str, line: int, text: bytes, mine: int | None,
                    hit: bool) -> Mending | None:
        theirs = self.counts[file].get(line)
        if theirs is None:
            is_unlinked = line in self.in_objects.get(file, {})
            return (0, "stock leaves out code that was never linked") if is_unlinked else None
        for pattern, what in NO_CODE.items():
            if mine is None and re.fullmatch(pattern, text):
                return None, f"stock counts {what}"
        if (apart := self.by_module.get(file, {}).get(line, theirs)) != theirs:
            return apart, "stock adds another program's function of that name"
        return self.reached(file, line, text) if hit else None

    def mended(self, tree: Path, ours: stock.Counts, changed: change.Change,
               hit: bool) -> tuple[stock.Counts, list[str]]:
        """Looks again at each line that `ours` disputes. Returns the counts and the mendings."""
        counts = {file: dict(lines) for file, lines in self.counts.items()}
        reasons = []
        for file in changed.keys() & counts.keys():
            text, lines = change.source_lines(tree / file), counts[file]
            for line in sorted(changed[file]):
                mine = ours.get(file, {}).get(line)
                if stock.agree(mine, lines.get(line), hit):
                    continue
                if better := self.second_look(file, line, text[line - 1], mine, hit):
                    lines.pop(line, None)
                    if better[0] is not None:
                        lines[line] = better[0]
                    reasons.append(f"{file}:{line}: {better[1]}")
        return counts, reasons
