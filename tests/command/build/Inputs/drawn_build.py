"""Draws a small project with one graph of rules, and writes it for make, bmake or Ninja.

Each rule appends its target's name to ran.log. The model knows which files each rule compiles, so
it can say what a selection may rebuild without asking profctl or a build tool.
"""
from dataclasses import dataclass, field


@dataclass
class Rule:
    target: str
    inputs: list
    command: str
    compiles: set = field(default_factory=set)  # sources and headers, known to the tool or not
    depfile: bool = False
    restat: bool = False


def function(name, number):
    return f"int {name}(int x) {{\n    return x + {number};\n}}\n"


class DrawnBuild:
    def __init__(self, random, tool):
        self.random, self.tool = random, tool
        self.rules, self.tests, self.tracked_outputs = [], [], []
        self.header_style = random.choice(["depfile", "listed", "unknown"])
        self.files = {"shared.h": "static inline " + function("shared", 1)}
        self.reads = {}
        # Two sources have one name, and one of them has it for a reason that only its rule knows.
        self.units = ["a/part.c", "b/part.c", "solo.c"]
        for index, source in enumerate(self.units):
            self.add_unit(source, f"unit{index}")
        self.objects = {source: self.add_object(source) for source in self.units}
        self.add_generated_source()
        for index in range(3):
            self.add_program(f"prog{index}", index)
        for source in random.sample([*self.units, "prog0.c", "shared.h"], 2):
            self.add_manual(source)

    def add(self, target, inputs, command, sources=(), **options):
        compiles = set().union(*(self.reads[source] for source in sources))
        if self.header_style == "listed" or not options.get("depfile"):
            if self.header_style != "unknown" and "shared.h" in compiles:
                inputs = [*inputs, "shared.h"]
        restat = self.random.random() < 0.25
        self.rules.append(Rule(target, inputs, command, compiles, restat=restat, **options))
        return target

    def add_unit(self, source, name):
        self.files[source], self.reads[source] = function(name, 1), {source}
        if self.random.random() < 0.5 or source == "solo.c":
            self.files[source] += f'#include "shared.h"\nint {name}_shared = sizeof shared(0);\n'
            self.files[source] += f"int {name}_twice(int x) {{ return shared(x); }}\n"
            self.reads[source].add("shared.h")

    def add_object(self, source):
        target = source[:-1] + "o"
        style = self.random.choice(["direct", "direct", "moved", "copied"])
        made = target if style == "direct" else f"{target}.tmp"
        depfile = self.header_style == "depfile"
        options = f"-MMD -MT {target} -MF {target}.d " * depfile
        rest = {"direct": "", "moved": f" && mv {made} {target}",
                "copied": f" && objcopy {made} {target} && rm {made}"}[style]
        return self.add(target, [source], f"$CC -I. {options}-c {source} -o {made}{rest}",
                        [source], depfile=depfile)

    def add_generated_source(self):
        self.reads["made.c"] = {"made.c"}
        if self.random.random() < 0.5:
            self.files["gen.sh"] = "echo 'int made(void) { return 1; }'\n"
            generator, inputs = "sh gen.sh", ["gen.sh"]
        else:
            self.files["gen.c"] = (
                "#include <stdio.h>\nint unit2(int);\n"
                'int main(void) { printf("int made(void) { return %d; }\\n", !!unit2(1)); }\n')
            self.reads["gen.c"] = {"gen.c"}
            generator = "./gen"
            inputs = [self.add("gen", ["gen.c", "solo.o"], "$CC gen.c solo.o -o gen", ["gen.c"])]
        self.tracked_outputs.append(self.add("made.c", inputs, f"{generator} > made.c"))
        self.add_object("made.c")

    def add_program(self, name, unit):
        main, source = f"{name}.c", self.units[unit]
        twice = f"unit{unit}_twice(1) != 2 || " * ("shared.h" in self.reads[source])
        self.files[main] = (f"int unit{unit}(int), unit{unit}_twice(int), made(void);\n"
                            f"int main(void) {{\n    return {twice}unit{unit}(made()) != 2;\n}}\n")
        self.reads[main] = {main}
        style = self.random.choice(["objects", "archive", "sources", "inner objects"])
        before, sources, inputs = "", [], ["made.o"]
        if style in ("objects", "archive"):
            code = self.objects[source]
            if style == "archive":
                code = self.add(f"lib{unit}.a", [code], f"ar rc lib{unit}.a {code}")
            words = [self.add_object(main), code]
            inputs += words
        else:
            words = sources = [main, source]
            inputs += sources
        if style == "inner objects":
            before, words = f"$CC -I. -c {source} -o {name}.tmp.o && ", [main, f"{name}.tmp.o"]
        link = f"{before}$CC -I. {' '.join(words)} made.o -o"
        self.add(name, inputs, self.random.choice([
            f"{link} {name}",
            f"{link} {name} -s",
            f"{link} {name} && strip {name}",
            f"{link} {name}.tmp && strip -o {name} {name}.tmp && rm {name}.tmp",
            f"{link} {name}.tmp && cat {name}.tmp > {name} && chmod +x {name}",
        ]), sources)
        self.add_staging(name)

    def add_staging(self, name):
        copy = f"{name}.staged"
        command = self.random.choice([
            f"cp -u {name} {copy}", f"cp -p {name} {copy}", f"install -C {name} {copy}",
            f"strip -o {copy} {name}", f"if [ ! {copy} -nt {name} ]; then cp {name} {copy}; fi",
        ])
        if self.random.random() < 0.5:
            self.add(copy, [name], command)
        else:
            self.tests.append(command)
        self.tests.append(f"./{copy}")

    def add_manual(self, source):
        """Only its rule's running twice could change it."""
        target = source.replace("/", "-") + ".txt"
        self.tracked_outputs.append(self.add(target, [source], f"cksum {source} >> {target}"))

    def affected(self, selected):
        """The rules that compile selected files, and those that depend on their outputs."""
        found = set()
        for rule in self.rules:
            if rule.compiles & selected or found & set(rule.inputs):
                found.add(rule.target)
        return found

    def build_file(self):
        return self.ninja_file() if self.tool == "ninja" else self.makefile()

    def makefile(self):
        text = f"all: {' '.join(rule.target for rule in reversed(self.rules))}\n"
        if self.tool == "make" and self.random.random() < 0.3:
            text += ".SECONDARY:\n"
        for index, rule in enumerate(self.rules):
            text += (f"INPUTS{index} = {' '.join(rule.inputs)}\n"
                     f"{rule.target}: $(INPUTS{index})\n\t@echo $@ >> ran.log\n")
            text += "".join(f"\t{line}\n" for line in
                            rule.command.replace("$CC", "$(CC)").split(" && "))
            text += f"-include {rule.target}.d\n" * rule.depfile
        return "Makefile", text

    def ninja_file(self):
        text = "rule run\n  command = echo $out >> ran.log && $line\n"
        for rule in self.rules:
            text += (f"build {rule.target}: run {' '.join(rule.inputs)}\n"
                     f"  line = {rule.command.replace('$CC', '$cc')}\n")
            text += f"  depfile = {rule.target}.d\n  deps = gcc\n" * rule.depfile
            text += "  restat = 1\n" * rule.restat
        return "build.ninja", text
