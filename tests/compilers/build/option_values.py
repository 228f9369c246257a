# The launcher reads each option in the compiler's own list as that compiler does: with the next
# word as its value, or not.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

from project import Project, same

# The launcher's questions go to the real compiler. The compiles are only listed, since most of
# these options would refuse a made-up value.
project = Project({"spy": '#!/bin/sh\ncase $1 in -v | "-###") exec $CC "$@" ;; esac\n'
                          'echo "$@" >> calls\n'})
listing = "--completion=-" if sys.argv[3] == "gcc" else "--autocomplete=-"
listed = sorted({line.split()[0] for line in project.run([project.cc, listing]).splitlines()
                 if line.strip() and "=" not in line.split()[0]} - {"--", "-"})


def find_takers(options):
    """Those that swallow an unknown option, of which the compiler would otherwise complain."""
    words = [word for n, option in enumerate(options) for word in (option, f"-fq{n}q", "-w", "-w")]
    printed = subprocess.run([project.cc, "-###", *words, "-fqq"], text=True,
                             capture_output=True).stderr
    if "'-fqq'" in printed:
        refused = set(re.findall(r"'-fq(\d+)q'", printed))
        return [option for n, option in enumerate(options) if str(n) not in refused]
    half = len(options) // 2  # one of them ends the driver at once, as -dumpversion does
    return find_takers(options[:half]) + find_takers(options[half:]) if half else []


def compiles(*words):
    """The calls that reach the compiler, and the sources that the launcher saw."""
    Path("calls").write_text("")
    shutil.rmtree(".profctl/steps", ignore_errors=True)
    project.run(["profctl", "cc", "./spy", "-c", *words])
    calls = [line for line in Path("calls").read_text().splitlines() if not line.endswith("-M -w")]
    return calls, sorted(Path(source).name for step in project.steps().values()
                         for source in step["sources"])


# GCC lists each -W option a second time, as --warn-.
takers = find_takers([option for option in listed if not option.startswith("--warn-")])
assert {"-isystem", "--imacros", "-Xlinker"} <= set(takers) and len(takers) > 50, takers
project.run("profctl build --base HEAD -- true")
for number, option in enumerate(takers):
    if option in ("-x", "--language") or option.startswith("--print-"):
        continue  # they change what the input is, or make no code
    for value in ["volume.c"] + ["no-file"] * (number % 8 == 0):
        same(compiles(option, value, "area.c"), ([f"-c {option} {value} area.c"], ["area.c"]))

switches = [option for option in listed if option not in takers and re.match("-[fW]|-no", option)]
for option in random.Random(1).sample(switches, 20) + ["-pthread", "-shared", "-O2"]:
    same(compiles(option, "volume.c", "area.c"),
         ([f"-c {option} volume.c", f"-c {option} area.c"], ["area.c", "volume.c"]))

# With the real compiler. GCC lists no --std.
project.change_area()
host = "-Xarch_host -DX" if sys.argv[3] == "clang" else "--dumpbase main.c"
for options in ["--std c11", "--imacros /dev/null", "--include stddef.h", host,
                "--include-directory-after ."]:
    for command in [f"$CC {options} -c area.c && $CC area.o main.c volume.c",
                    f"$CC {options} area.c main.c volume.c"]:
        same(project.cover(f"{command} && ./a.out"), {"area.c:5": True})
