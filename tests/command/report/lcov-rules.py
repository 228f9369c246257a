"""The tracefile obeys the rules by which lcov 2.2 and later refuse one, whatever is selected.

With CURRENT_LCOV set to the bin directory of such an lcov, its lcov and genhtml read each file too.
"""
# RUN: rm -rf %t && %python %s %t '%cxx'
import collections
import json
import os
import subprocess
import sys

from checkout import Checkout, expect

scratch, compiler = sys.argv[1:]
SOURCE = """\
extern "C" void exit(int);
int unused(int n) {                             // entry
    return n > 1 ? 2 : 3;                       // entry
}
#define TWICE(n) abs_of(n) + abs_of(n)          // entry
int abs_of(int n) {
    if (n < 0)
        return -n;                              // missed
    return n;
}
template <class T> T same(T value) { return value; } // entry
int pick(int n) {
    auto never = [](int m) {                    // lambda
        return m + 1;                           // lambda missed
    };
    switch (n) {                                // branch
    case 7:
        return never(n) + same(1L);             // missed
    }
    auto called = [](int m) {
        return m + 2;                           // lambda
    };
    return called(n) + same(n);                 // lambda
}
int leave(int n) {
    exit(0);
}
int main(int count, char **) {
    count += TWICE(count);
    if (pick(count) > 0 &&                      // branch
        count)
        count++;
    if (leave(count))                           // branch
        return 1;                               // missed
}
"""


def records(tracefile, key):
    return [line.split(":", 1)[1].split(",", 1) for line in tracefile.splitlines()
            if line.startswith(key + ":")]


def check_functions(hits, functions):
    """A function reaches up to the next one, and is hit if and only if one of its lines is."""
    starts = sorted(functions)
    for start, end in zip(starts, starts[1:] + [max(hits) + 1]):
        assert start in hits, start
        assert functions[start] == any(hits.get(line) for line in range(start, end)), start


def check_rules(tracefile):
    hits = {int(line): int(count) > 0 for line, count in records(tracefile, "DA")}
    calls = {name: int(count) for count, name in records(tracefile, "FNDA")}
    for with_lambdas in True, False:  # lcov passes over those that it can demangle
        functions = collections.defaultdict(bool)
        for line, name in records(tracefile, "FN"):
            if with_lambdas or "ENKUl" not in name:
                functions[int(line)] |= calls[name] > 0
        check_functions(hits, functions)
    branches = [(int(line), not rest.endswith((",0", ",-")))
                for line, rest in records(tracefile, "BRDA")]
    for line, _ in branches:
        assert hits[line] == ((line, True) in branches), line
    for key, total in dict(FNF=len(calls), FNH=sum(map(bool, calls.values())), BRF=len(branches),
                           BRH=sum(taken for _, taken in branches)).items():
        expect(records(tracefile, key), [[str(total)]])
    return hits, calls


def run_current_lcov(tree, directory):
    branches = ["--branch-coverage"] if b"BRDA" in tree.read("info") else []
    for more in branches, [*branches, "--demangle-cpp"]:
        for tool, *words in ["lcov", "-a", "info", "-o", "sum"], ["genhtml", "info", "-o", "pages"]:
            subprocess.run([f"{directory}/{tool}", "-q", *words, *more], cwd=tree.path, check=True)


for word in "//", "entry", "missed", "lambda", "branch", "":
    tree = Checkout(scratch)
    tree.write("a.cpp", "".join(line for line in SOURCE.splitlines(True) if word not in line))
    tree.commit()
    tree.write("a.cpp", SOURCE)
    for mode in "hit", "probe", "count":
        tree.sh(f"profctl cover --base HEAD --mode {mode} --lcov info --json json -- "
                f"'{compiler} -w a.cpp -o a && ./a'")
        print(word, mode, flush=True)
        hits, calls = check_rules(tree.read("info").decode())
        lines = json.loads(tree.read("json"))["files"][0]["lines"]
        expect(hits, {line["line"]: line["count"] > 0 for line in lines if "count" in line})
        assert calls, "lcov refuses a file with no function"
        if not word:
            expect([calls[name] for name in ("_Z6abs_ofi", "_Z4picki", "main")].count(0), 0)
        if os.environ.get("CURRENT_LCOV"):
            run_current_lcov(tree, os.environ["CURRENT_LCOV"])
