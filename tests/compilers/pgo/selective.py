# With a list, other code is optimised as in a plain build: not as cold, and with no warning.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import re
import sys
from pathlib import Path

from stock import is_clang
from training import code, enter, instrument, pgo, run, same, says, train, use

# GCC would fit `digest` to the registers that the profile leaves `fold` using.
APART = "" if is_clang(sys.argv[2]) else "-fno-ipa-ra"
MAKE = f"make CFLAGS='-O2 -Wall -Werror -ffunction-sections {APART}'"


def function(name):
    """Its sections and code."""
    parts = re.findall(rf"of section \S*\.{name}:\n.*?(?=\nDisassembly|\Z)", code("digest.o"), re.S)
    assert parts
    return "".join(parts)


enter("tree", "codec")
run(MAKE)
plain = {name: function(name) for name in ("report", "digest", "fold")}
plain_object = Path("steps.o").read_bytes()

pgo(MAKE, "./codec 3000")
says(function("report"), "unlikely")
hot = function("fold")
assert hot != plain["fold"]

Path("hot.list").write_text("fun:fold\n")
output = pgo(MAKE, "./codec 3000", "--list", "hot.list")
assert "warning" not in output and "no profile" not in output, output
says(output, r"Functions reached: 1 of 1 ", r"100.0%  fold  digest.c:3",
     r"Compiled with the profile: \d outputs?\n\Z")
same(function("report"), plain["report"])
same(function("digest"), plain["digest"])
same(function("fold").split("\n", 1)[1], hot.split("\n", 1)[1])
same(Path("steps.o").read_bytes(), plain_object)

# The last step needs no list: it has that of the training.
enter("steps", "codec")
Path("hot.list").write_text("fun:fold\n")
instrument(MAKE, "--list", "hot.list")
train("./codec 3000")
use(MAKE)
same(function("report"), plain["report"])
assert function("fold") != plain["fold"]
