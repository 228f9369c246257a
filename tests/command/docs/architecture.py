"""The pages that guide a reader through the code name files, tables and layers that are there."""
# RUN: %python %s %project
import re
import runpy
import sys
from pathlib import Path

project = Path(sys.argv[1])
page = (project / "docs/architecture.md").read_text()
text = page + (project / "docs/glossary.md").read_text()

paths = [path for path in re.findall(r"`([\w-]+/[\w./-]+)`", text)
         if (project / path.split("/")[0]).is_dir() and "NAME" not in path]
assert len(paths) > 50
missing = [path for path in paths if not (project / path).exists()]
assert not missing, missing

places = re.findall(r"`(\w+)`\s+(?:in|\|)\s+`([\w/-]+\.[ch])`", page)
assert len(places) > 10
moved = [(name, path) for name, path in places
         if not re.search(rf"\b{name}\b", (project / path).read_text())]
assert not moved, moved

section = page.split("## The layers of")[1].split("\n## ")[0]
layers = [re.findall(r"\w+", cell) for cell in re.findall(r"^\| (`.*?) \|", section, re.M)]
assert layers == runpy.run_path(project / "scripts/layers.py")["LAYERS"], layers
