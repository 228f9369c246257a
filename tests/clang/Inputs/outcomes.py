"""Prints the branches and conditions in a JSON report, a line of source at a time."""
import json
import sys

with open(sys.argv[1]) as report:
    for line in json.load(report)["files"][0]["lines"]:
        for kind in "branches", "conditions":
            if kind in line:
                print(line["line"], kind, *map(int, line[kind]))
