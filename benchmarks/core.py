"""Times queries, growth and other programs as whole processes. Prints Markdown tables of seconds and ratios.

python benchmarks/core.py [--notes 10000] [--large 100000] [--compare 2000] [--peers VENV]
"""

import argparse
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import KG2RDF, Table, make_vault, row, timed

SMALL_QUERY = "SELECT ?part ?whole { ?part rel:part_of ?whole } LIMIT 10"
FLOOR = """
import gc, pathlib, sys
from kg2rdf.core.notes.note import load, parse_note
from kg2rdf.core.notes.scan import scan
gc.disable()
for path in scan(pathlib.Path(sys.argv[1])).notes:
    parse_note(path, load(sys.argv[1], path))
"""
OBSIDIANTOOLS = "import pathlib, sys, obsidiantools.api as o; o.Vault(pathlib.Path(sys.argv[1])).connect()"


def edit(vault, number):
    """Give one more note a finding, and a new edge for the reasoner."""
    note = sorted((vault / "papers").iterdir())[number]
    added = f'relationships:\n  - type: part_of\n    target: "[[edit {number}]]"\n'
    note.write_text(note.read_text().replace("relationships:\n", added))


def commands(work, notes, large, repeat):
    vault, cache = make_vault(work / "vault", notes), work / "cache"
    table = Table(vault, notes)

    def measure(label, *command, before=lambda _: None, times=repeat):
        def once(number):
            before(number)
            return timed(*command).seconds

        table.add(label, statistics.median(map(once, range(times))))

    def ours(*arguments):
        return *KG2RDF, *arguments, "--root", vault, "--cache-dir", cache

    measure("only reading and parsing, in one process", sys.executable, "-c", FLOOR, vault, times=1)
    cold = statistics.median(timed(*ours("validate", "--no-cache")).seconds for _ in range(repeat))
    measure("`analyze --no-cache`", *ours("analyze", "--no-cache"))
    measure("first `query`, building the cache", *ours("query", SMALL_QUERY), times=1)
    measure("a small `query`, nothing changed", *ours("query", SMALL_QUERY), times=7)
    measure("a small `query` after an edit", *ours("query", SMALL_QUERY), before=lambda n: edit(vault, n))
    if large:
        vault = make_vault(work / "large", large)
        run = timed(*KG2RDF, "validate", "--no-cache", "--root", vault, memory=True)
        print(
            f"\nAt {large:,} notes, `validate --no-cache` takes {run.seconds:.1f} s, which is "
            f"{run.seconds / cold:.1f} times as long, and {run.peak_bytes / 2**30:.2f} GiB of memory."
        )


def comparison(work, notes, peers, limit):
    vault = make_vault(work / "peers" / "wiki", notes)
    print("\nOne run each.", end=" ")
    table = Table(vault, notes)
    validate = [*KG2RDF, "validate", "--no-cache", "--root", vault]
    commands = {
        "`validate --no-cache`": validate,
        "`export --no-cache`": [*KG2RDF, "export", "--no-cache", "--root", vault],
        "`validate --engine reference`": [*validate, "--engine", "reference"],
    }
    if peers:
        wiki = peers / "bin" / "wiki"
        start = [wiki, "init", "--link-style", "wikilink", "--graph-implicit-types", "schema:Thing"]
        vault.rename(work / "aside")  # it starts only in an empty folder
        subprocess.run(start, cwd=vault.parent, check=True, capture_output=True, input=b"\n" * 9)
        shutil.rmtree(vault, ignore_errors=True)
        (work / "aside").rename(vault)
        commands["wazootech-wiki `export`"] = [wiki, "export"]
        commands["wazootech-wiki `check`"] = [wiki, "check"]
        commands["obsidiantools `connect()`"] = [peers / "bin" / "python", "-c", OBSIDIANTOOLS, vault]
    for label, command in commands.items():
        seconds = timed(*command, limit=limit * table.baseline, cwd=vault.parent).seconds
        if math.isinf(seconds):
            row(label, f"stopped at {limit * table.baseline:.0f}", f"over {limit:g} times as long")
        else:
            table.add(label, seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000, help="the size for the first table; 0 skips it")
    parser.add_argument("--large", type=int, default=100_000, help="the size for growth; 0 skips it")
    parser.add_argument(
        "--compare", type=int, default=2_000, help="the size for slower programs; 0 skips them"
    )
    parser.add_argument(
        "--peers", type=Path, help="a virtual environment with wazootech-wiki and obsidiantools"
    )
    parser.add_argument(
        "--limit", type=float, default=6, help="stop a program that takes this many times as long as PyYAML"
    )
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if args.notes:
            commands(Path(work), args.notes, args.large, args.repeat)
        if args.compare:
            comparison(Path(work), args.compare, args.peers and args.peers.absolute(), args.limit)


if __name__ == "__main__":
    main()
