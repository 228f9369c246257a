# On drawn builds, `cover` does what the command does alone in a twin tree, but for the compiles of
# selected code and what depends on them. SEEDS="FIRST END" tries others.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

from drawn_build import DrawnBuild

top, cc = Path(sys.argv[1]).resolve(), shutil.which(sys.argv[2])
ours, twin = top / "ours", top / "twin"


def run(tree, *command):
    """Returns the status, the rules that ran, and all that was printed."""
    (tree / "ran.log").write_text("")
    done = subprocess.run(command, cwd=tree, env={**os.environ, "CC": cc}, text=True, timeout=300,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, set((tree / "ran.log").read_text().split()), done.stdout


def must(tree, command):
    status, _, printed = run(tree, "sh", "-c", command)
    assert status == 0, f"{command}\n{printed}"


def let_time_pass(tool):
    if tool != "bmake":
        return time.sleep(0.02)
    for path in ours.rglob("*"):  # it compares whole seconds
        earlier = path.stat().st_mtime_ns - 5 * 10**9
        os.utime(path, ns=(earlier, earlier))


def edit(build, name, breaks):
    path = ours / name
    old, new = ("return 1", "return 0 + 1") if name == "gen.sh" else ("x + 1", "1 + x")
    path.write_text(path.read_text().replace(old, "x + 2" if breaks else new))
    let_time_pass(build.tool)


def differing(names):
    return [name for name in names if (ours / name).read_bytes() != (twin / name).read_bytes()]


def prepare(build, draw, make):
    """Leaves twin trees with a change, built before or after it. Returns the changed sources."""
    shutil.rmtree(top, ignore_errors=True)
    name, text = build.build_file()
    files = {**build.files, name: f"{'cc' if build.tool == 'ninja' else 'CC'} = {cc}\n{text}"}
    for name, text in files.items():
        (ours / name).parent.mkdir(parents=True, exist_ok=True)
        (ours / name).write_text(text)
    tracked = " ".join([*files, *build.tracked_outputs])
    must(ours, f"{make} && {' && '.join(build.tests)} && git init -q && git add {tracked} &&"
               "echo '*' > .git/info/exclude && git commit -qm base")
    let_time_pass(build.tool)
    changed = set(draw.sample([*build.units, "shared.h"], draw.choice([1, 1, 2])))
    # A plain build ignores a header that it does not know, and `cover` cannot.
    is_unknown = "shared.h" in changed and build.header_style == "unknown"
    for name in sorted(changed):
        edit(build, name, breaks=name in build.units and draw.random() < 0.2)
    if is_unknown:
        must(ours, "rm -f " + " ".join(build.affected(changed) - set(build.tracked_outputs)))
    if is_unknown or draw.random() < 0.6:
        must(ours, make)
        let_time_pass(build.tool)
    must(top / "ours", "cp -a ../ours ../twin")
    return changed


def compare(build, command, selected, *options):
    status, plain_rules, _ = run(twin, "sh", "-c", command)
    our_status, rules, printed = run(ours, "profctl", "cover", *options, "--", command)
    assert our_status == status, f"status {our_status}, and {status} alone\n{printed}"
    assert not plain_rules - rules, f"did not run {plain_rules - rules}\n{printed}"
    beyond = rules - plain_rules - build.affected(selected)
    return beyond, printed


def check_instrumented(build, selected):
    """Exactly the programs with selected code have counters."""
    for index, unit in enumerate(build.units):
        data = (ours / f"prog{index}").read_bytes()
        has_counters = b"profctl_gcov_units" in data or b"profctl_llvm_units" in data
        assert has_counters == bool(build.reads[unit] & selected), f"prog{index}: {has_counters}"


def trial(seed):
    draw = random.Random(seed)
    tool = ["make", "ninja", "make", "ninja", "bmake"][seed % 5]
    build = DrawnBuild(draw, tool)
    make = f"{tool} -j{draw.choice([1, 3])}"
    command = " && ".join([make, *build.tests])
    changed = prepare(build, draw, make)

    beyond, printed = compare(build, command, changed, "--base", "HEAD", "--fail-under", "100")
    assert not beyond, f"also ran {beyond}\n{printed}"
    check_instrumented(build, changed)
    if draw.random() < 0.5:
        other = draw.choice(build.units)
        (top / "list").write_text(f"src:{other}\n")
        beyond, printed = compare(build, command, changed | {other}, "--list", top / "list")
        assert not beyond, f"also ran {beyond} for {other}\n{printed}"
        check_instrumented(build, {other})
    assert not differing([*build.files, *build.tracked_outputs])

    if draw.random() < 0.5:
        shutil.rmtree(ours / ".profctl")
    must(ours, make)
    must(twin, make)
    different = differing(rule.target for rule in build.rules)
    assert not different, f"a plain build left {different}"


failed = []
for seed in range(*map(int, os.environ.get("SEEDS", "0 10").split())):
    try:
        trial(seed)
    except AssertionError as failure:
        print(f"seed {seed}: {failure}", flush=True)
        failed.append(seed)
assert not failed, f"seeds {failed}"
