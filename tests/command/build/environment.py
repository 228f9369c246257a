# Compilers are found however they are started, and nothing else notices the interposer.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc %build
import os
import shutil
import sys

from project import Project, instrumented, same

project = Project({
    "tools/cc": '#!/bin/sh\necho "$@" >> calls\nexec "$CC" "$@"\n',
    "watch.c": """\
#include <stdio.h>
#include <string.h>
extern char **environ;
int main(void) {
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "interposer"))
            return 1;
    for (char **entry = environ; *entry; entry++)
        if (strstr(*entry, "interposer"))
            return 2;
    return fclose(maps);
}
""",
    "runner.c": "#include <stdlib.h>\n"
                "int main(int n, char **words) { return system(words[n - 1]); }\n",
})
project.change_area()
compile_area = f"{project.cc} -c area.c"
python = f"{sys.executable} -c 'import os, subprocess; %s'"

for command in [
    f"{os.path.basename(project.cc)} -c area.c",
    f"env -i PATH=/usr/bin:/bin sh -c '{compile_area}'",
    f"env -i PATH=/usr/bin:/bin {compile_area}",
    f"bash -c 'unset LD_PRELOAD; {compile_area}; :'",
    f"echo area.c | xargs {project.cc} -c",
    python % f'os.system("{compile_area} \\x27-DA=it\\x27")',
    python % f'subprocess.run("{compile_area}".split(), env={{"PATH": "/usr/bin"}})',
    f"awk 'BEGIN {{ \"{compile_area}\" | getline }}'",
    "PATH=$PWD/tools:$PATH cc -c area.c",
]:
    project.build(f"rm -f area.o; {command}")
    assert instrumented() == {"area.o"}, command
same(open("calls").read(), "-c area.c\n")

# The user's own preloads stay as they are.
for prefix in ["", "LD_PRELOAD=libm.so.6 ", "LD_PRELOAD= "]:
    show = "env | grep -v ^PROFCTL_DIR= | sort"
    same(project.run(f"{prefix}profctl build --base HEAD -- '{show}'"),
         project.run(f"{prefix}sh -c '{show}'"))

project.run("$CC watch.c -o dynamic && $CC -static watch.c -o static && $CC runner.c -o runner &&"
            "$CC -fsanitize=address watch.c -o sanitized")
for program in ["./dynamic", "./static", "./sanitized"]:
    same(project.build(f"{program} && env -i {program} && PATH=$PWD:$PATH {program[2:]}"), "")
    same(project.run(f"profctl build --base HEAD -- {program} argument"), "")

# Installed, a sanitized program could be a build tool, but it cannot load the interposer.
project.run("mkdir -p inner && git init -q inner && cd inner &&"
            "git commit -q --allow-empty -m base &&"
            "PATH=$OLDPWD:$PATH profctl build --base HEAD -- 'sanitized && :'")

# A compile that escapes is never a pass.
project.run("rm -rf .profctl *.o")
printed = project.run("profctl cover --base HEAD -- './runner \"make check\"'", status=3)
assert "area.c" in printed, printed
printed = project.run("profctl cover --base HEAD -- 'make && ./runner \"make check\"'", status=3)
assert "did not see" in printed, printed

# LD_PRELOAD cannot hold this path.
prefix = project.root / ".a prefix: odd"
shutil.copytree(f"{sys.argv[3]}/lib", prefix / "lib")
shutil.copytree(f"{sys.argv[3]}/bin", prefix / "bin")
project.run("rm -f *.o main")
project.run([prefix / "bin/profctl", "build", "--base", "HEAD", "--dir", ".results", "--", "make"])
same(instrumented(), {"area.o", "main"})
