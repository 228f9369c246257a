"""The tree of a program. A slot is one byte of the twin's record."""
import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass, field


class Role(enum.Enum):
    STATEMENT = enum.auto()  # also a heading or an initializer: a piece that calls are placed by
    PART = enum.auto()  # any other piece, apart from:
    CALL = enum.auto()  # a piece only if it starts on a later line than its statement
    ARGUMENT = enum.auto()  # an expression among a macro's arguments
    NOTHING = enum.auto()  # tokens that belong to no piece
    DEFINITION = enum.auto()  # a #define, whose lines end in backslashes


@dataclass
class Piece:
    role: Role
    slot: int
    code: "Code"
    # For a bare return or break: slots that are set if a call just before it never returned.
    tail_calls: list[int] = field(default_factory=list)


@dataclass
class Branches:
    """Stands where a condition or a switch starts."""
    slots: list[int]
    is_switch: bool = False
    # The rules leave open whether it has branches.
    optional: bool = False
    # A compiler may drop it: it is dead code, or in a function that was not entered, by this slot.
    dead: bool = False
    heading: int | None = None


@dataclass
class Recording:
    """Text of the twin alone."""
    text: str


Code = list[str | Piece | Branches | Recording]

WRAP, NEW_LINE, OWN_LINE = "~", "\n", "\f"
TILDE = "\a"  # stands for the character ~


def code(template: str, *parts: Code) -> Code:
    """In the template, $ is the next part and `text` is for the twin alone.

    A line may break at WRAP, usually does at NEW_LINE, and always does at OWN_LINE.
    """
    result: Code = []
    rest = list(parts)
    for text in re.split(r"(`[^`]*`|[$~\n\f])", template):
        if text == "$":
            result += rest.pop(0)
        elif text:
            result.append(Recording(text[1:-1]) if text[0] == "`" else text)
    assert not rest, template
    return result


def joined(separator: str, parts: list[Code]) -> Code:
    return code(separator.join("$" * len(parts)), *parts)


def nothing(template: str, *parts: Code) -> Code:
    return [Piece(Role.NOTHING, 0, code(template, *parts))]


def twin_words(tree: Code) -> Iterator[str]:
    for item in tree:
        if isinstance(item, Piece) and item.role is Role.DEFINITION:
            yield "\n" + twin_text(item.code).replace("\n", " ") + "\n"
        elif isinstance(item, Piece):
            yield from twin_words(item.code)
        elif isinstance(item, Recording):
            yield item.text
        elif isinstance(item, str):
            yield {WRAP: "", OWN_LINE: "\n"}.get(item, item).replace(TILDE, "~")


def twin_text(tree: Code) -> str:
    return "".join(twin_words(tree))
