"""Writes a tree as natural text, and notes the pieces and branches of each line.

Layout 0 is tidy. Any other has its own comments, strings, names and line breaks.
"""
import random
import re
from dataclasses import dataclass, field, replace

from .tree import NEW_LINE, OWN_LINE, TILDE, WRAP, Branches, Code, Piece, Role

COMMENTS = ["rare", 'else { "x";', "// return 1;", "it's (", "} while (0);", "case 1:", "#endif"]
STRINGS = ['"plain"', '"http://example.invalid"', '"/* {"', r'"\"); }"', r'"\\"', '"a" "*/ b"',
           '"if (x && y) return;"']
RAW_STRINGS = ['R"(")"', 'R"x(// )" {)x"']
STEMS = ["n", "value", "CHECK", "else_", "case", "Return", "operator_", "do", "TEST_F", "try_"]


@dataclass(frozen=True)
class Owner:
    """The piece that a token belongs to."""
    slot: int
    tail_calls: tuple[int, ...] = ()
    uses: tuple[int, ...] = ()  # the pieces around the macros whose argument it is in


@dataclass
class Line:
    text: str = ""
    owners: set[Owner] = field(default_factory=set)
    branches: list[Branches] = field(default_factory=list)
    # Two conditions start at one token, as in `if (a ? b : c)`, so neither is the first.
    has_tie: bool = False


class Writer:
    def __init__(self, seed: int, layout: int, cxx: bool) -> None:
        self.random = random.Random(f"{seed} {layout}")
        self.is_tidy = layout == 0
        self.odds = {WRAP: 0.1 if self.is_tidy else self.random.choice([0.05, 0.3, 0.7]),
                     NEW_LINE: 1 if self.is_tidy else self.random.choice([0.6, 0.9, 1]),
                     OWN_LINE: 1}
        self.comment_odds = 0 if self.is_tidy else self.random.choice([0.03, 0.3])
        self.strings = STRINGS + RAW_STRINGS * cxx
        self.spellings: dict[str, str] = {}
        self.lines = [Line()]
        self.depth = 0
        self.in_definition = False
        self.after_branches = False  # no word has come since the last condition started

    def comment(self) -> str:
        return self.random.choice(COMMENTS) if self.random.random() < self.comment_odds else ""

    def end_line(self) -> None:
        line = self.lines[-1]
        if not line.text.strip():
            return
        line.text = line.text.rstrip()
        if self.in_definition:
            line.text += " \\"
        elif comment := self.comment():
            line.text += f" // {comment}"
        self.lines.append(Line())
        if not self.in_definition and (comment := self.comment()):
            self.lines[-1:] = [Line(f"/* {comment}"), Line("   sum++; */"), Line()]

    def respell(self, name: re.Match[str]) -> str:
        if self.is_tidy:
            return name[0]
        return self.spellings.setdefault(name[0], self.random.choice(STEMS) + name[1])

    def text(self, text: str, owner: Owner | None) -> None:
        line = self.lines[-1]
        text = re.sub(r"\b[vflMC](\d+_\d+)\b", self.respell, text).replace(TILDE, "~")
        has_word = re.search(r'[\w"]', text)
        self.depth += text.count("{") - text.count("}")
        if not line.text and not text.startswith("#"):
            line.text = "    " * (self.depth - text.count("{"))
            if comment := self.comment():
                line.text += f"/* {comment} */ "
        line.text += text.replace('""', self.random.choice(self.strings))
        if has_word:
            self.after_branches = False
            if owner:
                line.owners.add(owner)

    def piece(self, piece: Piece, outer: Owner | None, statement_line: int) -> None:
        uses = outer.uses if outer else ()
        owner: Owner | None = Owner(piece.slot, tuple(piece.tail_calls), uses)
        if piece.role is Role.STATEMENT:
            statement_line = len(self.lines)
        elif piece.role is Role.CALL and len(self.lines) == statement_line:
            owner = outer
        elif piece.role is Role.ARGUMENT and outer and owner:
            owner = replace(owner, uses=(*uses, outer.slot))
        elif piece.role in (Role.NOTHING, Role.DEFINITION):
            owner = None
        self.in_definition |= piece.role is Role.DEFINITION
        self.write(piece.code, owner, statement_line)
        self.in_definition &= piece.role is not Role.DEFINITION

    def write(self, tree: Code, owner: Owner | None, statement_line: int) -> None:
        for item in tree:
            if isinstance(item, Piece):
                self.piece(item, owner, statement_line)
            elif isinstance(item, Branches):
                self.lines[-1].branches.append(item)
                self.lines[-1].has_tie |= self.after_branches
                self.after_branches = True
            elif not isinstance(item, str):
                continue
            elif item not in self.odds:
                self.text(item, owner)
            elif self.random.random() < self.odds[item]:
                self.end_line()
            elif item == NEW_LINE:
                self.text(" ", None)


def lay_out(tree: Code, seed: int, layout: int, cxx: bool) -> list[Line]:
    writer = Writer(seed, layout, cxx)
    writer.write(tree, None, 0)
    return writer.lines
