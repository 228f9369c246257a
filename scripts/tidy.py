"""Runs clang-tidy once on each source file, in parallel: tidy.py BUILD_DIR FILE..."""
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Sample programs and tests are compiled by the tests, so the build has no command for them.
SAMPLE_FLAGS = ["-D_GNU_SOURCE", "-I.", "-Iruntime/include", "-w"]


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    """A plugin's source is built for each compiler; the first of its commands will do."""
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags.setdefault(Path(entry["file"]), [*words[1:words.index("-o")], "-w"])
    return flags


def tidy(source: Path, flags: list[str]) -> bool:
    result = subprocess.run(["clang-tidy-19", "--quiet", "--config-file=.clang-tidy", str(source),
                             "--", *flags], capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, end="")
    return result.returncode == 0


def unify(parts: list[Path], build: Path) -> Path:
    """The analyzer looks into the sources that a file of this name includes."""
    unified = build / "UnifiedSource.cpp"
    unified.write_text("".join(f'#include "{part}" // NOLINT(bugprone-suspicious-include)\n'
                               for part in parts))
    return unified


def main() -> int:
    build = Path(sys.argv[1])
    known = flags_by_file(build)
    sources = [Path(name).resolve() for name in sys.argv[2:] if not name.endswith(".h")]
    # Nearly all the time for the GCC plugin goes into GCC's headers, so they are read once.
    if plugin := [source for source in sources if source.parent == Path("gcc-plugin").resolve()]:
        unified = unify(plugin, build)
        known[unified] = known[plugin[0]]
        sources = [unified, *(source for source in sources if source not in plugin)]

    def check(source: Path) -> bool:
        language = ["-std=c++20"] if source.suffix == ".cpp" else []
        return tidy(source, known.get(source, SAMPLE_FLAGS + language))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check, sources))) else 1


if __name__ == "__main__":
    sys.exit(main())
