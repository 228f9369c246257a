# The summary names what got no profile, even where the build hides its compilers' messages.
# RUN: env PYTHONPATH=%S/Inputs:%project/tests/tools %python %s %t %cc
from training import IS_CLANG, edit, enter, pgo, says, use

# As libtool does, this compiles a source a second time, for a library that nothing loads.
BUILD = "make > /dev/null 2>&1 && $CC -O2 -fPIC -c digest.c -o copy.o 2> /dev/null"

enter("tree", "codec")
says(pgo(BUILD, "./codec 100"),
     r"with the profile: 4 outputs\n\Z" if IS_CLANG else
     r"with the profile: 3 outputs\nCompiled without it: 1\n  copy.o\n\Z")
edit("digest.c", "== 255", "== 254")
says(use(BUILD, "--allow-stale"),
     r"with the profile: 2 outputs\nCompiled without it: 2\n  copy.o\n  digest.o\n\Z")
