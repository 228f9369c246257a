# Ctrl-C, or a signal to `profctl run` alone, stops the command's programs and loses nothing.
# RUN: rm -rf %t && mkdir %t && cd %t && cp %project/tests/compilers/results/Inputs/* .
# RUN: profctl build --list work.list --mode count -- %cc count.c -o count
# RUN: %python %s
import os
import pty
import signal
import subprocess

COMMAND = ["profctl", "run", "--", "./count 5 wait; ./count 1000"]

pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp("profctl", COMMAND)
assert b"waiting" in os.read(terminal, 100)
os.write(terminal, b"\3")
assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 128 + signal.SIGINT
subprocess.run(["calls", "5"], check=True)

run = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
assert run.stdout.readline() == b"waiting\n"
run.terminate()
assert run.wait() == 128 + signal.SIGTERM
assert run.stdout.read() == b""
subprocess.run(["calls", "10"], check=True)
assert b"running" not in subprocess.check_output(["profctl", "check"])
