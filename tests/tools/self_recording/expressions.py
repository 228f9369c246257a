"""Random expressions.

Every compiler must run them alike, so the operands beside a call that may not return are plain
variables and constants, and no call changes a variable that an expression reads. No condition
is a constant by accident, as `x > x` would be.
"""
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from .tree import Branches, Code, Piece, Role, code, joined


@dataclass(frozen=True)
class Scope:
    """What the code at one place may use."""
    readable: tuple[str, ...]
    writable: tuple[str, ...] = ()
    callees: tuple[str, ...] = ()  # they take two numbers and return one
    procedures: tuple[str, ...] = ()  # they take two numbers and return nothing
    classes: tuple[str, ...] = ()
    effects: bool = True  # calls that may not return
    returns: str = ""  # "void" or "unsigned", where a return is allowed
    jumps: tuple[str, ...] = ()  # break, continue and goto statements
    room: int = 3  # for nesting
    macros: bool = True
    in_macro: bool = False  # in a definition, or among the arguments
    truth: str = ""  # a macro's parameter that is used only as a condition
    in_template: bool = False
    in_argument: bool = False
    doubtful: bool = False  # a compiler may find that this code is dead
    heading: int | None = None  # of the function, if a compiler need not emit it

    def inner(self) -> "Scope":
        return replace(self, room=self.room - 1)

    def pure(self) -> "Scope":
        return replace(self, effects=False)


VALUES = {"leaf": 5, "arithmetic": 3, "pure_call": 3, "string": 1, "choice": 3, "logical_value": 2,
          "negated_value": 1, "comma": 1, "call": 5, "leaving_call": 1, "temporary": 2,
          "expression_macro": 2, "data_macro": 1}
CONDITIONS = {"test": 12, "logical": 6, "negated_logical": 1, "range_test": 1, "call_test": 3,
              "choice_test": 1, "comma_test": 1, "macro_test": 1, "truth_test": 8}


class Expressions:
    """Each kind is a method of that name, which returns None where the kind does not fit."""

    def __init__(self, seed: int, cxx: bool, without: frozenset[str]) -> None:
        self.random = random.Random(seed)
        self.seed, self.cxx, self.without = seed, cxx, without
        self.slots = 0
        self.names = 0
        self.recent: list[str] = []
        self.called: set[str] = set()
        self.dead = False  # control may be unable to get to the code being written

    def choose(self, weights: Mapping[str, int], scope: Scope) -> Code:
        while True:
            kind = self.random.choices(list(weights), list(weights.values()))[0]
            result: Code | None = None if kind in self.without else getattr(self, kind)(scope)
            if result is not None:
                return result

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def slot(self) -> int:
        self.slots += 1
        return self.slots

    def name(self, letter: str) -> str:
        """The layout respells names of this form."""
        self.names += 1
        return f"{letter}{self.seed}_{self.names}"

    def part(self, inside: Code, role: Role = Role.PART) -> Code:
        slot = self.slot()
        return [Piece(role, slot, code(f"`(R({slot}), `$`)`", inside))]

    def branches(self, scope: Scope, slots: list[int], is_switch: bool = False,
                 optional: bool = False) -> Code:
        return [Branches(slots, is_switch, optional or scope.in_argument,
                         self.dead or scope.doubtful, scope.heading)]

    def branching(self, scope: Scope, test: Code, optional: bool = False) -> Code:
        true, false = self.slot(), self.slot()
        return code(f"$`B({true}, `$`)`", self.branches(scope, [true, false], False, optional),
                    test)

    def variable(self, scope: Scope) -> str:
        name = self.random.choice([name for name in scope.readable if name not in self.recent])
        self.recent = [*self.recent[-1:], name]
        return name

    def value(self, scope: Scope) -> Code:
        return self.choose(VALUES, scope.inner()) if scope.room > 0 else self.leaf(scope)

    def leaf(self, scope: Scope) -> Code:
        return [self.variable(scope) if self.chance(0.7) else str(self.random.randrange(40))]

    def two_operands(self, scope: Scope) -> list[Code]:
        """They may be evaluated in either order."""
        if scope.effects and self.chance(0.5):
            return self.random.sample([self.value(scope), self.leaf(scope)], 2)
        return [self.value(scope.pure()), self.value(scope.pure())]

    def arithmetic(self, scope: Scope) -> Code:
        return code(self.random.choice(["($ + ~$)", "($ ~^ $)"]), *self.two_operands(scope))

    def call_of(self, function: str, scope: Scope) -> Code:
        """The arguments return, since the rules do not say if a call is reached before them."""
        self.called.add(function)
        arguments = joined(", ~", self.two_operands(scope.pure()))
        return self.part(code(f"{function}(~$~)", arguments), Role.CALL)

    def pure_call(self, scope: Scope) -> Code:
        return self.call_of("mix", scope)

    def string(self, scope: Scope) -> Code:
        return self.part(code('with_text(~"", ~$)', self.leaf(scope)), Role.CALL)

    def call(self, scope: Scope) -> Code | None:
        if not (scope.effects and scope.callees):
            return None
        return self.call_of(self.random.choice(scope.callees), scope)

    def leaving_call(self, scope: Scope) -> Code | None:
        if not scope.effects or "leaving_call" in self.without:
            return None
        how = self.random.choice(["EXIT", "QUICK_EXIT", "KILL", *3 * ["UNWIND", "UNWIND_OTHER"]])
        return self.part(code(f"may_leave({self.variable(scope)}, ~BY_{how})"), Role.CALL)

    def constructor_arguments(self, scope: Scope) -> Code:
        return joined(", ", [self.leaf(scope) for _ in range(self.random.randint(1, 2))])

    def temporary(self, scope: Scope) -> Code | None:
        if not (scope.effects and scope.classes):
            return None
        return self.part(code(f"{self.random.choice(scope.classes)}($).get($)",
                              self.constructor_arguments(scope), self.leaf(scope)), Role.CALL)

    def choice_of(self, scope: Scope, first: Code, second: Code) -> Code:
        return code(self.random.choice(["($ ~? $ ~: $)", "($ ? ~$ : ~$)"]),
                    self.condition(scope), self.part(first), self.part(second))

    def choice(self, scope: Scope) -> Code:
        return self.choice_of(scope, self.value(scope), self.value(scope))

    def logical_value(self, scope: Scope) -> Code:
        return code("($)", self.logical_chain(scope))

    def negated_value(self, scope: Scope) -> Code:
        return code(f"!{self.variable(scope)}")

    def comma(self, scope: Scope) -> Code | None:
        first = self.call(scope) or self.leaving_call(scope)
        if first is None or scope.in_macro:
            return None
        last = self.leaf(scope) if self.chance(0.3) else self.pure_call(replace(scope, room=0))
        return code("($, ~$)", first, last)

    def condition(self, scope: Scope) -> Code:
        """It needs no brackets as an operand."""
        return self.choose(CONDITIONS, scope.inner()) if scope.room > 0 else self.test(scope)

    def whole_condition(self, scope: Scope) -> Code:
        if "logical" not in self.without and self.chance(0.25):
            return self.logical_chain(replace(scope, room=1))
        return self.condition(replace(scope, room=2))

    def plain_test(self, scope: Scope) -> Code:
        x, y, n = self.variable(scope), self.variable(scope), self.random.randint(1, 6)
        return code(self.random.choice([x, f"!{x}", f"({x} & 1)", f"!({x} & 2)", f"{x} > ~{y}",
                                        f"{x} % 3 ~== {n % 3}", f"{x} < {n}", f"{x} != {n}"]))

    def test(self, scope: Scope) -> Code:
        return self.branching(scope, self.plain_test(scope))

    def truth_test(self, scope: Scope) -> Code | None:
        if not scope.truth:
            return None
        return self.branching(scope, [self.random.choice(["(%s)", "!(%s)"]) % scope.truth])

    def logical_chain(self, scope: Scope) -> Code:
        chain = self.condition(scope)
        for _ in range(self.random.choice([1, 1, 1, 2])):
            operator = self.random.choice(["&& ~", "~&& ", "|| ~", "~|| "])
            chain = code(f"$ {operator}$", chain, self.part(self.condition(scope)))
        return chain

    def logical(self, scope: Scope) -> Code:
        return self.logical_value(scope)

    def negated_logical(self, scope: Scope) -> Code:
        return code("!$", self.logical_value(scope))

    def range_test(self, scope: Scope) -> Code:
        x = self.variable(scope)
        first, operator, second = self.random.choice([(">= 2", "&&", "<= 5"),
                                                      ("== 1", "||", "== 2")])
        return code(f"($ {operator} ~$)", self.branching(scope, [f"{x} {first}"]),
                    self.part(self.branching(scope, [f"{x} {second}"])))

    def call_test(self, scope: Scope) -> Code:
        kinds = {kind: VALUES[kind] for kind in ("call", "leaving_call", "temporary", "pure_call")}
        template = self.random.choice(["$", "!$", "$ % 2", "$ ~> 3"])
        return self.branching(scope, code(template, self.choose(kinds, scope)))

    def choice_test(self, scope: Scope) -> Code:
        arms: list[Code] = [[self.variable(scope)], [self.variable(scope)]]
        return self.branching(scope, self.choice_of(scope, *arms))

    def comma_test(self, scope: Scope) -> Code:
        return self.branching(scope, code("($, ~$)", self.pure_call(scope), self.plain_test(scope)))
