// Which recipes count as compiles in a tree that is already built.
#include "check.h"
#include "cli/warm/rules.h"

int main(void) {
    CHECK(command_compiles("cc a.c -o a && ./a && touch $@"));
    CHECK(command_compiles("\t@echo '  CC' $@;-X=1 ccache /usr/bin/g++-12 \\\n -c $<"));
    CHECK(command_compiles("/bin/bash ./libtool --tag=CC --mode=compile gcc -c a.c"));
    CHECK(command_compiles("cc -E a.c | ./filter > b.c\n\tif ${CC} b.c; then :; fi"));
    CHECK(!command_compiles("gcc \\\n -MM a.c > $@") && !command_compiles("cc -fsyntax-only a.c"));
    CHECK(!command_compiles("echo gcc a.c") && !command_compiles("clang-tidy a.c -- -x c++"));
    CHECK(!command_compiles("./test-cc a.c > $@") && !command_compiles(""));
    CHECK(command_builds("cd lib && make all") && !command_builds("echo make it; cc a.c"));
    return 0;
}
