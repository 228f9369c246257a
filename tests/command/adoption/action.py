# The GitHub action treats its input as text, and refuses a bad one before it installs anything.
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %project
import os
import subprocess
import sys
from pathlib import Path

import yaml

from checkout import expect

project = sys.argv[1]
[step] = yaml.safe_load(Path(project, "action.yml").read_text())["runs"]["steps"]
assert "${{" not in step["run"]
[(variable, value)] = step["env"].items()
expect(value, "${{ inputs.compilers }}")

here = os.getcwd()
for text, message in [
    (" \n", "'compilers' is empty"),
    ("gcc icc", "has 'icc'"),
    ("gcc\r\nclang-1", "has 'clang-1'"),
    ("gcc,*", "has '*'"),
    (f"gcc-12;>{here}/made", "has 'gcc-12;>"),
    (f"$(>{here}/made)", "has '$(>"),
]:
    variables = {**os.environ, variable: text, "GITHUB_ACTION_PATH": project, "RUNNER_TEMP": here,
                 "GITHUB_PATH": f"{here}/path"}
    result = subprocess.run([step["shell"], "-ec", step["run"]], text=True, capture_output=True,
                            env=variables)
    assert result.returncode == 2 and message in result.stderr, result
    expect(os.listdir(), [])
