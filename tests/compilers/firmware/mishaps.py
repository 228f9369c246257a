"""A target that hangs or faults gives its verdict. Memory or bytes that mean nothing give none."""
# REQUIRES: cortex-m
# REQUIRES: gcc-12 || clang-19
# RUN: %python %s %cc %t
import sys

from board import RAM, Board, firmware_compiler

TESTS = """
int run_tests(void) {
    volatile int ready = 1;     // RAN
    if (!ready)                 // RAN
        return 2;               // MISSED
    ENDING
    return 1;                   // MISSED
}
"""


def new_board(ending):
    return Board(sys.argv[2], firmware_compiler(sys.argv[1]),
                 {"tests.c": TESTS.replace("ENDING", ending)})


def save(name, contents):
    (board.folder / name).write_bytes(contents)
    return name


def is_refused():
    board.run("profctl", "report", status=3)
    board.run("profctl", "check", status=3)


board = new_board("while (ready) {}")
board.build()
board.run("profctl", "report", status=3, says="no results came from its target")
board.boot("hangs", seconds=1)
board.collect_dump()
board.check_marks()
assert board.runs() == {"cut_short": 1}

# Here the fault handler streams.
board = new_board("if (ready) __builtin_trap();")
board.build("STREAM=1")
board.boot("TRAP")
for collect in board.collect_dump, board.collect_stream:
    collect()
    board.check_marks()
    assert board.runs() == {"cut_short": 1}

stream, ram = ((board.folder / name).read_bytes() for name in ("stream.journal", "ram.bin"))
flipped = stream[:-6] + bytes([stream[-6] ^ 1]) + stream[-5:]
for contents, cause in ((b"", "empty"), (stream[:-1], "truncated"), (flipped, "checksum"),
                        (stream[:300] + b"\r" + stream[300:], "line ends"),
                        (stream + stream, "a file of its own"), (b"boot\n" + stream, "not a slot")):
    board.collect_stream(save("bad.journal", contents), status=3, says=cause)
    is_refused()

board.collect_dump(save("low@bank", ram[:8]) + "@0x20000000", save("high", ram[8:]) + "@536870920")
board.check_marks()
for dump, cause in ((save("unbooted", b"\xa5" * 65536) + "@0x20000000", "never initialised"),
                    (save("zeros", bytes(65536)) + "@0x20000000", "never initialised"),
                    ("ram.bin@0x1ffffffc", "never initialised"),
                    ("ram.bin@20000000", "no --memory holds"),
                    (save("short", ram[:12]) + "@0x20000000", "no --memory holds"),
                    ("absent@0x20000000", "absent")):
    board.collect_dump(dump, status=3, says=cause)
    is_refused()
for dump in "ram.bin", "ram.bin@", "@0", "ram.bin@0x2000zz", "ram.bin@-1":
    board.collect_dump(dump, status=2, says="FILE@ADDRESS")
board.run("profctl", "collect", "--memory", RAM, status=2, says="go together")
for image in "out/firmware.bin", "out/tests.o":
    board.run("profctl", "collect", "--image", image, "--memory", RAM, status=2,
              says="not a linked ELF file")

# The target still runs the last image.
board.edit("tests.c", "return 2", "return 3")
board.build("STREAM=1")
board.collect_dump(status=3, says="another image")
board.collect_stream(status=3, says="another build")

# Start-up code that does not clear .bss.
board = new_board("if (ready) return 0;")
board.edit("board.c", "*to = 0;", "*to = *to;")
for mode in "hit", "count":
    board.build("STREAM=1", mode=mode)
    board.boot()
    for collect in board.collect_stream, board.collect_dump:
        collect(status=3, says="never initialised")
        is_refused()

board.edit("board.c", "    halt(run_tests()", "    profctl_reset();\n    halt(run_tests()")
board.build("STREAM=1")
board.boot()
board.collect_stream()
board.check_marks()
