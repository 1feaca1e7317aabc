"""Times the search index and a search, as fractions of P. Exits 1 if a target is missed.

Run: python benchmarks/search.py [--notes 10000]
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import KG2RDF, make_vault, timed, unit_p


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--p", type=float, help="P in seconds, if it is known for this machine and size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KG2RDF_CACHE_DIR"] = f"{scratch}/cache"
        vault = make_vault(Path(scratch, "vault"), options.notes)
        p = options.p or unit_p(vault)
        builds = [timed(*KG2RDF, "index", "--rebuild", "--root", vault).seconds for _ in range(3)]
        searches = []
        for note in sorted(vault.rglob("*.md"))[:: max(1, options.notes // 7)][:7]:
            with note.open("a", encoding="utf-8") as file:
                file.write("\nOne more line.\n")
            # The generator's vocabulary is small, so a note's name matches a large part of the vault.
            words = note.stem.split("-")[:3]
            searches.append(timed(*KG2RDF, "search", *words, "--root", vault).seconds)
    print(f"{options.notes:,} notes, P = {p:.1f} s. Medians of wall time, start-up included.\n")
    print("| step | seconds | of P | target |\n|---|---|---|---|")
    met = True
    for step, runs, target in (("build the index", builds, 5), ("search after one edit", searches, 60)):
        seconds = statistics.median(runs)
        met &= seconds <= p / target
        verdict = "" if seconds <= p / target else ", MISSED"
        print(f"| {step} | {seconds:.2f} | P/{p / seconds:.1f} | P/{target}{verdict} |")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
