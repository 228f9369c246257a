# `profctl init` writes a configuration with which `profctl cover` works at once.
# RUN: env CC=%cc %python %s %t
import os
import re
import subprocess
import sys

from checkout import expect, run_cases

LIBRARY = "int sign(int n) {\n    return n > 0;\n}\n"
TEST = "int sign(int);\nint main(void) {\n    return sign(0);\n}\n"
MAKE_RULES = "all: t\nt: sign.o tests/t.o\n\t$(CC) -o $@ $^\n"


def profctl(checkout, *words, status=0, cwd="."):
    result = subprocess.run(["profctl", *words], cwd=os.path.join(checkout.path, cwd), text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
    assert result.returncode == status, f"{words} exited {result.returncode}:\n{result.stdout}"
    return result.stdout


def says(text, pattern):
    assert re.search(pattern, text), f"{pattern!r} is not in:\n{text}"


def values(checkout, key, cwd="."):
    text = re.sub(r"\\\n *", "", profctl(checkout, "init", "--print", cwd=cwd))
    return re.findall(rf"^{key} = (.*)", text, re.M)


def write_all(checkout, files):
    for name, text in files.items():
        checkout.write(name, text)


def judges_a_change(checkout, system, files, folder="."):
    """The change has one line that the test runs, one that it does not, and an edit of the test."""
    files = {"sign.c": LIBRARY, "tests/t.c": TEST, **files}
    write_all(checkout, {f"{folder}/{name}": text for name, text in files.items()})
    checkout.commit()
    checkout.git("checkout", "-qb", "change")
    checkout.edit(f"{folder}/sign.c", "{\n", "{\n    if (n < 0)\n        return -1;\n")
    checkout.edit(f"{folder}/tests/t.c", "{\n", "{\n    if (sign(0))\n        return 1;\n")
    output = profctl(checkout, "init", cwd=folder)
    says(output, rf"Wrote .*/\.profctl\.conf for {system}\.")
    assert "warning" not in output, output
    says(profctl(checkout, "cover", cwd=folder), r"\b1 of 2\b")


def test_cmake(checkout):
    judges_a_change(checkout, "CMake", {"CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.20)
project(sign C)
option(SIGN_CUDA_TESTS "" OFF)
option(NO_TESTS "" OFF)
OPTION(
  SIGN_TESTS "" OFF)
add_library(sign sign.c)
if(SIGN_TESTS AND NOT NO_TESTS)
  enable_testing()
  add_executable(t tests/t.c)
  target_link_libraries(t sign)
  add_test(t t)
endif()
"""})


def test_meson(checkout):
    judges_a_change(checkout, "Meson", {
        "meson_options.txt": "option('tests',\r\n  type: 'feature', value: 'disabled')\r\n",
        "meson.build": "project('sign', 'c')\nif get_option('tests').enabled()\n"
                       "  test('t', executable('t', 'sign.c', 'tests/t.c'))\nendif\n"})


def test_autotools(checkout):
    judges_a_change(checkout, "Autotools", {
        "configure.ac": "AC_INIT([sign], [1])\nAM_INIT_AUTOMAKE([foreign subdir-objects])\n"
                        "AC_PROG_CC\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        "Makefile.am": "check_PROGRAMS = t\nt_SOURCES = sign.c tests/t.c\nTESTS = t\n"})


def test_configure_that_is_not_executable(checkout):
    judges_a_change(checkout, "configure and Make", {
        "configure": "cp Makefile.in Makefile\n", "Makefile.in": MAKE_RULES + "check: t\n\t./t\n"})


def test_make_in_a_subdirectory(checkout):
    judges_a_change(checkout, "Make", {
        "Makefile": MAKE_RULES + "include tests/rules.mk\ncheck:\n\tfalse\n",
        "tests/rules.mk": "quick test: t\n\t./t\n"}, folder="examples/a #1")


def test_the_commented_examples_work(checkout):
    write_all(checkout, {"Makefile": MAKE_RULES + "test: t\n\t./t\n", "tests/t.c": TEST,
                         "sign.c": "#include <stdlib.h>\n" + LIBRARY})
    checkout.commit()
    checkout.edit("sign.c", "{\n", "{\n    if (n < 0)\n        abort();\n")
    text = profctl(checkout, "init", "--print")
    checkout.write(".profctl.conf", re.sub(r"(?m)^# ([\w-]+ = )", r"\1", text))
    says(profctl(checkout, "cover", status=1), r"1 of 1 changed line ran(.|\n)*branches: not met")
    says(checkout.read("coverage.html").decode(), "sign.c")


def test_the_system_with_tests_is_chosen(checkout):
    write_all(checkout, {"CMakeLists.txt": "# enable_testing()\n", "Makefile": "\ufefftest:\r\n"})
    expect(values(checkout, "command"), ['make -j "$(nproc)" && make test'])
    says(profctl(checkout, "init", "--print"), "# Or, with CMake:\n# command = cmake")


def test_no_tests(checkout):
    checkout.write("Makefile", "test := 1\ncheck ::= 2\n# test:\nall: test\n\ttest: x\n")
    says(profctl(checkout, "init"), "warning: found no tests")
    expect(values(checkout, "command"), ['make -j "$(nproc)"'])


def test_no_build_system(checkout):
    write_all(checkout, {"BUILD.bazel": "", "a.c": ""})
    says(profctl(checkout, "init"), "without a command.\n.*warning: found no CMakeLists.txt")
    expect(values(checkout, "command"), [])


def test_the_file_goes_beside_the_outermost_build_file(checkout):
    write_all(checkout, {"Makefile": "", "src/Makefile": ""})
    profctl(checkout, "init", cwd="src")
    expect(checkout.read(".profctl.conf").decode(), profctl(checkout, "init", "--print"))


def test_nothing_is_overwritten(checkout):
    checkout.write(".profctl.conf", "mine")
    says(profctl(checkout, "init", status=2), "exists already")
    expect(checkout.read(".profctl.conf"), b"mine")
    checkout.sh("ln -sf absent .profctl.conf")
    says(profctl(checkout, "init", status=2), "exists already")
    checkout.sh("test ! -e absent")


def test_no_checkout(checkout):
    checkout.sh("rm -rf .git")
    says(profctl(checkout, "init", status=2), "needs a git checkout")
    expect(os.listdir(checkout.path), [])


def test_base(checkout):
    expect(values(checkout, "base"), ["HEAD"])
    checkout.commit()
    for command, base in [
        ("git branch -m work", "work"),
        ("git branch master", "master"),
        ("git update-ref refs/remotes/upstream/trunk HEAD", "upstream/trunk"),
        ("git update-ref refs/remotes/origin/main HEAD", "origin/main"),
        ("git update-ref refs/remotes/origin/next HEAD && "
         "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/next", "origin/next"),
    ]:
        checkout.sh(command)
        expect(values(checkout, "base"), [base])


def test_excludes(checkout):
    write_all(checkout, dict.fromkeys([
        "src/a.c", "src/a_test.cc", "src/latest.c", "tests.c", "src/test.c",
        "src/external/b.c", "deps/tests/c.h",
        "lib/third_party/d.c", "docs/index.md", "fuzz/e.c", "b/CMakeCache.txt", "b/test/f.c",
        *(f"part{n}/tests/t.c" for n in range(5))], ""))
    checkout.sh("git init -q zstd && git -C zstd commit -qm x --allow-empty && git add zstd 2>&1")
    expect(values(checkout, "exclude"),
           ["deps", "lib/third_party", "zstd", "**/tests", "*_test.cc", "tests.c", "fuzz"])


def test_not_every_source_is_excluded(checkout):
    checkout.write("examples/a.c", "")
    expect(values(checkout, "exclude"), [])


run_cases(globals(), sys.argv[1])
