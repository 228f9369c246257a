# Changes that are easy to overlook make a profile stale too.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
from pathlib import Path

from training import enter, pgo, says, use


def build(flags):
    return f"$CC {flags} -isystem system -c main.c && $CC main.o -o main"


enter("tree")
Path("system").mkdir()
Path("system/limit.h").write_text("#include <value.h>\n")
Path("main.c").write_text("#include <limit.h>\nint main(int n, char **v) { return n > LIMIT; }\n")

# A system header, however the build asks for its own list of headers.
for dependencies in ("", "-MMD", "-Wp,-MMD,main.d", "-Wp,-MD,main.d"):
    Path("system/value.h").write_text("#define LIMIT 1\n")
    pgo(build(dependencies), "./main")
    Path("system/value.h").write_text("#define LIMIT 22\n")
    Path("main.o").unlink()
    says(use(build(dependencies), status=3), "the header system/value.h changed\n")

pgo(build("-O1 -O2"), "./main")
says(use(build("-O2 -O1"), status=3), "in another order\n")
# Fedora gives its macros in this form, which starts as a warning does.
says(use(build("-O1 -O2 -Wp,-DNDEBUG"), status=3), "the flag -Wp,-DNDEBUG was added\n")
