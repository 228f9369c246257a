#!/usr/bin/python3
"""states.py REPORT FAMILY [FILE...]: checks a JSON report against the marks in its sources.

A mark is `is:STATE` in a comment on the line, or `gcc:STATE` or `clang:STATE` for one family.
STATE is a state of the report, `absent`, or the line's count. Checks each FILE, or else every file
of the report.
"""
import json
import re
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
lines = {(file["path"], line["line"]): line for file in report["files"] for line in file["lines"]}
checked, wrong = 0, 0
for name in sys.argv[3:] or [file["path"] for file in report["files"]]:
    for number, text in enumerate(Path(report["root"], name).read_text().split("\n"), 1):
        for expected in re.findall(rf"\b(?:is|{sys.argv[2]}):(\w+)", text):
            line = lines.get((name, number), {"state": "absent"})
            checked += 1
            if expected not in (line["state"], str(line.get("count"))):
                wrong += 1
                print(f"{name}:{number}: expected {expected}, got {line}")
print(f"{checked} lines checked, {wrong} wrong")
sys.exit(1 if wrong or not checked else 0)
