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
    profiles = list((tree / ".stock").glob("*.profraw"))
    export = stock.llvm_export(cc, tree, stock.covered_modules(tree), profiles, "text")
    segments = collections.defaultdict(list)
    for file in json.loads(export)["data"][0]["files"]:
        name = os.path.relpath(os.path.realpath(file["filename"]), tree)
        for line, column, count, counted, opens, is_gap in file["segments"]:
            if counted and not is_gap:
                segments[name, line].append(Segment(column, count, opens))
    return segments


class FullBuild:
    def __init__(self, cc: str, tree: Path):
        self.counts = stock.line_counts(cc, tree)
        self.by_module = stock.llvm_counts_by_module(cc, tree) if stock.is_clang(cc) else {}
        self.segments = llvm_segments(cc, tree) if stock.is_clang(cc) else {}

    def reached(self, file: str, line: int, text: bytes) -> tuple[int | None, str] | None:
        """For hit mode: a better count than the line's own, and the reason."""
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

    def mended(self, tree: Path, ours: stock.Counts, changed: change.Change,
               hit: bool) -> tuple[stock.Counts, list[str]]:
        """Looks again at each line that `ours` disputes. Returns the counts and the mendings."""
        counts = {file: dict(lines) for file, lines in self.counts.items()}
        reasons = []
        for file in changed.keys() & counts.keys():
            text, lines = change.source_lines(tree / file), counts[file]
            for line in sorted(changed[file] & lines.keys()):
                mine, theirs = ours.get(file, {}).get(line), lines[line]
                if mine is not None and (bool(mine) == bool(theirs) if hit else mine == theirs):
                    continue
                better = self.reached(file, line, text[line - 1]) if hit else None
                if hit and mine is None and re.fullmatch(rb"\s*[{}]\s*(/[/*].*)?", text[line - 1]):
                    better = None, "stock takes a lone brace for code"
                apart = self.by_module.get(file, {}).get(line, theirs)
                if apart != theirs:
                    better = apart, "stock adds another program's function of that name"
                if not better:
                    continue
                del lines[line]
                if better[0] is not None:
                    lines[line] = better[0]
                reasons.append(f"{file}:{line}: {better[1]}")
        return counts, reasons
