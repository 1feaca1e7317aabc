"""The processor time of a dry run over one 9 MB note with 2,000 links, against a cold `validate` of it.

python benchmarks/long_note.py
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import KG2RDF, compile_package, row, timed

TARGET = 5
ROUNDS = 3
LIMIT = 60
LINKS = 2_000
COMMANDS = [
    "rename Old New.md --dry-run",
    "rename Old New.md --dry-run --json",
    "fix --dry-run",
    "fix --rename-tag log diary --dry-run",
    "fix --rename-field mood temper --dry-run --json",
]


def long_note() -> str:
    """Its lines repeat, as those of a log do, which is the hard case for a diff."""
    prose = "Line {} of the log, with some plain prose that goes on for quite a while.\n"
    entries = (
        "".join(prose.format((entry * 60 + line) % 997) + "\n" * (line % 4 == 3) for line in range(60))
        + "See [[Old]] #log [mood:: calm] `= this.mood`\n\n"
        for entry in range(LINKS)
    )
    return "---\nup: [[Old]]\n---\n" + "".join(entries)


def processor_seconds(command: str, vault: Path) -> float:
    rounds = []
    for _ in range(ROUNDS):
        start = os.times()
        if timed(*KG2RDF, *command.split(), "--no-cache", cwd=vault, limit=LIMIT).seconds > LIMIT:
            sys.exit(f"{command} was stopped after {LIMIT} s.")
        end = os.times()
        rounds.append(end.children_user + end.children_system - start.children_user - start.children_system)
    return statistics.median(rounds)


def main() -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        vault = Path(name)
        (vault / "Old.md").write_text("A note.\n", encoding="utf-8")
        size = (vault / "Log.md").write_text(long_note(), encoding="utf-8")
        baseline = processor_seconds("validate --links", vault)
        print(f"{size / 1e6:.1f} MB, {LINKS:,} links. `validate --links` takes {baseline:.1f} s.\n")
        row("command", "seconds", "against `validate --links`")
        row("---", "--:", "---")
        ratios = []
        for command in COMMANDS:
            seconds = processor_seconds(command, vault)
            ratios.append(seconds / baseline)
            row(f"`{command}`", f"{seconds:.1f}", f"{ratios[-1]:.1f} times as long")
    if max(ratios) > TARGET:
        sys.exit(f"That misses the target of {TARGET} times a cold validate.")


if __name__ == "__main__":
    main()
