# --context-sensitive gives the profile and the code of the same rounds driven by hand.
# RUN: env PYTHONPATH=%project/tests/compilers/pgo/Inputs:%project/tests/tools \
# RUN:   %python %s %t %cc
import re

from training import LTO, code, enter, pgo, run, same, says, stock_pgo


def second_round(profile):
    text = run(f"llvm-profdata show --showcs --all-functions --counts {profile}")
    says(text, r"Functions shown: [1-9]")
    return sorted(re.sub(r"\.llvm\.\d+", "", text).splitlines())


for options in ("", LTO):
    build = f"make CFLAGS='-O2 {options}'"
    enter("rounds", "codec")
    stock_pgo(build, "./codec 3000", "make clean")
    run(f"make clean && {build} && ./codec 3000 && make clean && "
        "llvm-profdata merge -o both.profdata stock.profdata second.profraw",
        PGO="-fprofile-use=stock.profdata -fcs-profile-generate",
        LLVM_PROFILE_FILE="second.profraw")
    run(build, PGO="-fprofile-use=both.profdata")
    expected = second_round("both.profdata"), code("codec")
    enter("rounds", "codec")
    says(pgo(build, "./codec 3000", "--context-sensitive"), "second round")
    same((second_round(".profctl/pgo/profile/*.profdata"), code("codec")), expected)
