# --skip-unchanged: which lines of a change count. Nothing is built, since that does not matter.
# In each new text, a line that must count ends with "// new". Any other must not.
# RUN: rm -rf %t && %python %s %t
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import random_program
from checkout import expect, run_cases

PARSE = """\
int parse(const char *text, int limit) {
    int total = 0;
    if (!text)
        return 0;
    while (*text && total < limit) {
        total += weight_of(*text++, limit);
        if (total > 100)
            break;
    }
    report("parsed a text of this weight", total,
           limit);
    return 0;
}
"""
SCALE = """\
int scale(int n) {
    if (n > 9)
        return 0;
    return n * 3;
}
"""
LONG = "".join(f"int filler_{n}(void) {{\n    return {n + 20};\n}}\n" for n in range(9))


def report(tree, *options):
    result = subprocess.run(["profctl", "cover", *options, "--json", "-", "--", "true"],
                            cwd=tree.path, capture_output=True)
    assert result.returncode in (0, 3), result.stderr
    return json.loads(result.stdout)


def lines_in(verdict, wanted):
    return {(file["path"], line["line"]) for file in verdict["files"] for line in file["lines"]
            if line["state"] == wanted}


def check(tree, before, after):
    """Returns the report. A file that is None is deleted."""
    tree.sh("rm -f *.c *.cpp *.h; echo '*.diff' > .gitignore")
    for name, text in before.items():
        tree.write(name, text)
    tree.commit()
    for name, text in after.items():
        tree.write(name, text) if text is not None else tree.git("rm", "-q", name)
    expected = {(name, number) for name, text in after.items() if text
                for number, line in enumerate(text.split("\n"), 1) if "// new" in line}
    tree.sh("git add -A; git diff -M HEAD > change.diff")
    for selection in (["--diff", "change.diff"], ["--base", "HEAD"]):
        verdict = report(tree, *selection, "--skip-unchanged")
        expect(lines_in(verdict, "never_compiled"), expected)
        expect(verdict["status"], 3 if expected else 0)
    return verdict


def indented(text):
    return re.sub(r"(?m)^ ", "\t ", text)


def new(text):
    return re.sub(r"(?m)^(.*[^\s{}].*)$", r"\1 // new", text)


def test_moved_function(tree):
    verdict = check(tree, {"a.c": PARSE + LONG}, {"a.c": LONG + PARSE})
    expect(len(lines_in(verdict, "unchanged")), 11)
    expect([(w["kind"], w["lines"], w["reason"]) for w in verdict["waivers"]],
           [("unchanged", 11, "moved from a.c:1")])
    plain = report(tree, "--base", "HEAD")
    expect((plain["unchanged_misses"], lines_in(plain, "unchanged")), (11, set()))


def test_moved_between_files(tree):
    check(tree, {"a.c": PARSE + SCALE + LONG}, {"a.c": LONG, "b.c": SCALE, "c.c": PARSE})
    check(tree, {"a.c": SCALE, "b.c": LONG}, {"a.c": None, "b.c": LONG + SCALE})
    check(tree, {"a.c": LONG + SCALE}, {"a.c": None, "b.c": LONG + indented(SCALE)})
    check(tree, {"a.c": "static " + SCALE + LONG},
          {"a.c": LONG, "b.c": SCALE.replace("{\n", "{ // new\n", 1)})


def test_layout_and_comments(tree):
    wrapped = (PARSE.replace("text, int", "text,\n    int").replace(" && ", " &&\n    ")
               .replace("total,\n           ", "total, ").replace("a text", 'a "\n    "text')
               .replace("    break;", "    /* enough */ break; // really").replace(") {", ")\n{"))
    check(tree, {"a.c": PARSE}, {"a.c": indented(wrapped)})
    check(tree, {"a.c": "\ufeff" + PARSE.replace("\n", "\r\n")},
          {"a.c": indented(PARSE).replace("\n", " \r\n")})
    macro = "#define CHECK(x) do { \\\n    if (!(x)) \\\n        fail(); \\\n} while (0)\n"
    check(tree, {"a.h": macro}, {"a.h": macro.replace(" \\", "      \\")})


def test_diff_that_pairs_the_wrong_lines(tree):
    def function(depth):
        step = "r = step(r, %d);", "if (r < 0)", "    return -1;", "if (r) {"
        body = "".join("    " * (depth + n) + line.replace("%d", str(n)) + "\n"
                       for n in range(3) for line in step)
        return f"int f(int r) {{\n{body}}}}}}}\nreturn 0;\n}}\n"

    check(tree, {"a.c": function(2)}, {"a.c": function(1)})


def test_edits_in_moved_code(tree):
    for old, edited in [("total > 100)", "total >= 100) // new"),
                        ("        return 0;", "        return 1; // new"),
                        ("(*text++, limit);", "(*text++); // new"),
                        ("weight\", total,", "size\", total, // new"),
                        ("           limit);", "           limit + 1); // new"),
                        ("    report(", "    total--; // new\n    report("),
                        ("if (total > 100)", "else if (total > 100) // new")]:
        text = PARSE.replace(old, edited)
        check(tree, {"a.c": PARSE + LONG}, {"a.c": LONG, "b.c": indented(text)})


def test_lines_between_two_edits(tree):
    call = "    ASSERT(0 == send(a,\n              b + 1,\n              c));\n"
    edited = "    OK(send(a, // new\n        b + 1,\n        c, 2)); // new\n"
    check(tree, {"a.c": "void f(void) {\n" + call * 2 + "}\n"},
          {"a.c": "void f(void) {\n" + edited * 2 + "}\n"})


def test_blanks_and_braces_that_matter(tree):
    before = 'int f(int a, int b) {\n    puts("a b");\n    if (a)\n        a--;\n        b++;\n' \
             "    return a - -b;\n}\n"
    after = 'int f(int a, int b) {\n    puts("a  b"); // new\n    if (a) { // new\n        a--;\n' \
            "        b++;\n    }\n    return a-- - b; // new\n}\n"
    check(tree, {"a.c": before}, {"a.c": after})


def test_other_guard(tree):
    def function(*lines):
        return "void f(int k) {\n" + "".join(f"    {line}\n" for line in lines) + "}\n"

    arms = ["if (k > 9) {", "    wipe(k, 100);", "} else {", "    audit(k, 1);", "}"]
    for before, after in [
            (arms, [arms[0], "\taudit(k, 1); // new", arms[2], "\twipe(k, 100); // new", "}"]),
            (arms, [arms[0], arms[1], "}", "audit(k, 1); // new"]),
            ([*arms, "done(k);"], [*arms[:-1], "    done(k); // new", "}"]),
            (["#if 0", "done(k);", "#endif", "k++;"],
             ["#if 0", "#endif", "\tdone(k); // new", "k++;"]),
            (["if (k)", "    done(k);"], ["if (k) {", "    done(k);", "}"]),
            (["if (k) {", "    return;", "} else {", "    done(k);", "}"],
             ["if (k)", "    return;", "done(k);"])]:
        check(tree, {"a.c": function(*before)}, {"a.c": function(*after)})


def test_uncommented_code_is_new(tree):
    check(tree, {"a.c": "/*\n" + SCALE + "*/\n" + LONG}, {"a.c": LONG + new(SCALE)})


def test_copies_are_new(tree):
    check(tree, {"a.c": PARSE + LONG}, {"b.c": new(PARSE), "a.c": PARSE})
    check(tree, {"a.c": PARSE + LONG}, {"a.c": indented(PARSE) + LONG, "b.c": new(PARSE)})
    check(tree, {"a.c": PARSE + LONG}, {"a.c": LONG, "b.c": PARSE, "c.c": new(PARSE)})
    renamed = PARSE.replace("parse(", "old(").replace("{\n", "{ // new\n", 1)
    copy = new(PARSE).replace(" // new", "", 1)  # its heading did move
    check(tree, {"a.c": PARSE + LONG}, {"a.c": renamed + LONG + copy})


def test_what_only_looks_alike(tree):
    other = "int fresh(char *p) {\n    if (!p)\n        return 0;\n    free(p);\n    return 0;\n}\n"
    gone = other.replace("fresh", "gone").replace("free", "use")
    check(tree, {"a.c": gone + PARSE + LONG}, {"a.c": LONG + new(other)})
    program = "int main(void) {\n    %s;\n    return 0;\n}\n"
    check(tree, {"a.c": program % "run_all(1, 2)" + LONG},
          {"a.c": LONG, "b.c": new(program % "check()")})


def test_extracted_and_wrapped(tree):
    start, end = PARSE.index("    while"), PARSE.index("    report")
    helper = "static int sum(const char *text, int total, int limit) { // new\n" + \
        PARSE[start:end] + "    return total; // new\n}\n"
    caller = PARSE[:start] + "    total = sum(text, total, limit); // new\n" + PARSE[end:]
    check(tree, {"a.c": LONG + PARSE}, {"a.c": helper + LONG + caller})
    guarded = PARSE[:start] + "    if (limit) { // new\n" + indented(PARSE[start:end]) + "    }\n"
    check(tree, {"a.c": PARSE}, {"a.c": guarded + PARSE[end:]})


def test_drawn_refactorings(tree):
    """Functions are shuffled among files and indented, and one number in one of them is edited."""
    for seed in range(4):
        generator = random.Random(seed)
        scratch = Path(f"{tree.path}-{seed}")
        functions = random_program.write(scratch, generator, False)
        texts = ["".join((scratch / f.file).read_text().splitlines(True)[n - 1] for n in f.lines)
                 for f in functions]
        before = {"a.c": "".join(texts[::2]), "b.c": "".join(texts[1::2])}
        generator.shuffle(texts)
        lines = indented("".join(texts)).split("\n")
        edited = generator.choice([n for n, line in enumerate(lines) if "+ 7" in line])
        lines[edited] = lines[edited].replace("+ 7", "+ 777") + " // new"
        check(tree, before, {"a.c": None, "b.c": "\n".join(lines)})


run_cases(globals(), sys.argv[1])
