# --diff against what git, diff, patch and editors really write.
# RUN: rm -rf %t && %python %s %t
import random
import re
import sys

from checkout import Checkout, expect, numbered, run_cases

EXPECTED = ["new file.c:1-2", "src/a.c:3,15-16", "src/renamed.c:10"]


def make_change(tree):
    tree.write("src/a.c", numbered(12) + "\n" + numbered(4, "more") + "\n\n")
    for name in "moved", "gone", "text":
        tree.write(f"src/{name}.{'md' if name == 'text' else 'c'}", numbered(20, name))
    tree.write("logo.png", b"\0one")
    tree.commit()
    tree.sh("git mv src/moved.c src/renamed.c; git rm -q src/gone.c")
    tree.edit("src/renamed.c", "_10;", "_ten;")
    tree.edit("src/text.md", "_10;", "_ten;")
    tree.edit("src/a.c", "_3;", "_three;")
    tree.edit("src/a.c", "int more_2;", "++ looks_like_a_header;\n-- and_this;")
    tree.write("new file.c", "int x;\nint no_final_newline;")
    tree.write("logo.png", b"\0two")
    tree.commit()


def test_forms_of_git(tree):
    make_change(tree)
    for command in ("diff HEAD~", "diff -U0 HEAD~", "diff -W HEAD~", "diff --no-prefix HEAD~",
                    "diff --binary -D HEAD~", "diff --color=always HEAD~", "show --stat -p",
                    "-c diff.mnemonicPrefix=true diff HEAD~", "format-patch -1 --stdout",
                    "-c diff.suppressBlankEmpty=true diff HEAD~",
                    "diff --src-prefix=old/ --dst-prefix=new/ HEAD~"):
        print(command)
        diff = tree.git(*command.split())
        expect(tree.rules(diff=diff), EXPECTED)
        expect(tree.rules(diff=diff, cwd="src"), EXPECTED)
    expect(tree.rules(diff=tree.git("-C", "src", "diff", "--relative", "HEAD~"), cwd="src"),
           EXPECTED[1:])
    empty = tree.run(diff=b"\n")
    expect((empty.returncode, empty.stdout), (0, b"default:skip\n"))
    assert b"standard input changes no file" in empty.stderr


def test_as_people_save_them(tree):
    make_change(tree)
    clean = tree.git("diff", "HEAD~", "--", "*.c", ":!src/m*", ":!src/r*", ":!src/g*")
    for saved in (clean.replace(b"\n", b"\r\n"), clean.replace(b"\n", b"\r"),
                  b"\xef\xbb\xbf" + clean,
                  clean.replace(b"\n", b"  \n"), re.sub(rb"[ \t]+\n", b"\n", clean), clean[:-1],
                  clean.rstrip(), clean + b"\n\n", b"\n" + clean, clean.decode().encode("utf-16")):
        tree.write("change.diff", saved)
        expect(tree.rules("--diff", "change.diff"), EXPECTED[:2])
    tree.write("src/a.c", b"\xef\xbb\xbf" + tree.read("src/a.c").replace(b"\n", b"\r\n"))
    expect(tree.rules(diff=clean), EXPECTED[:2])


def test_forms_of_diff(tree):
    plain = Checkout(tree.path + "-plain", git=False)
    for side in "old", "new":
        plain.write(f"{side}/src/a b.c", numbered(9))
    plain.edit("new/src/a b.c", "_5;", "_five;")
    plain.write("new/added.c", "int x;\n")
    plain.write("old/removed.c", "int y;\n")
    diff = plain.sh("diff -ruN old new || true")
    expect(plain.rules(diff=diff, cwd="new"), ["added.c:1", "src/a b.c:5"])
    expect(plain.rules(diff=diff.expandtabs(), cwd="new"), ["added.c:1", "src/a b.c:5"])
    expect(plain.rules(diff=diff), ["new/added.c:1", "new/src/a b.c:5"])
    expect(plain.rules("--diff", "-", "--root", "new", diff=diff), ["added.c:1", "src/a b.c:5"])
    expect(plain.rules(diff=plain.sh("git diff --no-index old new || true"), cwd="new"),
           ["added.c:1", "src/a b.c:5"])
    for command in ("cp ../old/src/*.c 'src/a b.c.orig'; diff -u src/*.orig src/*.c",
                    'diff -u "$PWD"/../old/src/*.c "$PWD"/src/*.c'):
        expect(plain.rules(diff=plain.sh(f"cd new; {command} || true"), cwd="new"), ["src/a b.c:5"])
    warned = plain.run(diff=plain.sh("diff -ru old new || true"), cwd="new")
    assert b"no text for new/added.c" in warned.stderr, warned


def test_copies_and_sources_called_binary(tree):
    tree.write(".gitattributes", "opaque.c -diff\n")
    tree.write("a.c", numbered(20))
    tree.write("opaque.c", numbered(3))
    tree.commit()
    tree.write("copy.c", numbered(21))
    tree.write("opaque.c", numbered(4))
    tree.commit()
    expect(tree.rules(diff=tree.git("show", "-C", "-C")), ["copy.c:1-21", "opaque.c:1-4"])


def test_offset_and_fuzz(tree):
    make_change(tree)
    diff = tree.git("diff", "HEAD~")
    tree.edit("src/renamed.c", "int moved_1;\n", "int a;\nint b;\nint moved_1;\n")
    tree.edit("src/renamed.c", "_7;", "_seven;")
    tree.edit("src/a.c", "int line_8;\n", "")
    expect(tree.rules(diff=diff), ["new file.c:1-2", "src/a.c:3,14-15", "src/renamed.c:12"])


def test_what_does_not_fit(tree):
    make_change(tree)
    diff = tree.git("diff", "HEAD~", "--", "src/a.c")
    tree.edit("src/a.c", "_three;", "_drei;")
    tree.refuses("standard input:5: the hunk does not fit src/a.c near line 1.*changed since",
                 diff=diff)
    tree.git("checkout", "-q", "HEAD~", "src/a.c")
    tree.refuses(":5: the hunk does not fit src/a.c.*apply the diff first", diff=diff)
    tree.git("checkout", "-q", "HEAD", "src/a.c")
    other = diff.replace(b"src/a.c", b"src/b.c")
    tree.refuses(":1: the diff changes src/b.c, which is not a file in ", diff=other + diff)


def test_malformed(tree):
    tree.write("a.c", "one\ntwo\nthree\n")
    head = "--- a/a.c\n+++ b/a.c\n"
    for text, message in [
        ("\nhello\n", ":2: this is not a unified diff"),
        ("1c1\n< a\n---\n> b\n", ":1: this is not a unified diff"),
        ("*** a.c\n--- a.c\n***************\n", ":1: this is a context diff"),
        ("diff --cc a.c\n", ":1: this is the combined diff of a merge"),
        ("@@ -1 +1 @@\n-a\n+one\n", ":1: no '---' and '[+]{3}' lines"),
        ("diff --git a/a.c b/a.c\n", ":1: the change to this file is cut short"),
        ("diff --git a/a.c b/a.c\nindex 1..2 100644\n", ":1: the change to this file is cut"),
        (head, ":2: a hunk must follow"),
        ('--- a/a.c\n+++ "b/a.c\n', ":2: the quoted file name is damaged"),
        (head + "@@ -1,x +1 @@\n", ":3: the hunk header is not"),
        (head + "@@ -1 +0,1 @@\n", ":3: the hunk header is not"),
        (head + "@@ -1 +99999999999999999999 @@\n", ":3: the hunk header is not"),
        (head + "@@ -1,2 +1,3 @@\n one\n", ":3: the hunk has fewer lines"),
        (head + "@@ -1,2 +1,3 @@\n one\n+two\n", ":3: the hunk has fewer lines"),
        (head + "@@ -1,1 +1,2 @@\n one\n+two\n+three\n", ":6: the hunk has more lines"),
        (head + "@@ -1,2 +1,1 @@\n one\n+two\n", ":5: this line does not agree"),
    ]:
        tree.write("bad.diff", text)
        tree.refuses("^profctl: bad.diff" + message, "--diff", "bad.diff")
    tree.refuses("cannot read missing.diff: No such file", "--diff", "missing.diff")
    tree.sh("truncate -s 257M huge.diff")
    tree.refuses("huge.diff is larger than the limit of 256 MiB", "--diff", "huge.diff")
    tree.sh("rm huge.diff")


def lines_of(rules):
    found = set()
    for rule in rules:
        name, ranges = rule.split(":")
        for part in ranges.split(","):
            first, _, last = part.partition("-")
            found.update((name, n) for n in range(int(first), int(last or first) + 1))
    return found


def mutate(files, chance, step):
    for _ in range(chance.randint(1, 3)):
        name = chance.choice(sorted(files))
        start = chance.randint(0, len(files[name]))
        added = [f"int new_{step}_{chance.getrandbits(32)};" for _ in range(chance.randint(0, 3))]
        files[name][start:start + chance.randint(0, 2)] = added
    name, event = chance.choice(sorted(files)), chance.random()
    if event < 0.2:
        files[f"moved{step}.c"] = files.pop(name)
    elif event < 0.3 and len(files) > 1:
        del files[name]
    elif event < 0.45:
        files[f"made{step}.c"] = numbered(20, f"new_{step}").splitlines()


def test_series_in_any_order(tree):
    """Every line is unique, so the text of a line says whether the series added it."""
    for seed in range(12):
        chance = random.Random(seed)
        files = {f"{word}.c": numbered(40, word).splitlines() for word in ("a", "b", "c")}
        patches = []
        for step in range(9):
            tree.sh("rm -f *.c")
            for name, lines in files.items():
                tree.write(name, "".join(line + "\n" for line in lines))
            tree.git("add", "-A")
            patches.append(tree.git("diff", "--cached", "-M"))
            tree.git("commit", "-qm", "Step", "--allow-empty")
            expected = {(name, number) for name, lines in files.items()
                        for number, line in enumerate(lines, 1) if "new_" in line}
            mutate(files, chance, step)
        series = [b"Description: a fix\n" + patch for patch in patches[1:]]
        for order in series, series[::-1], chance.sample(series, len(series)):
            print(seed, [series.index(patch) for patch in order])
            expect(lines_of(tree.rules(diff=b"".join(order))), expected)


run_cases(globals(), sys.argv[1])
