# An ignore list silences the same reports with every compiler. clang's own option, with no profctl,
# vouches for the table.
# REQUIRES: x86_64
# RUN: env PYTHONPATH=%S/Inputs PLUGIN=%plugin %python %s %t %cc %family %major
import os
import re
from pathlib import Path

from filtering import CC, IS_CLANG, MAJOR, run, same, start

start("faults.c", "faults.h", "first.cpp", "second.cpp")
ASAN = {"past_counts", "past_sums", "past_pairs"}
UBSAN = {"in_header", "exponent", "base", "sum", "misaligned", "generated", "quotient"}
BUILD = (f"{CC} -w -fsanitize=address,shift,alignment,null,signed-integer-overflow,"
         "integer-divide-by-zero -fsanitize-recover=all faults.c -o faults")
CASES = [
    ("src:faults.c\n", ASAN | UBSAN - {"in_header"}),
    ("fun:sum\nsrc:*/faults.h\n[address]\nglobal:counts\nfun:base\n",
     {"sum", "in_header", "past_counts"}),
    ("[undefined]\nfun:*\n[address]\ntype:struct pair\nfun:past_sums\n",
     UBSAN | {"past_pairs", "past_sums"}),
    ("[shift-base]\nfun:*\n[alignment]\nfun:mis*\n[integer-divide-by-zero]\nfun:*\n",
     {"base", "misaligned"}),
    ("# These do nothing.\nsrc:grammar.y\nfun:sum=other\nnovel:*\n[thread]\nfun:*\n[null]\nfun:*\n"
     "[shift-exp*]\nfun:*\n[signed-integer-overflow]\nfun:quotient\n",
     {"in_header", "exponent", "quotient"}),
]
if not IS_CLANG or MAJOR >= 18:
    CASES.append(("[{integer,address}]\nmainfile:faults.c\n", ASAN | UBSAN - {"misaligned"}))
if not IS_CLANG or MAJOR >= 21:
    CASES.append(("[shift]\nsrc:*\nsrc:*.h=sanitize\n", {"exponent", "base"}))


def silenced():
    parts = run("./faults", None).split("\ntry ")[1:]
    same(len(parts), len(ASAN | UBSAN))
    return {part.split()[0] for part in parts if not re.search("runtime error|-overflow on", part)}


for rules, expected in CASES:
    Path("ignore").write_text(rules)
    if IS_CLANG:
        run(f"{BUILD} -fsanitize-ignorelist=ignore")
        same(silenced(), expected, f"clang itself: {rules}")
    Path("ignore").write_bytes(b"\xef\xbb\xbf" + rules.replace("\n", " \r\n").encode())
    run(f"profctl cc --mode filter --ignorelist ignore {BUILD}")
    same(silenced(), expected, rules)

# make must not come to depend on the copy in the results directory.
run(f"profctl cc --mode filter --ignorelist ignore {CC} -w -fsanitize=shift -MD -c faults.c")
assert ".profctl" not in Path("faults.d").read_text()

# With only the plugin's option, the pass does the work in clang's place, or says that it cannot.
by_hand = (f"PROFCTL_MODE=filter PROFCTL_IGNORELIST=ignore PROFCTL_EXPLAIN=1 {BUILD} -g "
           f"-f{'pass-' * IS_CLANG}plugin={os.environ['PLUGIN']}")
Path("ignore").write_text(CASES[1][0])
printed = run(by_hand)
same(silenced(), CASES[1][1])
assert "sum: skipped (ignore:1: fun:sum)" in printed, printed
assert "base: instrumented (in part; ignore:5: fun:base)" in printed, printed
for rules, _ in CASES[2:4] if IS_CLANG else []:
    Path("ignore").write_text(rules)
    assert "give clang the file as -fsanitize-ignorelist=" in run(by_hand, 1)
if not IS_CLANG:
    Path("ignore").write_text(CASES[3][0])
    assert "checks that trap" in run(f"{by_hand} -fsanitize-undefined-trap-on-error", 1)

# C++ has rules for classes, and for the order of initialization.
Path("ignore").write_text("[vptr]\ntype:_ZTIN2ns5QuietE\n"
                          "[address]\ntype:ns::Box<int>\nglobal:late=init\n")
CXX = re.sub("gcc$|gcc(?=-[0-9]+$)", "g++", re.sub("clang(?=[^/]*$)", "clang++", CC))
BUILD = f"{CXX} -fsanitize=address,vptr first.cpp second.cpp -o classes"
os.environ["ASAN_OPTIONS"] += ":check_initialization_order=1:strict_init_order=1"
for command in [f"{BUILD} -fsanitize-ignorelist=ignore"] * IS_CLANG + [
        f"profctl cc --mode filter --ignorelist ignore {BUILD}"]:
    run(command)
    printed = run("./classes", 1)
    same(re.findall(r"object of type '(?:ns::)?(Quiet|Loud)'", printed), ["Loud"], printed)
    same(re.findall(r"located 0 bytes .* variable '(\w+)'", printed), ["longs"], printed)
