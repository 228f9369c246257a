# Changed code whose text is not at hand, or is past a limit, is named.
# RUN: rm -rf %t && %python %s %t
import json
import subprocess
import sys

from checkout import Checkout, expect, numbered, run_cases


def problems(tree, status, *words):
    result = subprocess.run(["profctl", "cover", *words, "--json", "-", "--", "true"],
                            cwd=tree.path, capture_output=True)
    expect(result.returncode, status)
    report = json.loads(result.stdout)
    reasons = {file["path"]: file["reason"] for file in report["left_out"]}
    for problem in report["problems"]:
        expect(reasons[problem["file"]], problem["kind"])
        assert problem["file"].encode() in result.stderr
    return [(problem["severity"], problem["kind"], problem["file"])
            for problem in report["problems"]]


def test_sparse_checkout(tree):
    names = "lib/a.c", "lib/README", "lib/shorter.c", "lib/same.c"
    for name in names:
        tree.write(name, numbered(3))
    tree.commit()
    tree.edit("lib/a.c", "_2", "_two")
    tree.edit("lib/README", "_2", "_two")
    tree.edit("lib/shorter.c", "int line_2;\n", "")
    tree.commit()
    for index in "--no-sparse-index", "--sparse-index":
        tree.git("sparse-checkout", "set", "--cone", index, "other")
        expect(problems(tree, 3, "--base", "HEAD~"), [("error", "not_checked_out", "lib/a.c")])
    expect(problems(tree, 0, "--base", "HEAD~", "--exclude", "lib"), [])


def test_submodule_that_is_not_checked_out(tree):
    library = Checkout(tree.path + "-library")
    library.commit()
    for name in "moved", "same":
        tree.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path, name)
    tree.commit()
    tree.git("-C", "moved", "commit", "-qm", "Move", "--allow-empty")
    tree.commit()
    expected = [("warning", "submodule", "moved")]
    for form in "short", "log":
        tree.write(".git/change.diff", tree.git("diff", f"--submodule={form}", "HEAD~"))
        expect(problems(tree, 0, "--diff", ".git/change.diff"), expected)
    for removal in "git submodule -q deinit -f --all", "rmdir moved same":
        tree.sh(removal)
        expect(problems(tree, 0, "--base", "HEAD~"), expected)


def test_source_that_diff_calls_binary(tree):
    tree.write("old/a.c", b"\0int a;\n")
    tree.write("new/a.c", b"\0int b;\n")
    tree.sh("diff -ruN old new > change.diff || true")
    expect(problems(tree, 3, "--diff", "change.diff", "--root", "new"),
           [("error", "not_text", "a.c")])


def test_limits(tree):
    tree.write("tracked.c", "int a;\n")
    tree.commit()
    tree.sh("truncate -s 65M tracked.c; truncate -s 5G new.c data.txt")
    tree.write("long.c", "\n" * 2_000_001)
    expect(problems(tree, 3, "--base", "HEAD"),
           [("error", "too_large", name) for name in ("long.c", "new.c", "tracked.c")])
    tree.sh("rm *.c data.txt")
    tree.refuses("standard input is longer than the limit of 5000000 lines",
                 diff=b"--- a/a.c\n+++ b/a.c\n@@ -0,0 +1,9999999 @@\n" + b"+\n" * 5_000_000)


run_cases(globals(), sys.argv[1])
