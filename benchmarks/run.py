"""Prints the table in docs/benchmarks.md: all of it, or the parts that are named."""

import platform
import sys
from collections.abc import Callable, Iterable

import rules
import serving
import turns
from measuring import Row

from rulebard.server.collector import collect_seldom

PARTS: dict[str, Callable[[], Iterable[Row]]] = {
    "rules": rules.rows,
    "turns": turns.rows,
    "campaign": turns.campaign_rows,
    "start": serving.start_rows,
    "company": lambda: [serving.crowd_row(50)],
    "crowd": lambda: [serving.crowd_row(500)],
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        raise SystemExit(f"There is no part called {', '.join(unknown)}: the parts are {', '.join(PARTS)}.")
    collect_seldom()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
    print("| Measure | Reached | Target |\n|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        for row in PARTS[part]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
