"""Runs one case of the fault matrix with one runtime, and judges the outcome."""
import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fault_cases import Case
from fault_runtimes import Plain, Profctl

import harness

GOOD = ("exact", "reported")


@dataclass
class Outcome:
    status: int | None  # None after a hang
    output: str  # ends with the script's own status
    errors: str
    count: int | None
    files: int


@contextlib.contextmanager
def case_directory(work: Path, file_system: str = "") -> Iterator[Path]:
    """Needs a private mount namespace for any file system but the one that `work` is on."""
    base = Path(tempfile.mkdtemp(dir=work))
    base.chmod(0o755)
    for name in "case", "lower", "upper", "work":
        (base / name).mkdir()
    options = {"overlay": ["overlay", "-o", "lowerdir=lower,upperdir=upper,workdir=work"],
               "small": ["tmpfs", "-o", "size=256k"]}.get(file_system, [file_system])
    mounts: list[Path] = []
    try:
        # An overlay cannot be stacked on every file system.
        if file_system == "overlay":
            harness.run("mount -t tmpfs none . && cd \"$PWD\" && mkdir case lower upper work", base)
            mounts.append(base)
        if file_system:
            harness.run(["mount", "-t", *options, "none", "case"], base)
            mounts.append(base / "case")
        (base / "case/victim").write_text("untouched\n")
        yield base / "case"
    finally:
        for mount in reversed(mounts):
            harness.run(["umount", str(mount)], work)
        shutil.rmtree(base)


def attempt(runtime: Plain, case: Case) -> Outcome:
    with case_directory(runtime.tree.parent, case.file_system) as directory:
        process = subprocess.Popen(
            runtime.command(directory, f'ulimit -c 0; ({case.script}); echo "status $?"'),
            cwd=runtime.tree, start_new_session=True, text=True, errors="replace",
            env={**os.environ, **runtime.variables(directory), "CASE": str(directory)},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        patience = 10 if case.calls <= 1000 and not isinstance(runtime, Profctl) else 120
        try:
            output, errors = process.communicate(timeout=patience)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            return Outcome(None, "", "", None, 0)
        (directory / "filler").unlink(missing_ok=True)
        files = sum(path.is_file() for path in directory.glob("results/live/*/[!.]*-*"))
        return Outcome(process.returncode, output, errors, runtime.count(directory), files)


def expected_outcome(plain: Plain, case: Case) -> Outcome:
    # The long cases print nothing, so there is no need to run them twice.
    return Outcome(0, "status 0\n", "", 0, 0) if "processes" in case.name else attempt(plain, case)


def judge(runtime: Plain, case: Case, plain: Outcome) -> str:
    got = attempt(runtime, case)
    is_ours = isinstance(runtime, Profctl)
    if got.status is None:
        return "hangs"
    if got.output != plain.output:
        return "changes the program"
    if got.count is None:
        return "corrupt"
    if got.count == case.calls:
        if is_ours and case.most_files and not 0 < got.files <= case.most_files:
            return f"{got.files} files"
        # A spoiled file is worth a complaint from `run`; nothing else is.
        if is_ours and "in the way" not in case.name and (got.status or "cannot" in got.errors):
            return "false alarm"
        return "exact"
    if got.count:
        return f"{got.count:,} of {case.calls:,}"
    if got.errors == plain.errors:
        return "lost silently"
    if is_ours and not (case.cause and case.cause in got.errors and got.status == 3):
        return "lost"
    return "reported"
