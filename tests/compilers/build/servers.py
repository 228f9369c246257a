# sccache and distcc, each with a real server of the test's own on the loopback interface.
# One compiler of each family is enough, since this is about the launcher.
# REQUIRES: gcc-12 || clang-19
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
import json
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from project import Project, instrumented, same

project = Project({".gitignore": ".cache\n"})
project.change_area()


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def cover(wrapper):
    project.run("rm -f *.o main other")
    same(project.cover(f"make CC=\"{wrapper} $CC\" check"), {"area.c:5": True})
    same(instrumented(), {"area.o", "main"})


def sccache_hits():
    stats = json.loads(project.run("sccache --show-stats --stats-format json"))["stats"]
    return sum(stats["cache_hits"]["counts"].values())


os.environ.update(SCCACHE_DIR=str(project.root / ".cache"), SCCACHE_SERVER_PORT=str(free_port()),
                  SCCACHE_IDLE_TIMEOUT="120")
project.run("sccache --start-server </dev/null >/dev/null 2>&1")
try:
    project.run("make CC=\"sccache $CC\"")
    cover("sccache")
    same(sccache_hits(), 3)
    cover("sccache")
    assert sccache_hits() >= 6
finally:
    project.run("sccache --stop-server")

port = free_port()
with tempfile.TemporaryDirectory(dir="/tmp") as shared:
    os.chmod(shared, 0o777)  # under root, the server becomes another user
    log = Path(shared, "log")
    server = subprocess.Popen(["distccd", "--daemon", "--no-detach", "--listen", "127.0.0.1",
                               "--allow", "127.0.0.1", "--port", str(port), "--jobs", "1",
                               "--enable-tcp-insecure", "--log-file", log, "--log-level", "info"],
                              env={"PATH": os.environ["PATH"], "TMPDIR": shared})
    try:
        while not (log.exists() and "listening" in log.read_text()):
            assert server.poll() is None
            time.sleep(0.02)
        os.environ.update(DISTCC_HOSTS=f"127.0.0.1:{port}", DISTCC_FALLBACK="0",
                          DISTCC_DIR=str(project.root / ".cache"))
        cover("distcc")
        while log.read_text().count("COMPILE_OK") < 3:
            assert server.poll() is None
            time.sleep(0.02)
    finally:
        server.terminate()
        server.wait()
