"""Mean reciprocal rank at 10 on each query set, and what it is with each signal taken away.

Run: python benchmarks/ranking.py [--data FOLDER] [--no-semantic]

Only the example vault is in this repository. The other sets need other people's vaults, in FOLDER:
  vaults/methodology       the methodology folder of agenticnotetaking/arscontexta
  vaults/artemis-rocket    the artemis-rocket vault of velvetmonkey/flywheel
  methodology-queries.tsv  under a header line, a query, a tab and the right note's path
"""

import argparse
import dataclasses
import shutil
import sys
import tempfile
from pathlib import Path

from kg2rdf import Vault
from kg2rdf.search.cases import read_cases
from kg2rdf.search.regression import mean_reciprocal_rank, rank_among
from kg2rdf.search.searching import first_results
from kg2rdf.search.weights import WEIGHTS

REPO = Path(__file__).resolve().parent.parent
QUERIES = REPO / "tests" / "search" / "queries"
NO_SIGNAL = {"phrase": 0, "name": 0, "context": 0, "edge": 0, "link": 0, "diversity": 0}
ROWS = {
    "`--semantic`": {},
    "plain": {},
    "without `phrase`": {"phrase": 0},
    "without `name`": {"name": 0},
    "without `context`": {"context": 0},
    "without `graph`": {"edge": 0, "link": 0},
    "without `diversity`": {"diversity": 0},
    "`text` alone": NO_SIGNAL,
    "`text` of the body alone": NO_SIGNAL | {"identity": 0, "summary": 0, "heading": 1},
}


def read_queries(file: Path) -> list[tuple[str, ...]]:
    return [tuple(line.split("\t")) for line in file.read_text(encoding="utf-8").splitlines()[1:]]


def with_copies(source: Path, target: Path) -> Path:
    """The vault as a sync conflict leaves it: each note beside a copy that has one more line."""
    for note in source.rglob("*.md"):
        place = target / note.relative_to(source)
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(note, place)
        place.with_stem(f"{place.stem} (conflicted copy)").write_bytes(note.read_bytes() + b"\nEdited.\n")
    return target


def third_party_sets(data: Path, scratch: str) -> dict[str, tuple[Path, list[tuple[str, ...]]]]:
    essays, rocket = data / "vaults" / "methodology", data / "vaults" / "artemis-rocket"
    if not (essays.is_dir() and rocket.is_dir() and (data / "methodology-queries.tsv").is_file()):
        sys.exit("--data must hold vaults/methodology, vaults/artemis-rocket and methodology-queries.tsv.")
    tuning = read_queries(QUERIES / "methodology-tuning.tsv")
    return {
        "essays A": (essays, read_queries(data / "methodology-queries.tsv")),
        "essays B": (essays, tuning),
        "essays C": (essays, read_queries(QUERIES / "methodology-held-out.tsv")),
        "rocket": (rocket, read_queries(QUERIES / "artemis-rocket.tsv")),
        "copies": (with_copies(essays, Path(scratch, "copies")), tuning),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where the other vaults are")
    parser.add_argument("--no-semantic", action="store_true", help="leave out the row that downloads a model")
    options = parser.parse_args()
    if not options.data:
        print("Only the example vault is measured. The other sets need third-party vaults: see --help.\n")
    cases = read_cases(REPO / "tests" / "search" / "cases.yaml")
    with tempfile.TemporaryDirectory() as scratch:
        sets = third_party_sets(options.data, scratch) if options.data else {}
        sets["example"] = REPO / "examples" / "vault", [(case.query, case.path) for case in cases]
        print("| | " + " | ".join(f"{name} ({len(queries)})" for name, (_, queries) in sets.items()) + " |")
        print("|---" * (len(sets) + 1) + "|")
        for row, changes in list(ROWS.items())[options.no_semantic :]:
            weights, semantic = dataclasses.replace(WEIGHTS, **changes), "semantic" in row
            figures = []
            for name, (root, queries) in sets.items():
                db = Path(scratch, "copies.db") if name == "copies" else None
                if semantic and db:
                    figures.append("")
                    continue
                texts = [text for text, _ in queries]
                results, _ = first_results(Vault(root), texts, weights=weights, semantic=semantic, db=db)
                found = [rank_among(paths, {path}) for (_, path), paths in zip(queries, results, strict=True)]
                figures.append(f"{mean_reciprocal_rank(found):.3f}")
            print(f"| {row} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
