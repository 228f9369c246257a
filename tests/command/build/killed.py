# However `build` is killed, the next plain build gives plain binaries.
# RUN: env PYTHONPATH=%project/tests/compilers/build/Inputs %python %s %t %cc
import os
import random
import signal
import subprocess
import time

from project import Project, contents, instrumented, same

project = Project({"build.ninja": """\
rule compile
  command = $$CC -MMD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = $$CC $in -o $out
build n/area.o: compile area.c
build n/volume.o: compile volume.c
build n/main.o: compile main.c
build n/main: link n/main.o n/area.o n/volume.o
"""})
project.change_area()
project.run("make && ninja")
plain = contents()
generator = random.Random(5)


def wait_until_gone(session):
    def is_alive(pid):
        try:
            fields = open(f"/proc/{pid}/stat").read().rsplit(")", 1)[1].split()
        except OSError:
            return False
        return int(fields[3]) == session and fields[0] != "Z"

    while any(is_alive(pid) for pid in os.listdir("/proc") if pid.isdigit()):
        time.sleep(0.005)


for tool in ["make", "ninja"]:
    start = time.monotonic()
    project.build(tool)
    duration = time.monotonic() - start
    assert instrumented()
    project.run(tool)
    for _ in range(int(os.environ.get("ROUNDS", "4"))):
        build = subprocess.Popen(["profctl", "build", "--base", "HEAD", "--", tool],
                                 start_new_session=True, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL)
        time.sleep(generator.uniform(0.2, 1) * duration)
        os.killpg(build.pid, generator.choice([signal.SIGKILL, signal.SIGINT]))
        build.wait()
        wait_until_gone(build.pid)
        # A linker that is killed leaves half a program in a plain build too.
        project.run(f"find . -name main -type f ! -perm -100 -delete; {tool}")
        same(contents(), plain)

# The build dies between writing a copy and looking at it.
for copy in ["strip -o copy tmp", "cat tmp > copy", "cp -p tmp copy"]:
    project.write("copy.mk", f"copy: area.c\n\t$(CC) area.c volume.c main.c -o tmp\n\t{copy}\n"
                             "\trm tmp\n\t$(END)\n")
    project.run("rm -f copy && make -f copy.mk")
    killed = subprocess.run(["profctl", "build", "--base", "HEAD", "--",
                             "make -s -f copy.mk END='kill -9 0'"], start_new_session=True)
    same(killed.returncode, -signal.SIGKILL)
    project.run("profctl inspect --expect-plain copy", status=1)
    project.run("make -f copy.mk && profctl inspect --expect-plain copy && rm copy")

# A signal that can be caught leaves no draft behind.
project.run("rm -f area.profctl-o")
project.write("ccache", '#!/bin/sh\n"$@"\nkill $PPID\n')
project.build("profctl cc ./ccache $CC -c area.c", status=128 + signal.SIGTERM)
assert not os.path.exists("area.profctl-o")

# The launcher dies, and its compiler finishes alone.
project.write("ccache", "#!/bin/sh\nkill -9 $PPID\nexec \"$@\"\n")
project.run(["profctl", "build", "--base", "HEAD", "--",
             "make CC=\"profctl cc ./ccache $CC\" 2>&1 | cat"])
assert "area.profctl-o" in instrumented()
project.run("make")
same(contents(), plain)
