"""The tutorial's commands, typed into one shell, print what the page shows.

The suite's own build stands in for the one that the page starts with.
"""
# RUN: rm -rf %t && mkdir %t && cd %t && env CC=%cc %python %s %project
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# A command with any here-document, then its output.
STEP = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END\n|.*\n)((?:(?!\$ ).*\n)*)", re.M)
# Follows each command's output, and hands its status on to the next.
END_OF_STEP = 'status=$?; printf "\\0%d\\0" $status; (exit $status)\n'


def pattern_of(shown):
    """The reader's commits have other ids."""
    return "".join(r"(?:.*\n)*?" if line == "...\n"
                   else re.sub("[0-9a-f]{12}", ".{12}", re.escape(line))
                   for line in shown.splitlines(keepends=True))


project = Path(sys.argv[1])
blocks = re.findall(r"```console\n(.*?)```", (project / "docs/tutorial.md").read_text(), re.S)
steps = STEP.findall("".join(blocks))
assert len(steps) > 20

shutil.copytree(project / "examples/many-tests", "examples/many-tests")
Path("build").mkdir()
Path("build/bin").symlink_to(Path(shutil.which("profctl")).parent)
script = "".join(command + END_OF_STEP for command, _ in steps)
# As on a new machine, git has no name for the reader, and must not guess one from the host.
newcomer = {name: value for name, value in os.environ.items()
            if not name.startswith(("GIT_AUTHOR_", "GIT_COMMITTER_"))}
newcomer.update(GIT_CONFIG_COUNT="1", GIT_CONFIG_KEY_0="user.useConfigOnly", GIT_CONFIG_VALUE_0="1")
results = subprocess.run(["bash", "-c", script], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                         stderr=subprocess.STDOUT, text=True, env=newcomer).stdout.split("\0")

next_commands = [command for command, _ in steps[1:]] + [""]
for (command, shown), next_command, printed, status in zip(
        steps, next_commands, results[:-1:2], results[1::2], strict=True):
    assert re.fullmatch(pattern_of(shown), printed), f"$ {command}{printed}\nThe page has:\n{shown}"
    assert status == "0" or next_command == "echo $?\n", f"$ {command}exited {status}"
