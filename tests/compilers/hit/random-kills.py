# The short form of bench/kills: no false line or branch after random kills and thread races.
# RUN: %python %s %cc %t
import sys
from pathlib import Path

import kill_trials

for level, count, threads in ("-O2", 20, 0), ("-O0", 6, 0), ("-O2", 6, 3):
    outcome = kill_trials.run(sys.argv[1], Path(sys.argv[2]), "hit", level, 1, count, threads)
    assert outcome.false_hits == outcome.false_misses == 0, (level, threads, outcome)
    assert outcome.false_branches == outcome.lost_branches == 0, (level, threads, outcome)
    assert outcome.different_truths > 1, "every trial ended in the same state"
