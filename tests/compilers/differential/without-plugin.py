"""Under --no-plugin, random selections of a random program give the lines of a stock full build.

With GCC, other seeds meet a limit that docs/building.md lists: no `fun:` rule matches a function
that was inlined before it was counted.
"""
# REQUIRES: gcc-12 || clang-19
# RUN: rm -rf %t && %python %s %cc %t 1
import sys
from pathlib import Path

from selections import compare

cc, work, *seeds = sys.argv[1:]
for seed in seeds:
    for cxx, level in (False, "-O2"), (True, "-O0"):
        compared, found = compare(cc, Path(work, seed + level), seed, cxx, level, "--no-plugin")
        print(f"{seed} {level}: {compared} lines compared", *found, sep="\n")
        assert compared > 20 and not found
