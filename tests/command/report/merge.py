# merge, with a job for each compiler. Each has a checkout of its own, which is gone by the merge.
# REQUIRES: have-gcc-12, have-clang-19
# RUN: rm -rf %t && %python %s %t %{gcc-12} %{clang-19}
import json
import subprocess
import sys
from pathlib import Path

from checkout import Checkout, expect

scratch, gcc, clang = sys.argv[1:]
PICK = """\
int pick(int n) {
    if (n == 1)
        return 0;
#ifdef TWO
    n -= 2;
#endif
#ifdef THREE
    n -= 3;
#endif
    return n;
}
"""
MAIN = "int pick(int);\nint main(int count, char **words) {\n    return pick(count);\n}\n"
ONE = f"{gcc} -O2 main.c pick.c && ./a.out"
TWO = f"{clang} -DTWO main.c pick.c two.c && ./a.out x"
tree = Checkout(f"{scratch}/tree")
tree.write("main.c", MAIN)
tree.write(".gitignore", "a.out\njobs\n")
tree.commit()
tree.write("pick.c", PICK)
tree.write("two.c", "int two(void) {\n    return 2;\n}\n")
tree.commit()


def job(name, command, *options, before="true", status=0):
    tree.sh(f"git clone -q . ../{name} && cd ../{name} && {before}")
    result = subprocess.run(["profctl", "cover", *(options or ["--base", "HEAD~"]), "--label", name,
                             "--skip-unbuilt", "--", command], cwd=f"{scratch}/{name}",
                            capture_output=True)
    expect(result.returncode, status)
    tree.sh(f"mkdir -p jobs && cp -r ../{name}/.profctl jobs/{name} && rm -rf ../{name}")


def merge(status, *words):
    result = subprocess.run(["profctl", "merge", "--json", "-", *words], cwd=tree.path,
                            capture_output=True, text=True)
    assert result.returncode == status, (result.returncode, result.stderr)
    return json.loads(result.stdout) if status != 2 else result.stderr


def errors(report):
    return [problem["kind"] for problem in report["problems"] if problem["severity"] == "error"]


def lines(report):
    return {f"{file['path']}:{line['line']}": (line["state"], *line.get("jobs", []))
            for file in report["files"] for line in file["lines"] if line["state"] != "no_code"}


job("one", ONE)
job("two", TWO)
expected = {"pick.c:1": ("ran", "one", "two"), "pick.c:2": ("ran", "one", "two"),
            "pick.c:3": ("ran", "one"), "pick.c:5": ("ran", "two"), "pick.c:8": ("not_compiled",),
            "pick.c:10": ("ran", "two"), "two.c:1": ("not_run",), "two.c:2": ("not_run",)}
report = merge(1, "--expect", "2", "--max-missed", "2", "jobs/one", "jobs/two/")
expect(lines(report), expected)
expect(report["totals"]["branches"], {"covered": 2, "total": 2})
expect(report["totals"]["functions"], {"covered": 1, "total": 2})
expect(report["files"][0]["lines"][2]["labels"], ["one"])
report = merge(0, "--skip-unbuilt", "--max-missed", "2", "jobs/two", "jobs/one")
expect({key: value[0] for key, value in lines(report).items()},
       {**{key: value[0] for key, value in expected.items()}, "pick.c:8": "unbuilt"})
expect(report["files"][0]["lines"][2]["labels"], ["one"])

expect(errors(merge(3, "jobs/one")), ["never_compiled"])
expect(errors(merge(3, "--expect", "3", "jobs/one", "jobs/two", "jobs/two")), ["missing_job"])
expect(errors(merge(3, "--fail-under", "0", "jobs/two", "jobs/none")), ["missing_job"])
assert "whole number" in merge(2, "--expect", "two", "jobs/one")
assert "needs the results directory" in merge(2)

job("edited", ONE, before="sed -i s/THREE/FOUR/ pick.c")
assert "differ in pick.c" in merge(3, "jobs/two", "jobs/edited")["problems"][-1]["message"]
job("all", ONE, "--all")
expect(errors(merge(3, "jobs/two", "jobs/all")), ["other_selection"])
job("idle", "true", status=3)
expect(set(errors(merge(3, "jobs/two", "jobs/idle"))), {"unseen_build"})
job("failed", TWO + " && exit 7", status=7)
expect(merge(0, "jobs/one", "jobs/failed")["command_status"], 7)

for slot in Path(tree.path).glob("jobs/one/live/*/*.journal"):
    slot.write_bytes(slot.read_bytes()[:40])
assert "lost" in errors(merge(3, "--fail-under", "0", "jobs/one", "jobs/two"))
tree.edit("main.c", "count)", "count + 1)")
tree.commit()
expect(errors(merge(3, "jobs/two")), ["other_selection"])
tree.git("reset", "--hard", "HEAD~")
tree.edit("pick.c", "n == 1", "n == 4")
expect(errors(merge(3, "jobs/two")), ["stale"])
