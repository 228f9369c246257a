# actionlint accepts the GitHub recipes of docs/ci.md, and the action that they use.
# .ci/run installs it from conda-forge; Debian has no package.
# REQUIRES: actionlint
# RUN: %python %s %t %project %{actionlint}
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import yaml

from checkout import Checkout, expect

scratch, project, actionlint = sys.argv[1:]
checkout = Checkout(scratch)


def complaints(workflow):
    checkout.write(".github/workflows/recipe.yml", workflow.replace("your-org/profctl@main", "./"))
    result = subprocess.run([actionlint, "-oneline"], cwd=checkout.path, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    expect(result.returncode != 0, result.stdout != "")
    return result.stdout


action = Path(project, "action.yml").read_text()
checkout.write("action.yml", action)
blocks = re.findall(r"```yaml\n(.*?)```", Path(project, "docs/ci.md").read_text(), re.S)
workflows = [block for block in blocks if block.startswith("on:")]
[codecov_step] = [block for block in blocks if "codecov" in block]
expect(len(workflows), 3)
for workflow in *workflows, workflows[0] + codecov_step:
    expect(complaints(workflow), "")
assert '"compiler" is not defined' in complaints(workflows[1].replace("compilers:", "compiler:"))

# actionlint does not read an action's steps, so they are given to it as those of a workflow.
steps = yaml.dump(yaml.safe_load(action)["runs"]["steps"])
expect(complaints("on:\n  workflow_call:\n    inputs:\n      compilers: {type: string}\n"
                  "jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n"
                  + textwrap.indent(steps, " " * 6)), "")
