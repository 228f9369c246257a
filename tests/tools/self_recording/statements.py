"""Random statements. Each loop has a counter of its own, so every program ends."""
from dataclasses import replace

from .expressions import Expressions, Scope
from .tree import Code, Piece, Role, code, joined, nothing

SIMPLE = {"assignment": 4, "sum_update": 3, "call_statement": 5, "bare_expression": 1,
          "empty_statement": 1}
COMPOUND = {"if_statement": 9, "constant_if": 2, "constexpr_if": 6, "for_loop": 2, "range_for": 1,
            "do_once": 1, "switch": 3, "try_statement": 2, "statement_macro": 3, "stream": 1,
            "log_macro": 1}
# These declare something or are several statements, so they stand only in a block.
IN_BLOCK = {"declaration": 4, "late_initialization": 1, "idle_declaration": 1, "aggregate": 1,
            "static_local": 1, "local_object": 3, "while_loop": 2, "endless_loop": 1, "do_loop": 1,
            "goto_forward": 1, "goto_back": 1, "fork": 1, "disabled": 1, "named_lambda": 2,
            "lambda_argument": 1}
ENDINGS = {"return_statement": 5, "jump": 12, "exit_call": 1, "throw": 3}


class Statements(Expressions):
    def __init__(self, seed: int, cxx: bool, without: frozenset[str]) -> None:
        super().__init__(seed, cxx, without)
        self.unreturned: list[int] = []  # a slot for each call statement: it never returned
        self.calls_before: list[int] = []  # those of the statement before this one
        self.declared: Scope | None = None  # the scope after a declaration

    def piece(self, template: str, *parts: Code) -> Code:
        slot = self.slot()
        return [Piece(Role.STATEMENT, slot, code(f"`R({slot}); `{template}", *parts))]

    def operand(self, scope: Scope) -> Code:
        return self.value(replace(scope, room=self.random.choice([0, 1, 1, 2])))

    def statement(self, scope: Scope, in_block: bool = False) -> Code:
        if scope.room <= 0:
            return self.choose(SIMPLE, scope)
        return self.choose(SIMPLE | COMPOUND | (IN_BLOCK if in_block else {}), scope.inner())

    def sequence(self, scope: Scope, count: int, ending_odds: float, in_block: bool = True) -> Code:
        parts, before = [], len(self.unreturned)
        for _ in range(count):
            before = len(self.unreturned)
            parts.append(self.statement(scope, in_block))
            if self.declared:
                scope, self.declared = replace(self.declared, room=scope.room), None
        self.calls_before = self.unreturned[before:]
        if self.chance(ending_odds):
            parts.append(self.ending(scope))
            if self.chance(0.1):
                parts.append(self.statement(scope))
        return joined("\n", parts)

    def block(self, scope: Scope, ending_odds: float = 0.3) -> Code:
        return code("{\n$\n}", self.sequence(scope, self.random.choice([0, 1, 1, 1, 2, 2]),
                                             ending_odds))

    def body(self, scope: Scope, ending_odds: float = 0.3, closed: bool = False) -> Code:
        """With `closed`, an else or a while can follow it."""
        if self.chance(0.55):
            return code(" ~$", self.block(scope, ending_odds))
        self.calls_before = []
        only = (self.ending(scope) if self.chance(ending_odds)
                else self.choose(SIMPLE, scope) if closed else self.statement(scope))
        return code("\n`{`    $`}`", only)

    def restart(self, dead: bool) -> bool:
        """Starts another path. Returns whether the last one came to a dead end."""
        ended, self.dead = self.dead, dead
        return ended

    def assignment(self, scope: Scope) -> Code | None:
        if not scope.writable:
            return None
        form = self.random.choice(["= ~$", "= ~$ % 8", "^= ~$ & 3"])
        return self.piece(f"{self.random.choice(scope.writable)} {form};", self.operand(scope))

    def sum_update(self, scope: Scope) -> Code:
        return self.piece("sum = sum * 31 + ~$;", self.operand(scope.pure()))

    def calling(self, call: Code) -> Code:
        self.unreturned.append(slot := self.slot())
        return self.piece(f"`SLOT({slot})++; `$;` SLOT({slot})--;`", call)

    def call_statement(self, scope: Scope) -> Code:
        if scope.effects and scope.procedures and self.chance(0.5):
            return self.calling(self.call_of(self.random.choice(scope.procedures), scope))
        if self.chance(0.3) and (call := self.call(scope) or self.leaving_call(scope)):
            return self.calling(call)
        return self.calling(code("note(~$~)", self.operand(scope)))

    def bare_expression(self, scope: Scope) -> Code:
        scope = replace(scope, room=1)
        if self.chance(0.3):
            return self.piece(f"(void){self.variable(scope)};")
        return self.piece("$;", self.choice(scope) if self.chance(0.5)
                          else self.logical_chain(scope))

    def empty_statement(self, scope: Scope) -> Code:
        return [";"]

    def ending(self, scope: Scope) -> Code:
        if not (scope.returns or scope.jumps or scope.effects):
            return self.sum_update(scope)
        result = self.choose(ENDINGS | {"sum_update": 1}, scope)
        self.dead = True
        return result

    def bare(self, word: str, scope: Scope) -> Code:
        slot = self.slot()
        in_tail = scope.returns != "unsigned" and word in ("return", "break")
        return [Piece(Role.STATEMENT, slot, code(f"`R({slot}); `{word};"),
                      self.calls_before if in_tail else [])]

    def return_statement(self, scope: Scope) -> Code | None:
        if scope.returns == "unsigned":
            return self.piece("return ~$;", self.operand(scope))
        return self.bare("return", scope) if scope.returns else None

    def jump(self, scope: Scope) -> Code | None:
        return self.bare(self.random.choice(scope.jumps), scope) if scope.jumps else None

    def exit_call(self, scope: Scope) -> Code | None:
        calls = ["exit(~sum % 64)", "_exit(sum % 64)", *([] if self.cxx else
                                                         ["longjmp(*landing, ~1)"])]
        return self.piece(f"{self.random.choice(calls)};") if scope.effects else None

    def throw(self, scope: Scope) -> Code | None:
        if not (self.cxx and scope.effects):
            return None
        return self.piece(f"throw ~{self.random.choice(['First()', 'Second()', '7'])};")

    def arms(self, head: str, condition: Code, scope: Scope, is_constant: bool) -> Code:
        entry, has_else = self.dead, self.chance(0.4)
        scope = replace(scope, doubtful=scope.doubtful or is_constant)
        arms = self.body(scope, closed=has_else)
        first_ended = self.restart(entry)
        if has_else:
            chained = scope.room > 0 and self.chance(0.3)
            other = (code(" `{`$`}`", self.if_statement(scope.inner())) if chained
                     else self.body(scope))
            arms = code("$\n$$", arms, nothing("else"), other)
        self.dead = (first_ended or self.dead) if is_constant else (first_ended and self.dead)
        return self.piece(f"{head}$", condition, arms)

    def if_statement(self, scope: Scope) -> Code:
        if scope.truth and self.chance(0.3):
            return self.arms("if ($)", self.part(self.branching(scope, [scope.truth])), scope,
                             False)
        return self.arms("if (~$~)", self.part(self.whole_condition(scope)), scope, False)

    def constant_if(self, scope: Scope) -> Code:
        constant: Code = [self.random.choice(["0", "1", "FEATURE_OFF", "sizeof(int) > 1",
                                              *["sizeof(T) > 4"] * 4 * scope.in_template])]
        if "constant_operand" not in self.without and self.chance(0.3):
            left, right = self.random.sample([constant, self.test(replace(scope, doubtful=True))],
                                             2)
            constant = code(f"$ {self.random.choice(['&&', '||'])} ~$", left, self.part(right))
        return self.arms("if ($)", self.part(constant), scope, True)

    def constexpr_if(self, scope: Scope) -> Code | None:
        if not scope.in_template:
            return None
        test = self.random.choice(["sizeof(T) > 4", "sizeof(T) == 4", "sizeof(T) == 1"])
        return self.arms("if constexpr ($)", [test], scope, True)

    def in_loop(self, scope: Scope, *readable: str) -> Scope:
        return replace(scope, jumps=(*scope.jumps, "break", "continue"),
                       readable=(*scope.readable, *readable))

    def counting(self, test: str, scope: Scope) -> Code:
        counted = self.branching(scope, [test])
        if self.chance(0.7):
            return self.part(counted)
        return self.part(code("$ && ~$", counted,
                              self.part(self.condition(replace(scope, room=1)))))

    def counter(self, scope: Scope) -> tuple[str, Code]:
        name = self.name("v")
        return name, self.piece(f"unsigned {name} = {self.variable(scope)} % 3;")

    def for_loop(self, scope: Scope) -> Code:
        i, entry = self.name("v"), self.dead
        condition = self.counting(f"{i} < {self.variable(scope)} % 3", scope)
        body = self.body(self.in_loop(scope, i))
        step = code(f"{i}++")
        if self.chance(0.3):
            step = code("$, ~sum += $", step, self.operand(scope.pure()))
        self.restart(entry)
        return self.piece(f"for (~unsigned {i} = 0; ~$; ~$)$", condition, self.part(step), body)

    def range_for(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        item, entry, slots = self.name("v"), self.dead, [self.slot(), self.slot()]
        head = code(f"$for (unsigned {item} : `Recorded{{BASE + {slots[0]}, `"
                    f"first_numbers({self.variable(scope)} % 3)`}}`)",
                    self.branches(scope, slots, optional=True))
        body = self.body(self.in_loop(scope, item))
        self.restart(entry)
        return self.piece("$$", head, body)

    def while_loop(self, scope: Scope) -> Code:
        (n, declaration), entry = self.counter(scope), self.dead
        loop = self.piece("while (~$)$", self.counting(f"{n}--", scope),
                          self.body(self.in_loop(scope)))
        self.restart(entry)
        return code("$\n$", declaration, loop)

    def endless_loop(self, scope: Scope) -> Code:
        (n, declaration), entry = self.counter(scope), self.dead
        head = code("while ($)", self.part(["1"])) if self.chance(0.5) else code("for (;;)")
        way_out = self.piece("if ($)\n`{`    $`}`", self.part(self.branching(scope, [f"!{n}--"])),
                             self.piece("break;"))
        rest = self.sequence(self.in_loop(scope), 1, 0.2)
        self.restart(entry)
        return code("$\n$", declaration, self.piece("$ ~{\n$\n$\n}", head, way_out, rest))

    def do_while(self, body: Code, condition: Code) -> Code:
        """Control gets to the word `while` only with the condition, so that is where it goes."""
        slot = self.slot()
        tail: Code = [Piece(Role.PART, slot, code(f"while (`R({slot}), `$)", condition))]
        return self.piece("$$\n$", nothing("do"), body, tail)

    def do_loop(self, scope: Scope) -> Code:
        n, declaration = self.counter(scope)
        body = self.body(self.in_loop(scope), closed=True)
        return code("$\n$;", declaration, self.do_while(body, self.counting(f"{n}--", scope)))

    def do_once(self, scope: Scope) -> Code:
        return code("$;", self.do_while(self.body(self.in_loop(scope), closed=True), ["0"]))

    def switch(self, scope: Scope) -> Code:
        labels = [f"case {n}" for n in self.random.sample(range(6), self.random.randint(1, 4))]
        if has_default := self.chance(0.6):
            labels.insert(self.random.choice([len(labels), self.random.randrange(len(labels))]),
                          "default")
        slots = [self.slot() for _ in labels]
        start = self.branches(scope, slots, is_switch=True)
        subject = (code(self.variable(scope)) if self.chance(0.3) else
                   code("$ % 5", self.call(replace(scope, room=0)) or [self.variable(scope)]))
        scope = replace(scope, jumps=(*scope.jumps, "break"))
        entry, has_exit = self.dead, not has_default
        sections = []
        for label, taken in zip(labels, slots):
            self.restart(entry)
            reached = self.slot()
            sections.append(code("$", [Piece(Role.PART, reached, code(
                f"{label}:` LABEL({slots[0]}, {taken}); R({reached});`"))]))
            if taken != slots[-1] and self.chance(0.25):
                continue
            count, breaks = self.random.choice([0, 1, 1, 1, 2]), self.chance(0.7)
            sections.append(self.sequence(scope, count if breaks else 1, 0.15, in_block=False))
            has_exit |= not self.dead and (breaks or taken == slots[-1])
            if breaks:
                sections.append(self.bare("break", scope))
        self.restart(entry or not has_exit)
        return self.piece(f"$switch (`dispatch({slots[0]}, `$`)`) ~{{\n$\n}}` dispatch(0, 0);`",
                          start, self.part(subject), joined("\n", sections))

    def goto_forward(self, scope: Scope) -> Code | None:
        if scope.in_macro:
            return None
        label = self.name("l")
        inside = replace(scope, jumps=(*scope.jumps, *3 * [f"goto {label}"]), room=scope.room + 1)
        leap = self.piece("if ($)\n`{`    $`}`", self.part(self.test(scope)),
                          self.piece(f"goto {label};"))
        return code("$\n$\n$\n$", leap, self.block(inside), nothing(f"{label}:"),
                    self.choose(SIMPLE, scope))

    def goto_back(self, scope: Scope) -> Code | None:
        if scope.in_macro:
            return None
        label, (n, declaration) = self.name("l"), self.counter(scope)
        return code("$\n$\n$\n$", declaration, nothing(f"{label}:"), self.statement(scope),
                    self.piece("if ($)\n`{`    $`}`", self.counting(f"{n}--", scope),
                               self.piece(f"goto {label};")))

    def fork(self, scope: Scope) -> Code | None:
        if not scope.effects or scope.jumps:
            return None
        entry, condition = self.dead, self.part(self.branching(scope, code("fork() ~== 0")))
        child = self.sequence(scope, 1, 0)
        self.restart(entry)
        return code("$\n$", self.piece("if ($) ~{\n$\n$\n}", condition, child,
                                       self.piece("_exit(sum % 64);")),
                    self.calling(["wait_for_child()"]))

    def disabled(self, scope: Scope) -> Code | None:
        if scope.in_macro:
            return None
        entry = self.dead
        inside = self.statement(replace(scope, macros=False, doubtful=True, in_macro=True))
        self.restart(entry)
        return code("\f$\f$\f$\f", nothing("#if 0"), inside, nothing("#endif"))

    def declare(self, name: str, scope: Scope) -> None:
        self.declared = replace(scope, readable=(*scope.readable, name),
                                writable=(*scope.writable, name))

    def declaration(self, scope: Scope) -> Code:
        name = self.name("v")
        result = self.piece(f"unsigned {name} = ~$;", self.operand(scope))
        self.declare(name, scope)
        return result

    def late_initialization(self, scope: Scope) -> Code:
        name = self.name("v")
        result = code("$\n$", nothing(f"unsigned ~{name};"),
                      self.piece(f"{name} = ~$;", self.operand(scope)))
        self.declare(name, scope)
        return result

    def idle_declaration(self, scope: Scope) -> Code:
        check = "static_assert" if self.cxx else "_Static_assert"
        return nothing(self.random.choice([
            "typedef unsigned ~%s;", "static unsigned %s = ~3;", "enum { ~%s = 2 ~};",
            "struct %s { ~int field; ~};", "extern int ~%s;", "Pair %s;", "char %s[8];",
            f'{check}(sizeof(int) > 1, ~"%s");']) % self.name("v"))

    def aggregate(self, scope: Scope) -> Code:
        name = self.name("v")
        form = self.random.choice(["Pair %s = {~$, ~$~};", "unsigned %s[] = {~$, ~$~};",
                                   "Pair %s = {~.low = $, ~.high = $~};"])
        return self.piece(form % name, *self.two_operands(replace(scope.pure(), room=1)))

    def static_local(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        return self.piece(f"static unsigned {self.name('v')} = ~$;",
                          self.pure_call(replace(scope, room=1)))

    def local_object(self, scope: Scope) -> Code | None:
        if not (scope.effects and scope.classes):
            return None
        return self.piece(f"{self.random.choice(scope.classes)} {self.name('v')}(~$);",
                          self.constructor_arguments(scope))

    def handlers(self, scope: Scope) -> Code:
        """Follows a try block, and keeps the flow that it left."""
        after, clauses = self.dead, []
        kinds = self.random.sample(["const First &", "Second", "int"], self.random.randint(0, 3))
        for kind in kinds + ["..."] * (not kinds or self.chance(0.4)):
            slot = self.slot()
            body = self.block(replace(scope, doubtful=True))
            clauses.append(code(f"$ ~`{{ R({slot}); `$`}}`",
                                [Piece(Role.PART, slot, code(f"catch (~{kind})"))], body))
        self.restart(after)
        return joined("\n", clauses)

    def try_statement(self, scope: Scope) -> Code | None:
        if not (self.cxx and scope.effects):
            return None
        risk = self.calling(code(f"may_leave({self.variable(scope)}, BY_UNWIND)"))
        body = self.sequence(scope, self.random.randint(1, 2), 0.2)
        return code("$ ~{\n$\n$\n}\n$", nothing("try"), risk if self.chance(0.6) else [], body,
                    self.handlers(scope))

    def stream(self, scope: Scope) -> Code | None:
        if not self.cxx:
            return None
        return self.piece("out ~<< $ ~<< $;", self.call(replace(scope, room=0))
                          or self.leaf(scope), self.pure_call(replace(scope, room=0)))

    def function_body(self, scope: Scope, count: int) -> Code:
        """Without the braces."""
        entry = self.dead
        body = self.sequence(scope, count, 0)
        if scope.returns == "unsigned" or self.chance(0.3):
            body = code("$\n$", body, self.return_statement(scope) or [])
        self.restart(entry)
        return body

    def lambda_of(self, scope: Scope, types: list[str]) -> Code:
        heading, a, b = self.slot(), self.name("v"), self.name("v")
        inside = replace(scope, readable=(*scope.readable, a, b), writable=(a, b), jumps=(),
                         returns="unsigned", heading=heading)
        parameters = code(f"({self.random.choice(types)} {a}, ~unsigned {b}) -> unsigned")
        return code(f"[&]$ ~{{`R({heading});`\n$\n}}", [Piece(Role.PART, heading, parameters)],
                    self.function_body(inside, self.random.randint(0, 2)))

    def named_lambda(self, scope: Scope) -> Code | None:
        if not (self.cxx and scope.effects):
            return None
        name = self.name("f")
        result = self.piece(f"auto {name} = $;", self.lambda_of(scope, ["unsigned", "auto"]))
        if self.chance(0.7):
            call = code(f"{name}({self.variable(scope)}, ~{self.variable(scope)})")
            result = code("$\n$", result, self.calling(code("note($)", call)))
        return result

    def lambda_argument(self, scope: Scope) -> Code | None:
        if not (self.cxx and scope.effects):
            return None
        return self.calling(code(f"call_if_odd({self.variable(scope)}, ~$)",
                                 self.lambda_of(scope, ["unsigned"])))
