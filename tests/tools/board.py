"""A checkout of the Cortex-M example, built with one compiler and run under qemu-system-arm."""
import json
import shutil
import subprocess
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/cortex-m"
RAM = "ram.bin@0x20000000"


def firmware_compiler(host_compiler):
    is_clang = "clang" in Path(host_compiler).name
    return f"{host_compiler} --target=thumbv7m-none-eabi" if is_clang else "arm-none-eabi-gcc"


class Board:
    def __init__(self, folder, compiler, sources):
        """`sources` maps names to texts, which replace the example's. Only they are selected."""
        self.folder, self.compiler, self.sources = Path(folder), compiler, sources
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(EXAMPLE / "project", folder)
        for name, text in sources.items():
            (self.folder / name).write_text(text)
        (self.folder / "list").write_text("".join(f"src:{name}\n" for name in sources))

    def run(self, *argv, status=0, says=""):
        done = subprocess.run(argv, cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)
        assert done.returncode == status and says in done.stdout, (argv, done.returncode,
                                                                   done.stdout)
        return done.stdout

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text, old
        (self.folder / name).write_text(text.replace(old, new))

    def make(self, *settings):
        return ["make", "--silent", f"CC={self.compiler}", "OUT=out", *settings]

    def build(self, *settings, mode="hit", is_fresh=True, **expected):
        if is_fresh:
            self.run("rm", "-rf", "out", ".profctl")
        return self.run("profctl", "build", "--list", "list", "--mode", mode, "--",
                        *self.make(*settings), **expected)

    def boot(self, outcome="PASS", seconds=20):
        self.run("./run-board", "out/firmware.bin", str(seconds), status=outcome != "PASS",
                 says=outcome)

    def forget_results(self):
        self.run("rm", "-rf", ".profctl/imported", ".profctl/rejected")

    def collect_dump(self, *dumps, **expected):
        self.forget_results()
        self.run("profctl", "collect", "--image", "out/firmware.elf",
                 *(f"--memory={dump}" for dump in dumps or [RAM]), **expected)

    def collect_stream(self, *names, **expected):
        self.forget_results()
        self.run("profctl", "collect", *(names or ["stream.journal"]), **expected)

    def check_marks(self):
        self.run("profctl", "report", "--lcov", "lcov")
        self.run("marks", "lcov", *self.sources)

    def runs(self):
        total = json.loads(self.run("profctl", "check", "--json"))["total"]
        return {kind: count for kind, count in total.items() if count}
