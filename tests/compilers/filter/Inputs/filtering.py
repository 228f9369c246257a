"""What the tests of filter mode share. They take a directory, a compiler and its family."""
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT, CC, FAMILY, MAJOR = Path(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4])
IS_CLANG = FAMILY == "clang"


def start(*inputs):
    shutil.rmtree(ROOT, ignore_errors=True)
    ROOT.mkdir(parents=True)
    os.chdir(ROOT)
    for name in inputs:
        shutil.copy(Path(__file__).parent / name, ROOT)
    # Symbolizing a report takes longer than all the rest.
    os.environ.update({f"{name}SAN_OPTIONS": "symbolize=0:detect_leaks=0:halt_on_error=0"
                       for name in ("A", "T", "UB")})


def run(command, status=0):
    """Returns all that the command printed. A status of None accepts any."""
    result = subprocess.run(command, shell=True, text=True, errors="replace", timeout=300,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert status in (None, result.returncode), \
        f"{command} gave {result.returncode}\n{result.stdout}"
    return result.stdout


def flags_for(rules):
    Path("rules").write_text(rules)
    return run(f"profctl flags --cc {CC} --mode filter --list rules --compile").strip()


def functions_with(pattern, path):
    """The functions in whose disassembly the pattern occurs, with no parameters or suffixes."""
    found = set()
    for name, code in re.findall(r"^\w+ <(.*)>:\n((?:.+\n)*)", run(f"objdump -drC {path}"), re.M):
        if re.search(pattern, code):
            found.add(re.sub(r"^\w+ |\.\w+| \[clone.*|\([^()]*\)( const)?", "", name))
    # These start a sanitizer's runtime.
    return {name for name in found if not re.match(r"_sub_[ID]_|[at]san$|sancov$", name)}


def same(actual, expected, context=""):
    assert actual == expected, f"{context}\n  actual: {actual}\nexpected: {expected}"
