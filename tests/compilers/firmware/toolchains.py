"""However the target is named and the image linked, the verdict is right or said to be unknown."""
# REQUIRES: cortex-m
# REQUIRES: gcc-12 || clang-19
# RUN: %python %s %cc %t
import shutil
import sys

from board import RAM, Board, firmware_compiler

SOURCES = {"thermostat.c": """
int regulate(int x) {
    if (x > 90)         // RAN 2
        return -1;      // MISSED
    return x < 20;      // RAN 2
}
int to_fahrenheit(int celsius) { return celsius * 9 / 5 + 32; }
"""}
compiler = firmware_compiler(sys.argv[1])
NO_RESULTS = "no results came from its target"


def new_board():
    return Board(sys.argv[2], compiler, SOURCES)


def build(*settings, **expected):
    board.build("CFLAGS=-O0", *settings, mode="count", **expected)


def check_stream():
    board.boot()
    board.collect_stream()
    board.check_marks()


def check_dump():
    board.boot()
    board.collect_dump()
    board.check_marks()


# No word of the command names the target.
board = new_board()
if "clang" in compiler:
    configuration = board.folder / "board.cfg"
    configuration.write_text("--target=thumbv7m-none-eabi -mcpu=cortex-m3\n")
    for separator in " ", "=":
        board.compiler = f"{sys.argv[1]} --config{separator}./board.cfg"
        build("STREAM=1", "CPU=")
        check_stream()
    # The linker refuses a runtime that was made for the file's earlier contents.
    configuration.write_text("--target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=hard\n")
    build("STREAM=1", "CPU=")
else:
    (board.folder / "cc").symlink_to(shutil.which(compiler))
    board.compiler = "./cc"
    build("STREAM=1")
    check_stream()

# The compiler's own runtime is of no use here, and asking for it breaks no build.
board = new_board()
make = board.make("STREAM=1", "CFLAGS=-O0", "LDFLAGS=")
board.run("profctl", "build", "--list", "list", "--runtime", "stock", "--", *make)
board.run("profctl", "report", status=3, says=NO_RESULTS)
check_stream()
check_dump()
board = new_board()
board.run("profctl", "cover", "--list", "list", "--no-plugin", "--", *make, status=3,
          says="--no-plugin cannot measure firmware")
board.boot()

# The guide's fresh start forgets a dump of earlier tests.
board = new_board()
board.edit("tests.c", "regulate(25) != 0", "regulate(95) != -1")
for is_first in True, False:
    build(is_fresh=is_first)
    board.run("profctl", "run", "--fresh", "--", "./run-board", "out/firmware.bin")
    board.run("profctl", "collect", "--image", "out/firmware.elf", "--memory", RAM)
    if is_first:
        board.run("profctl", "report", "--fail-under", "100")
        board.edit("tests.c", "regulate(95) != -1", "regulate(25) != 0")
board.check_marks()

# The build calls the linker itself.
board = new_board()
board.edit("Makefile", "$(CC) $(CPU) $(CFLAGS) $(LINKER) -nostdlib", "arm-none-eabi-ld")
board.edit("board.ld", "INCLUDE profctl.ld", "")
build("LDFLAGS=")
board.run("profctl", "report", status=3, says=NO_RESULTS)
check_dump()

# An object that the image leaves out did not run, once the target has answered.
board = Board(sys.argv[2], compiler, {"spare.c": "int spare(void) {\n    return 1; // MISSED\n}\n"})
build("out/spare.o", "out/firmware.bin")
check_dump()

# The script discards what it does not name, until it has the guide's lines.
board = new_board()
board.edit("board.ld", "    data_in_flash", "    /DISCARD/ : { *(.profctl*) }\n    data_in_flash")
build()
board.boot()
board.collect_dump(status=3, says="must not discard .profctl.firmware")
board.run("profctl", "report", status=3, says=NO_RESULTS)
board.edit("board.ld", "    /DISCARD/", "    .profctl.record 0 : { KEEP(*(.profctl.record)) }\n"
           "    .profctl.firmware 0 : { KEEP(*(.profctl.firmware)) }\n    /DISCARD/")
build()
check_dump()
