"""The ways to build and run one tree that the benchmark sets side by side."""
import re
from dataclasses import dataclass, field
from pathlib import Path

import harness

import stock

PLAIN, FULL, FILTERED, PROFCTL = "plain", "stock", "stock, filtered", "profctl"


@dataclass
class Variant:
    cc: str
    tree: Path
    flags: list[str] = field(default_factory=list)
    selection: list[str] | None = None  # profctl's options, if it is used
    profile_name: str = "%m.profraw"

    def variables(self) -> dict[str, str]:
        flags = " ".join(["-O2", *self.flags])
        return {**harness.compiler_variables(self.cc), "CFLAGS": flags, "CXXFLAGS": flags,
                **({"LLVM_PROFILE_FILE": f"{self.tree}/raw/{self.profile_name}"}
                   if self.flags else {})}

    def shell(self, command: str) -> str:
        return harness.run(command, self.tree, self.variables())

    def through(self, words: list[str], command: str) -> str:
        if self.selection is None:
            return self.shell(command)
        return harness.run(["profctl", *words, "--", command], self.tree, self.variables())

    def build(self, command: str) -> str:
        return self.through(["build", *(self.selection or [])], command)

    def run(self, command: str) -> str:
        return self.through(["run"], command)

    def cover(self, command: str) -> str:
        return self.through(["cover", *(self.selection or [])], command)


def instrumenting_all(cc: str, work: Path) -> dict[str, Variant]:
    return {PLAIN: Variant(cc, work / "plain"),
            FULL: Variant(cc, work / "stock", stock.flags(cc)),
            PROFCTL: Variant(cc, work / "ours", selection=["--all", "--mode", "count"])}


def instrumenting_change(cc: str, work: Path, file: str,
                         selection: list[str]) -> dict[str, Variant]:
    """Stock filters work on whole files: `file` is the one that changed."""
    work.mkdir(parents=True, exist_ok=True)
    (work / "stock.list").write_text(f"src:*{file}\n")
    option = (f"-fprofile-list={work}/stock.list" if stock.is_clang(cc)
              else "-fprofile-filter-files=" + re.sub(r"\W", ".", file))
    return {**instrumenting_all(cc, work),
            FILTERED: Variant(cc, work / "filtered", [*stock.flags(cc), option]),
            PROFCTL: Variant(cc, work / "ours", selection=selection)}
