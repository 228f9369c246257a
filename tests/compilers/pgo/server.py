# A server that drops privileges, forks workers and is stopped with SIGKILL still trains.
# REQUIRES: root
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import shutil
import sys
import tempfile
from pathlib import Path

from training import INPUTS, IS_CLANG, code, enter, gcda_contents, pgo, run, same, says

BUILD = "$CC -O2 -Werror $PGO -c server.c && $CC $PGO server.o -o server"
TRAIN = f"{sys.executable} drive.py"
DRIVER = """
import os, signal, subprocess
server = subprocess.Popen(["./server"], stdout=subprocess.PIPE, start_new_session=True)
answers = [server.stdout.readline() for _ in range(3)]
os.killpg(server.pid, signal.SIGKILL)
server.communicate()
assert all(answers)
"""


def start(name):
    enter(name)
    shutil.copy(INPUTS / "server.c", ".")
    Path("drive.py").write_text(DRIVER)


start("stock")
run(BUILD, PGO="-fprofile-generate")
run(TRAIN)
same([path for path in Path().iterdir()
      if path.suffix in (".gcda", ".profraw") and path.stat().st_size], [])

# Workers get slots of their own where they can reach the results, and else share their parent's.
for mode in (0o755, 0o700):
    with tempfile.TemporaryDirectory(dir="/tmp") as outside:
        Path(outside).chmod(mode)
        start("ours")
        output = pgo(BUILD, TRAIN, "--dir", f"{outside}/results")
        assert "warning" not in output, output
        says(output, r"Training: 4 processes \(0 clean, 4 cut short\)", "Functions reached: 4 of 4")
        same("approximate" in output, mode == 0o700)
        suffix = "profdata" if IS_CLANG else "gcda"
        [profile] = Path(outside).glob(f"results/pgo/profile/*.{suffix}")
        if IS_CLANG:
            says(run(["llvm-profdata", "show", "--ic-targets", "--function=dispatch", profile]),
                 r"serve_page, +59400", r"serve_error, +600")
        else:
            says("\n".join(gcda_contents(profile)),
                 r"indirect_call 6 counts 60000 2 \d+ 600 \d+ 59400")
        # The usual handler is now called directly.
        says(code("server").split("<dispatch>:")[1].split("\n\n")[0], "call.*<serve_page>")
        run(TRAIN)
