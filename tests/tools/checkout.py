"""A scratch git checkout, and what `profctl list` says about it."""
import os
import re
import shutil
import subprocess


def numbered(count, word="line"):
    return "".join(f"int {word}_{n};\n" for n in range(1, count + 1))


def expect(actual, expected):
    assert actual == expected, f"\nexpected: {expected!r}\n  actual: {actual!r}"


class Checkout:
    def __init__(self, path, git=True):
        self.path = os.path.realpath(path)
        shutil.rmtree(self.path, ignore_errors=True)
        os.makedirs(self.path)
        if git:
            self.git("init", "-q", "-b", "main")

    def git(self, *words):
        return subprocess.check_output(["git", *words], cwd=self.path)

    def sh(self, script):
        return subprocess.check_output(["sh", "-ec", script], cwd=self.path)

    def write(self, name, text):
        path = os.path.join(self.path, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        with open(os.path.join(self.path, name), "rb") as file:
            return file.read()

    def edit(self, name, old, new):
        assert old.encode() in self.read(name)
        self.write(name, self.read(name).replace(old.encode(), new.encode(), 1))

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change something", "--allow-empty")

    def run(self, *words, diff=None, cwd=".", env=None):
        return subprocess.run(
            ["profctl", "list", *(words or ["--diff", "-"])], input=diff or b"", timeout=60,
            cwd=os.path.join(self.path, cwd), env={**os.environ, **(env or {})},
            capture_output=True)

    def rules(self, *words, **options):
        """The line: rules, without their prefix. With no words, for `diff` on standard input."""
        result = self.run(*words, **options)
        expect((result.returncode, result.stderr), (0, b""))
        first, *rest = os.fsdecode(result.stdout).split("\n")[:-1]
        expect(first, "default:skip")
        assert all(rule.startswith("line:") for rule in rest), rest
        return [rule[len("line:"):] for rule in rest]

    def refuses(self, pattern, *words, **options):
        result = self.run(*words, **options)
        message = os.fsdecode(result.stderr)
        expect((result.returncode, result.stdout), (2, b""))
        assert re.search(pattern, message, re.S), f"{pattern!r} is not in {message!r}"
        return message


def run_cases(namespace, scratch):
    """Calls each function named test_*, with a new checkout."""
    for name, case in list(namespace.items()):
        if name.startswith("test_"):
            print(name, flush=True)
            case(Checkout(os.path.join(scratch, name)))
