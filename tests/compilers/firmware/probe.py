"""In probe mode, one small function costs little flash and RAM, and both ways give its lines."""
# REQUIRES: cortex-m
# REQUIRES: gcc-12 || clang-19
# RUN: %python %s %cc %t
import sys

from board import Board, firmware_compiler

board = Board(sys.argv[2], firmware_compiler(sys.argv[1]), {"thermostat.c": """
int regulate(int temperature) {
    if (temperature > 1000)     // RAN
        return -1;              // MISSED
    return temperature < 20;    // RAN
}
int to_fahrenheit(int celsius) { return celsius * 9 / 5 + 32; }
"""})
(board.folder / "list").write_text("fun:regulate\n")


def flash_and_ram():
    text, data, bss = map(int, board.run("arm-none-eabi-size", "out/firmware.elf").split()[6:9])
    return text + data, data + bss


board.edit("board.ld", "INCLUDE profctl.ld", "/* gather */")
board.run(*board.make())
plain_flash, plain_ram = flash_and_ram()
board.build(mode="probe")
flash, ram = flash_and_ram()
assert 0 < flash - plain_flash <= 256 and 0 < ram - plain_ram <= 64, (flash, ram)
board.boot()
board.collect_dump()
board.check_marks()

board.edit("board.ld", "/* gather */", "INCLUDE profctl.ld")
board.build("STREAM=1", mode="probe")
board.boot()
board.collect_stream()
board.check_marks()
