"""On a terminal: colour unless NO_COLOR is set, and Ctrl-C that loses nothing."""
# RUN: rm -rf %t && mkdir %t && cd %t && git init -q && git commit -q --allow-empty -m start
# RUN: %python %s %cc
import os
import pty
import select
import signal
import sys
from pathlib import Path


def on_terminal(words, interrupt_after=None, **variables):
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # lit ignores it
        os.execvpe("profctl", ["profctl", *words], {**os.environ, "TERM": "xterm", **variables})
    output = b""
    while True:
        assert select.select([terminal], [], [], 120)[0], output
        try:
            output += os.read(terminal, 4096)
        except OSError:
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), output
        if interrupt_after and interrupt_after in output:
            interrupt_after = None
            os.write(terminal, b"\3")


Path("main.c").write_text("""#include <stdio.h>
#include <unistd.h>
int main(void) {
    puts("waiting");
    sleep(100);
    return puts("done");
}
""")
status, output = on_terminal(["cover", "--base", "HEAD", "--lcov", "lcov", "--",
                              f"{sys.argv[1]} main.c -o main && ./main; touch next"], b"waiting")
assert status == 130 and b"interrupted" in output, (status, output)
assert not Path("next").exists()
assert {"DA:4,1", "DA:6,0"} <= set(Path("lcov").read_text().split())

status, output = on_terminal(["report"])
assert status == 0 and b"\033[31mdid not run\033[0m" in output, output
for variables in {"NO_COLOR": "1"}, {"TERM": "dumb"}:
    status, output = on_terminal(["report"], **variables)
    assert status == 0 and b"did not run" in output and b"\033[3" not in output, output
