"""The messages that docs/troubleshooting.md quotes are still in the source, and are sorted."""
# RUN: %python %s %project
import re
import sys
from pathlib import Path

FOLDERS = "cli", "gcc-plugin", "llvm-pass", "runtime", "select"
PLACEHOLDER = re.compile(r"\b(?:CAUSE|COMPILER|DIR|FILE|N|NAME|PLUGIN|REV|RULE|TARGET)\b")
# Comments and characters are matched only so that their quotes start no string.
TOKEN = re.compile(r"""//.*|'(?:\\.|[^'\\])'|((?:"(?:\\.|[^"\\\n])*"\s*)+)""")


def strings_of(source):
    """Its string literals, with neighbours joined."""
    return [re.sub(r'"\s*"', "", literal.strip()[1:-1])
            for literal in TOKEN.findall(source.read_text()) if literal]


def pattern_of(message):
    """A name inside the message is a printf conversion. One at an end may be added elsewhere."""
    parts = PLACEHOLDER.split(message)
    return re.compile(r"%[.*\w]+".join(re.escape(part) for part in parts if part))


def order_of(message):
    words = re.findall("[a-z]+", PLACEHOLDER.sub("", message).lower())
    return words[1:] if words[0] in ("the", "a") else words


project = Path(sys.argv[1])
strings = "\n".join(string for folder in FOLDERS for ending in ("c", "cpp", "h")
                    for source in (project / folder).rglob(f"*.{ending}")
                    for string in strings_of(source))
headings = re.findall("^### (.*)", (project / "docs/troubleshooting.md").read_text(), re.M)
messages = [re.fullmatch("`(.*)`", heading)[1] for heading in headings]
assert len(messages) > 30
gone = [message for message in messages if not pattern_of(message).search(strings)]
assert not gone, f"the source has no such message: {gone}"
for earlier, later in zip(messages, messages[1:]):
    assert order_of(earlier) < order_of(later), f"'{later}' belongs before '{earlier}'"
