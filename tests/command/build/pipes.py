# A pipe in place of the build's files in the results directory hangs nothing.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
import os
from pathlib import Path

from project import Project, same

project = Project()
project.change_area()
project.build("make")
for path in [*Path(".profctl/compilers").iterdir(), *Path(".profctl/warm/stamps").iterdir()]:
    path.unlink()
    os.mkfifo(path)
project.edit("area.c", "+ 0", "- 0")
same(project.cover("make check"), {"area.c:5": True})
