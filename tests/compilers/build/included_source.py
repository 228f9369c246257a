# A source that a header includes is measured. If the header is beside its unit, one compile does.
# RUN: env PYTHONPATH=%S/Inputs %python %s %t %cc
from project import Project, same

TEST = '#pragma message "a compile"\n#include "%s"\nint main(void) { return area(1) != 1; }\n'
project = Project({
    "tests/near.c": TEST % "near.h", "tests/near.h": '#include "../area.c"\n',
    "tests/far.c": TEST % "far.h", "include/far.h": '#include "../area.c"\n',
})
project.change_area()
for name in "far", "near":
    output = project.build(f"$CC -MMD -Iinclude -c tests/{name}.c && "
                           f"$CC {name}.o -o {name}")
    project.run(f"profctl run --fresh -- ./{name}")
    same(project.report(), {"area.c:5": True})
same(output.count("near.c:1:"), 1)
