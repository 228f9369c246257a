# Lines, functions, branches and conditions equal gcov's, for any selection and level.
# RUN: %python %s %cc %major %t
import collections
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import stock

cc, major, work = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
INPUTS = Path(__file__).parent / "Inputs"
CONDITIONS = "-fcondition-coverage" if major >= 14 else ""


def by_gcov(tree, source):
    output = subprocess.check_output(
        [stock.sibling(cc, "gcov"), "--json-format", "--stdout", "--branch-probabilities",
         *(["--conditions"] if CONDITIONS else []), "unit.gcno"], cwd=tree)
    file, = (file for file in json.loads(output)["files"] if file["file"] == source)
    lines, taken, terms = collections.Counter(), collections.Counter(), collections.Counter()
    for line in file["lines"]:
        lines[line["line_number"]] += line["count"]
        taken[line["line_number"]] += sum(branch["count"] for branch in line["branches"])
        terms["total"] += sum(each["count"] for each in line.get("conditions", []))
        terms["covered"] += sum(each["covered"] for each in line.get("conditions", []))
    return lines, taken, {each["name"]: each for each in file["functions"]}, terms


def by_profctl(tree, command, rules, mode):
    (tree / "list").write_text(rules)
    subprocess.run(["profctl", "cover", "--list", "list", "--mode", mode, "--lcov", "lcov",
                    "--json", "json", "--", command], cwd=tree, check=True,
                   env={**os.environ, "CC": cc, "CXX": stock.cxx(cc)})
    lines, taken = {}, collections.Counter()
    for row in (tree / "lcov").read_text().splitlines():
        key, _, rest = row.partition(":")
        fields = rest.split(",")
        if key == "DA":
            lines[int(fields[0])] = int(fields[1])
        elif key == "BRDA":
            taken[int(fields[0])] += int(fields[3].replace("-", "0"))
    # The tracefile lacks a function that only ran inlined, since lcov would refuse its count of 0.
    report = json.loads((tree / "json").read_text())
    calls = {each["symbol"]: each["count"] for each in report["files"][0]["functions"]}
    return lines, taken, calls, report["totals"]


def reached(lines):
    return {(line, count > 0) for line, count in lines.items()}


def check(source, level, names):
    shutil.rmtree(work, ignore_errors=True)
    for tree in "full", "ours":
        (work / tree).mkdir(parents=True)
        shutil.copy(INPUTS / source, work / tree)
    driver = "$CXX" if source.endswith(".cpp") else "$CC"
    command = f"{driver} {level} {CONDITIONS} -c {source} -o unit.o && {driver} unit.o && ./a.out"
    stock.build(cc, work / "full", command)
    lines, taken, functions, terms = by_gcov(work / "full", source)

    whole = f"src:{source}\n"
    our_lines, our_taken, calls, totals = by_profctl(work / "ours", command, whole, "count")
    assert our_lines == dict(lines), (source, level, set(our_lines.items()) ^ set(lines.items()))
    assert +our_taken == +taken, (source, level, our_taken, taken)
    assert calls == {name: each["execution_count"] for name, each in functions.items()}, calls
    if CONDITIONS and driver == "$CC":
        assert 0 < terms["covered"] < terms["total"], terms
        assert all(totals["conditions"][key] == terms[key] for key in terms), (totals, terms)

    text = (INPUTS / source).read_text().splitlines()
    rules = "".join(f"fun:{name}*\n" for name in names)
    chosen = set()
    for first, line in enumerate(text):
        if line.endswith("{") and line[0] != " " and any(f" {name}(" in line for name in names):
            chosen.update(range(first + 1, text.index("}", first) + 2))
    some = by_profctl(work / "ours", command, rules.replace("fun:", "fun:*"), "count")[0]
    assert some and some == {n: lines[n] for n in lines if n in chosen}, (source, level, some)
    return lines, by_profctl(work / "ours", command, whole, "hit")[0]


for source, names in ("awkward.c", ["clamp", "classify"]), ("awkward.cpp", ["larger", "fill"]):
    counted, hit = check(source, "-O0", names)
    # In hit mode a brace or the label of a goto is no code, and some lines with no count are.
    text = (INPUTS / source).read_text().splitlines()
    code = {line: count for line, count in counted.items()
            if not re.fullmatch(r"[ {};]*((?!default)\w+:)?", text[line - 1])}
    # gcov also says of the handler that is never entered that it ran.
    code |= {line: 0 for line in code if "catch (...)" in text[line - 1]}
    assert reached(code) <= reached(hit), (source, reached(code) - reached(hit))
    optimised = check(source, "-O2", names)[1]
    assert reached(hit) == reached(optimised), (source, reached(hit) ^ reached(optimised))
