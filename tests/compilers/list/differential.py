# Random lists select the same functions through the plugin as through clang 19's -fprofile-list.
# The source is C, in one file that has only one name, so no documented difference applies.
# REQUIRES: have-clang-19
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s '%{clang-19}' '%cc' %family %plugin 0 30
import os
import random
import re
import subprocess
import sys

oracle, compiler, family, plugin, first_seed, end_seed = sys.argv[1:]
NAMES = ["foo", "foo1", "foo_bar", "bar", "barbar", "baz2", "Quux", "a", "b", "ab", "skip"]
SOURCES = [os.path.realpath(name) for name in ("one.c", "two-2.c")]
ENVIRONMENT = dict(os.environ, LLVM_DISABLE_SYMBOLIZATION="1", PROFCTL_LIST="list",
                   PROFCTL_ROOT="elsewhere")


def glob_for(chance, byte):
    other = chance.choice("abo_1]-")
    return chance.choice(["?", "*", "**", f"[{byte}{other}]", f"[{other}{byte}]", f"[!{other}]",
                          f"[^{byte}]", "[a-f]", "[0-9_-]", f"{{{byte},{other}}}", "{,*,o}",
                          f"{{[{byte},],\\}}}}", f"\\{byte}"])


def expression_for(chance, byte):
    other = chance.choice("abo_")
    return chance.choice([".", "*", ".*", f"{byte}?", f"{byte}+", f"({byte}|{other}{other})",
                          f"[{other}{byte}]", f"[^{other}]", "[[:alpha:]]+", f"{byte}{{1,2}}",
                          f"{byte}{other}{{0}}", f"\\{other}", f"{byte}|{other}", "\\w"])


def pattern_for(chance, text, replacement):
    pieces = list(text)
    for _ in range(chance.choice([0, 0, 1, 1, 2])):
        place = chance.randrange(max(0, len(text) - 7), len(text))
        pieces[place] = replacement(chance, text[place])
    if chance.random() < 0.3:
        pieces[:chance.randint(0, len(pieces))] = "*"
    if chance.random() < 0.02:
        pieces.append(chance.choice(["[", "[z-a]"]))
    return "".join(pieces)


def rule_for(chance, replacement):
    kind = chance.choice(["fun", "fun", "!fun", "function", "function", "src", "!src", "source",
                          "default", "section"])
    if kind == "section":
        name = chance.choice(["clang", "clang", "llvm", "csllvm", "address"])
        return f"[{pattern_for(chance, name, replacement)}]"
    if kind == "default":
        return "default:" + chance.choice(["allow", "skip", "forbid", "s*", "*o*"])
    subject = chance.choice(NAMES if "fun" in kind else SOURCES)
    takes_action = kind in ("function", "source") or chance.random() < 0.1
    action = chance.choice(["=allow", "=skip", "=forbid"] * 3 + ["", "=", "=other"])
    return f"{kind}:{pattern_for(chance, subject, replacement)}{action if takes_action else ''}"


def list_for(chance):
    version_1 = chance.random() < 0.35
    lines = ["#!special-case-list-v1" if version_1 else "# a comment", "!fun:something_else"]
    lines += [rule_for(chance, expression_for if version_1 else glob_for)
              for _ in range(chance.randint(1, 7))]
    return "\n".join(lines) + "\n"


def instrumented(command, source):
    """The functions that have counters, or None if the list is refused."""
    result = subprocess.run([*command.split(), "-S", "-o-", source], env=ENVIRONMENT, text=True,
                            capture_output=True)
    if result.returncode:
        assert re.search(r"error parsing file 'list'|list:\d+: ", result.stderr), result.stderr
        return None
    return {name for name in NAMES if re.search(rf"(__profc_|__gcov\d\.){name}\b", result.stdout)}


for source in SOURCES:
    with open(source, "w") as file:
        file.writelines(f"int {name}(int x) {{ return x + {len(name)}; }}\n" for name in NAMES)

outcomes = []
for seed in range(int(first_seed), int(end_seed)):
    chance = random.Random(seed)
    text, source = list_for(chance), chance.choice(SOURCES)
    with open("list", "w") as file:
        file.write(text)
    flags = chance.choice(["-fprofile-instr-generate", "-fprofile-generate"])
    expected = instrumented(f"{oracle} {flags} -fno-crash-diagnostics -fprofile-list=list", source)
    if family == "gcc":
        flags = f"{flags.replace('-fprofile-instr-generate', '--coverage')} -fplugin={plugin}"
    else:
        flags += f" -fpass-plugin={plugin}"
    actual = instrumented(f"{compiler} {flags}", source)
    assert actual == expected, f"seed {seed}, {flags}, {source}: {actual} for {expected}\n{text}"
    outcomes.append(None if expected is None else frozenset(expected))
print(len(outcomes), "lists,", outcomes.count(None), "refused,", len(set(outcomes)), "selections")
assert len(set(outcomes)) >= 8
