"""The columns of the fault matrix: how each runtime is built, started and read."""
import functools
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import harness

import stock

SOURCES = harness.BENCH / "programs/faults"


@functools.cache
def profdata(cc: str) -> str:
    return stock.llvm_tool(cc, "llvm-profdata")


class Plain:
    name = "plain"

    def __init__(self, cc: str, tree: Path) -> None:
        self.cc, self.tree = cc, tree
        (tree / "jail").mkdir(parents=True)
        compile_flags, link_flags = self.flags()
        for name in "events", "library", "work":
            harness.run([cc, "-std=c11", "-fPIC", *compile_flags, "-c", f"{SOURCES}/{name}.c"],
                        tree)
        # Each library gets its own work(), and the counts of all three add up.
        for library in "liblinked.so", "plugin.so":
            harness.run([cc, "-shared", "-Wl,-Bsymbolic-functions", "library.o", "work.o",
                         *link_flags, "-o", library], tree)
        harness.run([cc, "events.o", "work.o", "-L.", "-llinked", f"-Wl,-rpath,{tree}", "-ldl",
                     "-pthread", *link_flags, "-o", "events"], tree)

    def flags(self) -> tuple[list[str], list[str]]:
        return [], []

    def variables(self, case: Path) -> dict[str, str]:
        return {}

    def command(self, case: Path, script: str) -> list[str]:
        (case / "out").mkdir(exist_ok=True)
        return ["sh", "-c", f"OUT={shlex.quote(str(case))}/out; {script}"]

    def count(self, case: Path) -> int | None:
        """The calls of work(), as stock tools see them; None if they reject a file."""
        return 0

    def gcov_count(self, data: Path) -> int | None:
        if data.is_symlink() or not data.is_file():
            return 0
        result = subprocess.run([stock.sibling(self.cc, "gcov"), "--json-format", "--stdout", data],
                                capture_output=True, cwd=self.tree)
        if result.returncode or result.stderr:
            return None
        return sum(int(function["execution_count"]) for file in json.loads(result.stdout)["files"]
                   for function in file["functions"])

    def llvm_count(self, folder: Path) -> int | None:
        files = [path for path in folder.glob("*.profraw") if path.is_file()]
        if not files:
            return 0
        result = subprocess.run([profdata(self.cc), "merge", "--text", "-o", "-", *files],
                                capture_output=True, text=True)
        if result.returncode or result.stderr:
            return None
        return sum(map(int, re.findall(r"^work\n(?:.*\n){5}(\d+)", result.stdout, re.M)))


class Libgcov(Plain):
    name = "libgcov"

    def flags(self) -> tuple[list[str], list[str]]:
        return ["--coverage"], ["--coverage"]

    def variables(self, case: Path) -> dict[str, str]:
        return {"GCOV_PREFIX": f"{case}/out", "GCOV_PREFIX_STRIP": str(len(self.tree.parts) - 1)}

    def count(self, case: Path) -> int | None:
        if not (case / "out").is_dir():
            return 0
        copy = self.tree / "work.gcda"
        copy.unlink(missing_ok=True)
        if (case / "out/work.gcda").is_file():
            shutil.copy(case / "out/work.gcda", copy)
        return self.gcov_count(copy)


class CompilerRt(Plain):
    name = "compiler-rt"
    pattern = "%m.profraw"

    def flags(self) -> tuple[list[str], list[str]]:
        return ["-fprofile-instr-generate"], ["-fprofile-instr-generate"]

    def variables(self, case: Path) -> dict[str, str]:
        return {"LLVM_PROFILE_FILE": f"{case}/out/{self.pattern}"}

    def count(self, case: Path) -> int | None:
        return self.llvm_count(case / "out")


class Continuous(CompilerRt):
    name = "continuous mode"
    pattern = "%c%m.profraw"

    def flags(self) -> tuple[list[str], list[str]]:
        compile_flags, link_flags = super().flags()
        return [*compile_flags, "-mllvm", "-runtime-counter-relocation"], link_flags


class Profctl(Plain):
    name = "profctl"

    def flags(self) -> tuple[list[str], list[str]]:
        ask = ["profctl", "flags", "--cc", self.cc, "--all"]
        return (shlex.split(harness.run([*ask, "--compile"], self.tree)),
                shlex.split(harness.run([*ask, "--link"], self.tree)))

    def variables(self, case: Path) -> dict[str, str]:
        return {"PROFCTL_DIR": f"{case}/results"}

    def command(self, case: Path, script: str) -> list[str]:
        return ["profctl", "run", "--", "sh", "-c", f"OUT=$PROFCTL_DIR/live/$PROFCTL_RUN; {script}"]

    def count(self, case: Path) -> int | None:
        (self.tree / "work.gcda").unlink(missing_ok=True)
        harness.run(["profctl", "collect"], self.tree, self.variables(case), statuses=(0, 3))
        if stock.is_clang(self.cc):
            return self.llvm_count(case / "results/collected")
        return self.gcov_count(self.tree / "work.gcda")


def stock_runtimes(cc: str) -> list[type[Plain]]:
    return [CompilerRt, Continuous] if stock.is_clang(cc) else [Libgcov]
