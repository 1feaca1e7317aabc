"""Times building the search index, and a search after one edit. Prints a Markdown table.

Run: python benchmarks/search.py [--notes 10000]
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from harness import KG2RDF, Table, make_vault, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KG2RDF_CACHE_DIR"] = f"{scratch}/cache"
        vault = make_vault(Path(scratch, "vault"), options.notes)
        table = Table(vault, options.notes)
        builds = [timed(*KG2RDF, "index", "--rebuild", "--root", vault).seconds for _ in range(3)]
        searches = []
        for note in sorted(vault.rglob("*.md"))[:: max(1, options.notes // 7)][:7]:
            with note.open("a", encoding="utf-8") as file:
                file.write("\nOne more line.\n")
            # The generator's vocabulary is small, so a note's name matches a large part of the vault.
            words = note.stem.split("-")[:3]
            searches.append(timed(*KG2RDF, "search", *words, "--root", vault).seconds)
    table.add("build the index", statistics.median(builds))
    table.add("search after one edit", statistics.median(searches))


if __name__ == "__main__":
    main()
