"""Writes a random program of several units and a header, and says where each function is."""
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Function:
    name: str
    file: str
    lines: range


class Writer:
    def __init__(self, generator: random.Random, cxx: bool) -> None:
        self.random = generator
        self.cxx = cxx
        self.files: dict[str, list[str]] = {}
        self.functions: list[Function] = []
        self.callable: list[str] = []

    def condition(self) -> str:
        def test() -> str:
            return f"x % {self.random.randint(2, 9)} == {self.random.randint(0, 3)}"
        return self.random.choice([test(), f"{test()} && {test()}", f"{test()} || {test()}"])

    def simple_statement(self) -> list[str]:
        number = self.random.randint(1, 99)
        choices = [[f"x = x * {number} + 7;"], [f"x ^= x >> {number % 5 + 1};"],
                   [f"x += {self.condition()} ? {number}", "    : 3;"],
                   [f"if ({self.condition()})", f"    return x + {number};"]]
        if self.callable:
            choices += 2 * [[f"x += {self.random.choice(self.callable)}(x);"]]
        return self.random.choice(choices)

    def statement(self, depth: int) -> list[str]:
        def block() -> list[str]:
            return self.block(depth + 1)

        kinds = ["if", "else", "for", "do", "switch", *(["try", "lambda"] if self.cxx else [])]
        kind = self.random.choice(kinds) if depth < 2 and self.random.random() < 0.5 else ""
        if kind == "if":
            return [f"if ({self.condition()}) {{", *block(), "}"]
        if kind == "else":
            return [f"if ({self.condition()}) {{", *block(), "} else {", *block(), "}"]
        if kind == "for":
            return ["for (unsigned i = 0; i < x % 3; i++) {", f"    if ({self.condition()})",
                    self.random.choice(["        continue;", "        break;"]), *block(), "}"]
        if kind == "do":
            return ["do {", *block(), "} while (0);"]
        if kind == "switch":
            return ["switch (x % 5) {", "case 0:", *block(), "    break;", "case 1:", *block(),
                    "case 7:", *block(), "    break;", "default:", *block(), "}"]
        if kind == "try":
            return ["try {", f"    if ({self.condition()})", "        throw x;", *block(),
                    "} catch (unsigned caught) {", "    x += caught;", "}"]
        if kind == "lambda":
            return ["x += [](unsigned x) -> unsigned {", *block(), "    return x;", "}(x);"]
        return self.simple_statement()

    def block(self, depth: int) -> list[str]:
        return ["    " + line for _ in range(self.random.randint(1, 4 - depth))
                for line in self.statement(depth)]

    def function(self, file: str, prefix: str, kind: str = "unsigned") -> str:
        name = f"f{len(self.functions):02}"
        body = [f"{prefix}unsigned {name}({kind} x) {{", *self.block(0), "    return x;", "}"]
        text = self.files[file]
        self.functions.append(Function(name, file, range(len(text) + 1, len(text) + len(body) + 1)))
        text += [*body, ""]
        return name


def write(tree: Path, generator: random.Random, cxx: bool) -> list[Function]:
    writer = Writer(generator, cxx)
    suffix = ".cpp" if cxx else ".c"
    writer.files["shared.h"] = []
    forms = [("static inline ", "unsigned"),
             ("__attribute__((always_inline)) static inline ", "unsigned")]
    if cxx:
        forms += [("inline ", "unsigned"), ("template <class T> ", "T")]
    shared = [writer.function("shared.h", *form) for form in forms]

    entries = []
    for unit in "one", "two", "three":
        file = unit + suffix
        writer.files[file] = ['#include "shared.h"', ""]
        writer.callable = list(shared)
        for prefix in "static ", "", "static ", "":
            writer.callable.append(writer.function(file, prefix))
        entries.append(writer.callable[-1])
        # Every function is used, so that each compiler emits it.
        uses = " + ".join(f"{name}(x)" for name in writer.callable)
        writer.files[file].append(f"unsigned all_of_{unit}(unsigned x) {{ return {uses}; }}")
        entries.append(f"all_of_{unit}")

    called = generator.sample(entries, len(entries) - 1)
    writer.files["main" + suffix] = [
        *(f"unsigned {name}(unsigned x);" for name in entries), "volatile unsigned sink;",
        "int main(void) {", "    for (unsigned i = 0; i < 6; i++) {",
        *(f"        sink = {name}(sink + i);" for name in called), "    }", "}"]
    tree.mkdir(parents=True)
    for file, lines in writer.files.items():
        (tree / file).write_text("\n".join(lines) + "\n")
    return writer.functions
