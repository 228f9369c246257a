"""Random macros. Each is defined for its first use, so none is without an expansion.

The twin records inside the definition, which merges the expansions.
"""
from dataclasses import dataclass, field, replace

from .expressions import Scope
from .statements import Statements
from .tree import Code, Piece, Role, code, joined, nothing, twin_text

NUMBERS, TRUTH, BODY = ("x_", "y_", "z_"), "holds_", "__VA_ARGS__"


@dataclass
class Macro:
    name: str
    parameters: list[str]
    fits: tuple[object, ...]  # it can be used again where this is the same
    is_logical: bool = False
    dead_end: bool = False
    unreturned: list[int] = field(default_factory=list)


class Macros(Statements):
    def __init__(self, seed: int, cxx: bool, without: frozenset[str]) -> None:
        super().__init__(seed, cxx, without)
        self.definitions: list[Code] = []
        self.macros: list[Macro] = []

    def define(self, body: Code, *fits: object) -> Macro:
        text = twin_text(body)
        macro = Macro(self.name("M"), [p for p in (*NUMBERS, TRUTH, BODY) if p in text], fits)
        head = f"#define {macro.name}({', '.join(macro.parameters).replace(BODY, '...')})"
        self.definitions.append([Piece(Role.DEFINITION, 0, code("$ ~$", nothing(head), body))])
        self.macros.append(macro)
        return macro

    def known(self, *fits: object) -> Macro | None:
        macros = [macro for macro in self.macros if macro.fits == fits]
        return self.random.choice(macros) if macros and self.chance(0.6) else None

    def in_definition(self, scope: Scope) -> Scope:
        return Scope(tuple(f"({name})" for name in NUMBERS), effects=scope.effects, room=1,
                     returns=scope.returns, macros=not scope.in_macro, in_macro=True, truth=TRUTH,
                     doubtful=scope.doubtful or self.dead, heading=scope.heading)

    def number_argument(self, variable: str, scope: Scope) -> Code:
        form = self.random.randrange(8)
        if form == 0:
            return self.pure_call(scope)
        if form == 1:
            return self.choice_of(scope, [variable], self.pure_call(scope))
        return code(f"{variable} + ~{self.random.randint(1, 9)}" if form == 2 else variable)

    def truth_argument(self, scope: Scope) -> Code:
        if "logical_argument" not in self.without and self.chance(0.2):
            return self.logical_chain(replace(scope, room=0))
        return self.plain_test(scope)

    def use(self, macro: Macro, scope: Scope) -> Code:
        inside = replace(scope.pure(), in_macro=True, in_argument=True, room=int(self.chance(0.3)))
        variables = dict(zip(NUMBERS, self.random.sample(scope.readable, len(NUMBERS))))
        arguments = []
        for parameter in macro.parameters:
            if parameter == BODY:
                entry = self.dead
                own = replace(scope, in_macro=True, jumps=(), doubtful=True)
                arguments.append(code("$\n$", self.sum_update(own), self.sequence(own, 1, 0.2)))
                self.dead |= entry
            else:
                arguments.append(self.part(
                    self.truth_argument(inside) if parameter == TRUTH
                    else self.number_argument(variables[parameter], inside), Role.ARGUMENT))
        return code(f"{macro.name}(~$)", joined(", ~", arguments))

    def value_macro(self, scope: Scope) -> Macro:
        if macro := self.known("value"):
            return macro
        inside = self.in_definition(scope.pure())
        form = self.random.choice(["choice", "logical", "call"])
        body = (self.logical_value(inside) if form == "logical" else
                self.pure_call(inside) if form == "call" else
                self.choice_of(inside, [self.variable(inside)], self.value(inside)))
        macro = self.define(self.part(body, Role.STATEMENT), "value")
        macro.is_logical = form == "logical"
        return macro

    def expression_macro(self, scope: Scope) -> Code | None:
        return self.use(self.value_macro(scope), scope) if scope.macros else None

    def macro_test(self, scope: Scope) -> Code | None:
        """`if (BOTH(a, b))` is a condition as written, but only two operands once expanded."""
        if not scope.macros:
            return None
        macro = self.value_macro(scope)
        return self.branching(scope, self.use(macro, scope), optional=macro.is_logical)

    def data_macro(self, scope: Scope) -> Code | None:
        if not scope.macros:
            return None
        if self.chance(0.5):
            return self.use(self.define(nothing("((x_) * 2 + ~1)"), "data"), scope)
        name = self.name("M")
        self.definitions.append([Piece(Role.DEFINITION, 0, nothing(f"#define {name} ~9"))])
        return [name]

    def new_statement_macro(self, scope: Scope) -> Macro:
        inside, entry, before = self.in_definition(scope), self.dead, len(self.unreturned)
        self.restart(False)
        body = self.if_statement(inside) if self.chance(0.5) else self.statement(inside)
        if takes_statements := "statement_argument" not in self.without and self.chance(0.3):
            given = self.piece(BODY)
            if self.chance(0.5):
                given = self.piece("if ($) {\n$\n}", self.part(self.test(inside)), given)
            body = code("$\n$", body, given)
        if not takes_statements or self.chance(0.5):
            body = code("$\n$", body, self.sum_update(inside))
        body = code(" {\n$\n}", body)
        macro = self.define(code("`{`$`;}`", self.do_while(body, ["0"])) if self.chance(0.8)
                            else body, "statement", scope.effects, scope.returns)
        macro.dead_end, macro.unreturned = self.restart(entry), self.unreturned[before:]
        return macro

    def statement_macro(self, scope: Scope) -> Code | None:
        if not scope.macros:
            return None
        macro = (self.known("statement", scope.effects, scope.returns)
                 or self.new_statement_macro(scope))
        use = self.piece("$;", self.use(macro, scope))
        self.dead |= macro.dead_end
        self.unreturned += macro.unreturned
        return use

    def log_macro(self, scope: Scope) -> Code | None:
        if not (self.cxx and scope.macros):
            return None
        macro = self.known("log")
        if not macro:
            test = self.part(self.test(self.in_definition(scope)))
            macro = self.define(self.piece("if ($) ~; ~$ ~$", test, nothing("else"),
                                           self.part(["out"], Role.STATEMENT)), "log")
        call = self.part([f"mix({self.variable(scope)}, 1)"], Role.CALL)
        return self.piece("$ ~<< $;", self.use(macro, scope), call)
