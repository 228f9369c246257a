# Every changed file is judged, refused by name, or listed as left out, and messages name the cause.
# One compiler of each family is enough, since this is about the command.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/../build/Inputs %python %s %t %cc
import json
import os
from pathlib import Path

from project import Project, instrumented, same

BODY = "int part(int n) {\n    if (n > 5)\n        return 7;\n    return 0;\n}\n"
CALLER = "int part(int);\nint main(void) {\n    return part(1);\n}\n"
GRAMMAR = "%{\nint n;\n%}\n%%\nstart: 'a' {\n    n = 7;\n};\n"
BUILD = "$CC -c part.c && $CC caller.c part.o && ./a.out"
project = None


def start(files):
    global project
    project = Project({".gitignore": "a.out\nreport.json\nchange.diff\n", "caller.c": CALLER,
                       **files})


def cover(command, status, *options):
    """Returns what was printed, the report, and the states of its lines."""
    output = project.run(["profctl", "cover", *(options or ["--base", "HEAD"]), "--json",
                          "report.json", "--", command], status)
    report = json.loads(Path("report.json").read_text())
    return output, report, {f"{file['path']}:{line['line']}": line["state"]
                            for file in report["files"] for line in file["lines"]}


def left_out(report):
    return {file["path"]: file["reason"] for file in report["left_out"]}


def problems(report):
    return [(problem["severity"], problem["kind"], problem["file"])
            for problem in report["problems"]]


def both_ways():
    """The options for the work tree's change, from git and from a diff."""
    project.run("git diff HEAD > change.diff")
    return ["--base", "HEAD"], ["--diff", "change.diff"]


def test_what_a_compiler_reads_is_judged():
    # The prose keeps the file from looking like code, so only the compiler can vouch for it.
    prose = "#if 0\n" + "Some words\n" * 9 + "#endif\n"
    for name, text, including, options in [
        ("part.impl", BODY, '#define PART "part.impl"\n#include PART\n', ""),
        ("part.txt", BODY, '#include "part.txt"\n', "-MD"),
        ("notes.md", BODY + prose, '#include "notes.md"\n', "-MD"),
        ("README", BODY + prose, "#include PART\n", "-MMD -DPART='<README>' -I."),
        ("data.json", BODY + prose, "#include PART\n", "-DPART='<data.json>' -I."),
        ("forced.py", BODY + prose, "", "-include forced.py"),
    ]:
        start({name: text, "part.c": including})
        project.edit(name, "7", "8")
        for way in both_ways():
            _, report, states = cover(BUILD.replace("-c", options + " -c"), 0, *way)
            same((states, left_out(report)), ({f"{name}:3": "not_run"}, {}))


def test_code_of_any_name_is_found_in_a_built_tree():
    start({"part.txt": BODY, "part.c": "#include PART\n"})
    project.edit("part.txt", "7", "8")
    command = "make part.o CPPFLAGS='-I. -DPART=\\<part.txt\\>' && $CC caller.c part.o && ./a.out"
    project.run(command)
    same(cover(command, 0)[2], {"part.txt:3": "not_run"})


def test_other_files_are_quiet_and_cost_nothing():
    start({"README.md": "Call\n\n    area(7);\n\nfirst.\n", "table.csv": "7,1\n", "Tool.java": BODY,
           "logo.png": "\0 7", "same.png": "\0", "gone.c": BODY, "old.c": CALLER * 2,
           "third/x.c": BODY, "big.txt": "7\n" * 600_000})
    project.run("make && git add . && git commit -qm built && touch -d 2001-01-01 same.png")
    for name in "README.md", "table.csv", "Tool.java", "logo.png", "third/x.c", "big.txt":
        project.edit(name, "7", "8")
    project.run("git rm -q gone.c && git mv old.c new.c && ln -s area.c link.c && git add link.c")
    expected = {"README.md": "not_code", "table.csv": "not_code", "Tool.java": "not_code",
                "big.txt": "not_code", "logo.png": "binary", "gone.c": "deleted",
                "new.c": "no_new_lines", "link.c": "not_a_file", "third/x.c": "excluded"}
    for way in both_ways():
        same(project.remade(lambda: project.build("make check", *way)), set())
        output, report, _ = cover("make -s check", 0, *way, "--exclude", "third")
        same(output.splitlines()[-1], "no changed line has code to cover; 1 file excluded")
        assert "profctl:" not in output, output
        same({name: reason for name, reason in left_out(report).items() if name != "old.c"},
             expected)
    # A compiler runs once for each unit, and never just to list headers.
    project.write("counting/cc", f'#!/bin/sh\necho "$*" >> calls\nexec {project.cc} "$@"\n')
    project.run("rm *.o && profctl build --base HEAD -- make CC=counting/cc area.o volume.o")
    same((len(Path("calls").read_text().splitlines()), instrumented()), (2, set()))


def test_unread_code_is_an_error():
    files = {"part.impl": BODY, "steps.inc": "total += 7;\n", "p.y": GRAMMAR, "scan.ll": GRAMMAR}
    quiet = {"table.inc": "7, 1,\n", "page.inc": "<?php\n" + "$n = 7;\n" * 4, "area.c~": BODY,
             "area.c.old": BODY, "area.i": BODY,
             "keys.layout": "key = 7;\n", "board.dtsi": "reg = <7>;\n"}
    start({**files, **quiet, "q.y": GRAMMAR + "/* 7 */\n", "top.dts": '#include "board.dtsi"\n'})
    for name in *files, *quiet:
        project.edit(name, "7", "8")
    project.edit("q.y", "/* 7", "/* 8")
    same(problems(cover("true", 3)[1]),
         [("error", "never_compiled", name) for name in sorted(files)])


def test_a_grammar_is_read_through_its_line_directives():
    start({"p.y": GRAMMAR, "part.c": 'int n;\nint part(int a) {\n#line 6 "p.y"\n    n = a;\n'
                                     '#line 6 "part.c"\n    return 0;\n}\n'})
    project.edit("p.y", "7", "8")
    for options in "", "-MD":
        _, report, states = cover(BUILD.replace("-c", options + " -c"), 0)
        assert states["p.y:6"] != "never_compiled" and not problems(report), report


def test_sources_that_are_not_plain_text():
    for reason, encode in [("not_text", lambda text: ("/* \0 */\n" + text).encode()),
                           ("not_text", lambda text: text.encode("utf-16")),
                           ("lone_cr", lambda text: ("/* a */\r/* b */\n" + text).encode())]:
        start({})
        Path("part.c").write_bytes(encode(BODY))
        project.run("git add . && git commit -qm part")
        Path("part.c").write_bytes(encode(BODY.replace("7", "8")))
        for way in both_ways():
            output, report, _ = cover("true", 3, *way)
            same((problems(report), left_out(report)),
                 ([("error", reason, "part.c")], {"part.c": reason}))
            assert "warning: part.c " in project.run(["profctl", "list", *way])
        project.run("profctl report --exclude part.c")
    same(problems(cover(BUILD, 3, "--all")[1]), [("error", "lone_cr", "part.c")])

    start({"part.c": BODY, ".gitattributes": "part.c binary\n"})
    project.edit("part.c", "7", "8")
    for way in both_ways():
        same(cover(BUILD, 0, *way)[2]["part.c:3"], "not_run")


def test_a_compile_error_is_named():
    start({"part.c": BODY})
    project.edit("part.c", "7", "+")
    project.change_area()
    output, report, _ = cover("make part.o area.o", 2)
    same(problems(report),
         [("error", "never_compiled", "area.c"), ("error", "compile_failed", "part.c")])
    assert "when the compile of part.c failed" in output and "--exclude" not in output, output
    project.edit("part.c", "+", "8")
    assert "--exclude" in cover("make part.o", 3)[0]


def test_a_build_that_stopped_is_named():
    start({"part.c": BODY})
    project.edit("part.c", "7", "8")
    for command, status in [("make no-such-target part.o", 2), ("./no-such-tool", 127)]:
        output, report, _ = cover(command, status)
        same(problems(report), [("error", "never_compiled", "part.c")])
        assert f"stopped first: the command failed with status {status}" in output, output
        assert "--exclude" not in output, output


def test_lost_counts_are_not_blamed_on_the_tests():
    start({"part.c": BODY})
    project.edit("part.c", "return 0", "return 0 * n")
    assert "never loaded" in cover(BUILD.replace("./a.out", "true"), 0)[0]
    output = cover(BUILD + " && find .profctl/live -name '*.slot' -o -name '*.journal' | "
                   "xargs truncate -s 100", 3)[0]
    assert "never l" not in output and ".profctl/live" in output, output
    cover(BUILD, 0)
    project.edit("part.c", "0 * n", "n * 0")
    project.build(BUILD.replace("./a.out", "true"))
    output = project.run("profctl report", 3)
    assert "never l" not in output and "stale" in output, output


def test_a_generated_test_is_no_configure_check():
    start({"made.in": '#include "shape.h"\nint main(void) {\n    return twice(0);\n}\n'})
    project.edit("shape.h", "n * 2", "n + n")
    for name in "made", "conftest":
        for build in f"$CC {name}.c -o {name}", f"$CC -c {name}.c && $CC {name}.o -o {name}":
            command = f"cp made.in {name}.c && {build} && ./{name} && rm -f {name} {name}.[co]"
            same(cover(command, 0)[2], {"shape.h:4": "ran"})
    same(cover(command.replace("conftest", "made"), 0, "--all")[2]["shape.h:4"], "ran")


for name, case in list(globals().items()):
    if name.startswith("test_"):
        print(name, flush=True)
        os.chdir("/")
        case()
