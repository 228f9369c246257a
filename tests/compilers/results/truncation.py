# No truncation of a stock profile passes `check`, wherever it is cut.
# RUN: %sources && %cc %stock_flags count.c -o count
# RUN: env LLVM_PROFILE_FILE=count.profraw ./count 3
# RUN: profctl check . && %python %s count.%suffix
import json
import subprocess
import sys
from pathlib import Path

whole = Path(sys.argv[1])
contents = whole.read_bytes()
Path("cut").mkdir()
for size in range(len(contents)):
    Path(f"cut/{size}{whole.suffix}").write_bytes(contents[:size])
result = subprocess.run(["profctl", "check", "--json", "--dir", "cut"], capture_output=True)
audit = json.loads(result.stdout)
assert result.returncode == 3
assert audit["total"]["lost"] == len(audit["problems"]) == len(contents) > 50, audit["total"]
assert audit["total"]["clean"] == audit["total"]["empty"] == 0, audit["total"]
