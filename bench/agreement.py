"""Sets two compilers' reports on one change side by side, or those of two modes."""
import collections
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import preprocessed

import change

from self_recording.rules import MISSED, Answer

NOT_CODE = {"no_code", "excluded", "absent"}
HEADER = ("| Lines with code | Same state | Same, with the two missed states as one "
          "| Lines with branches | Same branches | Same, but for lines that one did not compile "
          "| Not measured | Left aside: one compiler's, by #if | Left aside: never compiled |")


@dataclass
class Verdict:
    cc: str
    exit_status: int
    output: str
    errors: list[str]  # the report's reasons for exit 3
    answers: dict[tuple[str, int], Answer]
    functions: set[tuple[str, str, int, bool]]  # file, name, first line, whether it was entered
    texts: dict[str, list[bytes]]
    given: preprocessed.Given

    def figure(self) -> tuple[int, int]:
        states = [each.state for each in self.answers.values() if each.state not in NOT_CODE]
        return states.count("ran"), len(states)

    def command_failed(self) -> bool:
        return self.exit_status != (3 if self.errors else 0)


def cover(cc: str, log: preprocessed.CallLog, tree: Path, selection: list[str], command: str,
          report: Path, mode: str = "hit") -> Verdict:
    """Writes the JSON to `report`, and what was printed beside it."""
    done = subprocess.run(["profctl", "cover", "--no-config", "--root", ".", *selection, "--mode",
                           mode, "--json", str(report), "--", command], cwd=tree, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env=os.environ | log.variables)
    report.with_suffix(".log").write_text(done.stdout)
    document = json.loads(report.read_text()) if report.exists() else {"files": [], "problems": []}
    answers = {(file["path"], line["line"]):
               Answer(line["state"], tuple(count > 0 for count in line.get("branches", [])))
               for file in document["files"] for line in file["lines"]}
    errors = [problem["message"] for problem in document["problems"]
              if problem["severity"] == "error"]
    if done.returncode == 3 and not report.exists():
        errors = [done.stdout[-1000:]]
    texts = {file["path"]: change.source_lines(tree / file["path"]) for file in document["files"]}
    functions = {(file["path"], each["name"], each["line"], each["count"] > 0)
                 for file in document["files"] for each in file["functions"]}
    return Verdict(cc, done.returncode, done.stdout, errors, answers, functions, texts,
                   log.given(tree))


def mode_differences(hit: Verdict, probe: Verdict) -> list[str]:
    """One compiler's reports must be the same in both modes, with nothing left aside."""
    found = [f"{mode} exits {each.exit_status}:\n{each.output[-1500:]}"
             for mode, each in (("hit", hit), ("probe", probe)) if each.exit_status]
    for file, line in sorted(hit.answers.keys() | probe.answers.keys()):
        a, b = (each.answers.get((file, line), Answer("absent")) for each in (hit, probe))
        if a != b:
            found.append(f"{file}:{line}: hit {a}, probe {b}")
    return found + [f"only in {'hit' if function in hit.functions else 'probe'}: {function}"
                    for function in sorted(hit.functions ^ probe.functions)]


def share(part: int, whole: int) -> str:
    """Rounded down, so that only all of them are 100%."""
    return f"{part:,} ({part * 10_000 // whole / 100:.2f}%)" if whole else "0"


class Totals(collections.Counter[str]):
    def cells(self) -> str:
        lines, branches = self["lines"], self["branches"]
        return "| " + " | ".join([
            f"{lines:,}", share(self["same state"], lines), share(self["like state"], lines),
            f"{branches:,}", share(self["same branches"], branches),
            share(self["like branches"], branches), share(self["not measured"], lines),
            f"{self['conditional']:,}", f"{self['never compiled']:,}"]) + " |"

    def is_perfect(self) -> bool:
        return (self["lines"] == self["like state"] > 0 and not self["exit 3"]
                and not self["failed"] and self["branches"] == self["like branches"])


def count_line(a: Answer, b: Answer, totals: Totals) -> str | None:
    """Returns the kind of disagreement."""
    states = {a.state, b.state}
    facts = {"lines": True, "same state": len(states) == 1,
             "like state": len(states) == 1 or states == MISSED,
             "not measured": "not_measured" in states}
    if a.taken or b.taken:
        facts |= {"branches": True, "same branches": a.taken == b.taken,
                  "like branches": a.taken == b.taken or (
                      states <= MISSED and "not_compiled" in states and not any(a.taken + b.taken))}
    totals.update(name for name, holds in facts.items() if holds)
    if not facts["like state"]:
        return "state"
    if not facts.get("like branches", True):
        return "branches"
    if a != b:
        return "both missed"
    return "not measured" if facts["not measured"] else None


def compare(title: str, first: Verdict, second: Verdict) -> Totals:
    """Prints each exit 3, each disagreement, and each line that is not measured."""
    totals = Totals()
    for verdict in first, second:
        for error in verdict.errors:
            print(f"{title}: exit 3: {verdict.cc}: {error}")
        totals["exit 3"] += bool(verdict.errors)
        if verdict.command_failed():
            print(f"{title}: not compared: {verdict.cc} exits {verdict.exit_status}:\n"
                  f"{verdict.output[-1500:]}", flush=True)
            totals["failed"] = 1
    if totals["failed"]:
        return totals
    texts = first.texts | second.texts
    for file, line in sorted(first.answers.keys() | second.answers.keys()):
        a, b = (each.answers.get((file, line), Answer("absent")) for each in (first, second))
        if {a.state, b.state} <= NOT_CODE:
            continue
        if a.state == b.state == "never_compiled":
            totals["never compiled"] += 1
        elif {first.given.has(file, line), second.given.has(file, line)} == {True, False}:
            totals["conditional"] += 1
        elif kind := count_line(a, b, totals):
            print(f"{title}: {kind}: {file}:{line}: {first.cc} {a}, {second.cc} {b} | "
                  f"{texts[file][line - 1].decode(errors='replace').strip()}", flush=True)
    return totals
