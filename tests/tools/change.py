"""Made-up changes to a source tree, and the check that a report covers just what they touch."""
import random
from pathlib import Path

import stock

# {file relative to the tree: changed line numbers}
Change = dict[str, set[int]]


def source_lines(path: Path) -> list[bytes]:
    return path.read_bytes().removesuffix(b"\n").split(b"\n")


def random_change(tree: Path, files: list[str], share: float, longest_hunk: int,
                  generator: random.Random) -> Change:
    change: Change = {}
    for file in files:
        line, end = 1, len(source_lines(tree / file)) + 1
        while line < end:
            after = min(line + generator.randint(1, longest_hunk), end)
            if generator.random() < share:
                change.setdefault(file, set()).update(range(line, after))
            line = after
    return change


def as_diff(tree: Path, change: Change) -> bytes:
    """A unified diff that replaced each changed line."""
    diff = []
    for file, lines in change.items():
        text = source_lines(tree / file)
        diff.append(f"--- a/{file}\n+++ b/{file}\n".encode())
        for line in sorted(lines):
            diff.append(b"@@ -%d +%d @@\n-before\n+%s\n" % (line, line, text[line - 1]))
    return b"".join(diff)


def mistakes(ours: stock.Counts, full: stock.Counts, change: Change, hit: bool) -> list[str]:
    """Each changed line must be as in the full build, and no other line may be reported."""
    outside = [f"{file}:{line}: reported, but not selected" for file, lines in ours.items()
               for line in sorted(lines.keys() - change.get(file, set()))]
    return outside + stock.differences(ours, full, change, hit)
