"""A random program: macros, then functions and classes that use the earlier ones, then an entry."""
from dataclasses import dataclass, replace

from . import expressions, statements
from .expressions import Scope
from .macros import Macros
from .tree import TILDE, Code, Piece, Role, code, joined, nothing

TOP_LEVEL = {"function": 6, "template": 3, "class_definition": 3, "catcher": 1, "constant_data": 1,
             "dynamic_global": 1}
# What a run can do without. The others are what the generator falls back on.
KINDS = sorted({*expressions.VALUES, *expressions.CONDITIONS, *statements.SIMPLE,
                *statements.COMPOUND, *statements.IN_BLOCK, *statements.ENDINGS, *TOP_LEVEL,
                "constant_operand", "logical_argument", "statement_argument", "function_try",
                "constant_member"} - {"leaf", "pure_call", "test", "sum_update", "function"})
GLOBALS = "zero", "three", "six"


@dataclass
class Program:
    seed: int
    tree: Code
    slots: int


class Generator(Macros):
    def __init__(self, seed: int, cxx: bool, without: frozenset[str]) -> None:
        super().__init__(seed, cxx, without)
        self.top = Scope(GLOBALS, room=2)

    def entering(self, scope: Scope, returns: str, is_emitted: bool) -> tuple[int, str, str, Scope]:
        """The slot of a new function's heading, its two parameters, and its scope."""
        slot, a, b = self.slot(), self.name("v"), self.name("v")
        return slot, a, b, replace(scope, readable=(*scope.readable, a, b), writable=(a, b),
                                   returns=returns, heading=None if is_emitted else slot)

    def defined(self, slot: int, heading: str, body: Code) -> Code:
        return code(f"$ ~{{`R({slot});`\n$\n}}", [Piece(Role.STATEMENT, slot, code(heading))], body)

    def function(self, scope: Scope) -> Code:
        name, returns = self.name("f"), self.random.choice(["unsigned", "unsigned", "void"])
        linkage = self.random.choice(["", "", "static ", "static inline "])
        slot, a, b, inside = self.entering(scope, returns, not linkage)
        heading = f"{linkage}{returns} ~{name}(~unsigned {a}, ~unsigned {b})"
        body = self.function_body(inside, self.random.randint(1, 3))
        self.top = (replace(scope, procedures=(*scope.procedures, name)) if returns == "void"
                    else replace(scope, callees=(*scope.callees, name)))
        if self.cxx and "function_try" not in self.without and self.chance(0.1):
            handler = self.slot()
            return code(f"$ ~$ {{`R({slot});`\n$\n}}\n$ {{`R({handler});`\n$\n}}",
                        [Piece(Role.STATEMENT, slot, code(heading))], nothing("try"), body,
                        [Piece(Role.PART, handler, ["catch (const First &)"])],
                        self.function_body(replace(inside, doubtful=True), 1))
        prototype = nothing(f"{heading};\f") if self.chance(0.2) else []
        return code("$$", prototype, self.defined(slot, heading, body))

    def template(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        name = self.name("f")
        slot, a, b, inside = self.entering(replace(scope, in_template=True), "unsigned", False)
        body = self.function_body(inside, self.random.randint(1, 2))
        self.top = replace(scope, callees=(*scope.callees, f"{name}<unsigned>", f"{name}<Wide>"))
        return self.defined(slot, f"template <class T>\nunsigned ~{name}(T {a}, ~unsigned {b})",
                            body)

    def catcher(self, scope: Scope) -> Code | None:
        if self.cxx or not scope.callees:
            return None
        name = self.name("f")
        slot, a, b, inside = self.entering(replace(scope, room=1), "unsigned", True)
        call = self.call_of(self.random.choice(scope.callees), inside)
        landed = code("{\n$\n$\n}", self.piece("landing = outer;"), self.piece(f"return {b};"))
        body = [nothing("jmp_buf here;"), self.piece("jmp_buf *outer = landing;"),
                self.piece("landing = &here;"),
                self.piece("if ($) ~$", self.part(self.branching(inside, ["setjmp(here)"])),
                           landed),
                self.piece("note(~$);", call), self.piece(f"may_leave({b}, BY_UNWIND);"),
                self.piece("landing = outer;"), self.piece(f"return {a};")]
        self.top = replace(scope, callees=(*scope.callees, name))
        return self.defined(slot, f"unsigned {name}(unsigned {a}, unsigned {b})",
                            joined("\n", body))

    def constant_data(self, scope: Scope) -> Code:
        return nothing(self.random.choice(["const unsigned %s[] = {\n1, ~2,\n};",
                                           "unsigned %s = ~4 * 2;", 'const char *%s = ~"";'])
                       % self.name("v"))

    def initializer(self, template: str, value: Code, also: str = "") -> Code:
        slot = self.slot()
        recorded = code(f"`({also}R({slot}), `$`)`", value)
        return [Piece(Role.STATEMENT, slot, code(template, recorded))]

    def dynamic_global(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        inside = replace(scope.pure(), room=1)
        value = (self.pure_call(inside) if self.chance(0.5)
                 else self.choice_of(inside, self.pure_call(inside), self.value(inside)))
        return self.initializer(f"unsigned {self.name('v')} = $;", value)

    def constructor(self, name: str, members: list[str], count: int, scope: Scope,
                    is_inline: bool) -> tuple[Code, Code]:
        """What stands in the class, and what follows it. It takes `count` numbers."""
        slot, a, b, inside = self.entering(replace(scope, room=1), "void", False)
        parameters = (a, b)[:count]
        inside = replace(inside, readable=(*scope.readable, *parameters), writable=parameters)
        heading = f"{name}({', ~'.join(f'unsigned {p}' for p in parameters)})"
        first, *others = members
        initializers = [self.initializer(f"{first}($)", self.value(inside), f"R({slot}), ")]
        initializers += [self.initializer(f"{member}(~$)", self.value(inside))
                         for member in others if self.chance(0.3)]
        definition = code("$ ~: $ ~{\n$\n}", [Piece(Role.STATEMENT, slot, code(
            heading if is_inline else f"{name}::{heading}"))], joined(", ~", initializers),
            self.function_body(inside, self.random.randint(0, 1)))
        return (definition, []) if is_inline else (nothing(f"{heading};"), definition)

    def class_definition(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        name, members = self.name("C"), [self.name("v") for _ in range(3)]
        unused = replace(scope, room=1, doubtful=True)
        fields = [nothing(f"unsigned {members[0]};")]
        for member in members[1:]:
            is_constant = "constant_member" not in self.without and self.chance(0.3)
            value = code("5") if is_constant else self.choose(
                {"pure_call": 1, "choice": 1, "call": 1},
                replace(unused, readable=(*scope.readable, members[0])))
            fields.append(self.initializer(f"unsigned {member} = $;", value))
        constructors = [self.constructor(name, members, count, scope, self.chance(0.6))
                        for count in (1, 2)]
        within = replace(scope, readable=(*scope.readable, *members), room=1)
        slot = self.slot()
        last_words = replace(within.pure(), returns="void", heading=slot)
        destructor = self.defined(slot, f"{TILDE}{name}()", self.function_body(last_words, 1))
        slot, a = self.slot(), self.name("v")
        getter = replace(within, readable=(*within.readable, a), returns="unsigned", heading=slot)
        get = self.defined(slot, f"unsigned ~get(unsigned {a}) const",
                           self.function_body(getter, self.random.randint(0, 1)))
        self.top = replace(scope, classes=(*scope.classes, name))
        return code("$ {\f$\f};\f$", nothing(f"struct {name}"),
                    joined("\f", [*fields, *(each[0] for each in constructors), destructor, get]),
                    joined("\f", [each[1] for each in constructors]))

    def entry(self) -> Code:
        """It calls most of what nothing else does."""
        slot, a, b, scope = self.entering(replace(self.top, room=0), "void", True)
        scope = replace(scope, readable=(a, b, GLOBALS[1]))
        steps = [self.piece("note($);" if name in scope.callees else "$;",
                            self.call_of(name, scope))
                 for name in (*scope.callees, *scope.procedures)
                 if self.chance(0.3 if name in self.called else 0.9)]
        steps += [self.piece(f"note({name}($).get({b}));", self.constructor_arguments(scope))
                  for name in scope.classes if self.chance(0.8)]
        self.random.shuffle(steps)
        return self.defined(slot, f"void entry{self.seed}(unsigned {a}, unsigned {b})",
                            joined("\n", steps))


def generate(seed: int, cxx: bool, without: frozenset[str] = frozenset()) -> Program:
    generator = Generator(seed, cxx, without)
    parts = [generator.choose(TOP_LEVEL, generator.top) for _ in range(3)]
    parts.append(generator.entry())
    return Program(seed, joined("\f", [*generator.definitions, *parts]), generator.slots + 1)
