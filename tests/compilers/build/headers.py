# A changed header is instrumented in each unit that emits its code, and in no other.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc %cxx
import sys

from project import Project, contents, instrumented, same

project = Project({
    "computed.c": '#define NAME "shape.h"\n#include NAME\n'
                  'int computed(void) { return twice(1); }\n',
    "unity.c": '#include "unity.h"\n',
    "unity.h": '#include "area.c"\n',
    "forced.c": "int forced(void) { return twice(1); }\n",
    "disabled.c": '#if 0\n#include "shape.h"\n#endif\nint disabled;\n',
    "lib/odd.c": '  /* a */ # /* b */ include \\\n <shape.h>\nint odd(void) { return twice(1); }\n',
    "sum.hpp": "template <class T> T sum(T a, T b) {\n    return a + b;\n}\n",
    "first.cpp": '#include "sum.hpp"\nint first() { return sum(1, 2); }\n',
    "second.cpp": '#include "sum.hpp"\nint main() { return sum(1, -1); }\n',
})
project.edit("shape.h", "n * 2", "n + n")
project.run("make")
plain = contents()
same(project.cover("make check"), {"shape.h:4": True})
same(instrumented(), {"volume.o", "main"})
for name in ["area.o", "main.o", "other.o"]:
    assert contents()[name] == plain[name], name
same(project.remade(lambda: project.cover("make check")), set())

for depfile in ["", "-MD", "-MMD"]:
    project.build(f"rm -f *.o main; $CC {depfile} -c computed.c disabled.c &&"
                  f"$CC {depfile} -include shape.h -c forced.c &&"
                  f"$CC {depfile} -isystem . -c lib/odd.c")
    same(instrumented(), {"computed.o", "forced.o", "odd.o"})
    same(project.steps()["disabled.o"]["files"], [])

# A source that is included, here by way of a header.
project.run("git checkout -q shape.h")
project.change_area()
for depfile in ["", "-MD"]:
    project.build(f"rm -f *.o; $CC {depfile} -c unity.c main.c")
    same(instrumented(), {"unity.o"})

project.run("git checkout -q area.c")
project.edit("sum.hpp", "a + b", "b + a")
for objects in ["first.o second.o", "second.o first.o"]:
    cxx = sys.argv[3]
    same(project.cover(f"{cxx} -c first.cpp second.cpp && {cxx} {objects} && ./a.out"),
         {"sum.hpp:2": True})
