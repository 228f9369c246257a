"""Objects of two clangs in one link give the right verdict, or exit 3 if their formats differ."""
# REQUIRES: have-clang-14, have-clang-19
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %cc %{clang-14} %{clang-19}
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

Path("main.c").write_text("int twice(int);\nint main(void) {\n    return twice(0);\n}\n")
Path("twice.c").write_text("int twice(int n) {\n    if (n)\n        return 2 * n;\n"
                           "    return 0;\n}\n")
STATES = {"main.c": {2: "ran", 3: "ran"}, "twice.c": {1: "ran", 2: "ran", 3: "not_run", 4: "ran"}}


def stock_format(cc):
    subprocess.run(f"{cc} -fprofile-instr-generate main.c twice.c -o stock && ./stock", shell=True,
                   check=True, env=os.environ | {"LLVM_PROFILE_FILE": "stock.raw"})
    return Path("stock.raw").read_bytes()[8:12]


def check(compiler, linker, selected, *options):
    shutil.rmtree(".profctl", ignore_errors=True)
    Path("selection").write_text("".join(f"src:{name}\n" for name in selected))
    command = f"{compiler} -c twice.c && {linker} main.c twice.o -o program && ./program"
    done = subprocess.run(["profctl", "cover", "--root", ".", "--list", "selection", *options,
                           "--json", "report.json", "--", command], capture_output=True, text=True)
    context = (command, selected, options, done.stdout, done.stderr)
    if formats[compiler] != formats[linker]:
        # compiler-rt can crash on such a program, and cover then passes that status on.
        assert done.returncode in ((3, 139) if "stock" in options else (3,)), context
        assert "program mixes two profile formats" in done.stderr, context
        assert subprocess.run(["profctl", "check"], capture_output=True).returncode == 3, context
        return
    assert done.returncode == 0, context
    files = json.loads(Path("report.json").read_text())["files"]
    states = {file["path"]: {line["line"]: line["state"] for line in file["lines"]}
              for file in files}
    for name in selected:
        assert STATES[name].items() <= states[name].items(), (states, context)


own, *others = sys.argv[1:]
formats = {cc: stock_format(cc) for cc in sys.argv[1:]}
for other in others:
    for pair in (own, other), (other, own):
        check(*pair, ["twice.c"])
        check(*pair, ["main.c", "twice.c"])
    check(other, own, ["twice.c"], "--mode", "count", "--runtime", "stock")
