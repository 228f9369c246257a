"""A small project to optimise, and hand-driven stock PGO to compare with.

Tests are run as `TEST SCRATCH CC ...`.
"""
import difflib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from pprint import pformat

import stock

INPUTS = Path(__file__).resolve().parent
SCRATCH = Path(sys.argv[1]).resolve()
CC = sys.argv[2]
IS_CLANG = "clang" in Path(CC).name
LTO = (f"-flto=thin -fuse-ld={stock.llvm_tool(CC, 'ld.lld')} -Wno-unused-command-line-argument"
       if IS_CLANG else "-flto")
os.environ["CC"] = CC
os.environ["CXX"] = stock.cxx(CC)
shutil.rmtree(SCRATCH, ignore_errors=True)


def same(actual, expected):
    assert actual == expected, "\n".join(difflib.unified_diff(
        pformat(expected).splitlines(), pformat(actual).splitlines(), "expected", "actual"))


def says(output, *patterns):
    for pattern in patterns:
        assert re.search(pattern, output), f"{pattern!r} is not in:\n{output}"


def enter(name, project=None):
    """Makes a directory of the scratch area the current one."""
    tree = SCRATCH / name
    shutil.rmtree(tree, ignore_errors=True)
    if project:
        shutil.copytree(INPUTS / project, tree)
    tree.mkdir(parents=True, exist_ok=True)
    os.chdir(tree)
    return tree


def run(command, status=0, **variables):
    """Returns all that the command printed."""
    result = subprocess.run(command, shell=isinstance(command, str), text=True, timeout=300,
                            env={**os.environ, **variables}, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
    assert result.returncode == status, f"{command} exited {result.returncode}:\n{result.stdout}"
    return result.stdout


def pgo(build, train, *options, status=0):
    return run(["profctl", "pgo", *options, "--build", build, "--train", train], status)


def instrument(build, *options):
    return run(["profctl", "build", "--mode", "pgo", *options, "--", build])


def train(command, *options):
    return run(["profctl", "run", *options, "--", command])


def use(build, *options, status=0):
    return run(["profctl", "build", "--mode", "use", *options, "--", build], status)


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def code(path):
    """The machine code of a program or object."""
    text = run(["objdump", "--disassemble", path]).split("Disassembly", 1)[1]
    assert "ret" in text
    return re.sub(r"\.llvm\.\d+", "", text)


def stock_pgo(build, workload, clean):
    """Builds the current tree as its compiler's manual says. `build` must use $PGO as flags."""
    run(build, PGO="-fprofile-generate")
    # With %m alone, compiler-rt merges call targets by address, and loses them to ASLR.
    run(workload, LLVM_PROFILE_FILE=f"{os.getcwd()}/stock-%p-%m.profraw")
    run(clean)
    if IS_CLANG:
        run("llvm-profdata merge -o stock.profdata stock-*.profraw")
    profile = f"={os.getcwd()}/stock.profdata" if IS_CLANG else " -Wno-missing-profile"
    run(build, PGO=f"-fprofile-use{profile}")


def gcda_contents(path):
    """Every record of the file, with arrays of zeros in one form."""
    tool = re.sub(r"gcc(?=[^/]*$)", "gcov-dump", CC)
    lines = [line.split(":", 1)[1].strip() for line in run([tool, "-l", path]).splitlines()]
    text = " ".join(re.sub(r"^\d+:|^\w{8}: *-?\d+:|\(all zero\)", "", line) for line in lines
                    if not line.startswith(("stamp", "checksum")))
    # These are addresses, of which only the alignment is the same in each run.
    text = re.sub(r"(ior 1 counts +)(\d+)", lambda ior: f"{ior[1]}{int(ior[2]) % 32}", text)
    return " ".join(text.split()).replace(" COUNTERS", "\nCOUNTERS").splitlines()


def profdata_contents(paths):
    """Counters and values by function, in an order that does not depend on that of the runs."""
    text = run(["llvm-profdata", "merge", "--text", "-o", "-", *map(str, paths)])
    functions = []
    for function in text.split("\n\n"):
        lines = []
        for part in re.split(r"((?:^[^#\n]+:\d+\n)+)", function + "\n", flags=re.M):
            lines += sorted(part.splitlines()) if re.match(r"[^#\n]+:\d+\n", part) else [part]
        functions.append(lines)
    return sorted(functions)
