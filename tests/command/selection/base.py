# --base against real repositories.
# RUN: rm -rf %t && %python %s %t
import os
import re
import sys

from checkout import Checkout, expect, numbered, run_cases

BASE = ("--base", "main")


def start(tree, *names):
    for name in names:
        tree.write(name, numbered(20, re.sub(r"[^a-z]", "_", name)))
    tree.commit()
    tree.git("checkout", "-qb", "topic")


def touch(tree, name, line):
    tree.edit(name, f"_{line};", f"_{line}_changed;")


def snapshot(path):
    return {os.path.join(top, name): os.stat(os.path.join(top, name)).st_mtime_ns
            for top, folders, files in os.walk(path) for name in folders + files}


def test_committed_staged_unstaged_and_untracked(tree):
    start(tree, "a.c", "src/b.cpp", "src/c.h", "gone.c", "only_main.c", "README.md")
    tree.git("checkout", "-q", "main")
    touch(tree, "only_main.c", 1)
    tree.commit()
    tree.git("checkout", "-q", "topic")
    touch(tree, "a.c", 3)
    touch(tree, "README.md", 3)
    tree.git("rm", "-q", "gone.c")
    tree.commit()
    touch(tree, "src/b.cpp", 4)
    touch(tree, "src/b.cpp", 5)
    tree.git("add", "-A")
    touch(tree, "src/b.cpp", 9)
    touch(tree, "src/c.h", 20)
    tree.write("src/new.F90", "a\nb\nno final newline")
    tree.write("empty.c", "")
    tree.write("binary.dat", b"\0\1\n")
    tree.write("notes.txt", "text\n")
    tree.sh("ln -s a.c link.c; mkfifo pipe.c; touch -d 2001-01-01 only_main.c")
    expected = ["a.c:3", "src/b.cpp:4-5,9", "src/c.h:20", "src/new.F90:1-3"]
    before = snapshot(tree.path)
    expect(tree.rules(*BASE), expected)
    expect(tree.rules(*BASE, cwd="src"), expected)
    expect(snapshot(tree.path), before)
    expect(tree.rules("--base", "HEAD"), expected[1:])
    expect(tree.rules(*BASE, "--root", "src")[:2], [f"{tree.path}/a.c:3", "b.cpp:4-5,9"])
    tree.git("add", "link.c", "binary.dat")
    expect(tree.rules(*BASE), expected)


def test_deletions_and_renames_add_no_line(tree):
    start(tree, "a.c", "old.c", "same.c", "mode.c", "text.txt")
    tree.edit("a.c", "int a_c_7;\n", "")
    tree.sh("mkdir d; git mv old.c d/new.cc; git mv same.c d/; git mv text.txt t.c")
    tree.sh("chmod +x mode.c")
    touch(tree, "d/new.cc", 11)
    expect(tree.rules(*BASE), ["d/new.cc:11", "t.c:1-20"])
    expect(tree.rules(diff=tree.git("diff", "main")), ["d/new.cc:11", "t.c:1-20"])


def test_many_files(tree):
    names = [f"{number:02}.c" for number in range(40)]
    start(tree, *names, "zz_old.c")
    for name in names:
        touch(tree, name, 2)
    tree.git("mv", "zz_old.c", "0.c")
    expect(tree.rules(*BASE), [f"{name}:2" for name in names])


def test_settings_change_nothing(tree):
    start(tree, "src/é.c", "src/old.c", "top.c")
    tree.git("mv", "src/old.c", "src/new.c")
    for name in "src/é.c", "src/new.c", "top.c":
        touch(tree, name, 2)
        touch(tree, name, 4)
    tree.write("src/untracked.c", "int x;\n")
    expected = ["src/new.c:2,4", "src/untracked.c:1", "src/é.c:2,4", "top.c:2,4"]
    for setting in ("diff.noprefix=true diff.mnemonicPrefix=true diff.external=false "
                    "diff.relative=true diff.renames=false diff.renameLimit=1 diff.context=9 "
                    "diff.interHunkContext=9 diff.suppressBlankEmpty=true diff.orderFile=missing "
                    "color.ui=always core.quotePath=false core.autocrlf=true core.safecrlf=true "
                    "core.abbrev=5 core.pager=false status.showUntrackedFiles=no "
                    "diff.odd.textconv=rev diff.odd.command=false").split():
        tree.git("config", *setting.split("="))
    for attribute in "diff=odd", "-diff", "binary":
        tree.write(".gitattributes", f"*.c {attribute}\n")
        expect(tree.rules(*BASE, cwd="src"), expected)
    variables = dict(GIT_DIFF_OPTS="-u9", GIT_EXTERNAL_DIFF="false", GIT_LITERAL_PATHSPECS="1",
                     GIT_TRACE="1", GIT_DIR="../.git", GIT_WORK_TREE="..",
                     GIT_INDEX_FILE=".git/index")
    expect(tree.rules(*BASE, cwd="src", env=variables), expected)


def test_line_ends_are_no_change(tree):
    start(tree, "a.c")
    touch(tree, "a.c", 6)
    tree.write("a.c", tree.read("a.c").replace(b"\n", b"\r\n"))
    expect(tree.rules(*BASE), ["a.c:6"])


def test_edits_that_the_index_hides(tree):
    start(tree, "a.c", "b.c", "sparse.c")
    tree.sh("git update-index --assume-unchanged a.c")
    tree.sh("git update-index --skip-worktree b.c sparse.c")
    os.remove(f"{tree.path}/sparse.c")
    touch(tree, "a.c", 1)
    touch(tree, "b.c", 2)
    before = snapshot(tree.path)
    expect(tree.rules(*BASE), ["a.c:1", "b.c:2"])
    expect(snapshot(tree.path), before)


def test_edits_that_keep_size_and_time(tree):
    tree.git("config", "core.checkStat", "minimal")
    tree.git("config", "core.trustctime", "false")
    tree.write("a.c", "int a;\nint b;\n")
    tree.sh("touch -d 2020-01-01 a.c")
    start(tree)
    tree.sh("sed s/b/c/ a.c > new && touch -r a.c new && mv new a.c")
    expect(tree.rules(*BASE), ["a.c:2"])


def test_filters_move_no_line(tree):
    filters = {"short": "sed 1d", "pointer": "cksum", "blanks": "tr -d ' '"}
    for name, command in filters.items():
        tree.git("config", f"filter.{name}.clean", command)
    tree.write(".gitattributes", "".join(f"{name}*.c filter={name}\n" for name in filters) +
               "ident.c ident\n")
    start(tree, "short.c", "short_same.c", "pointer.c", "blanks.c", "ident.c")
    for name in filters:
        touch(tree, f"{name}.c", 5)
    tree.edit("ident.c", "_5;", "_5; /* $Id: 1 $ */")
    tree.sh("touch -d 2001-01-01 short_same.c")
    for _ in "before", "after":
        expect(tree.rules(*BASE), ["blanks.c:5", "ident.c:5", "pointer.c:1-20", "short.c:1-20"])
        tree.git("commit", "-qam", "edits", "--allow-empty")


def test_any_legal_path(tree):
    names = ["with space.c", "co:lon,1-2.c", "[*?{a,b}].c", "back\\slash.c", "a=skip.c", "-dash.c",
             "new\nline.c", '"quote.c', "tab\t.c", " lead.c", os.fsdecode(b"latin\xe9.c"),
             "a/b/c.c", "dir /x.c", ":colon.c", "at 2020-01-01 10:00.c"]
    start(tree, *names)
    for name in names:
        touch(tree, name, 5)
    quoted = {"new\nline.c": r'"new\nline.c"', '"quote.c': r'"\"quote.c"', "tab\t.c": r'"tab\t.c"',
              " lead.c": '" lead.c"', "[*?{a,b}].c": '"[*?{a,b}].c"',
              "back\\slash.c": r'"back\\slash.c"'}
    expected = [f"{quoted.get(name, name)}:5" for name in sorted(names)]
    expect(tree.rules(*BASE), expected)
    for setting in "core.quotePath=true", "core.quotePath=false", "diff.noprefix=true":
        expect(tree.rules(diff=tree.git("-c", setting, "diff", "main")), expected)


def test_what_builds_leave_is_no_source(tree):
    tree.write(".gitignore", "ignored/\n")
    start(tree, "CMakeLists.txt")
    for name in ("b/CMakeCache.txt b/gen/made.c out/x/meson-private/f out/x/made.c ignored/a.c "
                 "CMakeCache.txt CMakeFiles/3.25/id.c .pc/fix.patch/a.c results/a.c out/mine.c "
                 "lib/CMakeLists.txt lib/CMakeCache.txt lib/mine.c").split():
        tree.write(name, "int x;\n")
    expect(tree.rules(*BASE, "--dir", "results"), ["lib/mine.c:1", "out/mine.c:1"])


def test_a_tracked_file_marks_no_build_tree(tree):
    start(tree, "board/args.gn")
    for name in "board/src/new.c", "board/out/args.gn", "board/out/made.c":
        tree.write(name, "int x;\n")
    expect(tree.rules(*BASE), ["board/src/new.c:1"])


def test_included_files_are_sources(tree):
    tree.write("src/a.c", '#include "../data/ops.table"\n# include <lib/Core>\n')
    start(tree, "data/ops.table", "data/other.table", "include/lib/Core", "config.h.in", "run.sh")
    for name in "data/ops.table", "data/other.table", "include/lib/Core", "config.h.in", "run.sh":
        touch(tree, name, 8)
    expected = ["config.h.in:8", "data/ops.table:8", "include/lib/Core:8"]
    expect(tree.rules(*BASE), expected)
    expect(tree.rules(diff=tree.git("diff")), expected)


def test_no_commit_yet(tree):
    tree.write("staged.c", "int a;\n")
    tree.git("add", "-A")
    tree.write("untracked.c", "int b;\nint c;\n")
    expect(tree.rules("--base", "HEAD"), ["staged.c:1", "untracked.c:1-2"])


def test_linked_work_tree(tree):
    start(tree, "a.c")
    other = Checkout(tree.path + "-linked", git=False)
    tree.git("worktree", "add", "-q", other.path, "-b", "other")
    touch(other, "a.c", 7)
    expect(other.rules(*BASE), ["a.c:7"])
    expect(tree.rules(*BASE), [])


def test_merge_in_progress(tree):
    start(tree, "ours.c", "theirs.c", "both.c")
    for branch, name in ("main", "theirs.c"), ("topic", "ours.c"):
        tree.git("checkout", "-q", branch)
        touch(tree, name, 3)
        tree.edit("both.c", "_10;", f"_{branch};")
        tree.commit()
    tree.sh("git merge main || true")
    tree.write("both.c", numbered(20, "both_c").replace("_10;", "_resolved;"))
    expect(tree.rules(*BASE), ["both.c:10", "ours.c:3"])


def test_submodules(tree):
    library = Checkout(tree.path + "-library")
    start(library, "lib.c")
    add = ("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path)
    tree.git(*add, "deps/old")
    tree.git(*add, "absent")
    start(tree, "a.c")
    tree.git("submodule", "-q", "deinit", "absent")
    expect(tree.rules(*BASE), [])
    touch(tree, "deps/old/lib.c", 2)
    expect(tree.rules(*BASE), ["deps/old/lib.c:2"])
    tree.sh("git -C deps/old commit -qam Change; git commit -qam Move")
    touch(tree, "deps/old/lib.c", 6)
    tree.write("deps/old/new.c", "int x;\n")
    tree.git(*add, "added")
    expect(tree.rules(*BASE), ["added/lib.c:1-20", "deps/old/lib.c:2,6", "deps/old/new.c:1"])


def test_shallow_clone_gets_a_command_that_works(tree):
    start(tree, "a.c")
    for line in 1, 2:
        touch(tree, "a.c", line)
        tree.commit()
    for branches in "--single-branch", "--no-single-branch":
        clone = Checkout(tree.path + branches, git=False)
        clone.git("clone", "-q", "--depth=1", branches, "-b", "topic", f"file://{tree.path}", ".")
        message = clone.refuses("--base origin/main: .*--unshallow", "--base", "origin/main")
        clone.sh(re.search("run: (.*)", message)[1])
        expect(clone.rules("--base", "origin/main"), ["a.c:1-2"])


def test_bad_requests(tree):
    start(tree, "a.c")
    for revision in "nowhere", "main:a.c", "-x", "^main":
        tree.refuses(f"--base {re.escape(revision)}: there is no such commit", f"--base={revision}")
    for revision in "main..topic", "main...HEAD":
        tree.refuses(r"one commit, not a range\s+--base main selects", f"--base={revision}")
    tree.refuses("--base and --diff cannot be used together", *BASE, "--diff", "x")
    tree.refuses("--base can be given only once", *BASE, "--base", "HEAD")
    tree.refuses("list needs --base REV or --diff FILE", "--root", ".")
    tree.refuses("--root a.c is not a directory", *BASE, "--root", "a.c")
    tree.git("checkout", "-q", "--orphan", "unrelated")
    tree.write("b.c", "")
    tree.commit()
    tree.refuses("no history in common", *BASE)
    Checkout(tree.path + "-plain", git=False).refuses("--base needs a git work tree", *BASE)


run_cases(globals(), sys.argv[1])
