# `pgo --check` and `--reproducible` give no figure that they could not measure.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
from pathlib import Path

from training import enter, pgo, run, says


def fails(status, message, build, train, *options):
    enter("tree")
    Path("Makefile").write_text("app: app.o\n")
    Path("app.c").write_text("int main(int argc, char **argv) { return argc > 9; }\n")
    output = pgo(build, train, *options, status=status)
    says(output, message)
    assert "Check:" not in output and "two trainings" not in output, output


fails(2, "no command to time", "make", "./app", "--check", " ")
fails(2, "no command to time", "make", "./app", "--check-runs", "9")
for runs in "4", "1001", "7x", "-7", "4294967303":
    fails(2, "from 5 to 1000", "make", "./app", "--check", "./app", f"--check-runs={runs}")
says(run("profctl pgo --summary --reproducible", 2), "runs nothing")

fails(3, "executed nothing", "make", "true", "--check", "exit 9")
fails(3, "executed nothing", "make", "test -e ran && ./app; touch ran", "--reproducible")
fails(3, "executed nothing", "make", "test -e ran || ./app; touch ran", "--reproducible")
fails(6, "plain build failed with status 6", "test ! -e ran || exit 6; make", "./app; touch ran",
      "--check", "./app")
fails(9, "check of the plain build failed with status 9", "make", "./app", "--check", "exit 9")
fails(9, "failed with status 9 on the optimised one", "make && echo >> builds", "./app",
      "--check", "test $(wc -l < builds) = 2 || exit 9")
fails(3, "app is still instrumented", "test -e app || make", "./app", "--check", "./app")
fails(3, "ran an instrumented program", "make", "cp app copy && ./copy", "--check", "./copy")
fails(3, "replaced an optimised program", "make", "./app", "--check",
      "test -e copy || cp app copy; cp copy app; echo >> app")

enter("library")
Path("f.c").write_text("int f(int n) { return n > 9; }\n")
Path("t.c").write_text("int f(int);\nint main(void) { return f(1); }\n")
Path("Makefile").write_text("f.o:\nt: t.o f.o\n")
says(pgo("make", "make t && ./t", "--check", "make t && ./t"), "CPU time", "size is unknown")
