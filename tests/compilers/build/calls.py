# Every shape of compiler call does what it does without profctl.
# One compiler of each family is enough, since this is about the launcher.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family
import os
import sys
from pathlib import Path

from project import Project, instrumented, same

project = Project({
    "start.S": ".globl nothing\nnothing:\n.section .note.GNU-stack,\"\",%progbits\n",
    "bare.c": "void _start(void) {\n    for (;;) {}\n}\n",
    "options": "-c\n'area.c' -o \"with space.o\"\n",
})
project.change_area()
ran = {"area.c:5": True}

# These make no code.
for call in ["-E area.c", "-M area.c", "-MM area.c", "-S area.c -o -", "--version",
             "-fsyntax-only area.c", "-c area.c -o /dev/null", "-E -x c - < area.c"]:
    same(project.build(f"$CC {call}"), project.run(f"$CC {call}"))
same(project.steps(), {})
same(project.build("$CC -Werror -c start.S && $CC -x c-header shape.h -o shape.pch"), "")

# Errors and warnings are the compiler's own, and are printed once.
project.write("broken.c", "int broken(void) { return x; }\n")
same(project.build("$CC -c broken.c", status=1), project.run("$CC -c broken.c", status=1))
project.write("broken.c", "int unused;\n#warning once\n")
same(project.build("$CC -c broken.c").count("warning: "), 1)
project.run("rm broken.*")

rest = "main.c volume.c"
for command in [
    f"$CC -Werror -Wall area.c {rest} start.S",
    f"$CC -x c area.c {rest}",
    f"$CC -c area.c {rest} start.S && $CC area.o main.o volume.o",
    f"$CC @options && $CC 'with space.o' {rest}",
    *([f"$CC -S area.c && $CC area.s {rest}"] if sys.argv[3] == "gcc" else []),
    "$CC -c area.c volume.c && $CC -r area.o volume.o -o both.o && $CC main.c both.o",
    f"$CC -shared -fPIC area.c -o libarea.so && $CC {rest} ./libarea.so",
    f"$CC -static area.c {rest}",
    f"$CC -O2 -flto -c area.c && $CC -flto area.o {rest}",
    f"$CC -c area.c && $CC -nodefaultlibs area.o {rest} -lc -lgcc",
    f"$CC --coverage -c area.c {rest} && $CC --coverage area.o main.o volume.o",
    f"$CC -fsanitize=address area.c {rest}",
]:
    project.run("rm -f *.o *.so a.out")
    assert project.cover(f"{command} && ./a.out") == ran, command
same(project.run("git status --short | grep -c profctl-", status=1), "0\n")

# Dependency files name the real output, and nothing of profctl's.
for call, depfile in [("-MD -c area.c", "area.d"), ("-MMD -MP -c area.c -o x.obj", "x.d"),
                      ("-MD -MF y.dep -MT goal -c area.c", "y.dep"),
                      ("-Wp,-MD,z.dep -c area.c -o z.o", "z.dep"),
                      ("-MMD -shared -fPIC area.c -o w.so", "w.d")]:
    project.run(f"$CC {call}")
    expected = Path(depfile).read_text()
    project.build(f"rm {depfile} && $CC {call}")
    same(Path(depfile).read_text().split(), expected.split())

# Modules with no selected code are the user's own, and so is their own coverage.
own = "--coverage" if sys.argv[3] == "gcc" else "-fprofile-instr-generate"
for call in ["-nostdlib -static bare.c", "-O2 other.c", "-c other.c -o a.out",
             f"{own} -frandom-seed=1 other.c"]:
    project.run(f"$CC {call}")
    expected = Path("a.out").read_bytes()
    project.build(f"rm a.out && $CC {call}")
    assert Path("a.out").read_bytes() == expected, call

# Configure checks are left alone, or else recognised by their disappearance.
project.run("rm -rf .profctl *.o *.so *.obj a.out")
project.build("cp other.c conftest.c && $CC conftest.c -o conftest && cp other.c try.c &&"
              "$CC -c try.c && $CC try.o -o try && ./try && rm try try.o try.c", "--all")
same(instrumented(), set())
same({name: step["probe"] for name, step in project.steps().items()}, {"try": True, "try.o": True})

# The command may be the compiler itself, under any name.
os.symlink(project.cc, "compiler")
project.run("profctl build --base HEAD -- ./compiler -c area.c")
same(instrumented(), {"area.o"})
