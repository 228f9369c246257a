"""Which lines #if gives to a compiler, as its own preprocessor says.

The build gets scripts for $CC and $CXX that log each call. Each is then made again with -E. The
conditional directives cut a file into stretches, and one is given if any output comes from it.
"""
import bisect
import functools
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

import harness

import change

SOURCE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|c\+\+|C)")
OUTPUT_OPTIONS = {"-o", "-MF", "-MT", "-MQ"}
CONDITIONAL = re.compile(rb"\s*#\s*(if|el|endif)")
LINE_MARKER = re.compile(rb'# (\d+) "(.*)"')


class Given:
    """The stretches that the preprocessor gave to one compiler, in any unit."""

    def __init__(self, tree: Path, lines: dict[str, set[int]]) -> None:
        self.cuts = {file: [number for number, text in
                            enumerate(change.source_lines(tree / file), 1)
                            if CONDITIONAL.match(text)] for file in lines}
        self.stretches = {file: {bisect.bisect(self.cuts[file], line) for line in lines[file]}
                          for file in lines}

    def has(self, file: str, line: int) -> bool | None:
        """None if the compiler never read the file."""
        if file not in self.cuts:
            return None
        return bisect.bisect(self.cuts[file], line) in self.stretches[file]


class CallLog:
    def __init__(self, cc: str, folder: Path) -> None:
        self.calls = folder / "calls"
        self.calls.mkdir(parents=True)
        self.variables = {}
        for variable, compiler in harness.compiler_variables(cc).items():
            script = folder / f"logged{variable}"
            script.write_text(
                f"#!/bin/sh\nset -- {shlex.quote(compiler)} \"$@\"\n"
                f"printf '%s\\0' \"$PWD\" \"$@\" >\"$(mktemp -p {shlex.quote(str(self.calls))})\"\n"
                'exec "$@"\n')
            script.chmod(0o755)
            self.variables[variable] = str(script)

    def take_compiles(self) -> Iterator[tuple[str, ...]]:
        """The directory and the words of each call since the last time, without its outputs."""
        for call in self.calls.iterdir():
            words = os.fsdecode(call.read_bytes()).split("\0")[:-1]
            call.unlink()
            kept = tuple(word for before, word in zip(["", *words], words)
                         if not {before, word} & OUTPUT_OPTIONS and not word.startswith("-M"))
            if any(SOURCE.fullmatch(word) for word in kept[2:]) and os.path.isdir(kept[0]):
                yield kept

    def given(self, tree: Path) -> Given:
        @functools.cache
        def in_tree(directory: str, name: bytes) -> str:
            path = Path(directory, os.fsdecode(name)).resolve()
            is_ours = path.is_relative_to(tree) and path.is_file()
            return str(path.relative_to(tree)) if is_ours else ""

        lines: dict[str, set[int]] = {}
        for directory, *words in set(self.take_compiles()):
            # This fails, and prints nothing, for a configure script's deleted test programs.
            output = subprocess.run([*words, "-w", "-E", "-dD"], cwd=directory,
                                    stdin=subprocess.DEVNULL, capture_output=True).stdout
            file, number = "", 0
            for text in output.split(b"\n"):
                if marker := LINE_MARKER.match(text):
                    file, number = in_tree(directory, marker[2]), int(marker[1])
                    continue
                if file and text.strip():
                    lines.setdefault(file, set()).add(number)
                number += 1
        return Given(tree, lines)
