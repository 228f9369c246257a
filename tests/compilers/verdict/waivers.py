# What --skip-unchanged, --skip-unbuilt, --exclude-line and comments leave out, and --max-missed.
# One compiler of each family is enough, since this is about the command.
# REQUIRES: gcc-12 || clang-18 || clang-19
# RUN: env PYTHONPATH=%S/../build/Inputs CXX=%cxx %python %s %t %cc
import json
import os
import re
from pathlib import Path

from project import Project, same

MAIN = "int part(int);\nint main(void) {\n    return part(1);\n}\n"
MAKEFILE = "app: app.o part.o\ncheck: app\n\t./app\n"
RARE = "int rare(int n) {\n    if (n > 5)\n        return 7;\n    return n * 3;\n}\n"
PART = "int part(int n) {\n    int sum = 0;\n    sum += n;\n    sum -= n;\n    n++;\n" \
       "    return sum;\n}\n"
WINDOWS = "int windows(void) {\n    return 1;\n}\n"
project = None


def start(files=None):
    global project
    project = Project({".gitignore": "app\n*.o\n*.gcno\nreport.json\n", "app.c": MAIN,
                       "part.c": PART, "Makefile": MAKEFILE, **(files or {})})


def run(status, *words):
    """Returns what was printed, and the report."""
    output = project.run(["profctl", words[0], "--json", "report.json", *words[1:]], status)
    return output, json.loads(Path("report.json").read_text())


def cover(status, *options, command="make check"):
    return run(status, "cover", "--base", "HEAD", *options, "--", command)


def check_marks(report):
    """A comment `is:STATE` gives the state of its line."""
    for file in report["files"]:
        states = {line["line"]: line["state"] for line in file["lines"]}
        marks = {number: mark[1]
                 for number, text in enumerate(Path(file["path"]).read_text().split("\n"), 1)
                 if (mark := re.search(r"is:(\w+)", text))}
        assert marks, file["path"]
        same({number: states.get(number) for number in marks}, marks)


def waivers(report):
    return [(w["kind"], w["path"], w["lines"], w["reason"], w["new"]) for w in report["waivers"]]


def kinds(report):
    return [problem["kind"] for problem in report["problems"] if problem["severity"] == "error"]


def test_moved_function():
    start({"part.c": RARE + PART})
    project.write("part.c", PART + RARE.replace("return 7;", "return 8; // is:not_run")
                  .replace("5)", "5) // is:unchanged"))
    output, report = cover(1, "--max-missed", "1")
    assert "--skip-unchanged" in output, output
    same((report["totals"]["lines"]["total"], report["unchanged_misses"]), (4, 3))
    report = run(0, "report", "--skip-unchanged", "--max-missed", "1", "--lcov", "out.info")[1]
    check_marks(report)
    same((report["totals"]["lines"]["total"], report["totals"]["branches"]["total"]), (1, 0))
    same(re.findall(r"(?m)^DA:.*", Path("out.info").read_text()), ["DA:10,0"])
    run(1, "report", "--skip-unchanged", "--max-missed", "0")
    run(0, "report", "--skip-unchanged", "--max-missed", "1", "--fail-under", "90")
    run(0, "report", "--max-missed", "0", "--fail-under", "0")
    run(1, "report", "--max-missed", "9", "--fail-under-branches", "50")
    project.edit("part.c", "return 8", "return 9")
    run(3, "report", "--skip-unchanged", "--max-missed", "99")


def test_conditionals():
    start()
    project.write("part.h", """\
#ifndef PART_H
#define PART_H
template <class T> T unused(T n) {
    return n; // is:not_compiled
}
#ifdef __linux__
#define NEVER_USED(n) do { part(n); } while (0) // is:not_compiled
template <class T> T also_unused(T n) {
    return n; // is:not_compiled
}
#else
#define CLOSE(n) do { part(n); } while (0) // is:unbuilt
template <class T> T elsewhere(T n) {
    return n; // is:unbuilt
}
#endif
#endif
""")
    project.write("part.c", """\
#include "part.h"
int part(int n) {
#if defined(_WIN32) /* or so */
    n++; // is:unbuilt
#elif 1
    if (0)
        n--; // is:not_compiled
#endif
    return n - 1; // is:ran
}
""")
    build = "$CXX -x c++ app.c part.c -o app && ./app"
    report = cover(0, "--skip-unbuilt", command=build)[1]
    check_marks(report)
    same(waivers(report), [("disabled", "part.c", 1, "#if defined(_WIN32)", False),
                           ("disabled", "part.h", 3, "#else of #ifdef __linux__", False)])
    same(run(0, "report")[1]["totals"]["states"]["unbuilt"], 0)
    report = run(0, "cover", "--all", "--skip-unbuilt", "--", build)[1]
    same(waivers(report), [("disabled", "part.c", 1, "#if defined(_WIN32)", False)])


def test_file_for_another_platform():
    start()
    project.run("make check")
    project.write("win.c", WINDOWS)
    same(kinds(cover(3)[1]), ["never_compiled"])
    report = run(0, "report", "--skip-unbuilt", "--fail-under", "100")[1]
    same(waivers(report), [("unbuilt", "win.c", 2, None, False)])
    same([line["state"] for line in report["files"][0]["lines"]], ["unbuilt", "unbuilt", "no_code"])
    assert "compiled nothing" in cover(3, "--skip-unbuilt", command="./app")[0]
    cover(5, "--skip-unbuilt", command="make; exit 5")
    output, report = run(3, "report", "--skip-unbuilt")
    same(report["command_status"], 5)
    assert "failed with status 5" in output, output


def test_file_that_is_built_all_the_same():
    start({"Makefile": MAKEFILE + "test:\n\t./app\nother: other.o\n",
           "win/part.c": WINDOWS, "part.h": "", "app.c": '#include "part.h"\n' + MAIN})
    project.run("echo other >> .gitignore && echo all.c >> .gitignore && make app")
    project.edit("win/part.c", "1", "2")
    cover(0, "--skip-unbuilt")
    project.write("part.h", "static inline " + WINDOWS)
    assert "no make or Ninja looked" in cover(3, "--skip-unbuilt", command="make test")[0]
    project.write("part.h", "")
    project.edit("part.c", "n++", "n--")
    output = cover(3, "--skip-unbuilt", command="make other test")[0]
    assert "was made from part.c by a compiler that profctl did not see" in output, output
    output = cover(3, "--skip-unbuilt", command="rm app part.o; cat app.c part.c > all.c && "
                   "$CC all.c -o app && ./app")[0]
    assert "all.c holds a copy of part.c" in output, output


def test_compiler_that_escaped():
    start()
    project.write("win.c", WINDOWS)
    hidden = "unset LD_PRELOAD; env -i PATH=$PATH ./hide $CC -c win.c"
    project.write("hide.c", "#include <unistd.h>\nint main(int n, char **words) {\n"
                  "    return execve(words[1], words + 1, (char *[]){\"PATH=/usr/bin\", 0});\n}\n")
    project.run("$CC -static hide.c -o hide && echo hide >> .gitignore && git add hide.c && "
                "git commit -qm hide")
    output = cover(3, "--skip-unbuilt", command=f"make check && ({hidden})")[0]
    assert "win.o was made from win.c by a compiler that profctl did not see" in output, output


def test_statements_and_comments():
    old = "int old(int n) {\n    return n; // LCOV_EXCL_LINE\n}\n"
    start({"part.c": old + PART, ".profctl.conf": "exclude-line = ^trace\\(\nmax-missed = 0\n"})
    project.write("part.c", old.replace("n;", "n + 1;") + """\
#define BUG(...) __builtin_trap()
void trace(int n) {}
int part(int n) {
    if (n > 1)
        BUG("too many: %d", // is:excluded
            (struct { int n; }){n}.n); // is:excluded
    if (n > 2) BUG("shares a line"); // is:ran
    if (n > 3)
        return 3; // is:not_run, though it says BUG(
    if (n > 4)
        trace(n); // is:excluded
    if (n > 5)
        return 5; /* LCOV_EXCL_LINE: needs <root> */
    return 0;
}
""")
    project.write("made.c", WINDOWS)
    project.write(".profctl.conf", "exclude-line = ^trace\\(\nexclude-line = BUG\\(\n"
                  "exclude = made.c\nno-plugin = FALSE\n")
    output, report = cover(0)
    check_marks(report)
    same(waivers(report), [("path", "made.c", 0, "made.c", True),
                           ("comment", "part.c", 1, None, False),
                           ("pattern", "part.c", 2, "BUG\\(", True),
                           ("pattern", "part.c", 1, "^trace\\(", False),
                           ("comment", "part.c", 1, "needs <root>", True)])
    same(report["new_settings"], ["exclude-line = BUG\\(", "exclude = made.c",
                                  "max-missed = (none)"])
    assert "needs <root>" in output, output


def test_failed_run_and_commits():
    start()
    base = project.run("git rev-parse HEAD").strip()
    project.edit("part.c", "n++", "n--")
    project.run("git commit -qam change")
    project.write(".profctl.conf", f"base = {base}\ncommand = make check\n")
    same(project.run("profctl list"), "default:skip\nline:part.c:5\n")
    project.run("profctl build -- make && profctl run")
    report = run(0, "report", "--fail-under", "100")[1]
    same((report["base"], report["head"], report["command_status"]),
         (base, project.run("git rev-parse HEAD").strip(), 0))
    project.run("profctl run -- 'exit 4'", 4)
    project.run("profctl run")
    same(run(0, "report")[1]["command_status"], 4)
    project.run("profctl run --fresh")
    same(run(0, "report")[1]["command_status"], 0)
    # A call that was complete without the file does not read it.
    project.write(".profctl.conf", "no such key\n")
    project.run("profctl build --all -- make && profctl run -- ./app && profctl list --base HEAD")
    assert ".profctl.conf:1" in project.run("profctl list", 2)


for name, case in list(globals().items()):
    if name.startswith("test_"):
        print(name, flush=True)
        os.chdir("/")
        case()
