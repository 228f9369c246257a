"""Kills a program at random moments, from before its start-up to well into its work."""
import os
import random
import subprocess
import sys
import time

from fault_runtimes import Plain

from fault_trial import case_directory


def readable_after_kills(runtime: Plain, kills: int) -> int:
    """Counts the kills after which stock tools agree with the program's own count of its calls."""
    dice = random.Random(1)
    good = 0
    for number in range(kills):
        with case_directory(runtime.tree.parent) as directory:
            own_count = directory / "calls"
            own_count.write_bytes(bytes(8))
            process = subprocess.Popen(["./events", "spin", own_count], cwd=runtime.tree,
                                       env={**os.environ, **runtime.variables(directory)})
            # On a busy machine, all the kills might otherwise come before main.
            while number % 2 and not any(own_count.read_bytes()) and process.poll() is None:
                time.sleep(0.001)
            time.sleep(dice.uniform(0, 0.002))
            process.kill()
            process.wait()
            calls = int.from_bytes(own_count.read_bytes(), sys.byteorder)
            good += process.returncode < 0 and runtime.count(directory) in (calls, calls + 1)
    return good
