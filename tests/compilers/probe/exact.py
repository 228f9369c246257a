# In probe mode too, each line and branch is what the program recorded, even after a kill.
# RUN: %python %s %cc %t
import sys
from pathlib import Path

import kill_trials
from self_recording import trial

cc, work = sys.argv[1], Path(sys.argv[2])
for seeds, cxx, level in (range(1, 12, 2), False, "-O0"), (range(2, 13, 2), True, "-O2"):
    batch = trial.Batch(list(seeds), cxx, cc, work / str(seeds[0]), mode="probe")
    judged = batch.judge(cc, level, 1)
    assert not judged.faults, "\n".join(f"seed {each.seed}: {each.text}" for each in judged.faults)
    assert judged.states >= {"ran", "not_run", "no_code"} and judged.branches > 50, judged

for seed in 1, 2:
    killed = kill_trials.run(cc, work / "kills", "probe", "-O2", seed, 6, 0)
    assert killed.false_hits == killed.false_misses == 0, killed
    assert killed.false_branches == killed.lost_branches == 0, killed
    assert killed.different_truths > 1, "every trial ended in the same state"
