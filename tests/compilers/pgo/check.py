# `pgo --check` compares a build that is plain with the one that `pgo` makes without the option, and
# `--reproducible` names the functions that two trainings count differently.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
import re
from pathlib import Path

from training import code, enter, pgo, run, same, says


def sizes(path):
    """Of the code, and of all that is loaded from the file, as objdump has them."""
    sections = re.findall(r"^ +\d+ \S+ +(\w+) .*\n(.*)", run(["objdump", "-h", path]), re.M)
    return [sum(int(size, 16) for size, flags in sections if flag in flags)
            for flag in ("CODE", "LOAD")]


enter("check", "codec")
run("make && cp codec plain")
pgo("make", "./codec 1000")
run("cp codec optimised")
assert code("plain") != code("optimised")

# The tree is optimised already, and a plain make would leave it so.
output = pgo("make", "./codec 1000", "--reproducible", "--check-runs", "5", "--check",
             "./codec 10 && cp codec seen.$(ls seen.* 2> /dev/null | wc -l)")
same(len(list(Path().glob("seen.*"))), 12)
same({Path(f"seen.{n}").read_bytes() for n in range(6)}, {Path("plain").read_bytes()})
same({Path(f"seen.{n}").read_bytes() for n in range(6, 12)}, {Path("codec").read_bytes()})
same(code("codec"), code("optimised"))
for name, old, new in zip(["Code", "Code and data"], sizes("plain"), sizes("codec")):
    says(output, rf"{name} +{old} B +{new} B +{re.escape(f'{100 * (new / old - 1):+.1f}')}%")
says(output, "median of 5 runs, and the size of 1 linked file", r"CPU time +\d\.\d+ s +\d\.\d+ s",
     r"Training: 1 process", r"differ between two trainings: 0 of [1-9]")

enter("differences")
Path("Makefile").write_text("CFLAGS = -O0\napp: app.o\n")
Path("app.c").write_text("""\
#include <stdlib.h>
volatile int sink;
void steady(void) { for (int i = 0; i < 9; i++) sink++; }
void longer(int n) { while (n--) sink++; }
void other_arm(int n) { switch (n) { case 1: sink++; break; case 2: sink--; break; } }
void late(void) { sink++; }
void never(void) { sink++; }
int main(int argc, char **argv) {
    int n = atoi(argv[argc - 1]);
    void (*maybe[])(void) = {never, steady, late};
    steady();
    longer(100 * n);
    other_arm(n);
    maybe[n]();
    if (n == 2)
        steady();
}
""")
output = pgo("make", "echo >> runs; ./app $(wc -l < runs)", "--reproducible", status=1)
rows = re.findall(r"^ +(\d+) +(\d+)  (\w+)  app.c:(\d+)$", output, re.M)
same(rows[0][2:], ("longer", "4"))
same(int(rows[0][1]) - int(rows[0][0]), 100)
same({row[2] for row in rows}, {"longer", "other_arm", "late", "main"})
says(output, "two trainings: 4 of 5", "not reproducible", "Compiled with the profile: 1")
run("profctl inspect --expect-plain app")
