"""One line of the benchmark's table."""
from dataclasses import dataclass

from variants import FILTERED, FULL, PLAIN, PROFCTL

COLUMNS = PLAIN, FULL, FILTERED, PROFCTL
HEADER = (f"| Work | Compiler | {' | '.join(COLUMNS)} | Result | At most |\n"
          + "|---" * (len(COLUMNS) + 4) + "|")


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 or value == int(value) else f"{value:.3g}"


@dataclass
class Row:
    work: str
    values: dict[str, float]
    limit: float | None  # None where the figure has no target
    peer: str | None = None  # the limit is on the ratio to this column, or else on our value

    def result(self) -> float:
        return self.values[PROFCTL] / (self.values[self.peer] if self.peer else 1)

    def text(self, cc: str) -> str:
        cells = [number(self.values[name]) if name in self.values else "" for name in COLUMNS]
        result = f"{self.result():.3f}x {self.peer}" if self.peer else number(self.result())
        if self.limit is not None and self.result() > self.limit:
            result = f"**{result}: missed**"
        limit = "" if self.limit is None else number(self.limit) + ("x" if self.peer else "")
        return f"| {' | '.join([self.work, cc, *cells, result, limit])} |"
