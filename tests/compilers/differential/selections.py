"""Random selections of random programs give the lines of a stock full build, and no others."""
# RUN: rm -rf %t && %python %s %cc %t 1
import os
import random
import subprocess
import sys
from pathlib import Path

import change
import random_program
import stock


def select_lines(tree, functions, generator):
    selected = change.random_change(tree, sorted({f.file for f in functions}), 0.2, 8, generator)
    (tree / "change.diff").write_bytes(change.as_diff(tree, selected))
    return ["--diff", "change.diff"], selected


def select_functions(tree, functions, generator):
    selected = {}
    rules = ["default:skip"]
    for function in generator.sample(functions, len(functions) // 3):
        rules.append(f"fun:*{function.name}*")
        selected.setdefault(function.file, set()).update(function.lines)
    (tree / "functions.list").write_text("\n".join(rules))
    return ["--list", "functions.list"], selected


def compare(cc, work, seed, cxx, level, *method):
    def program(name):
        return work / name, random_program.write(work / name, random.Random(seed), cxx)

    variable, sources = ("CXX", "*.cpp") if cxx else ("CC", "*.c")
    command = f"${variable} {level} -w -c {sources} && ${variable} *.o && ./a.out"
    tree, _ = program("stock")
    stock.build(cc, tree, command)
    full = stock.line_counts(cc, tree)

    generator = random.Random(f"{seed} {cxx} {level}")
    compared, found = 0, []
    for select in select_lines, select_functions:
        tree, functions = program(select.__name__)
        options, selected = select(tree, functions, generator)
        subprocess.run(["profctl", "cover", *method, "--lcov", "lines.info", *options,
                        "--", command], cwd=tree, check=True, stdout=subprocess.DEVNULL,
                       env={**os.environ, "CC": cc, "CXX": stock.cxx(cc)})
        ours = stock.read_lcov((tree / "lines.info").read_text(), tree)
        compared += sum(map(len, ours.values()))
        found += [f"{tree}/{text}" for text in change.mistakes(ours, full, selected, hit=False)]
    return compared, found


def main():
    cc, work, *seeds = sys.argv[1:]
    for seed in seeds:
        for cxx in False, True:
            for level in "-O0", "-O2":
                name = f"{seed}-{'cxx' if cxx else 'c'}{level}"
                compared, found = compare(cc, Path(work, name), seed + level, cxx, level,
                                          "--mode=count")
                print(f"{name}: {compared} lines compared", *found, sep="\n")
                assert compared > 20 and not found


if __name__ == "__main__":
    main()
