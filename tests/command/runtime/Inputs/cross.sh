# shellcheck shell=bash
# cross.sh CC DIR QEMU_MACHINE [LARGE_PAGE_SIZE]
# shellcheck source=tests/compilers/runtime/Inputs/helpers.sh
. "$(dirname "$0")/../../../compilers/runtime/Inputs/helpers.sh"

compile main.c work.c
link -static main.o work.o -o program
for page in 4096 ${4-}; do
    killed "qemu-$3" -p "$page" ./program 5 kill
    "qemu-$3" -p "$page" ./program 20 fork
    expect 21 ordinary_calls
    expect 26 collected_calls
    profctl report --lcov report.info
    grep -q '^FNDA:26,work$' report.info
    forget
done

# Pages that are larger than the link allowed for: the counts are written at exit.
profctl run -- "qemu-$3" -p 131072 ./program 7
expect 7 collected_calls

# In a static program, an ifunc resolver runs before there is an errno.
forget
use "$cc" --mode pgo
compile -O2 "$inputs"/../../pgo/Inputs/resolvers/*.c
link -static library.o cpu.o main.o -o program
"qemu-$3" ./program
expect 1 slots
