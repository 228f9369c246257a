"""Each "yes" in docs/compilers.md has a test that runs for that compiler, and no "no" has."""
# RUN: %python %s %project
import re
import sys
from pathlib import Path

COLUMNS = [("gcc", (11, 12, 13)), ("gcc", (14, 15, 16)), ("clang", range(14, 18)),
           ("clang", range(18, 23))]


def has_feature(feature, family, major):
    version = re.fullmatch(r"(gcc|clang)-(\d+)(\+?)", feature)
    if not version:
        return feature == family or feature not in ("gcc", "clang")
    number = int(version[2])
    return version[1] == family and (major >= number if version[3] else major == number)


def runs(test, family, major):
    # Spelled so that lit does not take it for a directive of this test.
    conditions = re.findall(r"REQUIRES[:] (.*)", (project / "tests" / test).read_text())
    return test.split("/")[0] in ("compilers", family) and all(
        any(has_feature(feature.strip(), family, major) for feature in choice.split("||"))
        for condition in conditions for choice in re.split(r",|&&", condition))


project = Path(sys.argv[1])
rows = [line.strip("| ").split(" | ")
        for line in (project / "docs/compilers.md").read_text().splitlines() if " yes " in line]
assert len(rows) > 20
for feature, *cells, tests in rows:
    for cell, (family, majors) in zip(cells, COLUMNS, strict=True):
        for major in majors:
            backed = any(runs(test, family, major) for test in re.findall("`(.*?)`", tests))
            assert backed == (cell == "yes"), f"{feature}: {family} {major}"
