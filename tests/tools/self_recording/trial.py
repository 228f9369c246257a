"""Puts a batch of programs through one `profctl cover`, and judges every line of the report."""
import itertools
import json
import os
import random
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import change
import stock

from . import layout, program, rules, support, tree
from .rules import Answer

# Starting a compiler costs more than one program does.
PROGRAMS_IN_A_FILE = 20

Place = tuple[str, int]


@dataclass
class Fault:
    seed: int
    kind: str  # "state", "branches", "selection" or "run"
    text: str


@dataclass
class Outcome:
    lines: int = 0
    branches: int = 0
    states: set[str] = field(default_factory=set)  # those that the rules asked for
    faults: list[Fault] = field(default_factory=list)
    answers: dict[Place, Answer] = field(default_factory=dict)


class Batch:
    """Making one builds and runs the twins, which serve every compiler, level and layout."""

    def __init__(self, seeds: list[int], cxx: bool, cc: str, work: Path,
                 without: frozenset[str] = frozenset(), mode: str = "hit") -> None:
        self.cxx, self.work, self.mode = cxx, work, mode
        self.suffix = ".cpp" if cxx else ".c"
        self.programs = [program.generate(seed, cxx, without) for seed in seeds]
        self.bases = [0, *itertools.accumulate(each.slots for each in self.programs)]
        twins = "".join(f"#undef BASE\n#define BASE {base}\n{tree.twin_text(each.tree)}\n"
                        for each, base in zip(self.programs, self.bases))
        folder = self.write("twin", {f"twins{self.suffix}": '#include "support.h"\n' + twins})
        subprocess.run(self.command(cc, "-O0 -DTWIN"), shell=True, cwd=folder, check=True)
        self.checksums = (folder / "checksums").read_text().split()
        record = (folder / "record").read_bytes()
        self.records = {seed: record[base:end]
                        for seed, base, end in zip(seeds, self.bases, self.bases[1:])}

    def command(self, cc: str, flags: str) -> str:
        compiler = f"{stock.cxx(cc)} -std=c++17 -Wno-narrowing" if self.cxx else cc
        return f"{compiler} -w {flags} *{self.suffix} -o programs && ./programs"

    def write(self, name: str, sources: dict[str, str]) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        names = [f"entry{each.seed}" for each in self.programs]
        entries = ("".join(f"void {name}(unsigned, unsigned);\n" for name in names)
                   + f"#define ENTRIES {', '.join(names)}\n#define SLOTS {self.bases[-1]}\n")
        for file, text in {"support.h": support.HEADER, f"main{self.suffix}": support.MAIN,
                           "entries.h": entries, **sources}.items():
            (folder / file).write_text(text)
        return folder

    def lay_out(self, number: int) -> tuple[dict[str, str], dict[int, dict[Place, layout.Line]]]:
        """The files, and the lines of each seed."""
        files: dict[str, list[str]] = {}
        lines = {}
        for index, each in enumerate(self.programs):
            name = f"from{self.programs[index - index % PROGRAMS_IN_A_FILE].seed}{self.suffix}"
            rows = files.setdefault(name, ['#include "support.h"'])
            own = layout.lay_out(each.tree, each.seed, number, self.cxx)
            lines[each.seed] = {(name, n): line for n, line in enumerate(own, len(rows) + 1)}
            rows += [line.text for line in own]
        return {name: "\n".join(rows) + "\n" for name, rows in files.items()}, lines

    def cover(self, folder: Path, command: str, places: list[Place],
              outcome: Outcome) -> None:
        changed: change.Change = {}
        for file, number in places:
            changed.setdefault(file, set()).add(number)
        (folder / "change.diff").write_bytes(change.as_diff(folder, changed))
        words = ["profctl", "cover", "--root", ".", "--no-config", "--diff", "change.diff",
                 "--mode", self.mode, *os.environ.get("COVER_OPTIONS", "").split(), "--json",
                 "report.json"]
        (folder / "again").write_text(f"{' '.join(words)} -- '{command}'\n")
        done = subprocess.run(["sh", "again"], cwd=folder, text=True, errors="replace",
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode:
            outcome.faults.append(Fault(self.programs[0].seed, "run", f"its batch exits "
                                        f"{done.returncode}: {done.stderr[-3000:]}"))
        if not all((folder / name).exists() for name in ("checksums", "report.json")):
            return
        sums = (folder / "checksums").read_text().split()
        for each, ours, twins in itertools.zip_longest(self.programs, sums, self.checksums):
            if ours != twins:
                outcome.faults.append(Fault(each.seed, "run", f"checksum {ours}, twin {twins}"))
        for entry in json.loads((folder / "report.json").read_text())["files"]:
            for line in entry["lines"]:
                outcome.answers[entry["path"], line["line"]] = Answer(
                    line["state"], tuple(count > 0 for count in line.get("branches", [])))

    def judge(self, cc: str, level: str, number: int, whole: Outcome | None = None) -> Outcome:
        """Selects every line of layout `number`. Given `whole`, the outcome of that, selects one
        line of each program instead, whose answer must not change."""
        files, lines = self.lay_out(number)
        for seed in lines if whole else ():
            with_code = [place for place, line in lines[seed].items() if line.owners]
            place = random.Random(f"{seed} {number} {level}").choice(with_code)
            lines[seed] = {place: lines[seed][place]}
        folder = self.write(f"{Path(cc).name}{level}-layout{number}" + "-one" * bool(whole), files)
        outcome = Outcome()
        self.cover(folder, self.command(cc, level), [p for own in lines.values() for p in own],
                   outcome)
        if outcome.faults and not outcome.answers:
            return outcome
        for seed, own in lines.items():
            for place, line in own.items():
                answer = outcome.answers.get(place, Answer("absent"))
                outcome.lines += 1
                outcome.branches += sum(len(branches.slots) for branches in line.branches)
                outcome.states |= rules.states(line, self.records[seed])
                found = rules.fault(line, self.records[seed], answer)
                if whole and not found and answer != whole.answers.get(place):
                    found = "selection", f"{whole.answers.get(place)} as in the whole file"
                if found:
                    outcome.faults.append(Fault(seed, found[0], (
                        f"{place[0]}:{place[1]}: is {answer}, not {found[1]} | "
                        f"{line.text.strip()}")))
        return outcome
