# shellcheck shell=bash
# Sourced by tests that are run as: bash TEST CC DIR. Leaves them in an empty DIR.
set -euo pipefail
cc=$1
inputs=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
rm -rf "$2" && mkdir -p "$2" && cd "$2"
cp "$inputs"/*.c .
ulimit -c 0
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# use CC [OPTION...]: chooses the compiler and profctl's options for `compile` and `link`.
use() {
    cc=$1
    shift
    [[ $* == *--list* ]] || set -- --all "$@"
    local words
    words=$(profctl flags --cc "$cc" "$@" --compile)
    eval "compile_flags=($words)"
    words=$(profctl flags --cc "$cc" "$@" --link)
    eval "link_flags=($words)"
}
declare -a compile_flags link_flags
use "$cc"

is_clang() { [[ $cc == *clang* ]]; }
if is_clang; then profdata=$($cc -print-prog-name=llvm-profdata); fi
gcov_tool() { echo "${cc%gcc*}gcov${cc##*gcc}"; }
compile() { $cc -I"$inputs/../../../../runtime/include" "${compile_flags[@]}" -c "$@"; }
link() { $cc "$@" "${link_flags[@]}"; }

# expect VALUE COMMAND...: the command must print VALUE.
expect() {
    local actual
    actual=$("${@:2}")
    [ "$actual" = "$1" ] && return
    echo "line ${BASH_LINENO[0]}: expected '$1' but got '$actual' from: ${*:2}" >&2
    exit 1
}

# calls FILE...: how often work() ran, according to stock tools. They must not complain.
calls() {
    if is_clang; then
        "$profdata" merge --text -o - "$@" 2>&1 |
            awk '/^(warning|error)/ { print } $0 == "work" { at = NR + 6 } NR == at { n += $0 }
                 END { print n + 0 }'
    else
        "$(gcov_tool)" -tb "$@" 2>&1 |
            awk '/^function work / { n += $4 } /:(stamp|not a|corrupt|cannot|profile)/ { print }
                 END { print n + 0 }'
    fi
}

# The same for the files that a clean exit leaves outside `profctl run`.
ordinary_calls() { if is_clang; then calls default.profraw; else calls work.gcda; fi; }

# The same for all slots.
collected_calls() {
    rm -f work.gcda
    profctl collect >/dev/null
    if is_clang; then calls .profctl/collected/*.profraw; else calls work.gcda; fi
}

forget() { rm -rf .profctl/live .profctl/collected .profctl/losses ./*.gcda ./*.profraw; }
slots() { find .profctl/live -name '*.slot' -o -name '*.journal' | wc -l; }

# killed COMMAND...: it must end by SIGKILL.
killed() { exits 137 "$@" 2>/dev/null; }

# The linkers that can link this compiler's objects here.
linkers() {
    for linker in bfd gold lld mold; do
        if $cc -fuse-ld=$linker empty.c -o /dev/null 2>/dev/null; then echo $linker; fi
    done
}
