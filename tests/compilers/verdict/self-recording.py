# The short form of bench/pieces: each line and branch is what the program recorded, whatever its
# comments, strings, names and line breaks, and whether one line is selected or all.
# RUN: %python %s %cc %t
import sys
from pathlib import Path

from self_recording import trial

cc, work = sys.argv[1], Path(sys.argv[2])
for seeds, cxx in (range(1, 40, 2), False), (range(2, 41, 2), True):
    batch = trial.Batch(list(seeds), cxx, cc, work / str(seeds[0]))
    tidy = batch.judge(cc, "-O0", 0)
    wrapped = batch.judge(cc, "-O2", 1)
    one_line = batch.judge(cc, "-O2", 1, whole=wrapped)
    faults = [f"seed {fault.seed}: {fault.text}" for outcome in (tidy, wrapped, one_line)
              for fault in outcome.faults]
    assert not faults, "\n".join(faults)
    assert tidy.states >= {"ran", "not_run", "no_code"} and tidy.branches > 200, tidy
