# The build's own profile options hide no selected code, and -MJ records the user's own call.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %family %major
import sys
from pathlib import Path

from project import Project, same

family, major = sys.argv[3], int(sys.argv[4])
project = Project({"own.list": "fun:main\n", "options": "-fprofile-exclude-files=area\n"})
project.change_area()
project.edit("area.c", "return 0", "return -1")

if family == "gcc":
    filters = ["-fprofile-exclude-files=area", "--coverage -fprofile-filter-files=main", "@options",
               "-fdisable-ipa-profile"]
else:
    filters = ["-fprofile-list=own.list", "-Xclang -fprofile-list=own.list",
               "-fprofile-instr-generate -fprofile-list=own.list"]
    if major < 19:
        filters += ["-g -mllvm -debug-info-correlate"]
    if major >= 16:
        filters += ["-fprofile-function-groups=99 -fprofile-selected-function-group=1"]
    if major >= 19:
        filters += ["-g -mllvm -profile-correlate=binary",
                    "-g -fprofile-instr-generate -mllvm --profile-correlate -mllvm debug-info",
                    "-g -Xclang -mllvm -Xclang -profile-correlate=binary"]
for options in filters:
    project.run("rm -f *.o *.gcda")
    lines = project.cover(f"$CC {options} -c area.c main.c volume.c && "
                          f"$CC {options} *.o && ./a.out")
    assert lines == {"area.c:4": False, "area.c:5": True}, (options, lines)

for options in [option for option in filters if "correlate" in option or option == "@options"]:
    project.run("rm -r .profctl *.o && $CC $(profctl flags --cc $CC --base HEAD --compile) "
                f"{options} -c area.c main.c volume.c && "
                "$CC *.o $(profctl flags --cc $CC --link) && ./a.out")
    same(project.report(), {"area.c:4": False, "area.c:5": True})

for call in ["-c area.c -o x.o", "-c other.c", "-c area.c main.c volume.c",
             "area.c main.c volume.c", "other.c -o other"] if family == "clang" else []:
    project.run(f"rm -f entry.json && $CC -MJ entry.json {call}")
    expected = Path("entry.json").read_text()
    project.build(f"rm entry.json && $CC -MJ entry.json {call}")
    if "-c" in call:
        same(Path("entry.json").read_text(), expected)
    else:  # the objects have temporary names
        same(*([word for word in text.split() if not word.endswith('.o",')]
               for text in (Path("entry.json").read_text(), expected)))
