# Files of 2 GB, sparse on disk, are read within an address space of 128 MB. One past the size limit
# is refused at once.
# ASan needs more address space than that.
# UNSUPPORTED: sanitized
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
import json
import resource
import struct
import subprocess
from pathlib import Path

GIGABYTES_2 = 2 << 30


def profctl(*words, status=0):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20))
    result = subprocess.run(["profctl", *words], preexec_fn=limit, capture_output=True, text=True)
    assert result.returncode == status, result
    return result


def facts(name):
    return json.loads(profctl("inspect", "--json", name).stdout)["files"][0]


def write(name, start, hole, end):
    with open(name, "wb") as file:
        file.write(start)
        file.seek(hole, 1)
        file.write(end)


count = GIGABYTES_2 // 8
header = struct.pack("<11Q", 0xff6c70726f667281, 8, 0, 1, 0, count, 0, 3, 0, 0, 1)
record = struct.pack("<5QI4x", 1, 2, 0, 0, 0, count)
write("large.profraw", header + record, GIGABYTES_2 - 8, struct.pack("<Q", 7) + b"\1\0f\0\0\0\0\0")
assert facts("large.profraw")["largest_count"] == 7

start = b"adcg*22B" + struct.pack("<13I", 1, 0, 0xa1000000, 8, 1, 9, 0x01000000, 12, 1, 2, 3,
                                  0x01a10000, GIGABYTES_2 - 8)
write("large.gcda", start, GIGABYTES_2 - 16, struct.pack("<QI", 9, 0))
assert facts("large.gcda")["largest_count"] == 9
assert json.loads(profctl("check", "--json", ".").stdout)["total"]["clean"] == 2

# An object whose one section of constants ends with a text of libgcov's.
text, names = b"profiling:%s:Cannot open\n", b"\0.rodata\0.shstrtab\0"
table = 64 + GIGABYTES_2 + len(names)
header = b"\x7fELF\2\1\1" + bytes(9) + struct.pack("<HHIQQQIHHHHHH", 1, 62, 1, 0, 0, table, 0, 64,
                                                   0, 0, 64, 3, 2)
sections = bytes(64) + struct.pack("<IIQQQQIIQQ", 1, 1, 2, 0, 64, GIGABYTES_2, 0, 0, 1, 0)
sections += struct.pack("<IIQQQQIIQQ", 9, 3, 0, 0, 64 + GIGABYTES_2, len(names), 0, 0, 1, 0)
write("large.o", header, GIGABYTES_2 - len(text), text + names + sections)
assert facts("large.o")["runtime"] == "libgcov"

write("large.gcda", start, 65 << 30, b"\0")
assert "limit of 64 GiB" in profctl("check", "large.gcda", status=3).stderr
for path in Path().glob("large.*"):
    path.unlink()
