#!/usr/bin/python3
"""Checks the layout of cli/: a folder includes only itself and the folders of earlier layers.

    scripts/layers.py [CLI_DIR]
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = [
    ["base"],
    ["profile", "source", "config", "diff"],
    ["elf", "toolchain", "moves"],
    ["selection"],
    ["store"],
    ["launcher", "warm"],
    ["results"],
    ["collect", "shards", "coverage", "reach"],
    ["runner", "verdict", "pgo", "inspect", "setup"],
    ["merge", "waivers", "wording"],
    ["formats"],
    ["commands"],
]
LAYER_OF = {folder: index for index, layer in enumerate(LAYERS) for folder in layer}
LINE_LIMIT = 3000
# The other top-level folders that cli/ may include. CMake keeps them from including cli/.
SHARED = {"format", "intercept", "select"}
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]*)"|<(cli/[^>]*)>)')


def include_fault(folder: str, header: str) -> str | None:
    parts = header.split("/")
    if ".." in parts or parts[0] not in SHARED | {"cli"}:
        return "name a header by its path from the top of the project"
    if parts[0] != "cli" or parts[1] == folder:
        return None
    if LAYER_OF.get(parts[1], len(LAYERS)) >= LAYER_OF[folder]:
        return f"cli/{folder} may use only earlier layers, and cli/{parts[1]} is in none of them"
    return None


def folder_faults(folder: Path) -> Iterator[str]:
    for path in (folder, *folder.rglob("*")):
        if path.is_dir() and path.name == "build":
            yield f"{path}: editors and ignore files skip a folder called 'build'; rename it"
    if folder.name not in LAYER_OF:
        yield f"{folder}: this folder is in no layer; add it to LAYERS in scripts/layers.py"
        return
    size = 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        lines = path.read_text(errors="replace").splitlines()
        size += len(lines)
        for number, line in enumerate(lines, 1):
            match = INCLUDE.match(line)
            if match and (fault := include_fault(folder.name, match[1] or match[2])):
                yield f"{path}:{number}: {line.strip()}: {fault}"
    if size > LINE_LIMIT:
        yield f"{folder}: {size} lines are over the limit of {LINE_LIMIT}; split the folder"


def main() -> int:
    cli = Path(sys.argv[1] if len(sys.argv) > 1 else "cli")
    folders = sorted(path for path in cli.iterdir() if path.is_dir())
    faults = [fault for folder in folders for fault in folder_faults(folder)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
