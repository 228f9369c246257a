"""What a report may say of a line, given the twin's record."""
from dataclasses import dataclass

from .layout import Line, Owner
from .tree import Branches

Taken = tuple[bool, ...]
MISSED = {"not_run", "not_compiled"}


@dataclass(frozen=True)
class Answer:
    state: str
    taken: Taken = ()

    def __str__(self) -> str:
        return f"{self.state} {spelled(self.taken)}"


def spelled(taken: Taken) -> str:
    return "[" + "".join("+" if was else "-" for was in taken) + "]"


def may_be(owner: Owner, record: bytes) -> set[bool]:
    """Whether a token counts as reached."""
    credited = {True} if any(record[slot] for slot in owner.tail_calls) else set()
    return {bool(record[slot]) for slot in (owner.slot, *owner.uses)} | credited


def states(line: Line, record: bytes) -> set[str]:
    if not line.owners:
        return {"no_code"}
    tokens = [may_be(owner, record) for owner in line.owners]
    return (({"ran"} if any(True in token for token in tokens) else set())
            | (MISSED if all(False in token for token in tokens) else set()))


def may_be_absent(branches: Branches, record: bytes, state: str) -> bool:
    may_be_dropped = (branches.dead or state == "not_compiled"
                      or branches.heading is not None and not record[branches.heading])
    return branches.optional or may_be_dropped and not any(record[s] for s in branches.slots)


def branch_lists(line: Line, record: bytes, state: str) -> set[Taken]:
    lists: set[Taken] = {()}
    for branches in line.branches:
        taken = tuple(bool(record[slot]) for slot in branches.slots)
        shorter = lists if may_be_absent(branches, record, state) else set()
        lists = {before + taken for before in lists} | shorter
    return lists


def fault(line: Line, record: bytes, answer: Answer) -> tuple[str, str] | None:
    """Whether the line's "state" or its "branches" are wrong, and what would be right."""
    if answer.state not in (allowed := states(line, record)):
        return "state", " or ".join(sorted(allowed))
    lists = branch_lists(line, record, answer.state)
    if line.has_tie or any(branches.is_switch for branches in line.branches):
        is_right = sorted(answer.taken) in [sorted(taken) for taken in lists]
    else:
        is_right = answer.taken in lists
    return None if is_right else ("branches", " or ".join(map(spelled, sorted(lists))))
