"""However a firmware is compiled and linked, its stream and its RAM give the lines that ran."""
# REQUIRES: cortex-m
# REQUIRES: gcc-12 || clang-19
# RUN: %python %s %cc %t
import json
import re
import shlex
import sys

from board import Board, firmware_compiler

SOURCES = {
    "thermostat.c": """
static int calls = 7;
static int helper(int x) {
    if (x > 90)         // RAN 3
        return -1;      // MISSED
    return x < 20;      // RAN 3
}
int regulate(int x) {
    calls++;            // RAN 3
    return helper(x);   // RAN 3
}
int never_linked(int x) {
    return x + calls;   // MISSED
}
""",
    "tests.c": """
int regulate(int);
static int helper(int x) {
    if (x == 2)         // RAN 1
        return 0;       // RAN 1
    return 1;           // MISSED
}
int run_tests(void) {
    int heated = 0;
    for (volatile int x = 18; x < 21; x++)
        heated += regulate(x);  // RAN 3
    return helper(heated);      // RAN 1
}
"""}
HIT_SOURCES = {name: re.sub(r"RAN \d", "RAN", text) for name, text in SOURCES.items()}
compiler = firmware_compiler(sys.argv[1])
is_gcc = "clang" not in compiler


def new_board(sources=HIT_SOURCES):
    return Board(sys.argv[2], compiler, sources)


def check_both_ways(board):
    board.boot()
    board.collect_stream()
    board.check_marks()
    assert board.runs() == {"clean": 1}
    board.collect_dump()
    board.check_marks()
    assert board.runs() == {"cut_short": 1}


def inspected(board, name):
    found = re.findall(r'"(counters|functions)": *(\d+)', board.run("profctl", "inspect", "--json",
                                                                    name))
    return dict(found[:2])


board = new_board()
lto = "CFLAGS=-O2 -flto" + " -flto-partition=max" * is_gcc
for settings in ["CFLAGS=-O0", "LDFLAGS="], [lto], ["CPU=-mcpu=cortex-m0 -mthumb"]:
    board.build("STREAM=1", *settings)
    check_both_ways(board)

# The runtime has the firmware's calling convention, or the linker would refuse it.
board.build("STREAM=1", "CPU=-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
            "LDFLAGS=-Wl,--fatal-warnings")

# Counts are exact, take no flash, and reach stock tools.
board = new_board(SOURCES)
board.build("STREAM=1", "CFLAGS=-O0", mode="count")
check_both_ways(board)
sections = board.run("arm-none-eabi-size", "-A", "out/firmware.elf")
sizes = {name: int(size) for name, size in re.findall(r"^(\S+) +(\d+) +\d+$", sections, re.M)}
facts = inspected(board, "out/firmware.elf")
assert facts == inspected(board, "stream.journal") and int(facts["functions"]) == 5, facts
assert sizes[".bss"] >= 8 * int(facts["counters"]) > sizes[".data"], sizes
if is_gcc:
    text = board.run("arm-none-eabi-gcov", "--stdout", "out/thermostat.o")
    assert re.search(r" 3: +9: +calls\+\+", text), text

# A copy counts once. Another run with the same number is not taken for a copy.
board.run("cp", "stream.journal", "copy.journal")
board.collect_stream("stream.journal", "copy.journal")
assert board.runs() == {"clean": 1}
board = new_board({"thermostat.c": "int regulate(int x) {\n    if (x)\n        return 1; // RAN\n"
                                   "    return 0; // RAN\n}\n"})
for value in 0, 1:
    (board.folder / "tests.c").write_text(
        f"int regulate(int);\nint run_tests(void) {{ return regulate({value}) != {value}; }}\n")
    board.build("STREAM=1", is_fresh=not value)
    board.boot()
    board.run("mv", "stream.journal", f"{value}.journal")
board.collect_stream("0.journal", "1.journal")
board.check_marks()

# A script that knows nothing of profctl serves a dump. For a stream, the linker names the fix.
board = new_board()
board.edit("board.ld", "INCLUDE profctl.ld", "")
board.build()
assert (board.folder / "out/firmware.bin").stat().st_size < 2000
board.boot()
board.collect_dump()
board.check_marks()
board.build("STREAM=1", status=2, says="need_INCLUDE_profctl_ld")
board.edit("board.ld", "*(.rodata*)", "*(.rodata*)\nINCLUDE profctl.ld")
board.build("STREAM=1", status=2, says="must come before the first pattern for .rodata")

# Firmware with no variables of its own can do without loading .data from flash.
board = new_board()
board.edit("board.ld", "RAM AT > FLASH", "RAM")
board.build("out/firmware.elf", says="537 MB from its code")

# With nothing selected, firmware that streams still links, and its results are no loss.
board = new_board({})
(board.folder / "list").write_text("fun:no_such_function\n")
board.build("STREAM=1")
board.boot()
board.collect_stream()
board.collect_dump(says="has no counters")

# Options by hand.
board = new_board()
command = [*shlex.split(compiler), "-mcpu=cortex-m3", "-mthumb"]
flags = ["profctl", "flags", "--cc", shlex.join(command), "--list", "list", "--mode", "hit"]
compiling, linking = (shlex.split(board.run(*flags, part)) for part in ("--compile", "--link"))
board.run("mkdir", "out")
board.run(*command, "-DSTREAM", "-ffreestanding", *compiling, "-c", "board.c", *HIT_SOURCES)
board.run(*command, *["-fuse-ld=lld"] * (not is_gcc), "-nostdlib", "-Tboard.ld", "board.o",
          "tests.o", "thermostat.o", *linking, "-o", "out/firmware.elf")
board.run("arm-none-eabi-objcopy", "-O", "binary", "out/firmware.elf", "out/firmware.bin")
check_both_ways(board)
assert json.loads(board.run("profctl", "check", "--json"))["ok"]

# C++, with an inline function in two units.
board = new_board({
    "shared.h": """
template <class T> T twice(T x) {
    if (x > 100)        // RAN
        return 0;       // MISSED
    return x + x;       // RAN
}
inline int sign(int x) {
    if (x < 0)
        return -1;      // RAN
    if (x > 0)
        return 1;       // RAN
    return 0;           // MISSED
}
""",
    "thermostat.c": '#include "shared.h"\nint other() {\n    return sign(twice(-2)); // RAN\n}\n',
    "tests.c": '#include "shared.h"\nint other();\nextern "C" int run_tests() {\n'
               '    return sign(twice(3)) + other(); // RAN\n}\n'})
board.edit("Makefile", "-c $<", "$(if $(filter t%,$<),-xc++ -fno-exceptions) -c $<")
board.build("STREAM=1", "CFLAGS=-O0")
check_both_ways(board)
