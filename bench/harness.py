"""What the benchmarks share: where profctl is, scratch trees, and running commands quietly."""
import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

BENCH = Path(__file__).resolve().parent
sys.path.append(str(BENCH.parent / "tests/tools"))

import stock  # noqa: E402


def parse_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the common options, and puts the chosen profctl first on PATH."""
    parser.add_argument("--profctl", type=Path, default=BENCH.parent / "build-test/bin/profctl",
                        help="the command to measure (default: the one scripts/test builds)")
    parser.add_argument("--cc", action="append", help="a compiler (default: gcc-12 and clang-19)")
    parser.add_argument("--keep", type=Path, help="work in this new directory, and keep it")
    options = parser.parse_args()
    if not options.profctl.is_file():
        parser.error(f"{options.profctl} does not exist; run scripts/test, or give --profctl")
    os.environ["PATH"] = f"{options.profctl.resolve().parent}:{os.environ['PATH']}"
    options.cc = options.cc or ["gcc-12", "clang-19"]
    return options


@contextlib.contextmanager
def scratch(keep: Path | None) -> Iterator[Path]:
    if keep:
        keep.mkdir()
        yield keep.resolve()
    else:
        with tempfile.TemporaryDirectory(prefix="profctl-bench-") as name:
            yield Path(name).resolve()


def compiler_variables(cc: str) -> dict[str, str]:
    return {"CC": shutil.which(cc) or cc, "CXX": shutil.which(stock.cxx(cc)) or cc}


def run(command: str | list[str], tree: Path, variables: Mapping[str, str] | None = None,
        statuses: tuple[int, ...] = (0,)) -> str:
    """Returns what the command printed. Any other exit status ends the benchmark."""
    result = subprocess.run(command, shell=isinstance(command, str), cwd=tree, text=True,
                            errors="replace", env={**os.environ, **(variables or {})},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode not in statuses:
        sys.exit(f"{result.stdout[-4000:]}\n{command} exited {result.returncode} in {tree}")
    return result.stdout


def copy_debian_source(package: str, tree: Path) -> Path:
    source = subprocess.check_output([BENCH / "fetch-source", package], text=True).strip()
    shutil.copytree(source, tree, symlinks=True)
    return tree
