# The shell commands of each recipe in docs/ci.md give the right verdict. Jobs share one directory,
# and the only artifact that has to be moved is a shard's.
# RUN: rm -rf %t && mkdir %t && cd %t && env CC=%cc %python %s %project/docs/ci.md
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

SHARDS = range(1, 5)
PROJECT = """cmake_minimum_required(VERSION 3.21)
project(recipe C)
enable_testing()
add_executable(pick pick.c)
foreach(n 1 2 3 4)
  add_test(pick${n} pick ${n})
endforeach()
"""
# Each test reaches a line that no other does.
SOURCE = "int main(int argc, char **argv) {\n" + "".join(
    f"    if (argv[argc - 1][0] == '{n}')\n        return 0;\n" for n in SHARDS[:-1]) + """\
    return argv[1][0] - '4';
}
"""


def shell(command, **variables):
    return subprocess.run(command, shell=True, check=True, text=True, stdout=subprocess.PIPE,
                          env={**os.environ, **variables}).stdout


def github_commands(recipe):
    for job in recipe["jobs"].values():
        for shard in job.get("strategy", {}).get("matrix", {}).get("shard", [0]):
            for step in job["steps"]:
                if "run" in step and "safe.directory" not in step["run"]:
                    yield step["run"], shard
            if shard:
                yield f"mkdir -p shards && mv shard shards/shard-{shard}", shard


def gitlab_commands(recipe):
    for job in recipe.values():
        for shard in range(1, job.get("parallel", 1) + 1):
            yield from ((command, shard) for command in job.get("script", []))


recipes = re.findall(r"```yaml\n(.*?)```", Path(sys.argv[1]).read_text(), re.S)
assert len(recipes) == 4
Path("CMakeLists.txt").write_text(PROJECT)
Path(".gitignore").write_text("/build/\n")
shell("git init -q && git add . && git commit -qm base && git branch origin/main")
Path("pick.c").write_text(SOURCE)
for recipe in map(yaml.safe_load, recipes):
    for folder in ".profctl", "shards":
        shutil.rmtree(folder, ignore_errors=True)
    for command, shard in (github_commands if "jobs" in recipe else gitlab_commands)(recipe):
        shell(command, GITHUB_BASE_REF="main", GITHUB_STEP_SUMMARY="summary", SHARD=str(shard),
              CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD", CI_NODE_INDEX=str(shard), CI_NODE_TOTAL="4")
    shell("profctl report --fail-under 100")
    assert re.search(r"4 +0 +0 +0 +total", shell("profctl check"))
